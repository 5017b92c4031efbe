/* From the bytes of one value to its tape, and from a failure back to its place in the input. */
#pragma once

#include "io/bytes/window.h"
#include "io/syntax/json_parser.h"
#include "io/syntax/protobuf_fields.h"
#include "io/syntax/value.h"

typedef enum {
    STW_JSON_SYNTAX,
    STW_MSGPACK_SYNTAX,
    STW_PROTOBUF_SYNTAX,
    STW_YAML_SYNTAX /* which yaml_reader.c has made into msgpack */
} stw_syntax;

/* Part of an input. STW_PADDING bytes after the text are readable. */
typedef struct {
    stw_text text;
    stw_syntax syntax;
    size_t position;                  /* of its start: a line, or in a binary syntax an offset */
    const stw_proto_message *message; /* for an item of a protobuf list, which does not say what it is */
} stw_span;

static inline bool stw_is_binary(stw_syntax syntax)
{
    return syntax == STW_MSGPACK_SYNTAX || syntax == STW_PROTOBUF_SYNTAX;
}

/* The first `size` bytes of the window. */
static inline stw_span stw_window_span(const stw_window *window, stw_syntax syntax, size_t size)
{
    return (stw_span){{window->text.bytes, size}, syntax, stw_is_binary(syntax) ? window->offset : window->line, NULL};
}

/* Serves one thread. Set `arena`; the rest starts as zeros. */
typedef struct {
    stw_arena *arena;
    stw_json_parser *json;
    STW_LIST(uint64_t) words;
    stw_bytes rewritten;
    stw_tape tape;       /* it has no words unless parsing succeeded */
    size_t fault_offset; /* where it did not */
} stw_parser;

void stw_parser_release(stw_parser *parser);

/* The value lasts until the parser's next use, and no longer than the span's text. */
stw_value stw_parse(stw_parser *parser, stw_span span);

/* The position of what has just failed: parsing this span, or reading a value of it. */
size_t stw_failure_position(const stw_parser *parser, stw_span span);

/* The position of a byte of the span. */
size_t stw_position_in(stw_span span, size_t offset);

/* Fails with the input's name and the position, then the message. */
_Noreturn void stw_fail_at(const char *name, stw_syntax syntax, size_t position, const char *format, ...) STW_PRINTF(4);
