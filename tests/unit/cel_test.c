#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "kernel/cel/cel.h"
#include "tests/unit/sample_device.h"

#define A "device.attributes['gpu.example.com']"
#define C "device.capacity['gpu.example.com']"
#define LINKS "device.attributes['list.example.com'].links"

// NOLINTBEGIN(bugprone-suspicious-missing-comma)
static const char *const true_cases[] = {
    "true",
    "device.driver == \"gpu.example.com\" && !device.allowMultipleAllocations",
    "// a comment\n true &&\n\t!false // another",
    A ".rdma",
    A "['index'] == 3 && " A ".index != 4",
    "device.attributes['resource.kubernetes.io'].pcieRoot == 'pci0000:01'",
    "device.attributes[device.driver]['ind' + 'ex'] == 3",

    "1 + 2 * 3 - 4 / 2 == 5 && 7 - 2 - 1 == 4 && -7 / 2 == -3 && -7 % 2 == -1",
    "0x1F == 31 && -0x10 == -16 && 010 == 10 && --3 == 3 && 1 - -1 == 2 && - 1 == -(1)",
    "-9223372036854775808 < 9223372036854775807",
    "-" A ".index == -3 && " A ".index + " A ".index == 6",
    "int('-12') == -12 && int('+7') == 7 && int(" A ".index) == 3 && int('-9223372036854775808') < 0",
    "string(-5) == '-5' && string(" A ".rdma) == 'true' && string('a') == 'a'",
    "1 < 2 && 2 <= 2 && 3 > 2 && 3 >= 3 && false < true && 'B' < 'a' && 'a' < 'ab'",
    "1 < 2 == true",
    "!!" A ".index == 3",
    "false ? false : true ? true : false",
    "true || false && false",

    "'\\x41\\101\\u0041\\U00000041\\X41' == 'AAAAA' && '\\'\\\"\\?\\`' == \"'\" + '\"?`'",
    "'\\xe9' == 'é' && size('é\\U0001F600\\u20ac') == 3 && '\\n'.size() == 1 && size('a\\000b') == 3",
    "r'\\d' == '\\\\d' && R\"a\\\" == 'a\\\\' && '''a'\nb''' == \"a'\\nb\" && '' == \"\"\"\"\"\"",
    A ".model.startsWith('Amp') && " A ".model.endsWith('100') && " A ".model.contains('e A')",
    "'a'.contains('') && ''.startsWith('') && !'a'.endsWith('ba') && !'a'.startsWith('ab')",
    A ".model.lowerAscii() == 'ampere a100' && 'aé[z{'.upperAscii() == 'Aé[Z{'",
    "'gépu0'.substring(1, 3) == 'ép' && 'abc'.substring(3) == '' && 'abc'.substring(3, 3) == ''",
    "int(" A ".model.substring(8)) == 100",
    A ".bus.split(':')[1] == '3b' && ':a:'.split(':') == ['', 'a', ''] && ''.split(':') == ['']",
    "'aé'.split('') == ['a', 'é'] && size(''.split('')) == 0 && 'aaa'.split('aa') == ['', 'a']",
    A ".model.lowerAscii().matches('^.*a100.*$') && matches(" A ".model, r'A\\d{3}')",
    A ".model.matches('(?i)AMPERE') && !" A ".model.matches('^A100')",
    "['H100', 'A1.0'].exists(p, " A ".model.matches(p))",
    "!'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab'.matches('^(a*)*$')",

    A ".index in [1, 3,] && !(" A ".model in ['a']) && 3 in [" A ".model, " A ".index]",
    "[1, 2][1] == 2 && size([]) == 0 && [1] + [2] == [1, 2] && [1] != [1, 2] && [] + [1] == [1]",
    "[1, 2].all(x, x > 0) && [].all(x, false) && [1, 2].exists(x, x == 2) && [1, 2].exists_one(x, x < 2)",
    "[1, 2, 3].filter(x, x != 2).map(x, string(x * 2)) == ['2', '6']",
    "[1, 2].all(x, [2, 1].exists(y, x == y)) && [1].all(x, ['a'].all(x, x == 'a') && x == 1)",
    "cel.bind(g, " A ", cel.bind(i, g.index, i == 3 && g.rdma))",
    "cel.bind(x, cel.bind(y, 1, y + 1), cel.bind(z, 5, x == 2)) && cel.bind(device, 1, device == 1)",
    "cel.bind(d, device, d.driver != '')",
    "cel.bind(x, " A ".missing, true)",
    "cel.bind(x, " A ".model.lowerAscii(), 'Q'.lowerAscii() == 'q' && 'R'.lowerAscii() + x == 'rampere a100')",

    "has(" A ".index) && !has(" A ".missing) && !has(device.attributes['none'].index) && has(" C ".share)",
    "'index' in " A " && !('pcieRoot' in " A ") && 'lanes' in device.capacity['net.example.com']",
    "'gpu.example.com' in device.attributes && !('none' in device.attributes) && !('none' in device.capacity)",
    "has(device.attributes.none) && device.attributes[?'none'].hasValue()",
    "size(device.attributes['none']) == 0 && " C ".size() == 4 && size(device.capacity) == 2",
    A ".exists(name, name.startsWith('mod')) && device.capacity.all(domain, domain.endsWith('.com'))",
    A ".?missing.orValue('x') == 'x' && " A ".?index.orValue(0) == 3 && " A "[?'rdma'].orValue(false)",
    A ".?index.hasValue() && !" A ".?missing.hasValue() && " A ".?index.value() == 3",
    A ".?missing.or(" A ".?index).value() == 3 && " A ".?index.orValue(1 / 0) == 3",
    "device.attributes[?'none'].index.orValue(1) == 1 && device.attributes[?device.driver].?index.value() == 3",
    C ".?missing.orValue(quantity('1')).isLessThan(" C ".cores)",

    C ".memory == quantity('42949672960') && " C ".memory.compareTo(quantity('40Gi')) == 0",
    C ".memory.isGreaterThan(quantity('40G')) && " C ".memory.isLessThan(quantity('40.5Gi'))",
    C ".memory.compareTo(quantity('1Ei')) == -1 && " C ".huge.isGreaterThan(quantity('1Pi'))",
    C ".share.isLessThan(quantity('501m')) && " C ".share.isGreaterThan(quantity('499m'))",
    C ".cores.asInteger() == 108 && " C ".memory.asInteger() == 42949672960 && !" C ".share.isInteger()",
    "quantity('0.5') == quantity('500m') && quantity('1e3') == quantity('1k')",
    "quantity('1n').isLessThan(quantity('1'))",
    "isQuantity('1.5Gi') && !isQuantity('1K') && !isQuantity(' 1') && !isQuantity('') && !isQuantity('Three')",
    C ".cores in [quantity('1'), quantity('108')]",

    A ".version == semver('570.86.15+build.01') && " A ".version.isGreaterThan(semver('570.9.0'))",
    A ".version.major() == 570 && " A ".version.minor() == 86 && " A ".version.patch() == 15",
    A ".version in [semver('570.86.15')] && semver('1.2.3-4').patch() == 3",
    "semver('1.0.0-rc.1').isLessThan(semver('1.0.0')) && semver('1.0.0').compareTo(semver('1.0.0-a')) == 1",
    "semver('1.0.0-a').isLessThan(semver('1.0.0-a.1')) && semver('1.0.0-a.9').isLessThan(semver('1.0.0-a.10'))",
    "semver('1.0.0-99').isLessThan(semver('1.0.0-1a')) && semver('1.0.0-a-b').isGreaterThan(semver('1.0.0-a.b'))",
    "isSemver('0.0.0--+-') && ['1.0', 'v1.0.0', '01.0.0', '1.0.0-01', '1.0.0-', '1.0.0.0', ''].all(v, !isSemver(v))",

    /* Unlike types. */
    A ".index != '3' && " A ".version != '570.86.15' && " C ".cores != " A ".index",

    /* What decides hides an error. */
    A ".missing || true",
    "true || 1 / 0 == 0",
    A ".index || true",
    "true ? true : " A ".missing",
    "[0, 1].exists(x, 1 / x == 1)",
    "quantity('lots') == " C ".cores || true",
    "!(" A ".missing in [])",
};

