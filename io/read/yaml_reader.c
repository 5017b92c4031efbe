#include "io/read/yaml_reader.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "io/read/sniff.h"
#include "io/syntax/json_text.h"
#include "io/syntax/msgpack_scan.h"
#include "io/syntax/msgpack_tape.h"

enum {
    /* Copies may come to this much, and this many times the input. */
    FREE_COPIES = 64 << 20,
    COPIES_PER_BYTE = 100,
    MOST_ANCHORED = 256 << 20,
    WINDOW_SIZE = 64 << 10
};

/* A map that is being written. */
typedef struct {
    size_t start;
    uint32_t count;
} open_map;

static void write_node(stw_yaml *yaml, int depth);

static size_t event_line(const stw_yaml *yaml)
{
    return yaml->first_line + yaml->event.start_mark.line;
}

static _Noreturn void refuse(const stw_yaml *yaml, const char *cause)
{
    stw_fail_at(yaml->window->source->name, STW_YAML_SYNTAX, event_line(yaml), "%s", cause);
}

typedef struct {
    stw_yaml *yaml;
    char *into;
    size_t room, size;
} delivery;

/* Of a run that goes on to the source's end: has `room` bytes ready, and ends the run where a dump's prose starts. */
static void look_ahead(stw_yaml *yaml, size_t room)
{
    stw_window *window = yaml->window;

    if (window->text.size < room + STW_PROSE_LOOKAHEAD)
        stw_window_fill(window, &yaml->buffer, WINDOW_SIZE);

    size_t size = stw_size_before_prose(window->text, STW_MIN(room, window->text.size));

    if (size && yaml->unwrapper)
        yaml->allowance = size;
}

static void deliver(void *context)
{
    delivery *asked = context;
    stw_yaml *yaml = asked->yaml;
    stw_window *window = yaml->window;
    size_t room = STW_MIN(asked->room, WINDOW_SIZE / 2);

    if (yaml->unparsed > yaml->largest)
        stw_fail_at(window->source->name, STW_YAML_SYNTAX, yaml->first_line + yaml->parser.mark.line, STW_TOO_LARGE);
    if (yaml->allowance > window->text.size)
        look_ahead(yaml, room);

    size_t size = STW_MIN(room, STW_MIN(yaml->allowance, window->text.size));

    if (size) {
        memcpy(asked->into, window->text.bytes, size);
        stw_window_drop(window, size, stw_count_lines((stw_text){window->text.bytes, size}));
    }
    yaml->allowance -= size;
    yaml->read += size;
    yaml->unparsed += size;
    asked->size = size;
}

/* A failure must not unwind through libyaml, which would leak the token that it is in. */
static int supply(void *context, unsigned char *into, size_t room, size_t *size)
{
    stw_yaml *yaml = context;
    delivery asked = {.yaml = yaml, .room = room};

    asked.into = (char *)into;
    yaml->has_input_failed = !stw_try(&yaml->input_failure, deliver, &asked);
    *size = asked.size;
    return !yaml->has_input_failed;
}

static yaml_event_type_t next_event(stw_yaml *yaml)
{
    const yaml_parser_t *parser = &yaml->parser;

    yaml_event_delete(&yaml->event);
    yaml->unparsed = 0;
    if (yaml_parser_parse(&yaml->parser, &yaml->event))
        return yaml->event.type;
    if (yaml->has_input_failed)
        stw_fail_again(&yaml->input_failure);
    if (parser->error == YAML_MEMORY_ERROR)
        stw_fail_out_of_memory();

    size_t line = parser->problem_mark.line;

    if (parser->error == YAML_READER_ERROR) /* which has decoded ahead of the scanner, up to the fault */
        line = parser->mark.line + stw_count_lines((stw_text){(const char *)parser->buffer.pointer,
                                                              (size_t)(parser->buffer.last - parser->buffer.pointer)});
    stw_fail_at(yaml->window->source->name, STW_YAML_SYNTAX, yaml->first_line + line, "bad YAML: %s%s%s",
                parser->problem, parser->context ? " " : "", parser->context ? parser->context : "");
}

