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
        cmocka_unit_test(each_variant_can_be_forced_by_name),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
