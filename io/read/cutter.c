#include "io/read/cutter.h"

#include "io/read/protobuf_cutter.h"
#include "io/syntax/json_text.h"

enum {
    LONG_HEAD = 64 << 10
};

static stw_json_extent measure(stw_cutter *cutter, stw_syntax syntax, stw_text text)
{
    text.size = STW_MIN(text.size, STW_LARGEST_OBJECT);
    if (syntax == STW_MSGPACK_SYNTAX)
        return (stw_json_extent){stw_msgpack_resume(text, 1, &cutter->progress), 0};
    if (text.size && (text.bytes[0] == '{' || text.bytes[0] == '['))
        return cutter->scan_json(text, 0);
    return (stw_json_extent){stw_json_token(text), 0};
}

/* The window starts with part of a value. Returns false if the rest may yet come. */
static bool await_more(const stw_cutter *cutter, stw_syntax syntax, bool starts_value)
{
    const stw_window *window = cutter->window;
    stw_span rest = stw_window_span(window, syntax, window->text.size);
    bool is_too_large = rest.text.size >= STW_LARGEST_OBJECT;
    size_t offset = 0;

    if (!is_too_large && !stw_window_is_last(window))
        return false;

    /* A stray quote or bracket also makes a value seem endless. */
    const char *fault = syntax == STW_JSON_SYNTAX && starts_value ? stw_json_fault(rest.text, &offset) : NULL;

    if (fault)
        stw_fail_at(window->source->name, syntax, stw_position_in(rest, offset), "bad JSON: %s", fault);
    if (is_too_large)
        stw_fail_at(window->source->name, syntax, rest.position, STW_TOO_LARGE);
    stw_fail_at(window->source->name, syntax, stw_position_in(rest, rest.text.size), "the input is cut short");
}

static bool take_value(stw_cutter *cutter, stw_syntax syntax, stw_piece *piece)
{
    stw_json_extent extent = measure(cutter, syntax, cutter->window->text);

    if (!extent.size)
        return false;
    piece->span = stw_window_span(cutter->window, syntax, extent.size);
    stw_window_drop(cutter->window, extent.size, extent.lines);
    return true;
}

static void drop_text(stw_window *window, size_t size)
{
    stw_window_drop(window, size, stw_count_lines((stw_text){window->text.bytes, size}));
}

static void add_to_envelope(stw_cutter *cutter, const char *bytes, size_t size)
{
    stw_append_bytes(cutter->window->source->arena, &cutter->envelope, bytes, size);
}

/* `lines` and `size` are those of what the envelope holds from before the window's start. */
static stw_span envelope_span(const stw_cutter *cutter, size_t lines, size_t size)
{
    stw_span span = stw_window_span(cutter->window, cutter->list.syntax, 0);
    size_t before = span.syntax == STW_JSON_SYNTAX ? lines : size;

    span.text = (stw_text){cutter->envelope.items, cutter->envelope.count};
    span.position -= STW_MIN(before, span.position);
    return span;
}

/* The size of an object's text through the bracket that opens its items; 0 if that is not in the window. */
static size_t json_head_size(stw_cutter *cutter)
{
    stw_text text = cutter->window->text, before[2] = {{0}};

    for (size_t at = 1, size = 1; size; at += size) {
        at += stw_json_space(stw_text_from(text, at));
        if (at < text.size && text.bytes[at] == '[' && stw_text_is(before[0], "\"items\"") &&
            stw_text_is(before[1], ":"))
            return at + 1;
        size = measure(cutter, STW_JSON_SYNTAX, stw_text_from(text, at)).size;
        before[0] = before[1];
        before[1] = (stw_text){text.bytes + at, size};
    }
    return 0;
}

static bool open_json_list(stw_cutter *cutter, stw_unwrapper *unwrapper)
{
    stw_window *window = cutter->window;
    size_t size = window->text.bytes[0] == '[' ? 1 : json_head_size(cutter);

    if (!size)
        return false;
    cutter->list.is_bare = size == 1;
    if (!cutter->list.is_bare) {
        add_to_envelope(cutter, window->text.bytes, size);
        add_to_envelope(cutter, "]}", 2);
        cutter->list.item_kind = stw_item_kind_of(unwrapper, envelope_span(cutter, 0, 0));
        cutter->envelope.count--;
    }
    drop_text(window, size);
    return true;
}