static void write_bytes(stw_yaml *yaml, const void *bytes, size_t size)
{
    if (yaml->out.count - yaml->piece_start + size > yaml->largest)
        refuse(yaml, STW_TOO_LARGE);
    stw_append_bytes(yaml->window->source->arena, &yaml->out, bytes, size);
}

/* Returns where it stands. */
static size_t write_header(stw_yaml *yaml, stw_token_type type, size_t count)
{
    char header[STW_MSGPACK_HEADER];

    stw_put_msgpack_header(header, type, (uint32_t)count);
    write_bytes(yaml, header, sizeof header);
    return yaml->out.count - sizeof header;
}

static stw_text written_since(const stw_yaml *yaml, size_t start)
{
    return (stw_text){yaml->out.items + start, yaml->out.count - start};
}

static void count_copy(stw_yaml *yaml, size_t size)
{
    yaml->copied += size;
    if (yaml->copied > FREE_COPIES + COPIES_PER_BYTE * yaml->read || yaml->anchor_arena.size > MOST_ANCHORED)
        refuse(yaml, "YAML aliases expand to more than the limit");
}

static stw_text scalar_text(const stw_yaml *yaml)
{
    if (yaml->event.type != YAML_SCALAR_EVENT)
        return (stw_text){0};
    return (stw_text){(const char *)yaml->event.data.scalar.value, yaml->event.data.scalar.length};
}

/* Whether the scalar's type is open: it has no quotes, or a tag such as !!int. */
static bool is_plain(const stw_yaml *yaml)
{
    const char *tag = (const char *)yaml->event.data.scalar.tag;

    if (tag)
        return strcmp(tag, YAML_STR_TAG) != 0 && strcmp(tag, "!") != 0;
    return yaml->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
}

static bool is_null(stw_text text)
{
    return !text.size || stw_text_is(text, "~") || stw_text_is(text, "null") || stw_text_is(text, "Null") ||
           stw_text_is(text, "NULL");
}

static void write_scalar(stw_yaml *yaml)
{
    const char long_extension = (char)0xc9;
    stw_text text = scalar_text(yaml);

    if (is_plain(yaml) && is_null(text)) {
        write_bytes(yaml, "\xc0", 1);
        return;
    }

    size_t start = write_header(yaml, STW_TOKEN_STRING, text.size);

    if (is_plain(yaml)) {
        yaml->out.items[start] = long_extension;
        write_bytes(yaml, &(char){STW_PLAIN_EXTENSION}, 1);
    }
    write_bytes(yaml, text.bytes, text.size);
}

static XXH128_hash_t anchor_key(const yaml_char_t *name)
{
    XXH128_hash_t hash = XXH3_128bits(name, strlen((const char *)name));

    hash.low64 >>= 1;
    return hash;
}

static void write_alias(stw_yaml *yaml)
{
    XXH128_hash_t key = anchor_key(yaml->event.data.alias.anchor);
    const stw_text *anchored = STW_MAP_GET(&yaml->anchors, key.low64, key.high64).pointer;

    if (!anchored)
        refuse(yaml, "bad YAML: this alias names no finished anchor of its document");
    count_copy(yaml, anchored->size);
    write_bytes(yaml, anchored->bytes, anchored->size);
}

static void anchor(stw_yaml *yaml, XXH128_hash_t key, size_t start)
{
    stw_text *anchored = STW_NEW(&yaml->anchor_arena, stw_text, 1);

    *anchored = written_since(yaml, start);
    count_copy(yaml, anchored->size);
    anchored->bytes = stw_duplicate(&yaml->anchor_arena, anchored->bytes, anchored->size, 1);
    STW_MAP_AT(&yaml->anchor_arena, &yaml->anchors, key.low64, key.high64)->pointer = anchored;
}

/* The value written from `start` on is a map, or a list of maps. Their members join the open map in its place, last map
 * first. Of two equal keys the later counts, so they override the keys written before them, as they do in kubectl. */
