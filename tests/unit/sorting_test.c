#include <setjmp.h>
#include <stdarg.h>

#include "kernel/base/numbering.h"
#include "kernel/base/rank.h"
#include "kernel/state/state.h"

#include <cmocka.h>

static void ranking_is_rising_and_keeps_the_order_of_equals(void **state)
{
    static const size_t counts[] = {0, 1, 48, 49, 3000};
    stw_arena arena = {0};

    (void)state;
    for (size_t round = 0; round < 4 * STW_COUNT_OF(counts); round++) {
        stw_ranking ranking = {0};
        uint64_t ids = 0;

        for (uint32_t id = 0; id < counts[round / 4]; id++) {
            STW_PUSH(&arena, ranking, (stw_ranked){(uint64_t)(stw_scramble(round, id) % 700) << 18 * (round % 4), id});
            ids += (uint64_t)id * id;
        }
        stw_rank(&arena, &ranking);
        STW_EACH (each, ranking) {
            ids -= (uint64_t)each->id * each->id;
            assert_true(each == ranking.items || each[-1].key < each->key ||
                        (each[-1].key == each->key && each[-1].id < each->id));
        }
        assert_int_equal(ids, 0);
    }
    stw_arena_release(&arena);
}

static void amounts_below_are_counted(void **state)
{
    static const int64_t rising[] = {-3, 0, 0, 0, 2, 5, 5, 6, 9};

    (void)state;
    for (size_t count = 0; count <= STW_COUNT_OF(rising); count++) {
        for (int64_t amount = -4; amount <= 10; amount++) {
            size_t below = 0;

            while (below < count && rising[below] < amount)
                below++;
            assert_int_equal(stw_count_below(rising, count, amount), below);
        }
    }
}

static void keys_are_numbered_in_order_of_first_appearance(void **state)
{
    stw_key_pair keys[700];
    stw_arena arena = {0};
    size_t distinct = 0;

    (void)state;
    for (size_t index = 0; index < STW_COUNT_OF(keys); index++)
        keys[index] = (stw_key_pair){stw_scramble(1, index) % 20, stw_scramble(2, index) % 20};

    stw_numbering found = stw_number_keys(&arena, keys, STW_COUNT_OF(keys));

    for (size_t index = 0; index < STW_COUNT_OF(keys); index++) {
        size_t first = 0;

        while (keys[first].first != keys[index].first || keys[first].second != keys[index].second)
            first++;
        assert_int_equal(found.numbers[index], first == index ? distinct++ : found.numbers[first]);
        assert_int_equal(found.firsts[found.numbers[index]], first);
    }
    assert_int_equal(found.count, distinct);
    stw_arena_release(&arena);
}

/* Long shared prefixes, zero bytes, and keys that begin other keys. */
static void rows_sort_in_byte_order(void **unused)
{
    stw_state state = {.interner = stw_interner_create()};
    char name[400];

    (void)unused;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        size_t shared = seed % 4 * 100, length = shared + stw_scramble(seed, 0) % 12;

        for (size_t index = 0; index < length; index++)
            name[index] = "a\0\xff"[index < shared ? 0 : stw_scramble(seed, index + 1) % 3];
        stw_state_put(&state, STW_NAMESPACES, &(stw_namespace){.key = stw_intern(state.interner, name, length)});
    }

    const void **rows = stw_state_sorted(&state.arena, &state, STW_NAMESPACES);

    assert_true(stw_state_count(&state, STW_NAMESPACES) > 1500);
    for (size_t index = 1; index < stw_state_count(&state, STW_NAMESPACES); index++)
        assert_true(stw_by_name(rows[index - 1], rows[index]) < 0);
    stw_state_release(&state);
    stw_interner_destroy(state.interner);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranking_is_rising_and_keeps_the_order_of_equals),
        cmocka_unit_test(amounts_below_are_counted),
        cmocka_unit_test(keys_are_numbered_in_order_of_first_appearance),
        cmocka_unit_test(rows_sort_in_byte_order),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
