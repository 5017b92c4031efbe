/* A checksum guards against damage, not against an exporter's mistakes, so all that planning relies on is checked. */
#include "io/packed/block.h"

#include "io/objects/decode.h"
#include "io/packed/faults.h"
#include "io/syntax/parser.h"
#include "kernel/base/bits.h"

void stw_refuse_block(const stw_packed_block *block, const stw_packed_column *column, const char *cause)
{
    const char *table = block->schema.name;

    stw_fail_at(block->source, STW_MSGPACK_SYNTAX, block->offset, "the packed stream is damaged: %s%s%s%s%s",
                table ? table : "", column ? "." : "", column ? column->name : "", table ? ": " : "", cause);
}

STW_INLINE stw_token take(const char **next)
{
    stw_token token = stw_msgpack_token(*next);

    *next += token.size;
    return token;
}

uint64_t stw_take_typed(stw_packed_block *block, stw_token_type type, const char *complaint)
{
    stw_token token = take(&block->next);

    if (token.type == STW_TOKEN_SIGNED && (int64_t)token.value >= 0)
        token.type = STW_TOKEN_UNSIGNED;
    if (token.type != type)
        stw_refuse_block(block, NULL, complaint);
    return token.value;
}

STW_INLINE stw_text take_text(const stw_packed_block *block, const char **next)
{
    stw_token token = take(next);
    stw_text text = {*next - (token.type == STW_TOKEN_STRING ? token.value : 0), token.value};

    if (token.type != STW_TOKEN_STRING || !stw_is_clean_text(text))
        stw_refuse_block(block, NULL, "expected UTF-8 text");
    return text;
}

stw_text stw_take_text(stw_packed_block *block)
{
    return take_text(block, &block->next);
}

static void take_fresh_texts(stw_block_decoder *decoder, stw_packed_block *block, size_t count)
{
    const char *next = block->next;

    for (size_t index = 0; index < count; index++) {
        stw_text text = take_text(block, &next);

        decoder->fresh.items[index] = (stw_internable){text.bytes, text.size};
    }
    block->next = next;
}

/* This and read_integers copy the column and the position to locals. No store to a row can change those, so they stay
 * in registers. */
static void read_references(const stw_block_decoder *decoder, stw_packed_block *block, const stw_packed_column *column,
                            char *row, size_t count)
{
    const stw_packed_column own = *column;
    const void *const *values = decoder->values[own.target].items;
    size_t value_count = decoder->values[own.target].count, row_size = block->schema.row_size;
    bool empty_is_null = decoder->format->schema_of(own.target).holds_lists && !own.may_be_empty;
    const void *as_null = empty_is_null ? decoder->empty : NULL;
    const char *next = block->next;

    /* A cell first points into the table, which is fetched meanwhile. */
    for (size_t index = 0; index < count; index++) {
        stw_token token = take(&next);

        if (token.type > STW_TOKEN_SIGNED || token.value >= value_count)
            stw_refuse_block(block, column, "expected the number of an earlier entry");
        stw_prefetch(&values[token.value]);
        stw_set_reference(row + index * row_size, &own, &values[token.value]);
    }
    for (; count; count--, row += row_size) {
        const void *entry = *(const void *const *)stw_reference_in(row, &own), *value = entry == as_null ? NULL : entry;

        if (!value && own.is_required)
            stw_refuse_block(block, column, "it must be present");
        stw_set_reference(row, &own, value);
    }
    block->next = next;
}

static void read_integers(stw_packed_block *block, const stw_packed_column *column, char *row, size_t count)
{
    const stw_packed_column own = *column;
    size_t row_size = block->schema.row_size;
    const char *next = block->next;

    for (; count; count--, row += row_size) {
        stw_token token = take(&next);
        int64_t value = (int64_t)token.value;
        bool is_integer = token.type == STW_TOKEN_SIGNED || (token.type == STW_TOKEN_UNSIGNED && value >= 0);

        if (token.type == STW_TOKEN_NIL && own.type == STW_TIME_COLUMN)
            value = STW_NO_TIME;
        else if (!is_integer || value < own.least || value > own.most)
            stw_refuse_block(block, column, "expected an integer in its range");
        stw_set_integer(row, &own, value);
    }
    block->next = next;
}

static void read_prices(stw_packed_block *block, const stw_packed_column *column, char *row, size_t count)
{
    for (; count; count--, row += block->schema.row_size) {
        stw_token token = take(&block->next);
        double price;

        memcpy(&price, &token.value, sizeof price);
        if (token.type != STW_TOKEN_DOUBLE || !(price == STW_NO_PRICE || (price >= 0 && price <= STW_GREATEST_PRICE)))
            stw_refuse_block(block, column, "expected a 64-bit float that is a price, or -1");
        stw_set_integer(row, column, price == 0 ? 0 : (int64_t)token.value);
    }
}

/* The rows start as zeros. */
static void repeat_first_cell(char *rows, size_t row_size, size_t count, stw_packed_column column)
{
    int64_t bits = stw_integer_in(rows, &column);

    for (size_t index = 1; bits && index < count; index++)
        stw_set_integer(rows + index * row_size, &column, bits);
}

