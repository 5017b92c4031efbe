/* Telling formats apart by content, before each top-level value: inputs may be joined end to end. */
#pragma once

#include "io/bytes/window.h"

typedef enum {
    STW_FOUND_NOTHING, /* yet, or at all if the window is the last */
    STW_FOUND_JSON,
    STW_FOUND_MSGPACK,
    STW_FOUND_PROTOBUF,
    STW_FOUND_PACKED,
    STW_FOUND_YAML
} stw_finding;

/* All zeros is the start of an input. */
typedef struct {
    bool in_logs, has_seen_json;
} stw_sniffer;

/* Drops what lies between values: blank lines, comments, byte order marks and the prose of `kubectl cluster-info
 * dump`, which is its logs and its closing line. Fails for what is plainly none of our formats. */
stw_finding stw_sniff(stw_sniffer *sniffer, stw_window *window);

/* The size of the text up to the first line of such prose; 0 if none starts within `most` bytes. The text must reach
 * STW_PROSE_LOOKAHEAD bytes further, unless the input ends sooner. */
size_t stw_size_before_prose(stw_text text, size_t most);

#define STW_PROSE_LOOKAHEAD 32
