#include "kernel/base/time.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "kernel/base/arena.h"

typedef struct {
    const char *next, *end;
} scanner;

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool take(scanner *in, char wanted)
{
    if (in->next == in->end || *in->next != wanted)
        return false;
    in->next++;
    return true;
}

static inline bool take_number(scanner *in, int digits, int least, int most, int *number)
{
    if (in->end - in->next < digits)
        return false;

    bool all_digits = true;
    int value = 0;

    for (int index = 0; index < digits; index++) {
        all_digits &= is_digit(in->next[index]);
        value = value * 10 + (in->next[index] - '0');
    }
    in->next += digits;
    *number = value;
    return all_digits && value >= least && value <= most;
}

static bool take_date(scanner *in, int64_t *days_since_1970)
{
    static const int days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    enum {
        DAYS_FROM_YEAR_1_TO_1970 = 719162
    };
    int year, month, day;

    if (!take_number(in, 4, 1, 9999, &year) || !take(in, '-') || !take_number(in, 2, 1, 12, &month) || !take(in, '-'))
        return false;

    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    int past = year - 1;

    if (!take_number(in, 2, 1, days_before[month] - days_before[month - 1] + (leap && month == 2), &day))
        return false;
    *days_since_1970 = past * 365 + past / 4 - past / 100 + past / 400 + days_before[month - 1] + (leap && month > 2) +
                       day - 1 - DAYS_FROM_YEAR_1_TO_1970;
    return true;
}

static bool take_time_of_day(scanner *in, stw_duration *since_midnight)
{
    int hour, minute, second;

    if (!take_number(in, 2, 0, 23, &hour) || !take(in, ':') || !take_number(in, 2, 0, 59, &minute) || !take(in, ':') ||
        !take_number(in, 2, 0, 60, &second))
        return false;
    *since_midnight = (hour * 3600 + minute * 60 + second) * STW_SECOND;
    if (!take(in, '.'))
        return true;

    const char *fraction = in->next;

    for (int64_t place = STW_SECOND / 10; in->next < in->end && is_digit(*in->next); place /= 10)
        *since_midnight += (*in->next++ - '0') * place;
    return in->next > fraction;
}

static bool take_offset(scanner *in, stw_duration *offset)
{
    int hours, minutes;

    *offset = 0;
    if (take(in, 'Z') || take(in, 'z'))
        return true;

    bool west = take(in, '-');

    if ((!west && !take(in, '+')) || !take_number(in, 2, 0, 23, &hours))
        return false;
    take(in, ':');
    if (!take_number(in, 2, 0, 59, &minutes))
        return false;
    *offset = (west ? -STW_MINUTE : STW_MINUTE) * (hours * 60 + minutes);
    return true;
}

bool stw_parse_time(const char *text, size_t length, stw_time *time)
{
    scanner in = {text, text + length};
    int64_t days;
    stw_duration since_midnight, offset;

    if (!take_date(&in, &days) || !(take(&in, 'T') || take(&in, 't') || take(&in, ' ')) ||
        !take_time_of_day(&in, &since_midnight) || !take_offset(&in, &offset) || in.next != in.end)
        return false;
    *time = days * 24 * 60 * STW_MINUTE + since_midnight - offset;
    return true;
}

/* 0 for an unknown unit. */
static int64_t take_unit_in_nanoseconds(const char **text)
{
    static const struct {
        const char *name;
        int64_t nanoseconds;
    } units[] = {{"ns", 1},       {"us", 1000},      {"\u00b5s", 1000},  {"\u03bcs", 1000},
                 {"ms", 1000000}, {"s", 1000000000}, {"m", 60000000000}, {"h", 3600000000000}};

    for (size_t index = 0; index < STW_COUNT_OF(units); index++) {
        if (strncmp(*text, units[index].name, strlen(units[index].name)) == 0) {
            *text += strlen(units[index].name);
            return units[index].nanoseconds;
        }
    }
    return 0;
}

/* Adds one number with its unit. */
static bool take_duration_part(const char **text, int64_t *total)
{
    const char *whole = *text, *whole_end = whole + strspn(whole, "0123456789");
    const char *fraction = whole_end + (*whole_end == '.'), *fraction_end = fraction + strspn(fraction, "0123456789");

    *text = fraction_end;

    int64_t unit = take_unit_in_nanoseconds(text), part = 0, below_unit = 0;

    if (!unit || (whole == whole_end && fraction == fraction_end))
        return false;
    for (; whole < whole_end; whole++)
        if (__builtin_mul_overflow(part, 10, &part) || __builtin_add_overflow(part, (*whole - '0') * unit, &part))
            return false;
    while (fraction_end > fraction)
        below_unit = (below_unit + (*--fraction_end - '0') * unit) / 10;
    return !__builtin_add_overflow(*total, part, total) && !__builtin_add_overflow(*total, below_unit, total);
}

bool stw_parse_duration(const char *text, stw_duration *duration)
{
    bool negative = *text == '-';
    int64_t nanoseconds = 0;

    text += negative || *text == '+';
    if (strcmp(text, "0") != 0) {
        do {
            if (!take_duration_part(&text, &nanoseconds))
                return false;
        } while (*text);
    }
    *duration = (negative ? -nanoseconds : nanoseconds) / 1000;
    return true;
}

stw_time_text stw_format_time(stw_time time)
{
    time_t seconds = time / STW_SECOND - (time % STW_SECOND < 0);
    struct tm parts = {0};
    stw_time_text result;

    gmtime_r(&seconds, &parts);

    /* strftime would not pad the year. */
    int length = snprintf(result.text, sizeof result.text, "%04d", parts.tm_year + 1900);

    strftime(result.text + length, sizeof result.text - (size_t)length, "-%m-%dT%H:%M:%SZ", &parts);
    return result;
}
