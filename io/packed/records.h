/* Cutting a packed stream into its records. This checks the header, the end and the outline of each block, and leaves
 * the cells to block.h. */
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "io/bytes/window.h"
#include "io/packed/block.h"

/* Start it with stw_start_records. */
typedef struct {
    XXH3_state_t checksum;
    const stw_packed_format *format;
    stw_window *window;
    uint64_t version, pods; /* by the header */
    size_t bytes, rows, objects;
    stw_msgpack_progress progress; /* into a record that has not all come */
    bool has_ended;
} stw_records;

typedef STW_LIST(stw_packed_block) stw_packed_blocks;

/* The window starts with the stream's header. */
void stw_start_records(stw_records *records, const stw_packed_format *format, stw_window *window);

/* Fills the window in `buffer`, and adds its whole blocks to the list, which is empty. It adds none only when the
 * stream has ended or the source is dry. If it fails, the list has the blocks before the fault. */
void stw_cut_blocks(stw_records *records, stw_bytes *buffer, stw_arena *arena, stw_packed_blocks *blocks);