static void merge(stw_yaml *yaml, open_map *into, size_t start)
{
    size_t size = yaml->out.count - start;
    stw_token outer = stw_msgpack_token(yaml->out.items + start);
    size_t at = outer.type == STW_TOKEN_LIST ? start + outer.size : start, merged = 0;

    count_copy(yaml, size);
    STW_RESERVE(yaml->window->source->arena, yaml->out, size + STW_PADDING);

    char *bytes = yaml->out.items, *spare_end = bytes + yaml->out.count + size;

    while (at < yaml->out.count) {
        stw_token map = stw_msgpack_token(bytes + at);
        size_t members_size = stw_msgpack_scan(written_since(yaml, at), 1) - map.size;

        if (map.type != STW_TOKEN_MAP)
            refuse(yaml, "bad YAML: only maps can be merged with <<");
        merged += members_size;
        memcpy(spare_end - merged, bytes + at + map.size, members_size);
        into->count += (uint32_t)map.value;
        at += map.size + members_size;
    }
    memcpy(bytes + start, spare_end - merged, merged);
    yaml->out.count = start + merged;
}

/* The event is a key. Returns false, with the value's first event next, unless it was a merge key and is done. */
static bool write_key_or_merge(stw_yaml *yaml, open_map *map, int depth)
{
    size_t start = yaml->out.count;
    bool merges = stw_text_is(scalar_text(yaml), "<<") && is_plain(yaml);

    if (!merges) {
        write_node(yaml, depth);
        map->count++;
    }
    next_event(yaml);
    if (merges) {
        write_node(yaml, depth);
        merge(yaml, map, start);
    }
    return merges;
}

static void write_map(stw_yaml *yaml, int depth)
{
    open_map map = {write_header(yaml, STW_TOKEN_MAP, 0), 0};

    while (next_event(yaml) != YAML_MAPPING_END_EVENT)
        if (!write_key_or_merge(yaml, &map, depth))
            write_node(yaml, depth);
    stw_put_msgpack_header(yaml->out.items + map.start, STW_TOKEN_MAP, map.count);
}

static void write_list(stw_yaml *yaml, int depth)
{
    size_t start = write_header(yaml, STW_TOKEN_LIST, 0);
    uint32_t count = 0;

    for (; next_event(yaml) != YAML_SEQUENCE_END_EVENT; count++)
        write_node(yaml, depth);
    stw_put_msgpack_header(yaml->out.items + start, STW_TOKEN_LIST, count);
}

static const yaml_char_t *anchor_of(const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT)
        return event->data.scalar.anchor;
    if (event->type == YAML_MAPPING_START_EVENT)
        return event->data.mapping_start.anchor;
    return event->type == YAML_SEQUENCE_START_EVENT ? event->data.sequence_start.anchor : NULL;
}

/* From the node's first event to its last. */
static void write_node(stw_yaml *yaml, int depth)
{
    bool is_anchored = anchor_of(&yaml->event) != NULL;
    XXH128_hash_t key = is_anchored ? anchor_key(anchor_of(&yaml->event)) : (XXH128_hash_t){0};
    size_t start = yaml->out.count;

    if (yaml->event.type == YAML_ALIAS_EVENT)
        write_alias(yaml);
    else if (yaml->event.type == YAML_SCALAR_EVENT)
        write_scalar(yaml);
    else if (depth == STW_DEEPEST_NESTING)
        refuse(yaml, STW_TOO_DEEP);
    else if (yaml->event.type == YAML_MAPPING_START_EVENT)
        write_map(yaml, depth + 1);
    else
        write_list(yaml, depth + 1);
    if (is_anchored)
        anchor(yaml, key, start);
}

static stw_span span_since(const stw_yaml *yaml, size_t start, size_t line)
{
    return (stw_span){written_since(yaml, start), STW_YAML_SYNTAX, line, NULL};
}

static bool can_hand_over_items(const stw_yaml *yaml)
{
    return yaml->unwrapper && yaml->event.type == YAML_SEQUENCE_START_EVENT && !anchor_of(&yaml->event);
}

static void hand_over_items(stw_yaml *yaml, stw_item_kind kind)
{
    yaml->piece_start = yaml->out.count;
    while (next_event(yaml) != YAML_SEQUENCE_END_EVENT) {
        size_t line = event_line(yaml);

        write_node(yaml, 0);
        yaml->take(yaml->context, (stw_piece){span_since(yaml, yaml->piece_start, line), kind, .is_item = true});
        yaml->out.count = yaml->piece_start;
    }
    yaml->piece_start = 0;
}

