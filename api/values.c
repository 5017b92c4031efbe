#include "api/values.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_THREADS = 1024
};

typedef struct {
    stw_arena *arena;
    const stw_option *option;
    const char *text;
} flag_value;

static _Noreturn void refuse(const flag_value *value, const char *wanted)
{
    stw_fail("--%s takes %s, not \"%s\"", value->option->name, wanted, value->text);
}

static bool parse_boolean(const flag_value *value)
{
    /* Go's spellings. Those of true stand at the odd places. */
    static const char *const spellings[] = {"false", "true", "False", "True", "FALSE", "TRUE",
                                            "f",     "t",    "F",     "T",    "0",     "1"};

    for (size_t index = 0; index < STW_COUNT_OF(spellings); index++) {
        if (strcmp(value->text, spellings[index]) == 0)
            return index % 2;
    }
    refuse(value, "true or false");
}

/* Reads a whole number that `last` follows. Returns the place after that, or null. */
static const char *scan_integer(const char *text, char last, int64_t *number)
{
    char *end;

    errno = 0;
    *number = strtoll(text, &end, 10);
    return errno || end == text || *end != last ? NULL : end + 1;
}

static int64_t parse_integer(const flag_value *value, int64_t least, int64_t most, const char *wanted)
{
    int64_t number;

    if (!scan_integer(value->text, '\0', &number) || number < least || number > most)
        refuse(value, wanted);
    return number;
}

static double parse_decimal(const flag_value *value, const char *unit, double most, const char *wanted)
{
    char *end;
    double number = strtod(value->text, &end);

    if (end == value->text || (*end && strcmp(end, unit) != 0) || !isfinite(number) || number < 0 || number > most)
        refuse(value, wanted);
    return number;
}

static stw_duration parse_duration(const flag_value *value)
{
    stw_duration duration;

    if (!stw_parse_duration(value->text, &duration) || duration < 0)
        refuse(value, "a duration such as 90s or 1h30m");
    return duration;
}

static stw_time parse_time(const flag_value *value)
{
    stw_time time = STW_BY_THE_CLOCK;

    if (strcmp(value->text, "clock") != 0 && !stw_parse_time(value->text, strlen(value->text), &time))
        refuse(value, "a time such as 2026-01-01T00:00:00Z, or clock");
    return time;
}

static stw_range parse_range(const flag_value *value, const char *text)
{
    stw_range range;
    const char *rest = text ? scan_integer(text, ':', &range.least) : NULL;

    if (!rest || !scan_integer(rest, '\0', &range.most) || range.least < 0 || range.least > range.most)
        refuse(value, stw_format(value->arena, "%s with 0 <= MIN <= MAX", value->option->placeholder));
    return range;
}

static stw_gpu_limit parse_gpu_limit(const flag_value *value)
{
    int length = (int)strcspn(value->text, ":");
    stw_range range = parse_range(value, length && value->text[length] ? value->text + length + 1 : NULL);

    return (stw_gpu_limit){stw_format(value->arena, "%.*s", length, value->text), range};
}

static const char *parse_word(const flag_value *value)
{
    if (!*value->text)
        refuse(value, stw_format(value->arena, "a %s", value->option->placeholder));
    return stw_format(value->arena, "%s", value->text);
}

const char *stw_join_choices(stw_arena *arena, const stw_option *option, const char *separator)
{
    const char *joined = option->choices[0];

    for (const char *const *choice = option->choices + 1; *choice; choice++)
        joined = stw_format(arena, "%s%s%s", joined, separator, *choice);
    return joined;
}

static unsigned parse_choice(const flag_value *value)
{
    for (unsigned index = 0; value->option->choices[index]; index++) {
        if (strcmp(value->option->choices[index], value->text) == 0)
            return index;
    }
    refuse(value, stw_format(value->arena, "one of %s", stw_join_choices(value->arena, value->option, ", ")));
}

/* Takes the next item of a comma-separated list. `rest` becomes null after the last. */
static flag_value next_item(const flag_value *value, const char **rest)
{
    int length = (int)strcspn(*rest, ",");
    flag_value item = {value->arena, value->option, stw_format(value->arena, "%.*s", length, *rest)};

    *rest = (*rest)[length] ? *rest + length + 1 : NULL;
    return item;
}