static void read_column(stw_block_decoder *decoder, stw_packed_block *block, const stw_packed_column *column,
                        char *rows)
{
    bool is_constant = stw_msgpack_token(block->next).type != STW_TOKEN_LIST;
    size_t cells = is_constant ? 1 : block->rows;

    if (is_constant ? column->type == STW_KEY_COLUMN : take(&block->next).value != block->rows)
        stw_refuse_block(block, column, "expected one cell for each row");
    if (column->type == STW_KEY_COLUMN)
        take_fresh_texts(decoder, block, cells);
    else if (column->type == STW_REFERENCE_COLUMN)
        read_references(decoder, block, column, rows, cells);
    else if (column->type == STW_PRICE_COLUMN)
        read_prices(block, column, rows, cells);
    else
        read_integers(block, column, rows, cells);
    if (is_constant)
        repeat_first_cell(rows, block->schema.row_size, block->rows, *column);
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
static uint64_t fill_newer_columns(const stw_block_decoder *decoder, const stw_packed_block *block, char *rows)
{
    const stw_schema *schema = &block->schema;
    uint64_t filled = 0;

    for (size_t index = 0; index < schema->column_count; index++) {
        const stw_packed_column *column = &schema->columns[index];

        if (column->since <= decoder->version)
            continue;
        stw_set_integer(rows, column, fallback_of(column));
        repeat_first_cell(rows, schema->row_size, block->rows, *column);
        filled |= stw_bit(index);
    }
    return filled;
}

/* There is room for one row at least, since a block of none may still give one cell for all. */
static void read_rows(stw_block_decoder *decoder, stw_packed_block *block, char *rows)
{
    const stw_schema *schema = &block->schema;

    memset(rows, 0, block->rows * schema->row_size);

    uint64_t filled = fill_newer_columns(decoder, block, rows);
    size_t expected = schema->column_count - stw_count_bits(filled);

    if (stw_take_typed(block, STW_TOKEN_MAP, "expected a map of columns") != expected)
        stw_refuse_block(block, NULL, "expected each of its columns");
    for (size_t each = 0; each < expected; each++) {
        stw_text name = stw_take_text(block);
        size_t index = 0;

        while (index < schema->column_count && !stw_text_is(name, schema->columns[index].name))
            index++;
        if (index == schema->column_count || filled & stw_bit(index))
            stw_refuse_block(block, NULL, "a column is unknown, or comes twice");
        filled |= stw_bit(index);
        read_column(decoder, block, &schema->columns[index], rows);
    }
}

static char *spare_rows(stw_block_decoder *decoder, const stw_packed_block *block)
{
    STW_RESERVE(decoder->arena, decoder->rows, (block->rows + 1) * block->schema.row_size);
    return decoder->rows.items;
}

static void read_lists_or_records(stw_block_decoder *decoder, stw_packed_block *block)
{
    size_t row_size = block->schema.row_size;
    const char *lengths = block->lengths;
    char *rows = spare_rows(decoder, block);

    read_rows(decoder, block, rows);
    for (size_t entry = 0; entry < block->entries; entry++) {
        size_t length = lengths ? take(&lengths).value : 1;

        for (size_t index = 1; block->schema.is_sorted && index < length; index++)
            if (stw_by_name(rows + (index - 1) * row_size, rows + index * row_size) >= 0)
                stw_refuse_block(block, block->schema.columns, "a list is not sorted");
        decoder->fresh.items[entry] = (stw_internable){rows, length * row_size};
        rows += length * row_size;
    }
}

static void check_entry(const stw_packed_block *block, const void *entry)
{
    const char *fault = block->schema.fault_of ? block->schema.fault_of(entry) : NULL;

    if (fault)
        stw_refuse_block(block, NULL, fault);
}

void stw_decode_values(stw_block_decoder *decoder, stw_packed_block *block)
{
    const void **values = block->into;

    STW_RESERVE(decoder->arena, decoder->fresh, block->entries);
    if (block->table == STW_TABLE_STRINGS)
        take_fresh_texts(decoder, block, block->entries);
    else
        read_lists_or_records(decoder, block);
    stw_intern_each(decoder->interner, decoder->fresh.items, block->entries);
    for (size_t index = 0; index < block->entries; index++) {
        values[index] = decoder->fresh.items[index].bytes;
        check_entry(block, values[index]);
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

void stw_decode_objects(stw_block_decoder *decoder, stw_packed_block *block, bool copies_keys)
{
    stw_kind kind = (stw_kind)(block->table - STW_VALUE_TABLE_COUNT);
    char *row = block->rows ? block->into : spare_rows(decoder, block);

    STW_RESERVE(decoder->arena, decoder->fresh, block->rows);
    read_rows(decoder, block, row);
    if (copies_keys)
        block->keys = stw_copy_texts(decoder->interner, decoder->fresh.items, block->rows);
    else
        stw_intern_each(decoder->interner, decoder->fresh.items, block->rows);
    block->keys_rise = true;
    for (size_t index = 0; index < block->rows; index++, row += block->schema.row_size) {
        stw_str key = decoder->fresh.items[index].bytes;

        if (!has_sound_names(kind, stw_interned_text(key), row))
            stw_refuse_block(block, block->schema.columns, "a name is empty, or is not in the object's namespace");
        *(stw_str *)row = key;
        check_entry(block, row);
        block->keys_rise &= !index || stw_compare_text(decoder->fresh.items[index - 1].bytes, key) < 0;
    }
}