/* The offset of a map's items, and the number of members before them; 0 if they are not in the window. */
static size_t find_msgpack_items(stw_text text, stw_token map, uint32_t *members_before)
{
    for (size_t at = map.size, size = 1; size && at < text.size && *members_before < map.value; at += size) {
        stw_token key = stw_msgpack_token(text.bytes + at);
        size_t value_at = at + key.size;

        if (key.type == STW_TOKEN_STRING && value_at < text.size &&
            stw_text_is(stw_token_text(text.bytes + at, key), "items") &&
            stw_msgpack_token(text.bytes + value_at).type == STW_TOKEN_LIST)
            return value_at;
        size = stw_msgpack_scan(stw_text_from(text, at), 2);
        ++*members_before;
    }
    return 0;
}

static bool open_msgpack_list(stw_cutter *cutter, stw_unwrapper *unwrapper)
{
    stw_text text = cutter->window->text;
    stw_token outer = stw_msgpack_token(text.bytes);
    uint32_t members_before = 0;
    size_t at = outer.type == STW_TOKEN_MAP ? find_msgpack_items(text, outer, &members_before) : 0;
    stw_token items = stw_msgpack_token(text.bytes + at);

    if (items.type != STW_TOKEN_LIST || at + items.size > text.size)
        return false;
    cutter->list.is_bare = at == 0;
    cutter->list.items_left = items.value;
    if (!cutter->list.is_bare) {
        add_to_envelope(cutter, (char[STW_MSGPACK_HEADER]){0}, STW_MSGPACK_HEADER);
        add_to_envelope(cutter, text.bytes + outer.size, at - outer.size);
        add_to_envelope(cutter, "\x90", 1);
        stw_put_msgpack_header(cutter->envelope.items, STW_TOKEN_MAP, members_before + 1);
        cutter->list.item_kind = stw_item_kind_of(unwrapper, envelope_span(cutter, 0, STW_MSGPACK_HEADER - outer.size));
        stw_put_msgpack_header(cutter->envelope.items, STW_TOKEN_MAP, (uint32_t)outer.value);
        cutter->list.members_after = outer.value - members_before - 1;
    }
    stw_window_drop(cutter->window, at + items.size, 0);
    cutter->progress = (stw_msgpack_progress){0};
    return true;
}

static bool open_list(stw_cutter *cutter, stw_unwrapper *unwrapper, stw_syntax syntax)
{
    size_t size = cutter->window->text.size;

    /* A long value that is fed a little at a time is searched only now and then. */
    if (size > LONG_HEAD && size < 2 * cutter->searched && size < STW_LARGEST_OBJECT &&
        !stw_window_is_last(cutter->window))
        return false;
    cutter->searched = size;
    memset(&cutter->list, 0, sizeof cutter->list);
    cutter->list.syntax = syntax;
    cutter->list.item_kind = STW_ITEMS_NAME_THEIR_KIND;
    cutter->envelope.count = 0;
    cutter->in_list = (syntax == STW_JSON_SYNTAX ? open_json_list : open_msgpack_list)(cutter, unwrapper);
    return cutter->in_list;
}

