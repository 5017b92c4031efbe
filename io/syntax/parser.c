#include "io/syntax/parser.h"

#include <stdarg.h>
#include <stdio.h>

#include "io/syntax/json_text.h"
#include "io/syntax/msgpack_tape.h"
#include "io/syntax/protobuf_tape.h"

void stw_parser_release(stw_parser *parser)
{
    stw_json_parser_destroy(parser->json);
    parser->json = NULL;
}

/* Returns null, or simdjson's complaint. */
static const char *try_json(stw_parser *parser, stw_text text)
{
    stw_json_result result = stw_json_parse(&parser->json, text.bytes, text.size);

    if (!result.words && !result.error)
        stw_fail_out_of_memory();
    parser->tape =
        (stw_tape){.words = result.words, .strings = result.strings, .json = text.bytes, .json_size = text.size};
    return result.error;
}

static void parse_json(stw_parser *parser, stw_text text)
{
    if (!try_json(parser, text))
        return;

    const char *fault = stw_json_fault(text, &parser->fault_offset);

    if (!fault) {
        STW_RESERVE(parser->arena, parser->rewritten, 2 * text.size + STW_PADDING);
        parser->fault_offset = 0;
        fault = try_json(
            parser, (stw_text){parser->rewritten.items, stw_json_quote_long_numbers(text, parser->rewritten.items)});
    }
    if (fault)
        stw_fail("bad JSON: %s", fault);
}

static void parse_msgpack(stw_parser *parser, stw_span span)
{
    STW_RESERVE(parser->arena, parser->words, STW_MSGPACK_WORDS(span.text.size));

    const char *fault =
        stw_msgpack_parse(span.text, span.syntax == STW_YAML_SYNTAX, parser->words.items, &parser->fault_offset);

    if (fault)
        stw_fail("%s", fault);
    parser->tape = (stw_tape){.words = parser->words.items, .strings = span.text.bytes};
}

stw_value stw_parse(stw_parser *parser, stw_span span)
{
    parser->tape.words = NULL;
    parser->fault_offset = 0;
    if (span.syntax == STW_JSON_SYNTAX)
        parse_json(parser, span.text);
    else if (span.syntax == STW_PROTOBUF_SYNTAX)
        stw_protobuf_parse(parser, span);
    else
        parse_msgpack(parser, span);
    return stw_root(&parser->tape);
}

size_t stw_position_in(stw_span span, size_t offset)
{
    if (span.syntax == STW_JSON_SYNTAX)
        return span.position + stw_count_lines((stw_text){span.text.bytes, offset});
    return span.position + (stw_is_binary(span.syntax) ? offset : 0);
}

size_t stw_failure_position(const stw_parser *parser, stw_span span)
{
    const stw_tape *tape = &parser->tape;
    uint32_t at = STW_MAX(tape->rejected, tape->path_start);

    if (!tape->words)
        return stw_position_in(span, parser->fault_offset);
    if (span.syntax == STW_PROTOBUF_SYNTAX)
        return span.position;
    if (!tape->json)
        return stw_position_in(span, stw_msgpack_offset_of(tape, at));
    span.text.bytes = tape->json; /* it may have been rewritten */
    return stw_position_in(span, stw_json_offset_of(tape, at));
}

void stw_fail_at(const char *name, stw_syntax syntax, size_t position, const char *format, ...)
{
    stw_failure cause;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    stw_fail("%s: %s %zu: %s", name, stw_is_binary(syntax) ? "byte" : "line", position, cause.message);
}
