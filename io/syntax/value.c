#include "io/syntax/value.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/bytes/numbers.h"
#include "io/syntax/json_text.h"

static size_t count_children(stw_value parent, stw_tag tag)
{
    size_t count = 0;

    for (uint32_t at = parent.at + 1, end = stw_end_of(parent, tag); at < end; at = stw_tape_after(parent.tape, at))
        count++;
    return count;
}

size_t stw_count_items(stw_value list)
{
    return count_children(list, STW_TAG_LIST);
}

size_t stw_count_keys(stw_value map)
{
    return count_children(map, STW_TAG_MAP) / 2;
}

stw_text stw_clean_text_of(stw_value value)
{
    stw_text text = stw_text_of(value);

    if (!stw_is_clean_text(text))
        stw_reject(value, "the text is not UTF-8, or has a zero byte");
    return text;
}

stw_str stw_string_of(stw_interner *interner, stw_value value)
{
    stw_text text = stw_clean_text_of(value);

    return text.bytes ? stw_intern(interner, text.bytes, text.size) : NULL;
}

static bool is_any_of(stw_text text, const char *const *spellings)
{
    while (*spellings && !stw_text_is(text, *spellings))
        spellings++;
    return *spellings != NULL;
}

bool stw_boolean_of(stw_value value)
{
    /* Those of YAML 1.1, which kubectl reads. */
    static const char *const yeses[] = {"true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON", "y", "Y", NULL};
    static const char *const noes[] = {"false", "False", "FALSE", "no", "No", "NO",
                                       "off",   "Off",   "OFF",   "n",  "N",  NULL};
    stw_tag tag = stw_tag_of(value);

    if (tag == STW_TAG_TRUE || (tag == STW_TAG_PLAIN && is_any_of(stw_text_of(value), yeses)))
        return true;
    if (stw_present(value) && tag != STW_TAG_FALSE && !(tag == STW_TAG_PLAIN && is_any_of(stw_text_of(value), noes)))
        stw_reject_type(value, "true or false");
    return false;
}

static uint64_t next_word(stw_value value)
{
    return value.tape->words[value.at + 1];
}

static double real_of(stw_value value)
{
    double real;

    memcpy(&real, &value.tape->words[value.at + 1], sizeof real);
    return real;
}

static bool read_number(stw_value value, double *number)
{
    switch (stw_tag_of(value)) {
    case STW_TAG_SIGNED:
        *number = (double)(int64_t)next_word(value);
        return true;
    case STW_TAG_UNSIGNED:
        *number = (double)next_word(value);
        return true;
    case STW_TAG_REAL:
        *number = real_of(value);
        return isfinite(*number);
    case STW_TAG_PLAIN:
        return stw_parse_decimal(stw_text_of(value), number);
    default:
        return false;
    }
}

/* In decimal, or with YAML's prefixes for octal and hexadecimal. */
static bool read_plain_integer(stw_text text, int64_t *integer)
{
    char digits[32] = {0}, *end;

    if (!text.size || text.size >= sizeof digits)
        return false;
    memcpy(digits, text.bytes, text.size);
    if (digits[0] == '0' && digits[1] == 'o')
        digits[1] = '0';
    errno = 0;
    *integer = strtoll(digits, &end, 0);
    return !errno && end == digits + text.size;
}

static bool read_integer(stw_value value, int64_t *integer)
{
    stw_tag tag = stw_tag_of(value);
    double number;

    if (tag == STW_TAG_SIGNED || tag == STW_TAG_UNSIGNED) {
        *integer = (int64_t)next_word(value);
        return tag == STW_TAG_SIGNED || *integer >= 0;
    }
    if (tag == STW_TAG_PLAIN && read_plain_integer(stw_text_of(value), integer))
        return true;
    if (!read_number(value, &number) || fabs(number) > 0x1p53 || number != floor(number))
        return false;
    *integer = (int64_t)number;
    return true;
}

int64_t stw_integer_of(stw_value value, int64_t when_absent, int64_t least, int64_t most)
{
    int64_t integer;

    if (!stw_present(value))
        return when_absent;
    if (!read_integer(value, &integer))
        stw_reject_type(value, "a whole number");
    if (integer < least || integer > most)
        stw_reject(value, "expected a number from %" PRId64 " to %" PRId64 ", found %" PRId64, least, most, integer);
    return integer;
}

double stw_number_of(stw_value value, double when_absent)
{
    double number = when_absent;

    if (stw_present(value) && !read_number(value, &number))
        stw_reject_type(value, "a number");
    return number;
}

stw_time stw_time_of(stw_value value)
{
    stw_time time = STW_NO_TIME;

    if (!stw_present(value))
        return time;
    if (stw_tag_of(value) == STW_TAG_TIME)
        return (stw_time)next_word(value);

    stw_text text = stw_is_string(value) ? stw_text_of(value) : (stw_text){0};

    if (!text.bytes || (text.size && !stw_parse_time(text.bytes, text.size, &time)))
        stw_reject_type(value, "a time, such as 2026-01-01T00:00:00Z");
    return time;
}

stw_text stw_scalar_of(stw_value value, stw_spelling *room)
{
    switch (stw_tag_of(value)) {
    case STW_TAG_TRUE:
        return stw_literal("true");
    case STW_TAG_FALSE:
        return stw_literal("false");
    case STW_TAG_SIGNED:
        snprintf(room->bytes, sizeof room->bytes, "%" PRId64, (int64_t)next_word(value));
        return stw_literal(room->bytes);
    case STW_TAG_UNSIGNED:
        snprintf(room->bytes, sizeof room->bytes, "%" PRIu64, next_word(value));
        return stw_literal(room->bytes);
    case STW_TAG_REAL:
        return value.tape->json ? stw_json_digits_of(value.tape, value.at)
                                : stw_spell_real(real_of(value), false, room);
    default:
        return stw_text_of(value);
    }
}
