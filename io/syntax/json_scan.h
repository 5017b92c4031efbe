/* Finding where a JSON value ends without parsing it. One thread does this for a whole input, so it is vectorised. */
#pragma once

#include "io/bytes/text.h"

typedef struct {
    size_t size; /* 0 if the end lies past the text */
    size_t lines;
} stw_json_extent;

/* The text through the bracket that closes `depth` open ones, or with depth 0 the one that the text starts with. It
 * starts outside any string, and STW_PADDING bytes after it are readable. Brackets are counted, not matched. */
typedef stw_json_extent stw_json_scan(stw_text text, int depth);

stw_json_extent stw_json_scan_portable(stw_text text, int depth);

/* The fastest that this processor runs. */
stw_json_scan *stw_best_json_scan(void);
