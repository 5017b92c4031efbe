#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include "kernel/base/rank.h"
#include "kernel/base/vector.h"

#include <cmocka.h>

#define ROUNDS 2000
#define BLOCKS 6

static void each_variant_finds_the_amounts_that_are_enough(void **state)
{
    static const int64_t edges[] = {INT64_MIN,        -1,       0, 1, 2, 3, INT32_MAX, INT64_C(1) << 32,
                                    INT64_C(1) << 62, INT64_MAX};

    (void)state;
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        int64_t amounts[64], wanted = edges[3 + seed % 7];
        uint64_t expected = 0;

        for (size_t index = 0; index < 64; index++) {
            amounts[index] = edges[stw_scramble(seed, index) % STW_COUNT_OF(edges)];
            expected |= amounts[index] < wanted ? 0 : UINT64_C(1) << index;
        }
        for (size_t variant = 0; stw_vectors_at(variant); variant++)
            assert_int_equal(stw_vectors_at(variant)->at_least(amounts, wanted), expected);
    }
}

/* Small whole numbers, so that sums are exact and ties are common. */
static void fill_blocks(stw_lanes *blocks, uint64_t seed)
{
    for (size_t cell = 0; cell < (size_t)BLOCKS * STW_AXES * STW_LANES; cell++) {
        stw_lanes *block = &blocks[cell / STW_LANES / STW_AXES];
        size_t axis = cell / STW_LANES % STW_AXES;
        uint32_t draw = stw_scramble(seed, cell);

        block->size[axis][cell % STW_LANES] = axis == 0 && draw % 7 == 0 ? INFINITY : (float)(draw >> 8 & 7);
        block->weight[axis][cell % STW_LANES] = (float)(draw >> 16 & 3);
    }
}

static int32_t lightest_by_definition(const stw_lanes *blocks, const uint32_t *listed, size_t count, const float *room,
                                      const float *scarcity)
{
    int32_t best = -1;
    double least = INFINITY;

    for (size_t index = 0; index < count * STW_LANES; index++) {
        const stw_lanes *block = &blocks[listed[index / STW_LANES]];
        double sum = 0;

        for (size_t axis = 0; axis < STW_AXES; axis++)
            sum += block->size[axis][index % STW_LANES] > room[axis]
                       ? INFINITY
                       : block->weight[axis][index % STW_LANES] * scarcity[axis];
        if (sum < least) {
            least = sum;
            best = (int32_t)((size_t)listed[index / STW_LANES] * STW_LANES + index % STW_LANES);
        }
    }
    return best;
}

static void each_variant_finds_the_first_lightest_lane_that_fits(void **state)
{
    static const uint32_t listed[] = {0, 2, 3, 5};
    size_t found = 0;

    (void)state;
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        stw_lanes blocks[BLOCKS];
        float room[STW_AXES], scarcity[STW_AXES];
        size_t count = seed % (STW_COUNT_OF(listed) + 1);

        fill_blocks(blocks, seed);
        for (size_t axis = 0; axis < STW_AXES; axis++) {
            room[axis] = (float)(2 + stw_scramble(seed, 1000 + axis) % 6);
            scarcity[axis] = (float)(stw_scramble(seed, 2000 + axis) % 3);
        }

        int32_t expected = lightest_by_definition(blocks, listed, count, room, scarcity);

        found += expected >= 0;
        for (size_t variant = 0; stw_vectors_at(variant); variant++)
            assert_int_equal(stw_vectors_at(variant)->lightest(blocks, listed, count, room, scarcity), expected);
    }
    assert_in_range(found, ROUNDS / 2, ROUNDS - ROUNDS / 5);
}

/* Round amounts put many a quotient on a whole number, where any error would show. */
static int64_t draw_amount(uint64_t seed, uint64_t id, int64_t most)
{
    uint64_t draw = (uint64_t)stw_scramble(seed, id) << 32 | stw_scramble(~seed, id);

    return seed % 2 ? (int64_t)(draw % (uint64_t)(most + 1)) : most / 100 * (int64_t)(draw % 101);
}

static int32_t balance_of(const double *shares)
{
    return (int32_t)((1 - fabs(fmin(shares[0], 1) - fmin(shares[1], 1)) / 2) * 100);
}

