/* Cutting JSON, msgpack and protobuf into pieces that can be parsed on their own. A List that does not end within the
 * window is opened, so that no piece is larger than an object. */
#pragma once

#include "io/read/sniff.h"
#include "io/read/unwrap.h"
#include "io/syntax/json_scan.h"
#include "io/syntax/msgpack_scan.h"

/* Set `window` and `scan_json`; the rest starts as zeros. */
typedef struct {
    stw_window *window;
    stw_json_scan *scan_json;
    stw_sniffer sniffer;
    stw_finding finding; /* the latest */
    size_t documents;

    /* Of the unfinished value at the window's start. */
    stw_msgpack_progress progress;
    size_t searched; /* for items */

    bool in_list;
    struct {
        stw_syntax syntax;
        stw_item_kind item_kind;
        bool is_bare;                       /* an array with no object round it */
        bool has_items, has_comma;          /* in JSON: so far, and after the last */
        uint64_t items_left, members_after; /* in msgpack */
        size_t start, bytes_left;           /* in protobuf */
        const stw_proto_message *item_message;
    } list;
    stw_bytes envelope; /* the open list, less its items */
} stw_cutter;

/* Takes the next piece from the window. Returns false if the window holds no whole one, or `finding` is a format that
 * is not cut here. A piece that ends a list lies in the cutter, until its next use. */
bool stw_cut(stw_cutter *cutter, stw_unwrapper *unwrapper, stw_piece *piece);
