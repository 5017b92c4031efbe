#include "io/packed/records.h"

#include <inttypes.h>

#include "io/syntax/parser.h"

enum {
    /* Threads share the blocks of one read, and wait for each other after it. So reads grow with the stream. */
    LEAST_READ = 1 << 20,
    GREATEST_READ = 4 << 20,
    LARGEST_RECORD = 64 << 20,
    LARGEST_ROWS = 512 << 20,
    /* A column may give one cell for all its rows, so a few bytes could claim any number of rows. These bound that. */
    FREE_ROWS = 1 << 16,
    ROWS_PER_BYTE = 16
};

void stw_start_records(stw_records *records, const stw_packed_format *format, stw_window *window)
{
    *records = (stw_records){.format = format, .window = window};
    XXH3_64bits_reset(&records->checksum);
}

static uint64_t take_count(stw_packed_block *record)
{
    return stw_take_typed(record, STW_TOKEN_UNSIGNED, "expected a count");
}

static void read_header(stw_records *records, stw_packed_block *record, uint64_t parts)
{
    uint64_t version = parts > 1 ? take_count(record) : 0;

    if (version > records->format->version)
        stw_fail("%s: this packed stream has version %" PRIu64 ", and we read up to version %" PRIu64
                 ": upgrade stowage",
                 record->source, version, records->format->version);
    if (!version || parts != 3)
        stw_refuse_block(record, NULL, "the header is malformed");
    records->pods = take_count(record);
    records->version = version;
}

static void read_end(stw_records *records, stw_packed_block *record)
{
    uint64_t objects = take_count(record), checksum = stw_take_typed(record, STW_TOKEN_UNSIGNED, "expected a checksum");

    if (checksum != XXH3_64bits_digest(&records->checksum))
        stw_refuse_block(record, NULL, "its checksum is wrong");
    if (objects != records->objects)
        stw_refuse_block(record, NULL, "its count of objects is wrong");
    records->has_ended = true;
}

static void count_rows(stw_packed_block *block)
{
    if (!block->schema.holds_lists) {
        block->entries = block->rows = take_count(block);
        return;
    }
    block->entries = stw_take_typed(block, STW_TOKEN_LIST, "expected a list of lengths");
    block->lengths = block->next;
    for (size_t index = 0; index < block->entries; index++) {
        uint64_t length = take_count(block);

        block->rows += STW_MIN(length, UINT32_MAX);
    }
}

static void open_block(stw_records *records, stw_packed_block *block, stw_text name, uint64_t parts)
{
    while (block->table < STW_TABLE_COUNT && !stw_text_is(name, records->format->schema_of(block->table).name))
        block->table++;
    if (block->table == STW_TABLE_COUNT || parts != (block->table == STW_TABLE_STRINGS ? 2 : 3))
        stw_refuse_block(block, NULL, "a record is of no known table");
    block->schema = records->format->schema_of(block->table);
    if (block->table == STW_TABLE_STRINGS) {
        block->entries = stw_take_typed(block, STW_TOKEN_LIST, "expected a list");
        return;
    }
    count_rows(block);

    size_t objects = block->table < STW_VALUE_TABLE_COUNT ? 0 : block->rows; /* each has its key written out */

    if (block->rows > FREE_ROWS + ROWS_PER_BYTE * records->bytes - records->rows ||
        block->rows * block->schema.row_size > LARGEST_ROWS || objects > block->size)
        stw_refuse_block(block, NULL, "it claims too many rows for its size");
    records->rows += block->rows;
    records->objects += objects;
}

static stw_packed_block record_in(const stw_window *window, size_t size)
{
    return (stw_packed_block){window->source->name, window->offset, size, .next = window->text.bytes};
}

static void cut_record(stw_records *records, size_t size, stw_arena *arena, stw_packed_blocks *blocks)
{
    stw_packed_block record = record_in(records->window, size);
    uint64_t parts = stw_take_typed(&record, STW_TOKEN_LIST, "expected a record");
    stw_text name = parts ? stw_take_text(&record) : (stw_text){0};

    records->bytes += size;
    if (!records->version) {
        read_header(records, &record, parts);
    } else if (stw_text_is(name, "end") && parts == 3) {
        read_end(records, &record);
    } else {
        open_block(records, &record, name, parts);
        STW_PUSH(arena, *blocks, record);
    }
    XXH3_64bits_update(&records->checksum, records->window->text.bytes, size);
    stw_window_drop(records->window, size, 0);
}

void stw_cut_blocks(stw_records *records, stw_bytes *buffer, stw_arena *arena, stw_packed_blocks *blocks)
{
    stw_window *window = records->window;

    do {
        stw_window_fill(window, buffer, records->bytes < 2 * (size_t)GREATEST_READ ? LEAST_READ : GREATEST_READ);
        for (size_t size; !records->has_ended && (size = stw_msgpack_resume(window->text, 1, &records->progress));)
            cut_record(records, size, arena, blocks);
        if (records->has_ended)
            return;

        stw_packed_block rest = record_in(window, window->text.size);

        if (rest.size >= LARGEST_RECORD)
            stw_refuse_block(&rest, NULL, "a record is larger than the limit of 64 MiB");
        if (stw_window_is_last(window))
            stw_fail_at(rest.source, STW_MSGPACK_SYNTAX, rest.offset + rest.size, "the packed stream is cut short");
    } while (!blocks->count && !window->is_dry);
}
