/* Versions, by SemVer 2. A value is its text, once that has been checked. */
#include "kernel/base/list.h"
#include "kernel/cel/library.h"

enum {
    CORE_NUMBERS = 3,
    MOST_DIGITS = 18 /* which always fit an int */
};

typedef struct {
    const char *next, *end;
} cursor;

typedef struct {
    stw_cel_value text;
    bool is_number;
} identifier;

static cursor start_of(stw_cel_value version)
{
    return (cursor){version.text, version.text + version.size};
}

static bool take(cursor *it, char wanted)
{
    bool is_next = it->next < it->end && *it->next == wanted;

    it->next += is_next;
    return is_next;
}

/* It may be empty. Of the core, it is only digits. */
static identifier take_identifier(cursor *it, bool is_of_core)
{
    const char *start = it->next;
    bool is_number = true;

    for (; it->next < it->end; it->next++) {
        char each = *it->next;

        if (each >= '0' && each <= '9')
            continue;
        if (is_of_core || !(each == '-' || (each >= 'a' && each <= 'z') || (each >= 'A' && each <= 'Z')))
            break;
        is_number = false;
    }
    return (identifier){stw_cel_text(STW_CEL_STRING, start, (size_t)(it->next - start)), is_number};
}

typedef enum {
    CORE,
    PRERELEASE,
    BUILD
} section;

/* Returns the number of identifiers, or 0 if one is wrong. */
static size_t check_section(cursor *it, section which, size_t *most_digits)
{
    size_t count = 0;

    do {
        identifier each = take_identifier(it, which == CORE);
        size_t digits = each.is_number && which != BUILD ? each.text.size : 0;

        if (!each.text.size || (digits > 1 && *each.text.text == '0'))
            return 0;
        *most_digits = STW_MAX(*most_digits, digits);
        count++;
    } while (take(it, '.'));
    return count;
}

stw_cel_value stw_cel_version(const char *text, size_t size)
{
    cursor it = {text, text + size};
    size_t most_digits = 0;

    if (check_section(&it, CORE, &most_digits) != CORE_NUMBERS ||
        (take(&it, '-') && !check_section(&it, PRERELEASE, &most_digits)) ||
        (take(&it, '+') && !check_section(&it, BUILD, &most_digits)) || it.next != it.end)
        return stw_cel_fault("a string is no semantic version");
    if (most_digits > MOST_DIGITS)
        return stw_cel_doubt("a version has too great a number");
    return stw_cel_text(STW_CEL_VERSION, text, size);
}

/* Numbers come before words. */
static int order_of_identifiers(identifier one, identifier other)
{
    if (one.is_number != other.is_number)
        return other.is_number - one.is_number;
    if (one.is_number && one.text.size != other.text.size)
        return STW_ORDER(one.text.size, other.text.size);
    return stw_cel_text_order(one.text, other.text);
}

static int order_of_sections(cursor *one, cursor *other, section which)
{
    for (;;) {
        int order = order_of_identifiers(take_identifier(one, which == CORE), take_identifier(other, which == CORE));
        bool one_goes_on = take(one, '.'), other_goes_on = take(other, '.');

        if (order || !one_goes_on || !other_goes_on)
            return order ? order : one_goes_on - other_goes_on;
    }
}

stw_cel_value stw_cel_version_order(stw_cel_value one, stw_cel_value other)
{
    cursor left = start_of(one), right = start_of(other);
    int order = order_of_sections(&left, &right, CORE);

    if (order)
        return stw_cel_int(order);

    bool left_is_early = take(&left, '-'), right_is_early = take(&right, '-');

    return stw_cel_int(left_is_early && right_is_early ? order_of_sections(&left, &right, PRERELEASE)
                                                       : right_is_early - left_is_early);
}

static stw_cel_value number_of_core(stw_cel_value version, int index)
{
    cursor it = start_of(version);
    int64_t number = 0;

    for (; index > 0; index--) {
        take_identifier(&it, true);
        take(&it, '.');
    }

    stw_cel_value digits = take_identifier(&it, true).text;

    for (size_t at = 0; at < digits.size; at++)
        number = number * 10 + (digits.text[at] - '0');
    return stw_cel_int(number);
}

STW_CEL_DEFINE(major_number)
{
    return number_of_core(arguments[0], 0);
}

STW_CEL_DEFINE(minor_number)
{
    return number_of_core(arguments[0], 1);
}

STW_CEL_DEFINE(patch_number)
{
    return number_of_core(arguments[0], 2);
}

STW_CEL_DEFINE(parse)
{
    return stw_cel_version(arguments[0].text, arguments[0].size);
}

STW_CEL_DEFINE(is_version)
{
    return stw_cel_succeeds(parse(run, arguments));
}

const stw_cel_overload stw_cel_versions[] = {
    {"semver", STW_CEL_FUNCTION, {STW_CEL_STRING}, STW_CEL_TYPE(VERSION), parse},
    {"isSemver", STW_CEL_FUNCTION, {STW_CEL_STRING}, STW_CEL_TYPE(BOOL), is_version},
    {"major", STW_CEL_METHOD, {STW_CEL_VERSION}, STW_CEL_TYPE(INT), major_number},
    {"minor", STW_CEL_METHOD, {STW_CEL_VERSION}, STW_CEL_TYPE(INT), minor_number},
    {"patch", STW_CEL_METHOD, {STW_CEL_VERSION}, STW_CEL_TYPE(INT), patch_number},
    {0},
};
