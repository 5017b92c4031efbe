/* Telling formats apart by content, before each top-level value: inputs may be joined end to end. */
#pragma once

#include "io/bytes/window.h"

typedef enum {
    STW_FOUND_NOTHING, /* yet, or at all if the window is the last */
    STW_FOUND_JSON,
    STW_FOUND_MSGPACK,
    STW_FOUND_PACKED,
    STW_FOUND_YAML
} stw_finding;

/* All zeros is the start of an input. */
typedef struct {
    bool in_logs, has_seen_json;
} stw_sniffer;

/* Drops what lies between values: blank lines, comments, byte order marks and the logs in `kubectl cluster-info dump`.
 * Fails for what is plainly none of our formats. */
stw_finding stw_sniff(stw_sniffer *sniffer, stw_window *window);
