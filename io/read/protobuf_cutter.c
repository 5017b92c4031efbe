#include "io/read/protobuf_cutter.h"

#include "io/syntax/protobuf_scan.h"

enum {
    METADATA_FIELD = 1,
    ITEMS_FIELD = 2,
    BODY_TAG = 2 << 3 | STW_WIRE_BYTES
};

/* What is in the window, as far as an object may reach. */
static stw_text reach_of(const stw_cutter *cutter)
{
    return (stw_text){cutter->window->text.bytes, STW_MIN(cutter->window->text.size, STW_LARGEST_OBJECT)};
}

static bool is_whole(const stw_cutter *cutter, stw_wire_outcome outcome)
{
    if (outcome == STW_DAMAGED)
        stw_fail_at(cutter->window->source->name, STW_PROTOBUF_SYNTAX, cutter->window->offset, STW_BAD_PROTOBUF);
    return outcome == STW_WHOLE;
}

static bool take_whole(stw_cutter *cutter, size_t size, stw_piece *piece)
{
    if (size > reach_of(cutter).size)
        return false;
    *piece =
        (stw_piece){stw_window_span(cutter->window, STW_PROTOBUF_SYNTAX, size), .item_kind = STW_ITEMS_NAME_THEIR_KIND};
    stw_window_drop(cutter->window, size, 0);
    cutter->documents++;
    return true;
}

static bool measure_tail(const stw_cutter *cutter, size_t start, size_t *size)
{
    stw_text text = reach_of(cutter);

    return start <= text.size && is_whole(cutter, stw_measure_envelope_tail(stw_text_from(text, start),
                                                                            stw_window_is_last(cutter->window), size));
}

static stw_span envelope_span(const stw_cutter *cutter)
{
    return (stw_span){{cutter->envelope.items, cutter->envelope.count}, STW_PROTOBUF_SYNTAX, cutter->list.start, NULL};
}

/* Keeps the list as it would be with no items. */
static void keep_envelope(stw_cutter *cutter, stw_text type, stw_text metadata)
{
    stw_arena *arena = cutter->window->source->arena;

    cutter->envelope.count = 0;
    stw_append_bytes(arena, &cutter->envelope, type.bytes, type.size);
    STW_PUSH(arena, cutter->envelope, BODY_TAG);
    for (size_t size = metadata.size, more = 1; more; size = more) {
        more = size >> 7;
        STW_PUSH(arena, cutter->envelope, (char)((size & 0x7f) | (more ? 0x80 : 0)));
    }
    stw_append_bytes(arena, &cutter->envelope, metadata.bytes, metadata.size);
}

/* Takes a field of the list's own message, of which so many bytes are left. */
static bool take_field(const stw_cutter *cutter, stw_text *text, size_t left, stw_wire_field *field)
{
    stw_text within = {text->bytes, STW_MIN(text->size, left)};
    stw_wire_outcome outcome = stw_take_wire_field(&within, field);

    if (!is_whole(cutter, outcome == STW_PARTIAL && left <= text->size ? STW_DAMAGED : outcome))
        return false;
    *text = stw_text_from(*text, (size_t)(within.bytes - text->bytes));
    return true;
}

static bool open_list(stw_cutter *cutter, stw_unwrapper *unwrapper, const stw_envelope *envelope)
{
    stw_text text = reach_of(cutter), rest = stw_text_from(text, envelope->head_size);
    stw_wire_field first = {0};

    if (envelope->body.size && !take_field(cutter, &rest, envelope->body.size, &first))
        return false;

    stw_text metadata = {envelope->body.bytes,
                         first.number == METADATA_FIELD ? (size_t)(rest.bytes - envelope->body.bytes) : 0};

    cutter->list.syntax = STW_PROTOBUF_SYNTAX;
    cutter->list.start = cutter->window->offset;
    cutter->list.bytes_left = envelope->body.size - metadata.size;
    cutter->list.item_message = stw_proto_message_of(envelope->api_version, envelope->kind);
    keep_envelope(cutter, (stw_text){text.bytes, envelope->type_size}, metadata);
    cutter->list.item_kind = stw_item_kind_of(unwrapper, envelope_span(cutter));
    cutter->in_list = true;
    cutter->documents++;
    stw_window_drop(cutter->window, envelope->head_size + metadata.size, 0);
    return true;
}

static bool close_list(stw_cutter *cutter, stw_piece *piece)
{
    size_t tail;

    if (!measure_tail(cutter, 0, &tail))
        return false;
    *piece = (stw_piece){envelope_span(cutter), STW_ITEMS_NAME_THEIR_KIND, .ends_list = true};
    stw_window_drop(cutter->window, tail, 0);
    cutter->in_list = false;
    return true;
}

static bool cut_item(stw_cutter *cutter, stw_piece *piece)
{
    stw_window *window = cutter->window;
    stw_text rest = reach_of(cutter);
    stw_wire_field item;

    if (!cutter->list.bytes_left)
        return close_list(cutter, piece);
    if (!take_field(cutter, &rest, cutter->list.bytes_left, &item))
        return false;
    is_whole(cutter, item.number == ITEMS_FIELD && item.type == STW_WIRE_BYTES ? STW_WHOLE : STW_DAMAGED);

    size_t size = (size_t)(rest.bytes - window->text.bytes);
    stw_span span = {item.bytes, STW_PROTOBUF_SYNTAX, window->offset + size - item.bytes.size,
                     cutter->list.item_message};

    *piece = (stw_piece){span, cutter->list.item_kind, .is_item = true};
    cutter->list.bytes_left -= size;
    stw_window_drop(window, size, 0);
    return true;
}

bool stw_cut_protobuf(stw_cutter *cutter, stw_unwrapper *unwrapper, stw_piece *piece)
{
    stw_text text = reach_of(cutter);
    stw_envelope envelope;
    size_t tail;

    if (cutter->in_list)
        return cut_item(cutter, piece);
    if (stw_starts_frame(text))
        return take_whole(cutter, stw_frame_size(text), piece);
    if (!is_whole(cutter, stw_open_envelope(text, &envelope)))
        return false;
    if (stw_is_list_kind(envelope.kind))
        return open_list(cutter, unwrapper, &envelope) && cut_item(cutter, piece);

    size_t size = envelope.head_size + envelope.body.size;

    return measure_tail(cutter, size, &tail) && take_whole(cutter, size + tail, piece);
}
