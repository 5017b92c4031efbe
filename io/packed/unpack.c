/* A checksum guards against damage, not against an exporter's mistakes, so all that planning relies on is checked. */
#include "io/packed/unpack.h"

#include <inttypes.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "io/objects/decode.h"
#include "io/packed/faults.h"
#include "io/syntax/msgpack_scan.h"
#include "io/syntax/parser.h"
#include "kernel/base/bits.h"

enum {
    READ_SIZE = 128 << 10,
    LARGEST_RECORD = 64 << 20,
    LARGEST_ROWS = 512 << 20,
    MOST_PODS_EXPECTED = 1 << 22,
    AHEAD = 16, /* a key's slot is fetched so many rows before its turn */
    /* A column may give one cell for all its rows, so a few bytes could claim any number of rows. These bound that. */
    FREE_ROWS = 1 << 16,
    ROWS_PER_BYTE = 16
};

struct stw_unpacker {
    XXH3_state_t checksum;
    const stw_packed_format *format;
    uint64_t version; /* the stream's */
    stw_state *state;
    size_t *changes;
    stw_window *window;
    stw_arena arena;
    STW_LIST(const void *) values[STW_VALUE_TABLE_COUNT]; /* the first of each is null */
    size_t bytes, rows_read, objects;
    bool has_ended;
    stw_msgpack_progress progress; /* into a record that has not all come */

    /* The record in hand, which has been measured, so that no token reaches past it. */
    const char *next;
    stw_schema schema;
    stw_bytes rows;
    STW_LIST(uint32_t) lengths;
    STW_LIST(stw_internable) fresh; /* its keys or its values, which are interned together */
};

stw_unpacker *stw_unpacker_create(const stw_packed_format *format, stw_state *state, size_t *changes,
                                  stw_window *window)
{
    stw_unpacker *unpacker = aligned_alloc(_Alignof(stw_unpacker), sizeof *unpacker);

    if (!unpacker)
        stw_fail_out_of_memory();
    *unpacker = (stw_unpacker){.format = format, .state = state, .window = window};
    unpacker->changes = changes;
    XXH3_64bits_reset(&unpacker->checksum);
    return unpacker;
}

void stw_unpacker_destroy(stw_unpacker *unpacker)
{
    if (unpacker)
        stw_arena_release(&unpacker->arena);
    free(unpacker);
}

static _Noreturn void refuse(const stw_unpacker *unpacker, const stw_packed_column *column, const char *cause)
{
    const char *table = unpacker->schema.name;

    stw_fail_at(unpacker->window->source->name, STW_MSGPACK_SYNTAX, unpacker->window->offset,
                "the packed stream is damaged: %s%s%s%s%s", table ? table : "", column ? "." : "",
                column ? column->name : "", table ? ": " : "", cause);
}

STW_INLINE stw_token take_at(const char **next)
{
    stw_token token = stw_msgpack_token(*next);

    *next += token.size;
    return token;
}

static stw_token take(stw_unpacker *unpacker)
{
    return take_at(&unpacker->next);
}

static uint64_t take_typed(stw_unpacker *unpacker, stw_token_type type, const char *complaint)
{
    stw_token token = take(unpacker);

    if (token.type == STW_TOKEN_SIGNED && (int64_t)token.value >= 0)
        token.type = STW_TOKEN_UNSIGNED;
    if (token.type != type)
        refuse(unpacker, NULL, complaint);
    return token.value;
}

static uint64_t take_count(stw_unpacker *unpacker)
{
    return take_typed(unpacker, STW_TOKEN_UNSIGNED, "expected a count");
}

STW_INLINE stw_text take_text(stw_unpacker *unpacker)
{
    stw_token token = take(unpacker);
    stw_text text = {unpacker->next - (token.type == STW_TOKEN_STRING ? token.value : 0), token.value};

    if (token.type != STW_TOKEN_STRING || !stw_is_clean_text(text))
        refuse(unpacker, NULL, "expected UTF-8 text");
    return text;
}

