#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "planners/documents/warning_gist.h"

static void a_gist_lacks_only_the_count_and_the_examples(void **unused)
{
    static const char *const cases[][2] = {
        {"1 pod with gates (a/b): ignored", "pod with gates: ignored"},
        {"12 pods with gates (such as a/c): ignored", "pod with gates: ignored"},
        {"2 pending pods with gates (such as a/c): ignored", "pending pod with gates: ignored"},
        {"2 pods with claims (such as a/c): ignored", "pod with claims: ignored"},
        {"1 group in zones (g): a pod (such as a/b) waits", "group in zones: a pod waits"},
        {"1 node with a field (x) unknown (n1): ignored", "node with a field (x) unknown: ignored"},
        {"1 of 8 rehearsals left a pod (such as a/b): order", "rehearsal left a pod: order"},
        {"3 of 40 rehearsals left a pod (such as a/c): order", "rehearsal left a pod: order"},
        {"the budget (of a pool): unread", "the budget (of a pool): unread"},
        {"2 pods (such as", "pods (such as"},
        {"2 of ", "2 of "},
        {"", ""},
    };
    stw_arena arena = {0};

    (void)unused;
    for (size_t index = 0; index < STW_COUNT_OF(cases); index++)
        assert_string_equal(stw_gist_of_warning(&arena, cases[index][0]), cases[index][1]);
    stw_arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_gist_lacks_only_the_count_and_the_examples)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
