#include "kernel/base/quantity.h"

#include <stdbool.h>
#include <stdint.h>

#include "kernel/base/arena.h"

/* The digits, less the point, times a power of ten and a power of two. */
typedef struct {
    const char *whole, *fraction;
    int64_t whole_count, fraction_count;
    int64_t tens;
    int twos;
} number;

static int64_t count_digits(const char *text, const char *end)
{
    const char *next = text;

    while (next < end && *next >= '0' && *next <= '9')
        next++;
    return next - text;
}

static bool read_exponent(const char *text, const char *end, int64_t *tens)
{
    bool negative = *text == '-';

    text += negative || *text == '+';
    if (text == end || count_digits(text, end) != end - text)
        return false;
    for (; text < end; text++)
        *tens = STW_MIN(*tens * 10 + (*text - '0'), INT64_C(1) << 40);
    *tens = negative ? -*tens : *tens;
    return true;
}

/* 1 for kilo, 2 for mega and so on; 0 for no prefix. */
static int rank_of(char prefix, char kilo)
{
    const char prefixes[] = {kilo, 'M', 'G', 'T', 'P', 'E'};

    for (int index = 0; index < (int)sizeof prefixes; index++)
        if (prefixes[index] == prefix)
            return index + 1;
    return 0;
}

static bool read_suffix(const char *text, const char *end, number *into)
{
    if (text == end)
        return true;
    if (end - text == 1) {
        into->tens = *text == 'm' ? -3 : *text == 'u' ? -6 : *text == 'n' ? -9 : 3 * rank_of(*text, 'k');
        return into->tens != 0;
    }
    if (end - text == 2 && text[1] == 'i') {
        into->twos = 10 * rank_of(*text, 'K');
        return into->twos != 0;
    }
    return (*text == 'e' || *text == 'E') && read_exponent(text + 1, end, &into->tens);
}

/* Zeros lie beyond both ends. */
static unsigned digit_at(const number *of, int64_t place)
{
    if (place < 0 || place >= of->whole_count + of->fraction_count)
        return 0;
    return (unsigned)(place < of->whole_count ? of->whole[place] : of->fraction[place - of->whole_count]) - '0';
}

static stw_thousandths round_up_to_thousandths(const number *of)
{
    int64_t count = of->whole_count + of->fraction_count, point = of->whole_count + of->tens + 3;
    stw_thousandths whole = 0, too_much = STW_HUGE_QUANTITY >> of->twos;

    for (int64_t place = 0; place < point && (whole || place < count); place++) {
        whole = whole * 10 + digit_at(of, place);
        if (whole >= too_much)
            return STW_HUGE_QUANTITY;
    }

    /* Long multiplication of what lies after the point, from its last digit. */
    uint64_t carry = 0;
    bool inexact = false;

    for (int64_t place = count - 1; place >= point && (carry || place >= 0); place--) {
        carry += (uint64_t)digit_at(of, place) << of->twos;
        inexact |= carry % 10 != 0;
        carry /= 10;
    }
    return (whole << of->twos) + carry + inexact;
}

static bool is_space(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

stw_quantity_outcome stw_parse_quantity(const char *text, size_t length, stw_thousandths *quantity)
{
    const char *end = text + length;

    while (text < end && is_space(*text))
        text++;
    while (text < end && is_space(end[-1]))
        end--;
    if (text == end)
        return STW_QUANTITY_MALFORMED;

    bool negative = *text == '-';
    number read = {.whole = text + (negative || *text == '+')};

    read.whole_count = count_digits(read.whole, end);
    read.fraction = read.whole + read.whole_count;
    if (read.fraction < end && *read.fraction == '.')
        read.fraction_count = count_digits(++read.fraction, end);
    if (read.whole_count + read.fraction_count == 0 || !read_suffix(read.fraction + read.fraction_count, end, &read))
        return STW_QUANTITY_MALFORMED;
    *quantity = round_up_to_thousandths(&read);
    return negative && *quantity ? STW_QUANTITY_NEGATIVE : STW_QUANTITY_READ;
}
