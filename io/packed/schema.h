/* Every row and interned value of a state as a table of columns. Packing, unpacking and rebuilding all go by it.
 *
 * The names, and the numbers of flags and enumerations, are those of docs/packed.md: they are stored in files. */
#pragma once

#include "kernel/state/state.h"

#define STW_PACKED_NAME "stowage/packed"
#define STW_PACKED_VERSION 2

/* A table refers only to those before it. The kinds of object follow these, in the order of stw_kind. */
typedef enum {
    STW_TABLE_STRINGS,
    STW_TABLE_STRING_LISTS,
    STW_TABLE_LABELS,
    STW_TABLE_AMOUNTS,
    STW_TABLE_SELECTORS,
    STW_TABLE_NODE_SELECTORS,
    STW_TABLE_TAINTS,
    STW_TABLE_TOLERATIONS,
    STW_TABLE_PORTS,
    STW_TABLE_DISKS,
    STW_TABLE_SPREADS,
    STW_TABLE_AFFINITIES,
    STW_TABLE_PVC_USES,
    STW_TABLE_ATTACH_LIMITS,
    STW_TABLE_PVC_TEMPLATES,
    STW_TABLE_INSTANCES,
    STW_TABLE_PREFERRED_NODES,
    STW_TABLE_PREFERRED_PODS,
    STW_TABLE_IMAGES,
    STW_TABLE_WEIGHTED_RESOURCES,
    STW_TABLE_RATIO_SHAPES,
    STW_TABLE_PROFILES,
    STW_TABLE_QUANTITIES,
    STW_TABLE_CONTAINERS,
    STW_TABLE_LIMIT_ITEMS,
    STW_TABLE_LISTINGS,
    STW_TABLE_MIN_VALUES,
    STW_TABLE_POOL_LIMITS,
    STW_TABLE_POOL_BUDGETS,
    STW_TABLE_GROUP_SIZES,
    STW_TABLE_GROUP_PRIORITIES,
    STW_TABLE_ARGUMENTS,
    STW_TABLE_AUTOSCALER_COMMANDS,
    STW_TABLE_ATTRIBUTES,
    STW_TABLE_MEASURES,
    STW_TABLE_VALID_VALUES,
    STW_TABLE_DEVICE_CAPACITIES,
    STW_TABLE_DEVICE_COUNTERS,
    STW_TABLE_DEVICES,
    STW_TABLE_DEVICE_REQUESTS,
    STW_TABLE_DEVICE_CONSTRAINTS,
    STW_TABLE_DEVICE_CLAIMS,
    STW_TABLE_DEVICE_RESULTS,
    STW_TABLE_CLAIM_USES,
    STW_TABLE_GANG_NAMES,
    STW_TABLE_POD_SETS,
    STW_TABLE_RECIPES,
    STW_TABLE_OWNERS,
    STW_TABLE_SHAPES,
    STW_TABLE_DETAILS,
    STW_TABLE_CONDUCTS,
    STW_TABLE_NODE_TEMPLATES,
    STW_VALUE_TABLE_COUNT
} stw_value_table;

#define STW_TABLE_COUNT (STW_VALUE_TABLE_COUNT + STW_KIND_COUNT)

typedef enum {
    STW_KEY_COLUMN, /* an object's, written out */
    STW_REFERENCE_COLUMN,
    STW_INTEGER_COLUMN,
    STW_TIME_COLUMN,
    STW_PRICE_COLUMN
} stw_packed_column_type;

typedef struct {
    const char *name;
    size_t offset, size;
    stw_packed_column_type type;
    stw_value_table target; /* of a reference */
    bool is_required;       /* it is never null */
    bool may_be_empty;      /* a list of length 0 means something other than null */
    int64_t least, most;    /* of an integer or a time */

    /* The version that added the column to its table; 0 if it has always been there. An older stream lacks it, and its
     * rows then have no reference, time or price, or `fallback` for an integer. */
    uint64_t since;
    int64_t fallback;
} stw_packed_column;

typedef struct {
    const char *name;
    size_t row_size;
    const stw_packed_column *columns;
    size_t column_count;
    bool holds_lists; /* each entry is a list of rows, and not one */
    bool is_sorted;   /* by the first column, which has no value twice */

    /* What is wrong with an entry whose every cell is in range, or null. A table may have no such check. */
    const char *(*fault_of)(const void *entry);
} stw_schema;

/* `table` is a stw_value_table, or STW_VALUE_TABLE_COUNT plus a kind. The table of strings has no columns. */
stw_schema stw_schema_of(size_t table);

/* For stw_schema_of: the tables that have files of their own, by the same numbers. Any other has no columns here. */
extern const stw_schema stw_release_tables[STW_TABLE_COUNT], stw_autoscaler_tables[STW_TABLE_COUNT];
extern const stw_schema stw_device_tables[STW_TABLE_COUNT];

/* A version of the stream, with its tables. It can read every earlier version. */
typedef struct {
    uint64_t version;
    stw_schema (*schema_of)(size_t table);
} stw_packed_format;

extern const stw_packed_format stw_newest_format;

static inline const void *stw_reference_in(const void *row, const stw_packed_column *column)
{
    return *(const void *const *)((const char *)row + column->offset);
}

static inline void stw_set_reference(void *row, const stw_packed_column *column, const void *value)
{
    *(const void **)((char *)row + column->offset) = value;
}

static inline int64_t stw_integer_in(const void *row, const stw_packed_column *column)
{
    const void *field = (const char *)row + column->offset;

    int64_t wide;

    if (column->size != 8)
        return column->size == 4 ? *(const int32_t *)field : *(const int16_t *)field;
    memcpy(&wide, field, sizeof wide); /* it may be the bits of a price */
    return wide;
}

static inline void stw_set_integer(void *row, const stw_packed_column *column, int64_t value)
{
    void *field = (char *)row + column->offset;

    if (column->size == 8)
        memcpy(field, &value, sizeof value);
    else if (column->size == 4)
        *(int32_t *)field = (int32_t)value;
    else
        *(int16_t *)field = (int16_t)value;
}
