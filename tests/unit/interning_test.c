#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <stdio.h>

#include "kernel/base/parallel.h"
#include "kernel/state/state.h"

enum {
    NAMES = 3000
};

typedef struct {
    stw_interner *interner;
    char names[NAMES][8];
    const void *interned[3][NAMES];
} race;

static void intern_all_names(void *context, size_t runner, int worker)
{
    race *each = context;

    (void)worker;
    for (size_t index = 0; index < NAMES; index++) {
        stw_internable name = {each->names[index], strlen(each->names[index])};

        if (runner == 0 && index == NAMES / 2)
            stw_interner_reserve(each->interner, NAMES, 1);
        if (runner == 0)
            stw_intern_each(each->interner, &name, 1);
        each->interned[runner][index] = runner == 0 ? name.bytes : stw_intern(each->interner, name.bytes, name.size);
    }
}

static void equal_bytes_have_one_address_on_any_thread(void **unused)
{
    static race each;

    (void)unused;
    for (size_t index = 0; index < NAMES; index++)
        snprintf(each.names[index], sizeof each.names[index], "n%zu", index);
    for (int collides = 0; collides < 2; collides++) {
        each.interner = stw_interner_create();
        if (collides)
            stw_interner_force_collisions(each.interner);
        stw_parallel_for(3, 3, intern_all_names, &each);
        for (size_t index = 0; index < NAMES; index++) {
            assert_string_equal(each.interned[0][index], each.names[index]);
            assert_ptr_equal(each.interned[0][index], each.interned[1][index]);
            assert_ptr_equal(each.interned[0][index], each.interned[2][index]);
        }
        stw_interner_destroy(each.interner);
    }
}

/* Texts that were interned before the copying, between two blocks or after the adoption all have one address. */
static void adopted_texts_are_interned(void **unused)
{
    static char names[NAMES][8];
    static stw_internable texts[NAMES];
    stw_interner *interner = stw_interner_create();
    stw_str early = stw_intern_text(interner, "n0700");

    (void)unused;
    for (size_t index = 0; index < NAMES; index++)
        texts[index] = (stw_internable){names[index], (size_t)snprintf(names[index], sizeof *names, "n%04zu", index)};

    stw_copied_texts first = stw_copy_texts(interner, texts, 2500),
                     second = stw_copy_texts(interner, texts + 2500, 500);

    assert_true(stw_adopt_texts(interner, first));
    assert_true(stw_adopt_texts(interner, second));
    assert_ptr_equal(texts[700].bytes, early);
    for (size_t index = 0; index < NAMES; index++) {
        stw_internable again = {names[index], strlen(names[index])};

        stw_intern_each(interner, &again, 1);
        assert_string_equal(texts[index].bytes, names[index]);
        assert_ptr_equal(stw_intern_text(interner, names[index]), texts[index].bytes);
        assert_ptr_equal(again.bytes, texts[index].bytes);
    }
    for (const char *const *text = (const char *[]){"", "a", "n", "n00155", "n2999 ", "z", NULL}; *text; text++)
        assert_string_equal(stw_intern_text(interner, *text), *text);
    assert_false(stw_adopt_texts(interner, stw_copy_texts(interner, &(stw_internable){"n2999", 5}, 1)));
    stw_interner_destroy(interner);
}

/* Each step is a key, put with the step's place as its time, or a '-' and a key to delete. */
static void check_steps(const char *steps, const char *keys, const stw_time *times)
{
    stw_state state = {.interner = stw_interner_create()};

    for (const char *step = steps; *step; step++) {
        if (*step == '-')
            stw_state_delete(&state, STW_PODS, stw_intern(state.interner, ++step, 1));
        else
            stw_state_put(&state, STW_PODS,
                          &(stw_pod){.key = stw_intern(state.interner, step, 1), .created = step - steps});
    }

    const void **sorted = stw_state_sorted(&state.arena, &state, STW_PODS);

    assert_int_equal(stw_state_count(&state, STW_PODS), strlen(keys));
    for (size_t index = 0; keys[index]; index++) {
        assert_ptr_equal(stw_state_find(&state, STW_PODS, stw_intern(state.interner, keys + index, 1)), sorted[index]);
        assert_int_equal(((const stw_pod *)sorted[index])->created, times[index]);
    }
    assert_null(stw_state_find(&state, STW_PODS, stw_intern_text(state.interner, "z")));
    assert_null(stw_state_find(&state, STW_PODS, NULL));
    stw_state_release(&state);
    stw_interner_destroy(state.interner);
}

static void pods_are_found_whether_or_not_they_came_in_order(void **unused)
{
    (void)unused;
    check_steps("abc", "abc", (stw_time[]){0, 1, 2});
    check_steps("abb", "ab", (stw_time[]){0, 2});
    check_steps("bca", "abc", (stw_time[]){2, 0, 1});
    check_steps("abc-ad", "bcd", (stw_time[]){1, 2, 5});
    check_steps("-aa-aba", "ab", (stw_time[]){6, 5});
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(equal_bytes_have_one_address_on_any_thread),
                                       cmocka_unit_test(adopted_texts_are_interned),
                                       cmocka_unit_test(pods_are_found_whether_or_not_they_came_in_order)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
