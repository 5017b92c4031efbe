/* Times and durations, in microseconds. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef int64_t stw_time; /* since 1970, in UTC */
typedef int64_t stw_duration;

#define STW_NO_TIME INT64_MIN /* earlier than any time */
#define STW_SECOND INT64_C(1000000)
#define STW_MINUTE (60 * STW_SECOND)

/* No duration that we keep is longer, so a time plus a few of them cannot overflow. It is Go's limit: 292 years. */
#define STW_LONGEST_SECONDS INT64_C(9223372036)

/* Whether the time is present, and more than `age` before now. */
static inline bool stw_older_than(stw_time time, stw_duration age, stw_time now)
{
    return time != STW_NO_TIME && time + age < now;
}

/* Reads RFC 3339, with any offset and fraction. */
bool stw_parse_time(const char *text, size_t length, stw_time *time);

/* Reads a Go duration, such as "1h30m". */
bool stw_parse_duration(const char *text, stw_duration *duration);

typedef struct {
    char text[32];
} stw_time_text;

/* RFC 3339 in UTC, to the second. */
stw_time_text stw_format_time(stw_time time);