static unsigned parse_choices(const flag_value *value)
{
    unsigned bits = 0;

    for (const char *rest = value->text; rest;) {
        flag_value item = next_item(value, &rest);

        bits |= 1U << parse_choice(&item);
    }
    return bits;
}

/* grpc asks a server. We do as Cluster Autoscaler does when that is out of reach, and pass every option on. */
static void assign_expanders(const flag_value *value, stw_settings *settings)
{
    stw_expanders expanders = {0};
    bool has_grpc = false;

    for (const char *rest = value->text; rest;) {
        flag_value item = next_item(value, &rest);

        if (strcmp(item.text, "grpc") == 0) {
            has_grpc = true;
            continue;
        }

        stw_expander expander = (stw_expander)parse_choice(&item);

        STW_PUSH(value->arena, expanders, expander);
    }
    if (!expanders.count)
        STW_PUSH(value->arena, expanders, STW_FIRST_BY_NAME);
    settings->policy.expanders = expanders;
    settings->skips_grpc_expander = has_grpc;
}

static void append_word(const flag_value *value, stw_texts *words)
{
    const char *word = parse_word(value);

    STW_PUSH(value->arena, *words, word);
}

static void append_gpu_limit(const flag_value *value, stw_policy *policy)
{
    stw_gpu_limit limit = parse_gpu_limit(value);

    STW_PUSH(value->arena, policy->gpu_totals, limit);
}

void stw_assign(stw_arena *arena, stw_settings *settings, const stw_option *option, const char *text)
{
    const flag_value *value = &(flag_value){arena, option, text};
    void *field = (char *)settings + option->offset;

    switch (option->type) {
    case STW_BOOLEAN:
        *(bool *)field = parse_boolean(value);
        break;
    case STW_INTEGER:
        *(int64_t *)field = parse_integer(value, INT64_MIN, INT64_MAX, "a whole number");
        break;
    case STW_COUNT:
        *(int64_t *)field = parse_integer(value, 0, INT64_MAX, "a whole number from 0 up");
        break;
    case STW_THREADS:
        *(int *)field = (int)parse_integer(value, 1, MOST_THREADS, "a whole number from 1 to 1024");
        break;
    case STW_RATIO:
        *(double *)field = parse_decimal(value, "", HUGE_VAL, "a ratio such as 0.5");
        break;
    case STW_PERCENT:
        *(double *)field = parse_decimal(value, "%", 100, "a percentage from 0 to 100");
        break;
    case STW_MONEY:
        *(double *)field = parse_decimal(value, "", HUGE_VAL, "an amount from 0 up, such as 0.05");
        break;
    case STW_DURATION:
        *(stw_duration *)field = parse_duration(value);
        break;
    case STW_TIME:
        *(stw_time *)field = parse_time(value);
        break;
    case STW_RANGE:
        *(stw_range *)field = parse_range(value, text);
        break;
    case STW_WORD:
        *(const char **)field = parse_word(value);
        break;
    case STW_WORDS:
        append_word(value, field);
        break;
    case STW_GPU_LIMITS:
        append_gpu_limit(value, &settings->policy);
        break;
    case STW_CHOICE:
        *(unsigned *)field = parse_choice(value);
        break;
    case STW_CHOICES:
        *(unsigned *)field |= parse_choices(value);
        break;
    case STW_EXPANDERS:
        assign_expanders(value, settings);
        break;
    }
}

void stw_preset(stw_arena *arena, stw_settings *settings, const stw_option *option)
{
    static const size_t sizes[] = {
        [STW_BOOLEAN] = sizeof(bool),         [STW_THREADS] = sizeof(int),      [STW_PERCENT] = sizeof(double),
        [STW_MONEY] = sizeof(double),         [STW_WORD] = sizeof(char *),      [STW_WORDS] = sizeof(stw_texts),
        [STW_GPU_LIMITS] = sizeof(stw_texts), [STW_CHOICES] = sizeof(unsigned), [STW_EXPANDERS] = sizeof(stw_expanders),
    };
    void *field = (char *)settings + option->offset;

    if (option->preset)
        stw_assign(arena, settings, option, option->preset);
    else if (option->type == STW_COUNT)
        *(int64_t *)field = -1;
    else if (option->type == STW_TIME)
        *(stw_time *)field = STW_NO_TIME;
    else
        memset(field, 0, sizes[option->type]);
    if (option->type == STW_EXPANDERS)
        settings->skips_grpc_expander = false;
}