static void take_fresh_texts(stw_unpacker *unpacker, size_t count)
{
    for (; count; count--) {
        stw_text text = take_text(unpacker);

        STW_PUSH(&unpacker->arena, unpacker->fresh, (stw_internable){text.bytes, text.size});
    }
}

/* This and read_integers copy the column and the position to locals. No store to a row can change those, so they stay
 * in registers. */
static void read_references(stw_unpacker *unpacker, const stw_packed_column *column, size_t count)
{
    const stw_packed_column own = *column;
    const void *const *values = unpacker->values[own.target].items;
    size_t value_count = unpacker->values[own.target].count, row_size = unpacker->schema.row_size;
    bool empty_is_null = unpacker->format->schema_of(own.target).holds_lists && !own.may_be_empty;
    const void *as_null = empty_is_null ? stw_intern(unpacker->state->interner, "", 0) : NULL;
    const char *next = unpacker->next;

    for (char *row = unpacker->rows.items; count; count--, row += row_size) {
        stw_token token = take_at(&next);

        if (token.type > STW_TOKEN_SIGNED || token.value >= value_count)
            refuse(unpacker, column, "expected the number of an earlier entry");

        const void *value = values[token.value] == as_null ? NULL : values[token.value];

        if (!value && own.is_required)
            refuse(unpacker, column, "it must be present");
        stw_set_reference(row, &own, value);
    }
    unpacker->next = next;
}

static void read_integers(stw_unpacker *unpacker, const stw_packed_column *column, size_t count)
{
    const stw_packed_column own = *column;
    size_t row_size = unpacker->schema.row_size;
    const char *next = unpacker->next;

    for (char *row = unpacker->rows.items; count; count--, row += row_size) {
        stw_token token = take_at(&next);
        int64_t value = (int64_t)token.value;
        bool is_integer = token.type == STW_TOKEN_SIGNED || (token.type == STW_TOKEN_UNSIGNED && value >= 0);

        if (token.type == STW_TOKEN_NIL && own.type == STW_TIME_COLUMN)
            value = STW_NO_TIME;
        else if (!is_integer || value < own.least || value > own.most)
            refuse(unpacker, column, "expected an integer in its range");
        stw_set_integer(row, &own, value);
    }
    unpacker->next = next;
}

static void read_prices(stw_unpacker *unpacker, const stw_packed_column *column, size_t count)
{
    for (char *row = unpacker->rows.items; count; count--, row += unpacker->schema.row_size) {
        stw_token token = take(unpacker);
        double price;

        memcpy(&price, &token.value, sizeof price);
        if (token.type != STW_TOKEN_DOUBLE || !(price == STW_NO_PRICE || (price >= 0 && price <= STW_GREATEST_PRICE)))
            refuse(unpacker, column, "expected a 64-bit float that is a price, or -1");
        stw_set_integer(row, column, price == 0 ? 0 : (int64_t)token.value);
    }
}

static void repeat_first_cell(char *rows, size_t row_size, size_t count, stw_packed_column column)
{
    int64_t bits = stw_integer_in(rows, &column);

    for (size_t index = 1; index < count; index++)
        stw_set_integer(rows + index * row_size, &column, bits);
}

static void read_column(stw_unpacker *unpacker, const stw_packed_column *column, size_t count)
{
    bool is_constant = stw_msgpack_token(unpacker->next).type != STW_TOKEN_LIST;
    size_t cells = is_constant ? 1 : count;

    if (is_constant ? column->type == STW_KEY_COLUMN : take(unpacker).value != count)
        refuse(unpacker, column, "expected one cell for each row");
    if (column->type == STW_KEY_COLUMN)
        take_fresh_texts(unpacker, cells);
    else if (column->type == STW_REFERENCE_COLUMN)
        read_references(unpacker, column, cells);
    else if (column->type == STW_PRICE_COLUMN)
        read_prices(unpacker, column, cells);
    else
        read_integers(unpacker, column, cells);
    if (is_constant)
        repeat_first_cell(unpacker->rows.items, unpacker->schema.row_size, count, *column);
}