static const char *const false_cases[] = {
    "false",
    A ".index == '3'",
    A ".rdma == 1",
    "'570.86.15' == " A ".version",
    A ".index == " C ".cores",
    A ".index in ['3']",
    A ".missing && false",
    "false && " A ".missing",
    "[0, 1].all(x, 1 / x == 0)",
    "[1, 2].exists_one(x, x > 0)",
    "[].exists(x, true)",
    "'b\\n'.matches('b$')",
};

static const char *const error_cases[] = {
    A ".missing == 1",
    A ".missing != 1",
    "device.attributes['none'].index == 3",
    C ".lanes == quantity('0')",
    A ".index",
    A ".missing || false",
    "true && " A ".index",
    "!" A ".index",
    A ".index ? true : false",
    A ".missing in [1]",
    "3 in [" A ".index, " A ".missing]",
    "3 in " A ".index",
    A ".index < 'a'",
    A ".version < " A ".version",
    A ".version == '570.86.15'",
    C ".cores == " A ".index",
    A ".model.compareTo(semver('1.0.0')) == 0",
    A ".version.isLessThan(quantity('1'))",
    A ".index.matches('3')",
    A ".version.startsWith('5')",
    "size(" A ".index) == 1",
    "int(" A ".model) == 0",
    "int(" A ".rdma) == 1",
    "string(" A ".version) == ''",
    "int('922337203685477580' + '8') > 0",
    "1 % 0 == 0",
    "9223372036854775807 + 1 > 0",
    "-9223372036854775808 - 1 < 0",
    "4611686018427387904 * 2 > 0",
    "-9223372036854775808 / -1 > 0",
    "-9223372036854775808 % -1 == 0",
    "-(-9223372036854775808) > 0",
    "[1][1] == 1",
    "[1][-1] == 1",
    "'abc'.substring(4) == ''",
    "'abc'.substring(2, 1) == ''",
    "'abc'.substring(-1, 1) == ''",
    "[1, 0].exists_one(x, 1 / x == 1)",
    "size([1, 0].map(x, 1 / x)) == 2",
    A ".?missing.value() == 1",
    "device.attributes[?" A ".missing].index.hasValue()",
    "semver('1.0') == " A ".version",
    "quantity('1GB') == " C ".cores",
    C ".share.asInteger() == 1",
};

