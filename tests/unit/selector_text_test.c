#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "kernel/state/matching.h"
#include "kernel/state/selector_text.h"

typedef struct {
    const char *text;
    stw_interner *interner;
    stw_arena arena;
    bool selects;
} trial;

static void select_the_node(void *context)
{
    trial *each = context;
    const char *const pairs[][2] = {{"blank", ""}, {"example.com/generation", "7"}, {"in", "in"}, {"pool", "old"}};
    stw_label labels[STW_COUNT_OF(pairs)];

    for (size_t index = 0; index < STW_COUNT_OF(pairs); index++)
        labels[index] = (stw_label){stw_intern_text(each->interner, pairs[index][0]),
                                    stw_intern_text(each->interner, pairs[index][1])};
    each->selects = stw_selects(stw_parse_selector(each->interner, &each->arena, each->text),
                                stw_intern(each->interner, labels, sizeof labels));
}

/* "yes", "no", or the failure's message. */
static void expect(const char *text, const char *outcome)
{
    trial each = {.text = text, .interner = stw_interner_create()};
    stw_failure failure;
    bool parsed = stw_try(&failure, select_the_node, &each);
    const char *verdict = each.selects ? "yes" : "no";

    stw_arena_release(&each.arena);
    stw_interner_destroy(each.interner);
    if (!strstr(parsed ? verdict : failure.message, outcome))
        fail_msg("%s: %s, not %s", text, parsed ? verdict : failure.message, outcome);
}

static void each_operator_selects_as_in_kubectl(void **unused)
{
    static const char *const cases[][2] = {
        {"pool=old", "yes"},
        {"pool==old", "yes"},
        {" pool = old ", "yes"},
        {"pool=new", "no"},
        {"pool!=old", "no"},
        {"missing!=old", "yes"},
        {"pool", "yes"},
        {"!pool", "no"},
        {"!missing", "yes"},
        {"blank=", "yes"},
        {"missing=", "no"},
        {"pool in (new, old)", "yes"},
        {"pool notin(new,old)", "no"},
        {"in in (in)", "yes"},
        {"example.com/generation>6", "yes"},
        {"example.com/generation<7", "no"},
        {"pool in (old),blank=,!missing", "yes"},
        {"pool=old,missing", "no"},
    };

    (void)unused;
    for (size_t index = 0; index < STW_COUNT_OF(cases); index++)
        expect(cases[index][0], cases[index][1]);
}

static void malformed_text_is_refused_with_its_place(void **unused)
{
    static const char *const cases[][2] = {
        {"", "expected a label's key at the end"},
        {"=old", "expected a label's key at \"=old\""},
        {"pool=old,", "expected a label's key at the end"},
        {"pool old", "and notin at \"old\""},
        {"pool inside (old)", "and notin at \"inside (old)\""},
        {"pool in old", "expected \"(\" at \"old\""},
        {"pool in (old", "expected \",\" or \")\" at the end"},
        {"pool>old", "expected an integer at \"old\""},
        {"!pool=old", "expected \",\" at \"=old\""},
    };

    (void)unused;
    for (size_t index = 0; index < STW_COUNT_OF(cases); index++)
        expect(cases[index][0], cases[index][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_operator_selects_as_in_kubectl),
                                       cmocka_unit_test(malformed_text_is_refused_with_its_place)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