static int64_t fallback_of(const stw_packed_column *column)
{
    int64_t bits;

    if (column->type != STW_PRICE_COLUMN)
        return column->type == STW_TIME_COLUMN ? STW_NO_TIME : column->fallback;
    memcpy(&bits, &(double){STW_NO_PRICE}, sizeof bits);
    return bits;
}

/* Fills in the columns that are newer than the stream, and returns a bit for each. */
static uint64_t fill_newer_columns(stw_unpacker *unpacker, size_t count)
{
    const stw_schema *schema = &unpacker->schema;
    uint64_t filled = 0;

    for (size_t index = 0; index < schema->column_count; index++) {
        const stw_packed_column *column = &schema->columns[index];

        if (column->since <= unpacker->version)
            continue;
        stw_set_integer(unpacker->rows.items, column, fallback_of(column));
        repeat_first_cell(unpacker->rows.items, schema->row_size, count, *column);
        filled |= stw_bit(index);
    }
    return filled;
}

static void read_rows(stw_unpacker *unpacker, uint64_t count)
{
    const stw_schema *schema = &unpacker->schema;

    if (count > FREE_ROWS + ROWS_PER_BYTE * unpacker->bytes - unpacker->rows_read ||
        count * schema->row_size > LARGEST_ROWS)
        refuse(unpacker, NULL, "it claims too many rows for its size");
    unpacker->rows_read += count;
    STW_RESERVE(&unpacker->arena, unpacker->rows, (count + 1) * schema->row_size);
    memset(unpacker->rows.items, 0, count * schema->row_size);

    uint64_t filled = fill_newer_columns(unpacker, count);
    size_t expected = schema->column_count - stw_count_bits(filled);

    if (take_typed(unpacker, STW_TOKEN_MAP, "expected a map of columns") != expected)
        refuse(unpacker, NULL, "expected each of its columns");
    for (size_t each = 0; each < expected; each++) {
        stw_text name = take_text(unpacker);
        size_t index = 0;

        while (index < schema->column_count && !stw_text_is(name, schema->columns[index].name))
            index++;
        if (index == schema->column_count || filled & stw_bit(index))
            refuse(unpacker, NULL, "a column is unknown, or comes twice");
        filled |= stw_bit(index);
        read_column(unpacker, &schema->columns[index], count);
    }
}

static void read_lists(stw_unpacker *unpacker)
{
    size_t row_size = unpacker->schema.row_size;
    uint64_t row_count = 0;

    unpacker->lengths.count = 0;
    for (uint64_t count = take_typed(unpacker, STW_TOKEN_LIST, "expected a list of lengths"); count; count--) {
        uint64_t length = take_count(unpacker);

        STW_PUSH(&unpacker->arena, unpacker->lengths, (uint32_t)length);
        row_count += STW_MIN(length, UINT32_MAX);
    }
    read_rows(unpacker, row_count);

    const char *rows = unpacker->rows.items;

    STW_EACH (length, unpacker->lengths) {
        for (size_t index = 1; unpacker->schema.is_sorted && index < *length; index++)
            if (stw_by_name(rows + (index - 1) * row_size, rows + index * row_size) >= 0)
                refuse(unpacker, unpacker->schema.columns, "a list is not sorted");
        STW_PUSH(&unpacker->arena, unpacker->fresh, (stw_internable){rows, *length * row_size});
        rows += *length * row_size;
    }
}

static void read_records(stw_unpacker *unpacker)
{
    size_t row_size = unpacker->schema.row_size;
    uint64_t count = take_count(unpacker);

    read_rows(unpacker, count);
    for (size_t index = 0; index < count; index++)
        STW_PUSH(&unpacker->arena, unpacker->fresh,
                 (stw_internable){unpacker->rows.items + index * row_size, row_size});
}

