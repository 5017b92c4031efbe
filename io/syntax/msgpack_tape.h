/* msgpack-c's unpacker, made to write a tape. */
#pragma once

#include "io/bytes/text.h"
#include "io/syntax/tape.h"

/* The extension in which yaml_reader.c passes on an unquoted scalar. */
#define STW_PLAIN_EXTENSION 'p'

/* The most words that a value of this many bytes takes. */
#define STW_MSGPACK_WORDS(size) (2 * (size) + 1)

/* Parses one value that stw_msgpack_scan has measured. The tape's strings are the text itself. Returns null, or what is
 * wrong and at which offset. */
const char *stw_msgpack_parse(stw_text text, bool from_yaml, uint64_t *words, size_t *offset);

/* Where the word at this position came from. */
size_t stw_msgpack_offset_of(const stw_tape *tape, uint32_t at);
