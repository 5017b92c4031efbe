/* Decoding one block of a packed stream. Blocks of one table refer only to other tables, so threads can decode them
 * side by side. */
#pragma once

#include "io/packed/schema.h"
#include "io/syntax/msgpack_scan.h"
#include "kernel/base/list.h"

/* A record that has been measured, so that no token reaches past it. */
typedef struct {
    const char *source;
    size_t offset, size;
    const char *next; /* its next token */

    size_t table;
    stw_schema schema;
    size_t entries, rows;
    const char *lengths; /* the first token of a block of lists' lengths */

    void *into;            /* room for its rows of objects, or for the addresses of its values */
    bool keys_rise;        /* once its objects are decoded */
    stw_copied_texts keys; /* see `copies_keys` */
} stw_packed_block;

/* Fails, and says that the stream is damaged there. The column may be null. */
_Noreturn void stw_refuse_block(const stw_packed_block *block, const stw_packed_column *column, const char *cause);

uint64_t stw_take_typed(stw_packed_block *block, stw_token_type type, const char *complaint);
stw_text stw_take_text(stw_packed_block *block);

/* A table's entries so far. The first is null. */
typedef STW_LIST(const void *) stw_packed_values;

/* What one thread needs to decode blocks. Set the first six members. */
typedef struct {
    stw_arena *arena;
    const stw_packed_format *format;
    uint64_t version; /* the stream's */
    stw_interner *interner;
    const void *empty;               /* the interned list of length 0 */
    const stw_packed_values *values; /* by table */

    STW_LIST(char) rows;
    STW_LIST(stw_internable) fresh; /* a block's keys or values, which are interned together */
} stw_block_decoder;

void stw_decode_values(stw_block_decoder *decoder, stw_packed_block *block);

/* With `copies_keys`, the keys are not interned, but copied for stw_adopt_texts. */
void stw_decode_objects(stw_block_decoder *decoder, stw_packed_block *block, bool copies_keys);