static void check_entry(const stw_unpacker *unpacker, const void *entry)
{
    const char *fault = unpacker->schema.fault_of ? unpacker->schema.fault_of(entry) : NULL;

    if (fault)
        refuse(unpacker, NULL, fault);
}

static void read_values(stw_unpacker *unpacker, stw_value_table table)
{
    if (table == STW_TABLE_STRINGS)
        take_fresh_texts(unpacker, take_typed(unpacker, STW_TOKEN_LIST, "expected a list"));
    else if (unpacker->schema.holds_lists)
        read_lists(unpacker);
    else
        read_records(unpacker);
    stw_intern_each(unpacker->state->interner, unpacker->fresh.items, unpacker->fresh.count);
    STW_EACH (value, unpacker->fresh) {
        check_entry(unpacker, value->bytes);
        STW_PUSH(&unpacker->arena, unpacker->values[table], value->bytes);
    }
}

static bool is_in_namespace(stw_text key, stw_str namespace_name)
{
    return stw_is_in_namespace(key, stw_interned_text(namespace_name));
}

static bool is_null_or_beside(stw_str key, const stw_shape *shape)
{
    return !key || is_in_namespace(stw_interned_text(key), shape->namespace_name);
}

/* Of a pod or a pod template. */
static bool is_sound_pod(stw_text key, const stw_shape *shape, const stw_pod_details *details)
{
    STW_EACH_OF (use, details->pvcs)
        if (!is_null_or_beside(use->claim, shape))
            return false;
    STW_EACH_OF (use, details->device_claims)
        if (!is_null_or_beside(use->claim, shape) || !is_null_or_beside(use->claim_template, shape))
            return false;
    return is_in_namespace(key, shape->namespace_name) && is_null_or_beside(details->kueue_queue, shape) &&
           (!shape->gang || is_null_or_beside(shape->gang->key, shape));
}

static bool has_sound_names(stw_kind kind, stw_text key, const void *row)
{
    const stw_pod *pod = row;
    const stw_workload *workload = row;

    if (kind == STW_PODS)
        return is_sound_pod(key, pod->shape, pod->details);
    if (kind >= STW_FIRST_WORKLOAD || kind == STW_POD_TEMPLATES)
        return workload->namespace_name == workload->shape->namespace_name &&
               is_sound_pod(key, workload->shape, workload->details);
    if (kind == STW_PDBS)
        return is_in_namespace(key, ((const stw_pdb *)row)->namespace_name);
    if (kind == STW_SERVICES)
        return is_in_namespace(key, ((const stw_service *)row)->namespace_name);
    if (kind == STW_PROVISIONING_REQUESTS)
        return is_in_namespace(key, ((const stw_provisioning_request *)row)->namespace_name);
    if (kind == STW_CONFIG_MAPS)
        return is_in_namespace(key, ((const stw_config_map *)row)->namespace_name);
    if (kind == STW_MACHINE_DEPLOYMENTS || kind == STW_MACHINE_SETS)
        return is_in_namespace(key, ((const stw_machine_set *)row)->namespace_name);
    return stw_is_namespaced(kind) ? memchr(key.bytes, '/', key.size) != NULL : key.size > 0;
}

static void read_objects(stw_unpacker *unpacker, stw_kind kind)
{
    stw_state *state = unpacker->state;
    uint64_t count = take_count(unpacker);

    read_rows(unpacker, count);
    stw_intern_each(state->interner, unpacker->fresh.items, count);
    for (size_t index = 0; index < count; index++) {
        void *row = unpacker->rows.items + index * unpacker->schema.row_size;
        stw_str key = unpacker->fresh.items[index].bytes;

        if (index + AHEAD < count)
            stw_map_prefetch(&state->tables[kind].positions, (uintptr_t)unpacker->fresh.items[index + AHEAD].bytes, 0);
        if (!has_sound_names(kind, stw_interned_text(key), row))
            refuse(unpacker, unpacker->schema.columns, "a name is empty, or is not in the object's namespace");
        *(stw_str *)row = key;
        check_entry(unpacker, row);
        stw_state_put(state, kind, row);
    }
    unpacker->objects += count;
    *unpacker->changes += count;
}