static const char *const unknown_cases[] = {
    C ".share == quantity('500m')",
    C ".cores.isGreaterThan(quantity('107.9999'))",
    C ".huge.isLessThan(quantity('2Ei'))",
    C ".huge.isInteger()",
    A ".version in ['570.86.15'] || true",
    "['('].exists(p, 'a'.matches(p))",
    "size(device.attributes[" A ".index]) == 0",
};

/* The API server refuses these. */
static const char *const malformed_cases[] = {
    "",
    "true &&",
    "(true",
    "true true",
    "1 = 1",
    "'a",
    "'a\nb' == ''",
    "'\\d' == ''",
    "'\\ud800' == ''",
    "9223372036854775808 > 0",
    "0x == 0",
    "true ? true ? true : true : true",
    "!-" A ".index",
    "size('a',) == 1",
    "[1].all(if, true)",
    "[1].all(x, true) && x == 1",
    "driver == 'a'",
    "device.name == 'a'",
    A ".in == 1",
    "has(" A "['index'])",
    "has(device)",
    A ".model.exists(x, true)",
    "1",
    "device.driver",
    A ".?rdma",
    "device.driver != 1",
    "1 || true",
    "(true ? 1 : 'a') == 1",
    "1 in [1, 'a']",
    "3 in [" A ".index, 1]",
    "1 in ['a']",
    C ".memory > 1 || true",
    C ".memory >= quantity('1Gi')",
    C ".cores != 108",
    C ".cores.compareTo(108) == 0",
    C ".?cores.orValue(0) == 0",
    "startsWith('a', 'a')",
    "int('a') == 1 || true",
    "'a'.matches('(') || true",
    "'a'.matches(r'\\C')",
};