/* Files that are joined with no `---` make one map, in which the later object would hide the earlier. */
static void refuse_second_object(const stw_yaml *yaml, unsigned *seen)
{
    static const char *const keys[] = {"apiVersion", "kind", "items"};

    for (unsigned index = 0; index < STW_COUNT_OF(keys); index++) {
        if (!stw_text_is(scalar_text(yaml), keys[index]))
            continue;
        if (*seen >> index & 1)
            refuse(yaml, "a second object starts here: put a line of --- before it");
        *seen |= 1U << index;
    }
}

/* Returns whether it was a List, whose items have been handed over and left out. */
static bool write_top_map(stw_yaml *yaml, size_t line)
{
    open_map map = {write_header(yaml, STW_TOKEN_MAP, 0), 0};
    bool was_list = false;

    for (unsigned seen = 0; next_event(yaml) != YAML_MAPPING_END_EVENT;) {
        bool is_items = stw_text_is(scalar_text(yaml), "items");

        refuse_second_object(yaml, &seen);
        if (write_key_or_merge(yaml, &map, 1))
            continue;
        if (!is_items || !can_hand_over_items(yaml)) {
            write_node(yaml, 1);
            continue;
        }
        write_header(yaml, STW_TOKEN_LIST, 0);
        stw_put_msgpack_header(yaml->out.items, STW_TOKEN_MAP, map.count);
        hand_over_items(yaml, stw_item_kind_of(yaml->unwrapper, span_since(yaml, 0, line)));
        was_list = true;
    }
    stw_put_msgpack_header(yaml->out.items, STW_TOKEN_MAP, map.count);
    return was_list;
}

static void read_document(stw_yaml *yaml)
{
    yaml_event_type_t type = next_event(yaml);
    size_t line = event_line(yaml);
    stw_piece piece = {.item_kind = STW_ITEMS_NAME_THEIR_KIND};

    if (type == YAML_SCALAR_EVENT && is_plain(yaml) && is_null(scalar_text(yaml)))
        return;
    yaml->documents++;
    yaml->out.count = 0;
    if (can_hand_over_items(yaml)) {
        hand_over_items(yaml, STW_ITEMS_NAME_THEIR_KIND);
        return;
    }
    if (type == YAML_MAPPING_START_EVENT)
        piece.ends_list = write_top_map(yaml, line);
    else
        write_node(yaml, 0);
    piece.span = span_since(yaml, 0, line);
    yaml->take(yaml->context, piece);
}

static void forget_anchors(stw_yaml *yaml)
{
    stw_arena_release(&yaml->anchor_arena);
    yaml->anchors = (stw_map){0};
}

void stw_yaml_read(stw_yaml *yaml, size_t size)
{
    if (!yaml_parser_initialize(&yaml->parser))
        stw_fail_out_of_memory();
    yaml_parser_set_input(&yaml->parser, supply, yaml);
    yaml_parser_set_encoding(&yaml->parser, YAML_UTF8_ENCODING);
    yaml->first_line = yaml->window->line;
    yaml->allowance = size;
    while (next_event(yaml) != YAML_STREAM_END_EVENT) {
        if (yaml->event.type == YAML_DOCUMENT_START_EVENT)
            read_document(yaml);
        forget_anchors(yaml);
    }
    stw_yaml_release(yaml);
}

void stw_yaml_release(stw_yaml *yaml)
{
    yaml_event_delete(&yaml->event);
    yaml_parser_delete(&yaml->parser);
    forget_anchors(yaml);
}

size_t stw_whole_yaml_documents(stw_text text, size_t from)
{
    const size_t marker = strlen("\n--- ");

    for (size_t end = text.size; text.bytes && end >= marker && end > from; end--) {
        stw_text line = stw_text_from(text, end - marker);

        if (!stw_json_space(stw_text_from(text, end - 1)))
            continue;
        if (stw_text_starts(line, "\n---"))
            return end - marker + 1;
        if (stw_text_starts(line, "\n..."))
            return end;
    }
    return 0;
}