static void read_header(stw_unpacker *unpacker, uint64_t parts)
{
    uint64_t version = parts > 1 ? take_count(unpacker) : 0;

    if (version > unpacker->format->version)
        stw_fail("%s: this packed stream has version %" PRIu64 ", and we read up to version %" PRIu64
                 ": upgrade stowage",
                 unpacker->window->source->name, version, unpacker->format->version);
    if (!version || parts != 3)
        refuse(unpacker, NULL, "the header is malformed");
    unpacker->version = version;

    uint64_t claimed = take_count(unpacker), pods = STW_MIN(claimed, MOST_PODS_EXPECTED);

    stw_state_reserve(unpacker->state, STW_PODS, pods);
    stw_interner_reserve(unpacker->state->interner, pods + pods / 4);
    for (size_t table = 0; table < STW_VALUE_TABLE_COUNT; table++)
        STW_PUSH(&unpacker->arena, unpacker->values[table], NULL);
}

static void read_end(stw_unpacker *unpacker)
{
    uint64_t objects = take_count(unpacker), checksum = take_typed(unpacker, STW_TOKEN_UNSIGNED, "expected a checksum");

    if (checksum != XXH3_64bits_digest(&unpacker->checksum))
        refuse(unpacker, NULL, "its checksum is wrong");
    if (objects != unpacker->objects)
        refuse(unpacker, NULL, "its count of objects is wrong");
    unpacker->has_ended = true;
}

static void read_block(stw_unpacker *unpacker, stw_text name, uint64_t parts)
{
    size_t table = 0;

    while (table < STW_TABLE_COUNT && !stw_text_is(name, unpacker->format->schema_of(table).name))
        table++;
    if (table == STW_TABLE_COUNT || parts != (table == STW_TABLE_STRINGS ? 2 : 3))
        refuse(unpacker, NULL, "a record is of no known table");
    unpacker->schema = unpacker->format->schema_of(table);
    unpacker->fresh.count = 0;
    if (table < STW_VALUE_TABLE_COUNT)
        read_values(unpacker, (stw_value_table)table);
    else
        read_objects(unpacker, (stw_kind)(table - STW_VALUE_TABLE_COUNT));
    unpacker->schema = (stw_schema){0};
}

static void read_record(stw_unpacker *unpacker, stw_text record)
{
    bool is_header = !unpacker->bytes;

    unpacker->next = record.bytes;
    unpacker->bytes += record.size;

    uint64_t parts = take_typed(unpacker, STW_TOKEN_LIST, "expected a record");
    stw_text name = parts ? take_text(unpacker) : (stw_text){0};

    if (is_header)
        read_header(unpacker, parts);
    else if (stw_text_is(name, "end") && parts == 3)
        read_end(unpacker);
    else
        read_block(unpacker, name, parts);
    XXH3_64bits_update(&unpacker->checksum, record.bytes, record.size);
}

bool stw_unpack(stw_unpacker *unpacker, stw_bytes *buffer)
{
    stw_window *window = unpacker->window;

    for (bool has_filled = false; !unpacker->has_ended;) {
        size_t size = stw_msgpack_resume(window->text, 1, &unpacker->progress);

        if (size) {
            read_record(unpacker, (stw_text){window->text.bytes, size});
            stw_window_drop(window, size, 0);
        } else if (window->text.size >= LARGEST_RECORD) {
            refuse(unpacker, NULL, "a record is larger than the limit of 64 MiB");
        } else if (!has_filled || !window->is_dry) {
            stw_window_fill(window, buffer, READ_SIZE);
            has_filled = true;
        } else if (stw_window_is_last(window)) {
            stw_fail_at(window->source->name, STW_MSGPACK_SYNTAX, window->offset + window->text.size,
                        "the packed stream is cut short");
        } else {
            return false;
        }
    }
    return true;
}