/* Fills a place, and returns its sum by kube-scheduler's formulas, or -1 if it has no room. */
static int64_t fill_place(stw_tile *tile, size_t lane, const stw_rating *rating, uint64_t seed, int64_t greatest)
{
    double before[2], after[2];
    int64_t points = 0, weights = 0;
    bool has_room = true;

    for (size_t resource = 0; resource < 2; resource++) {
        stw_pressure pressure = rating->pressures[resource];
        stw_usage *usage = &tile->usage[resource];
        int64_t allocatable = STW_MAX(draw_amount(seed, resource, greatest), 1);
        int64_t held = draw_amount(seed, 2 + resource, allocatable);
        int64_t padded = held + draw_amount(seed, 4 + resource, allocatable / 4);
        int64_t used = STW_MIN(padded + (int64_t)pressure.for_fit, allocatable);

        usage->allocatable[lane] = (double)allocatable;
        usage->reciprocal[lane] = 1 / (double)allocatable;
        usage->held[lane] = (double)held;
        usage->padded[lane] = (double)padded;
        before[resource] = (double)held / (double)allocatable;
        after[resource] = ((double)held + pressure.for_balance) / (double)allocatable;
        points += (rating->prefers_full ? used : allocatable - used) * 100 / allocatable * (int64_t)pressure.weight;
        weights += (int64_t)pressure.weight;
        has_room &= (int64_t)pressure.for_room <= allocatable - held;
    }
    tile->balance[lane] = balance_of(before);

    int64_t balance =
        rating->ignores_balance_before ? balance_of(after) : 50 + (50 + balance_of(after) - balance_of(before)) / 2;

    return has_room ? points / weights * (int64_t)rating->weight_of_fit + balance * (int64_t)rating->weight_of_balance
                    : -1;
}

static stw_rating draw_rating(uint64_t seed, int64_t greatest)
{
    stw_rating rating = {.weight_of_fit = stw_scramble(seed, 0) % (STW_GREATEST_PLAIN_WEIGHT + 1),
                         .prefers_full = seed & 2,
                         .ignores_balance_before = seed & 4};

    rating.weight_of_balance = STW_GREATEST_PLAIN_WEIGHT - rating.weight_of_fit;
    for (size_t resource = 0; resource < 2; resource++)
        rating.pressures[resource] = (stw_pressure){(double)draw_amount(seed, 1 + resource, greatest / 8),
                                                    (double)draw_amount(seed, 3 + resource, greatest / 8),
                                                    (double)draw_amount(seed, 5 + resource, greatest / 8),
                                                    1 + stw_scramble(seed, 7 + resource) % 100};
    rating.per_weight = 1 / (rating.pressures[0].weight + rating.pressures[1].weight);
    return rating;
}

static void each_variant_rates_as_whole_numbers_do(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        int64_t greatest = seed % 3 ? 80000 : STW_GREATEST_PLAIN_AMOUNT, expected[64];
        stw_rating rating = draw_rating(seed, greatest);
        stw_tile tiles[STW_TILES_A_WORD];
        unsigned which = stw_scramble(seed, 9) & 0xff;

        for (size_t place = 0; place < 64; place++)
            expected[place] = fill_place(&tiles[place / STW_TILE], place % STW_TILE, &rating,
                                         128 * seed + 2 * place + seed % 2, greatest);
        for (size_t variant = 0; stw_vectors_at(variant); variant++) {
            uint16_t sums[64] = {0};
            uint64_t room = stw_vectors_at(variant)->scoring->rate(tiles, which, &rating, sums);

            for (size_t place = 0; place < 64; place++)
                assert_int_equal(room >> place & 1 ? sums[place] : -1,
                                 which >> place / STW_TILE & 1 ? expected[place] : -1);
        }
    }
}

static void each_variant_can_be_forced_by_name(void **state)
{
    size_t count = 0;

    (void)state;
    for (; stw_vectors_at(count); count++) {
        assert_ptr_equal(stw_vectors_named(stw_vectors_at(count)->name), stw_vectors_at(count));
        print_message("this processor runs %s\n", stw_vectors_at(count)->name);
    }
    assert_string_equal(stw_vectors_at(count - 1)->name, "portable");
    assert_ptr_equal(stw_vectors_named(NULL), stw_vectors_at(0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_variant_finds_the_amounts_that_are_enough),
        cmocka_unit_test(each_variant_finds_the_first_lightest_lane_that_fits),
        cmocka_unit_test(each_variant_rates_as_whole_numbers_do),
        cmocka_unit_test(each_variant_can_be_forced_by_name),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