/* It takes these, but we do not. */
static const char *const unread_cases[] = {
    "1.5 > 1.0",
    "1u == 1u",
    "b'a' == b'a'",
    A ".index != null",
    "{'a': true}['a']",
    "[[1]] == [[1]]",
    "' a'.trim() == 'a'",
    "has(" A ".index.int)",
    A ".?index == optional.of(3)",
    "size(" A ".filter(name, true)) > 0",
    C ".cores.add(1).isGreaterThan(quantity('1'))",
    C ".cores.isGreaterThan(quantity('-1'))",
    "isQuantity('Mi')",
    "quantity('1.0').isInteger()",
    "isSemver('18446744073709551615.0.0')",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

enum {
    REFUSED = -1
};

static stw_interner *interner;
static stw_arena arena;

static const stw_cel_program *compiled(const char *expression, const char **why_not)
{
    return stw_cel_compile(&arena, stw_intern_text(interner, expression), why_not);
}

static int outcome_of(const char *expression, const char **why)
{
    stw_device device = sample_device(interner);
    const stw_cel_program *program = compiled(expression, why);

    return program ? (int)stw_cel_judge(&arena, program, stw_intern_text(interner, SAMPLE_DRIVER), &device, why)
                   : REFUSED;
}

static void expect(const char *expression, int expected)
{
    const char *why = "";
    int outcome = outcome_of(expression, &why);

    if (outcome != expected || (*why != 0) == (outcome == STW_CEL_TRUE || outcome == STW_CEL_FALSE))
        fail_msg("%.200s: %d and not %d (%s)", expression, outcome, expected, why);
}

#define EXPECT_EACH(cases, expected)                             \
    for (size_t index = 0; index < STW_COUNT_OF(cases); index++) \
    expect((cases)[index], expected)

static void verdicts_are_those_of_kubernetes(void **unused)
{
    (void)unused;
    EXPECT_EACH(true_cases, STW_CEL_TRUE);
    EXPECT_EACH(false_cases, STW_CEL_FALSE);
    EXPECT_EACH(error_cases, STW_CEL_ERROR);
    expect(A ".bad.major() == 1", STW_CEL_ERROR);
    expect(A ".index.includes(3) && !" A ".version.includes('a')", STW_CEL_TRUE);
}

static void what_is_malformed_or_not_read_is_refused(void **unused)
{
    (void)unused;
    EXPECT_EACH(malformed_cases, REFUSED);
    EXPECT_EACH(unread_cases, REFUSED);
}

static void what_is_not_modelled_is_unknown_unless_logic_decides(void **unused)
{
    (void)unused;
    EXPECT_EACH(unknown_cases, STW_CEL_UNKNOWN);
    expect(LINKS " != 1", STW_CEL_UNKNOWN);
    expect("1 in " LINKS, STW_CEL_UNKNOWN);
    expect(LINKS ".includes(1)", STW_CEL_UNKNOWN);
    expect(LINKS " == 1 || " A ".missing", STW_CEL_UNKNOWN);
    expect(A ".missing || " LINKS " == 1 || false", STW_CEL_UNKNOWN);
    expect(LINKS " == " A ".missing", STW_CEL_ERROR);
    expect(LINKS " == 1 || has(" LINKS ")", STW_CEL_TRUE);
    expect(LINKS " == 1 && false", STW_CEL_FALSE);
}

static void reasons_say_what_is_wrong(void **unused)
{
    static const char *const cases[][2] = {
        {A ".missing", "no such key: missing"},
        {A ".index", "its result is no bool"},
        {C ".memory > 1", "no '>' is known for (quantity, int)"},
        {"true )", "a syntax error at byte 6"},
    };

    (void)unused;
    for (size_t index = 0; index < STW_COUNT_OF(cases); index++) {
        const char *why = "";

        outcome_of(cases[index][0], &why);
        assert_string_equal(why, cases[index][1]);
    }
}

static const char *nested(const char *before, const char *middle, const char *after, int count)
{
    for (; count > 0; count--)
        middle = stw_format(&arena, "%s%s%s", before, middle, after);
    return middle;
}

static void length_depth_steps_and_memory_are_limited(void **unused)
{
    const char *ten_times = "[0,1,2,3,4,5,6,7,8,9].all(x,";

    (void)unused;
    expect(nested("false||", "true", "", 1460), STW_CEL_TRUE);
    expect(nested("false||", "true", "", 1463), REFUSED);
    expect(nested("(", "true", ")", 99), STW_CEL_TRUE);
    expect(nested("(", "true", ")", 100), REFUSED);
    expect(nested("", A ".rdma", "==true", 90), STW_CEL_TRUE);
    expect(nested("", A ".rdma", "==true", 1000), REFUSED);
    expect(nested("cel.bind(x,1,", "true", ")", 99), STW_CEL_TRUE);
    expect(nested("cel.bind(x,1,", "true", ")", 500), REFUSED);
    expect(nested(ten_times, A ".model.lowerAscii() != ''", ")", 3), STW_CEL_TRUE);
    expect(stw_format(&arena, "%s || true", nested(ten_times, "true", ")", 30)), STW_CEL_UNKNOWN);
    expect(stw_format(&arena, "cel.bind(s,'a',%s)", nested("cel.bind(s,s+s,", "s != ''", ")", 40)), STW_CEL_UNKNOWN);
    expect("'a'.matches('((a{99}){99}){99}')", REFUSED);
    expect(nested("'a'.matches('.{999}')||", "true", "", 100), REFUSED);
}

static void a_program_knows_which_attributes_it_may_read(void **unused)
{
    static const struct {
        const char *expression;
        bool reads_index;
    } cases[] = {
        {A ".index == 1", true},
        {"has(" A ".index)", true},
        {"'index' in " A, true},
        {"cel.bind(g, " A ", g.?index.hasValue())", true},
        {"device.attributes[?'a'].index.hasValue()", true},
        {A "[device.driver] == 1", true},
        {"size(" A ") == 1", true},
        {A ".exists(name, true)", true},
        {"size(device.attributes) == 1", true},
        {"'a' in device.attributes", true},
        {"device.attributes.all(domain, false)", true},
        {A ".model == 'index' && 'rdma' in " A, false},
        {"cel.bind(g, device.attributes[device.driver], g.?rdma.hasValue())", false},
        {"has(" C ".index) && size(device.capacity) == 1", false},
    };

    (void)unused;
    for (size_t index = 0; index < STW_COUNT_OF(cases); index++) {
        const char *why_not;
        const stw_cel_program *program = compiled(cases[index].expression, &why_not);

        if (!program || stw_cel_may_read(program, stw_intern_text(interner, "index")) != cases[index].reads_index)
            fail_msg("%s", cases[index].expression);
    }
}

static void judging_takes_nothing_from_the_arena(void **unused)
{
    stw_device device = sample_device(interner);
    stw_arena own = {0};
    const char *why;

    (void)unused;
    for (size_t index = 0; index < STW_COUNT_OF(true_cases); index++)
        stw_cel_judge(&own, compiled(true_cases[index], &why), stw_intern_text(interner, SAMPLE_DRIVER), &device, &why);
    assert_int_equal(own.size, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verdicts_are_those_of_kubernetes),
        cmocka_unit_test(what_is_malformed_or_not_read_is_refused),
        cmocka_unit_test(what_is_not_modelled_is_unknown_unless_logic_decides),
        cmocka_unit_test(reasons_say_what_is_wrong),
        cmocka_unit_test(length_depth_steps_and_memory_are_limited),
        cmocka_unit_test(a_program_knows_which_attributes_it_may_read),
        cmocka_unit_test(judging_takes_nothing_from_the_arena),
    };

    interner = stw_interner_create();

    int failures = cmocka_run_group_tests(tests, NULL, NULL);

    stw_arena_release(&arena);
    stw_interner_destroy(interner);
    return failures;
}
