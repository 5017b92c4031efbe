#include "io/packed/rebuild.h"

#include "io/objects/decode.h"
#include "io/packed/schema.h"

typedef struct {
    const stw_state *old;
    stw_state fresh;
    stw_arena scratch;
    stw_map moved; /* from a value and its table to its copy */
} rebuilding;

static const void *move_value(rebuilding *work, stw_value_table table, const void *value);

static void move_references(rebuilding *work, const stw_schema *schema, void *row)
{
    for (const stw_packed_column *column = schema->columns; column < schema->columns + schema->column_count; column++)
        if (column->type == STW_REFERENCE_COLUMN || column->type == STW_KEY_COLUMN)
            stw_set_reference(row, column, move_value(work, column->target, stw_reference_in(row, column)));
}

static const void *move_value(rebuilding *work, stw_value_table table, const void *value)
{
    size_t size = stw_size(value);

    if (!value || table == STW_TABLE_STRINGS)
        return value ? stw_intern(work->fresh.interner, value, size) : NULL;

    const void *moved = STW_MAP_GET(&work->moved, value, table).constant;

    if (moved)
        return moved;

    stw_schema schema = stw_schema_of(table);
    char *rows = stw_duplicate(&work->scratch, value, size, 1);

    for (size_t offset = 0; offset < size; offset += schema.row_size)
        move_references(work, &schema, rows + offset);
    moved = stw_intern(work->fresh.interner, rows, size);
    STW_MAP_AT(&work->scratch, &work->moved, value, table)->constant = moved;
    return moved;
}

/* In order of key, which the next plan then need not sort. */
static void move_objects(void *context)
{
    rebuilding *work = context;

    for (stw_kind kind = 0; kind < STW_KIND_COUNT; kind++) {
        stw_schema schema = stw_schema_of(STW_VALUE_TABLE_COUNT + kind);
        const void **rows = stw_state_sorted(&work->scratch, work->old, kind);

        stw_state_reserve(&work->fresh, kind, stw_state_count(work->old, kind));
        for (size_t index = 0; index < stw_state_count(work->old, kind); index++) {
            stw_row row;

            move_references(work, &schema, memcpy(&row, rows[index], schema.row_size));
            stw_state_put(&work->fresh, kind, &row);
        }
    }
}

void stw_state_rebuild(stw_state *state, stw_interner *fresh)
{
    rebuilding work = {.old = state, .fresh.interner = fresh};
    stw_failure failure;
    bool succeeded = stw_try(&failure, move_objects, &work);

    stw_arena_release(&work.scratch);
    if (!succeeded) {
        stw_state_release(&work.fresh);
        stw_fail_again(&failure);
    }
    stw_state_release(state);
    *state = work.fresh;
}
