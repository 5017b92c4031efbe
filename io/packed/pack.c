#include "io/packed/pack.h"

#include <msgpack.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "io/bytes/buffer.h"
#include "io/packed/schema.h"

/* A block ends once its entries take this much memory, which keeps it far below a reader's limit. */
enum {
    BLOCK_SIZE = 128 << 10,
    FEW_ROWS = 256
};

typedef STW_LIST(const void *) entry_list;

typedef struct {
    XXH3_state_t checksum;
    const stw_state *state;
    stw_pack_sink *sink;
    void *context;
    stw_arena arena;
    entry_list tables[STW_TABLE_COUNT];
    stw_map numbers; /* of a value in its table, from 1 */
    entry_list rows; /* of the block */
    stw_bytes bytes;
    msgpack_packer out;
} packing;

static void number_value(packing *work, stw_value_table table, const void *value);

static void number_references(packing *work, const stw_schema *schema, const void *row)
{
    for (const stw_packed_column *column = schema->columns; column < schema->columns + schema->column_count; column++)
        if (column->type == STW_REFERENCE_COLUMN)
            number_value(work, column->target, stw_reference_in(row, column));
}

/* In order of first use by the sorted objects, which depends on nothing but them. */
static void number_value(packing *work, stw_value_table table, const void *value)
{
    if (!value || STW_MAP_GET(&work->numbers, value, table).number)
        return;

    stw_schema schema = stw_schema_of(table);

    for (size_t offset = 0; schema.columns && offset < stw_size(value); offset += schema.row_size)
        number_references(work, &schema, (const char *)value + offset);
    STW_PUSH(&work->arena, work->tables[table], value);
    STW_MAP_AT(&work->arena, &work->numbers, value, table)->number = work->tables[table].count;
}

static void collect_tables(packing *work)
{
    for (stw_kind kind = 0; kind < STW_KIND_COUNT; kind++) {
        stw_schema schema = stw_schema_of(STW_VALUE_TABLE_COUNT + kind);
        entry_list *objects = &work->tables[STW_VALUE_TABLE_COUNT + kind];

        objects->items = stw_state_sorted(&work->arena, work->state, kind);
        objects->count = stw_state_count(work->state, kind);
        STW_EACH (row, *objects)
            number_references(work, &schema, *row);
    }
}

static int append(void *context, const char *bytes, size_t size)
{
    packing *work = context;

    stw_append_bytes(&work->arena, &work->bytes, bytes, size);
    return 0;
}

static void write_text(packing *work, const char *text)
{
    msgpack_pack_str(&work->out, strlen(text));
    msgpack_pack_str_body(&work->out, text, strlen(text));
}

static void end_record(packing *work)
{
    XXH3_64bits_update(&work->checksum, work->bytes.items, work->bytes.count);
    work->sink(work->context, work->bytes.items, work->bytes.count);
    work->bytes.count = 0;
}

static void write_cell(packing *work, const stw_packed_column *column, const void *row)
{
    if (column->type == STW_KEY_COLUMN) {
        write_text(work, stw_reference_in(row, column));
    } else if (column->type == STW_REFERENCE_COLUMN) {
        msgpack_pack_uint64(&work->out,
                            STW_MAP_GET(&work->numbers, stw_reference_in(row, column), column->target).number);
    } else if (column->type == STW_PRICE_COLUMN) {
        msgpack_pack_double(&work->out, *(const double *)((const char *)row + column->offset));
    } else if (column->type == STW_TIME_COLUMN && stw_integer_in(row, column) == STW_NO_TIME) {
        msgpack_pack_nil(&work->out);
    } else {
        msgpack_pack_int64(&work->out, stw_integer_in(row, column));
    }
}

static bool is_constant(const entry_list *rows, const stw_packed_column *column)
{
    STW_EACH (row, *rows)
        if (memcmp((const char *)*row + column->offset, (const char *)rows->items[0] + column->offset, column->size) !=
            0)
            return false;
    return rows->count > 0 && column->type != STW_KEY_COLUMN;
}

/* A reader refuses a stream with far more rows than bytes, so a large block writes out its first column even if all its
 * cells are equal. */
static void write_columns(packing *work, const stw_schema *schema)
{
    msgpack_pack_map(&work->out, schema->column_count);
    for (const stw_packed_column *column = schema->columns; column < schema->columns + schema->column_count; column++) {
        write_text(work, column->name);
        if (is_constant(&work->rows, column) && (column > schema->columns || work->rows.count <= FEW_ROWS)) {
            write_cell(work, column, work->rows.items[0]);
            continue;
        }
        msgpack_pack_array(&work->out, work->rows.count);
        STW_EACH (row, work->rows)
            write_cell(work, column, *row);
    }
}

static void write_block(packing *work, const stw_schema *schema, const void *const *entries, size_t count)
{
    msgpack_pack_array(&work->out, schema->columns ? 3 : 2);
    write_text(work, schema->name);
    if (schema->columns && !schema->holds_lists)
        msgpack_pack_uint64(&work->out, count);
    else
        msgpack_pack_array(&work->out, count);
    work->rows.count = 0;
    for (size_t index = 0; index < count; index++) {
        if (!schema->columns) {
            write_text(work, entries[index]);
            continue;
        }

        size_t length = schema->holds_lists ? stw_size(entries[index]) / schema->row_size : 1;

        if (schema->holds_lists)
            msgpack_pack_uint64(&work->out, length);
        for (size_t row = 0; row < length; row++)
            STW_PUSH(&work->arena, work->rows, (const char *)entries[index] + row * schema->row_size);
    }
    if (schema->columns)
        write_columns(work, schema);
    end_record(work);
}

static void write_table(packing *work, size_t table)
{
    stw_schema schema = stw_schema_of(table);
    const entry_list *entries = &work->tables[table];

    for (size_t start = 0, end = 0; start < entries->count; start = end) {
        for (size_t size = 0; end < entries->count && size < BLOCK_SIZE; end++) {
            const void *entry = entries->items[end];

            size += schema.row_size + stw_size(table < STW_VALUE_TABLE_COUNT ? entry : *(const stw_str *)entry);
        }
        write_block(work, &schema, entries->items + start, end - start);
    }
}

static void write_stream(void *context)
{
    packing *work = context;
    size_t objects = 0;

    collect_tables(work);
    msgpack_pack_array(&work->out, 3);
    write_text(work, STW_PACKED_NAME);
    msgpack_pack_int(&work->out, STW_PACKED_VERSION);
    for (stw_kind kind = 0; kind < STW_KIND_COUNT; kind++)
        objects += stw_state_count(work->state, kind);
    msgpack_pack_uint64(&work->out, stw_state_count(work->state, STW_PODS));
    end_record(work);
    for (size_t table = 0; table < STW_TABLE_COUNT; table++)
        write_table(work, table);
    msgpack_pack_array(&work->out, 3);
    write_text(work, "end");
    msgpack_pack_uint64(&work->out, objects);
    msgpack_pack_uint64(&work->out, XXH3_64bits_digest(&work->checksum));
    end_record(work);
}

void stw_pack(const stw_state *state, stw_pack_sink *sink, void *context)
{
    packing work = {.state = state, .sink = sink, .context = context};
    stw_failure failure;

    XXH3_64bits_reset(&work.checksum);
    msgpack_packer_init(&work.out, &work, append);

    bool succeeded = stw_try(&failure, write_stream, &work);

    stw_arena_release(&work.arena);
    if (!succeeded)
        stw_fail_again(&failure);
}