/* The window starts with the bracket that ends the items, in JSON, or just after the last of them. */
static bool close_list(stw_cutter *cutter, stw_piece *piece)
{
    stw_window *window = cutter->window;
    stw_text text = {window->text.bytes, STW_MIN(window->text.size, STW_LARGEST_OBJECT)};
    bool is_json = cutter->list.syntax == STW_JSON_SYNTAX;
    stw_json_extent tail = {0};

    if (is_json)
        tail = cutter->scan_json(text, cutter->list.is_bare ? 1 : 2);
    else if (cutter->list.members_after)
        tail.size = stw_msgpack_resume(text, 2 * cutter->list.members_after, &cutter->progress);
    if (!tail.size && (is_json || cutter->list.members_after))
        return await_more(cutter, cutter->list.syntax, false);

    stw_text head = {cutter->envelope.items, cutter->envelope.count};
    size_t head_lines = stw_count_lines(head);

    if (cutter->list.is_bare)
        add_to_envelope(cutter, is_json ? "[]" : "\x90", is_json ? 2 : 1);
    else
        add_to_envelope(cutter, text.bytes + is_json, tail.size - is_json);
    *piece = (stw_piece){envelope_span(cutter, head_lines, head.size), STW_ITEMS_NAME_THEIR_KIND, .ends_list = true};
    stw_window_drop(window, tail.size, tail.lines);
    cutter->in_list = false;
    return true;
}

static bool cut_json_item(stw_cutter *cutter, stw_piece *piece)
{
    stw_window *window = cutter->window;

    drop_text(window, stw_json_space(window->text));
    if (cutter->list.has_items && !cutter->list.has_comma && stw_text_starts(window->text, ",")) {
        drop_text(window, 1 + stw_json_space(stw_text_from(window->text, 1)));
        cutter->list.has_comma = true;
    }
    if (!cutter->list.has_comma && stw_text_starts(window->text, "]"))
        return close_list(cutter, piece);
    if (window->text.size && cutter->list.has_items && !cutter->list.has_comma)
        stw_fail_at(window->source->name, STW_JSON_SYNTAX, window->line, "bad JSON: expected ',' or ']'");
    if (!take_value(cutter, STW_JSON_SYNTAX, piece))
        return await_more(cutter, STW_JSON_SYNTAX, true);
    cutter->list.has_items = true;
    cutter->list.has_comma = false;
    return true;
}

static bool cut_item(stw_cutter *cutter, stw_piece *piece)
{
    *piece = (stw_piece){.item_kind = cutter->list.item_kind, .is_item = true};
    if (cutter->list.syntax == STW_JSON_SYNTAX)
        return cut_json_item(cutter, piece);
    if (!cutter->list.items_left)
        return close_list(cutter, piece);
    if (!take_value(cutter, STW_MSGPACK_SYNTAX, piece))
        return await_more(cutter, STW_MSGPACK_SYNTAX, true);
    cutter->list.items_left--;
    return true;
}

static bool cut_protobuf(stw_cutter *cutter, stw_unwrapper *unwrapper, stw_piece *piece)
{
    return stw_cut_protobuf(cutter, unwrapper, piece) || await_more(cutter, STW_PROTOBUF_SYNTAX, false);
}

bool stw_cut(stw_cutter *cutter, stw_unwrapper *unwrapper, stw_piece *piece)
{
    if (cutter->in_list)
        return cutter->list.syntax == STW_PROTOBUF_SYNTAX ? cut_protobuf(cutter, unwrapper, piece)
                                                          : cut_item(cutter, piece);
    cutter->finding = stw_sniff(&cutter->sniffer, cutter->window);
    if (cutter->finding == STW_FOUND_NOTHING)
        return (cutter->window->text.size || cutter->sniffer.in_logs) && await_more(cutter, STW_JSON_SYNTAX, false);
    if (cutter->finding == STW_FOUND_PROTOBUF)
        return cut_protobuf(cutter, unwrapper, piece);
    if (cutter->finding != STW_FOUND_JSON && cutter->finding != STW_FOUND_MSGPACK)
        return false;

    stw_syntax syntax = cutter->finding == STW_FOUND_JSON ? STW_JSON_SYNTAX : STW_MSGPACK_SYNTAX;

    *piece = (stw_piece){.item_kind = STW_ITEMS_NAME_THEIR_KIND};
    if (!take_value(cutter, syntax, piece) && !open_list(cutter, unwrapper, syntax))
        return await_more(cutter, syntax, true);
    cutter->documents++;
    cutter->searched = 0;
    return !cutter->in_list || cut_item(cutter, piece);
}
