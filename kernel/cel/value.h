/* CEL's values, and what one evaluation may spend on them. */
#pragma once

#include "kernel/state/devices.h"

/* An optional that has a value is that value: only the types of an expression tell them apart. */
typedef enum {
    STW_CEL_NOTHING, /* an optional with no value. As a type, that of the items of [] */

    STW_CEL_BOOL,
    STW_CEL_INT,
    STW_CEL_STRING,
    STW_CEL_QUANTITY,
    STW_CEL_VERSION,
    STW_CEL_DYNAMIC, /* only a type: one of the five above, as an attribute is */

    STW_CEL_LIST,
    STW_CEL_DEVICE,
    STW_CEL_ATTRIBUTE_DOMAINS, /* device.attributes */
    STW_CEL_CAPACITY_DOMAINS,
    STW_CEL_ATTRIBUTES, /* device.attributes[domain] */
    STW_CEL_CAPACITIES,
    STW_CEL_OPTIONAL, /* only a type */
    STW_CEL_ITEM,     /* only in an overload: the type of its lists' items */
    STW_CEL_KEY,      /* only in an overload: a string, unless it is dynamic */

    /* No value, from bad to worse. */
    STW_CEL_DOUBT, /* it may be anything, an error included */
    STW_CEL_FAULT,
    STW_CEL_MISSING_KEY
} stw_cel_kind;

typedef enum {
    STW_CEL_PLAIN, /* exact, and written so that Kubernetes keeps it as a whole number */
    STW_CEL_EXACT,
    STW_CEL_ROUNDED /* up to a thousandth, or down to INT64_MAX */
} stw_cel_precision;

/* It fits two registers. */
typedef struct stw_cel_value {
    uint16_t kind;      /* stw_cel_kind */
    uint16_t precision; /* of a quantity */
    uint32_t size;      /* of the text or the items */
    union {
        int64_t number;   /* a bool, an int, or a quantity's thousandths */
        const char *text; /* a string, a version, a map's domain, a missing key, or the reason for having no value */
        const struct stw_cel_value *items;
    };
} stw_cel_value;

enum {
    STW_CEL_MOST_STEPS = 100000,
    STW_CEL_BYTES_A_STEP = 16,
    STW_CEL_SCRATCH_SIZE = 32 << 10
};

typedef struct {
    stw_str driver;
    const stw_device *device;
    size_t steps;
    const char *why_halted;   /* once it is set, no value counts any more */
    stw_cel_value *variables; /* by the depth of their scopes */
    char *scratch;            /* aligned for values */
    size_t scratch_used;
} stw_cel_run;

static inline stw_cel_value stw_cel_bool(bool truth)
{
    return (stw_cel_value){STW_CEL_BOOL, .number = truth};
}

static inline stw_cel_value stw_cel_int(int64_t number)
{
    return (stw_cel_value){STW_CEL_INT, .number = number};
}

static inline stw_cel_value stw_cel_text(stw_cel_kind kind, const char *text, size_t size)
{
    return (stw_cel_value){kind, .size = (uint32_t)size, .text = text};
}

static inline stw_cel_value stw_cel_list(const stw_cel_value *items, size_t count)
{
    return (stw_cel_value){STW_CEL_LIST, .size = (uint32_t)count, .items = items};
}

static inline stw_cel_value stw_cel_fault(const char *why)
{
    return (stw_cel_value){STW_CEL_FAULT, .text = why};
}

static inline stw_cel_value stw_cel_doubt(const char *why)
{
    return (stw_cel_value){STW_CEL_DOUBT, .text = why};
}

static inline stw_cel_value stw_cel_wrong_type(void)
{
    return stw_cel_fault("no such overload");
}

static inline bool stw_cel_is_value(stw_cel_value value)
{
    return value.kind < STW_CEL_DOUBT;
}

static inline bool stw_cel_is_error(stw_cel_value value)
{
    return value.kind > STW_CEL_DOUBT;
}

static inline bool stw_cel_is_true(stw_cel_value value)
{
    return value.kind == STW_CEL_BOOL && value.number;
}

/* Whether it is a value and no error, as a bool; or a doubt. */
static inline stw_cel_value stw_cel_succeeds(stw_cel_value result)
{
    return result.kind == STW_CEL_DOUBT ? result : stw_cel_bool(stw_cel_is_value(result));
}

static inline bool stw_cel_same_text(stw_cel_value one, stw_cel_value other)
{
    return one.size == other.size && memcmp(one.text, other.text, one.size) == 0;
}

/* -1, 0 or 1, by bytes. */
static inline int stw_cel_text_order(stw_cel_value one, stw_cel_value other)
{
    int order = memcmp(one.text, other.text, STW_MIN(one.size, other.size));

    return order ? (order > 0) - (order < 0) : (one.size > other.size) - (one.size < other.size);
}

/* Ends the run with no verdict: not even `|| true` gives it one. */
static inline stw_cel_value stw_cel_halt(stw_cel_run *run, const char *why)
{
    if (!run->why_halted)
        run->why_halted = why;
    return stw_cel_doubt(run->why_halted);
}

/* Returns whether the run goes on. */
static inline bool stw_cel_spend(stw_cel_run *run, size_t steps)
{
    run->steps += steps;
    if (run->steps > STW_CEL_MOST_STEPS)
        stw_cel_halt(run, "it takes too many steps");
    return !run->why_halted;
}

/* What to return once the run has halted. */
static inline stw_cel_value stw_cel_halted(const stw_cel_run *run)
{
    return stw_cel_doubt(run->why_halted);
}

/* Memory that holds anything. Null if there is no more, which halts the run. */
static inline void *stw_cel_take(stw_cel_run *run, size_t bytes)
{
    size_t start = run->scratch_used, rounded = (bytes + 7) & ~(size_t)7;

    if (rounded > STW_CEL_SCRATCH_SIZE - start)
        stw_cel_halt(run, "it takes too much memory");
    if (!stw_cel_spend(run, bytes / STW_CEL_BYTES_A_STEP))
        return NULL;
    run->scratch_used += rounded;
    return run->scratch + start;
}
