/* The operators and functions, as tables of overloads: one file for each sort of value. */
#pragma once

#include "kernel/base/regex.h"
#include "kernel/cel/value.h"

enum {
    STW_CEL_MOST_ARGUMENTS = 3
};

/* Lists hold no lists or maps, and optionals no lists, so two kinds say it all. */
typedef struct {
    stw_cel_kind kind;
    stw_cel_kind inner; /* of a list or an optional */
} stw_cel_type;

// clang-format off
#define STW_CEL_TYPE(kind) {STW_CEL_##kind, STW_CEL_NOTHING}
#define STW_CEL_TYPE_OF(kind, inner) {STW_CEL_##kind, STW_CEL_##inner}
// clang-format on

typedef enum {
    STW_CEL_FUNCTION = 1 << 0, /* f(a, b), or an operator */
    STW_CEL_METHOD = 1 << 1    /* a.f(b) */
} stw_cel_style;

/* It is called only with values of its parameters' kinds. A table ends with one that has no name. */
typedef struct {
    const char *name;
    unsigned styles;
    stw_cel_kind parameters[STW_CEL_MOST_ARGUMENTS]; /* STW_CEL_NOTHING after the last */
    stw_cel_type result;
    stw_cel_value (*call)(stw_cel_run *run, const stw_cel_value *arguments);
} stw_cel_overload;

/* Defines the `call` of an overload. */
#define STW_CEL_DEFINE(name) \
    static stw_cel_value name(__attribute__((unused)) stw_cel_run *run, const stw_cel_value *arguments)

extern const stw_cel_overload stw_cel_comparisons[], stw_cel_integers[], stw_cel_strings[], stw_cel_lists[],
    stw_cel_maps[], stw_cel_quantities[], stw_cel_versions[];

/* Of any two values. */
stw_cel_value stw_cel_equal(stw_cel_run *run, stw_cel_value one, stw_cel_value other);

/* -1, 0 or 1 as an int. For quantities it may be in doubt. */
stw_cel_value stw_cel_quantity_order(stw_cel_value one, stw_cel_value other);
stw_cel_value stw_cel_version_order(stw_cel_value one, stw_cel_value other);

stw_cel_value stw_cel_capacity(int64_t thousandths);

/* An error unless the text is a version. */
stw_cel_value stw_cel_version(const char *text, size_t size);

/* The keys of one of the device's maps, as a list. */
stw_cel_value stw_cel_keys(stw_cel_run *run, stw_cel_value map);

/* Compiles a pattern, and charges the run for it. Null if it cannot be read. */
const stw_regex *stw_cel_pattern(stw_arena *arena, stw_cel_run *run, stw_cel_value pattern);
stw_cel_value stw_cel_match(stw_cel_run *run, const stw_regex *regex, stw_cel_value text);
