#include "io/read/document.h"

#include "io/bytes/path.h"
#include "io/read/sniff.h"
#include "io/read/yaml_reader.h"
#include "io/syntax/json_scan.h"
#include "io/syntax/msgpack_scan.h"

enum {
    LARGEST_DOCUMENT = 1 << 30
};

typedef struct {
    stw_source source;
    stw_window window;
    stw_yaml yaml;
    stw_parser parser;
    stw_span span;
    stw_tape *tape;
} reading;

static _Noreturn void refuse(const reading *input, const char *cause)
{
    stw_fail("%s: %s", input->source.name, cause);
}

static void keep_yaml(void *context, stw_piece piece)
{
    reading *input = context;

    if (input->span.text.bytes)
        refuse(input, "expected one document, found several");
    input->span = piece.span;
    input->span.text.bytes =
        stw_duplicate(input->source.arena, piece.span.text.bytes, piece.span.text.size + STW_PADDING, 1);
}

static void find_document(void *context)
{
    reading *input = context;
    stw_window *window = &input->window;
    stw_sniffer sniffer = {0};

    stw_window_fill_all(window, LARGEST_DOCUMENT);

    stw_finding finding = stw_sniff(&sniffer, window);

    if (finding == STW_FOUND_YAML)
        stw_yaml_read(&input->yaml, SIZE_MAX);
    if (finding == STW_FOUND_YAML || finding == STW_FOUND_NOTHING) {
        if (!input->span.text.bytes)
            refuse(input, "the input is empty");
        return;
    }

    if (finding == STW_FOUND_PROTOBUF) {
        if (window->text.size > STW_LARGEST_OBJECT)
            refuse(input, STW_TOO_LARGE);
        input->span = stw_window_span(window, STW_PROTOBUF_SYNTAX, window->text.size);
        return;
    }

    bool is_json = finding == STW_FOUND_JSON;
    size_t size = is_json ? stw_best_json_scan()(window->text, 0).size : stw_msgpack_scan(window->text, 1);

    if (!size)
        refuse(input, "the input is cut short");
    input->span = stw_window_span(window, is_json ? STW_JSON_SYNTAX : STW_MSGPACK_SYNTAX, size);
    stw_window_drop(window, size, 0);
    if (stw_sniff(&sniffer, window) != STW_FOUND_NOTHING)
        refuse(input, "expected one document, found several");
}

/* simdjson's tape and strings go with its parser. */
static void copy_from_simdjson(stw_arena *arena, stw_tape *tape)
{
    uint32_t end = stw_tape_after(tape, 1);
    size_t strings_size = 0;

    for (uint32_t at = 1; at < end; at += 1 + stw_tag_takes_two_words(stw_word_tag(tape->words[at]))) {
        if (stw_word_tag(tape->words[at]) == STW_TAG_STRING) {
            stw_text text = stw_text_of((stw_value){tape, at});

            strings_size = (size_t)(text.bytes - tape->strings) + text.size;
        }
    }
    tape->words = STW_COPY(arena, tape->words, end);
    tape->strings = STW_COPY(arena, tape->strings, strings_size);
}

static void parse_document(void *context)
{
    reading *input = context;

    input->tape = STW_COPY(input->source.arena, stw_parse(&input->parser, input->span).tape, 1);
    input->tape->name = input->source.name;
    if (input->tape->json)
        copy_from_simdjson(input->source.arena, input->tape);
}

static stw_value read_document(stw_arena *arena, const char *name, int descriptor, stw_text bytes)
{
    reading input = {
        .source = {arena, stw_format(arena, "%s", name), descriptor, bytes, .is_final = descriptor < 0},
        .window = {.source = &input.source, .line = 1},
        .yaml = {.window = &input.window, .take = keep_yaml, .context = &input, .largest = LARGEST_DOCUMENT},
        .parser.arena = arena};
    stw_failure failure;
    bool found = stw_try(&failure, find_document, &input), parsed = found && stw_try(&failure, parse_document, &input);

    stw_yaml_release(&input.yaml);
    stw_parser_release(&input.parser);
    if (parsed)
        return stw_root(input.tape);
    if (!found || failure.out_of_memory)
        stw_fail_again(&failure);
    stw_fail_at(name, input.span.syntax, stw_failure_position(&input.parser, input.span), "%s", failure.message);
}

stw_value stw_read_document_bytes(stw_arena *arena, const void *bytes, size_t size, const char *name)
{
    return read_document(arena, name, -1, (stw_text){bytes, size});
}

typedef struct {
    stw_arena *arena;
    stw_value document;
} request;

static void read_opened(void *context, int descriptor, const char *name)
{
    request *asked = context;

    asked->document = read_document(asked->arena, name, descriptor, (stw_text){0});
}

stw_value stw_read_document(stw_arena *arena, const char *path)
{
    request asked = {.arena = arena};

    stw_with_path(path, read_opened, &asked);
    return asked.document;
}
