/* The one table of flags. It drives parsing, --help, the man page and the completions. */
#pragma once

#include "api/settings.h"

/* Flags come in sections, and each command takes some of the sections. */
typedef enum {
    STW_DRAIN_FLAGS = 1 << 0,
    STW_CAPACITY_FLAGS = 1 << 1,
    STW_VERIFY_FLAGS = 1 << 2,
    STW_WATCH_FLAGS = 1 << 3,
    STW_PLAN_FLAGS = 1 << 4,
    STW_GATE_FLAGS = 1 << 5,
    STW_WHAT_IF_FLAGS = 1 << 6,
    STW_OUTPUT_FLAGS = 1 << 7,
    STW_COMMON_FLAGS = 1 << 8,
    STW_POLICY_FLAGS = 1 << 9,
    STW_PLACEMENT_FLAGS = 1 << 10,
    STW_FIT_FLAGS = 1 << 11,
    STW_SEED_FLAGS = 1 << 12,
    STW_ROLLOUT_FLAGS = 1 << 13,
    STW_SURVIVE_FLAGS = 1 << 14,
    STW_GROWTH_FLAGS = 1 << 15,
    STW_SAVINGS_FLAGS = 1 << 16
} stw_section_id;

/* How a flag's value is read, and so the type of its field. */
typedef enum {
    STW_BOOLEAN,    /* bool */
    STW_INTEGER,    /* int64_t */
    STW_COUNT,      /* int64_t, not negative; -1 with no default */
    STW_THREADS,    /* int */
    STW_RATIO,      /* double, not negative */
    STW_PERCENT,    /* double, up to 100 */
    STW_MONEY,      /* double, not negative */
    STW_DURATION,   /* stw_duration, not negative */
    STW_TIME,       /* stw_time */
    STW_RANGE,      /* stw_range */
    STW_WORD,       /* const char * */
    STW_WORDS,      /* stw_texts; repeats */
    STW_GPU_LIMITS, /* a list of stw_gpu_limit; repeats */
    STW_CHOICE,     /* an enum, in the order of the choices */
    STW_CHOICES,    /* unsigned, a bit for each choice; repeats */
    STW_EXPANDERS   /* stw_expanders */
} stw_value_type;

typedef struct {
    const char *name;
    stw_value_type type;
    size_t offset;           /* in stw_settings */
    const char *placeholder; /* for the value, in help; null for a boolean or where there are choices */
    const char *preset;      /* the default, as it would be typed, or null */
    const char *help;
    const char *const *choices; /* ends with null */
    char letter;                /* of the short form, or 0 */
} stw_option;

typedef struct {
    stw_section_id id;
    const char *title;
    struct {
        const stw_option *items;
        size_t count;
    } options;
} stw_section;

typedef struct {
    const stw_section *items;
    size_t count;
} stw_sections;

extern const stw_sections stw_option_table;

/* The flag with this name, or with this letter, and its section; or null. */
const stw_option *stw_option_named(const char *name, stw_section_id *section);
const stw_option *stw_option_lettered(char letter);

static inline bool stw_option_repeats(const stw_option *option)
{
    return option->type == STW_WORDS || option->type == STW_GPU_LIMITS || option->type == STW_CHOICES;
}
