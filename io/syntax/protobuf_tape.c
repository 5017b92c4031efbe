/* No message holds itself, so the table bounds the depth of this recursion. */
#include "io/syntax/protobuf_tape.h"

#include <inttypes.h>
#include <stdio.h>

#include "io/syntax/protobuf_scan.h"

typedef struct {
    stw_parser *parser;
    const char *start;
    bool is_in_template;
} writer;

static void put_fields(writer *out, const stw_proto_message *message, stw_text text);

static _Noreturn void refuse(const writer *out, const char *where, const stw_proto_field *field, const char *fault)
{
    out->parser->fault_offset = (size_t)(where - out->start);
    if (field)
        stw_fail(STW_BAD_PROTOBUF ": the field \"%s\" %s", field->name, fault);
    stw_fail(STW_BAD_PROTOBUF ": %s", fault);
}

STW_INLINE stw_wire_field take_field(const writer *out, stw_text *text)
{
    stw_wire_field field;

    if (stw_take_wire_field(text, &field) != STW_WHOLE)
        refuse(out, text->bytes, NULL, "a field is damaged, or longer than its message");
    return field;
}

/* The last field of this number. Where there is none, it is zero and empty. */
static stw_wire_field member_of(const writer *out, stw_text message, uint64_t number, stw_wire_type type)
{
    stw_wire_field found = {.type = type, .bytes = {message.bytes, 0}};

    while (message.size) {
        stw_wire_field each = take_field(out, &message);

        if (each.number == number)
            found = each;
    }
    if (found.type != type)
        refuse(out, found.bytes.bytes, NULL, "a field has the wrong type");
    return found;
}

STW_INLINE uint32_t put(writer *out, uint64_t word)
{
    STW_PUSH(out->parser->arena, out->parser->words, word);
    return (uint32_t)out->parser->words.count - 1;
}

static void put_number(writer *out, stw_tag tag, uint64_t bits)
{
    put(out, stw_word(tag, 0));
    put(out, bits);
}

STW_INLINE void put_text(writer *out, stw_text text)
{
    stw_bytes *strings = &out->parser->rewritten;

    put(out, stw_word(STW_TAG_SLICE, (uint64_t)text.size << 32 | strings->count));
    STW_RESERVE(out->parser->arena, *strings, text.size + STW_PADDING);
    memcpy(strings->items + strings->count, text.bytes, text.size);
    strings->count += text.size;
}

static uint32_t open_parent(writer *out, stw_tag tag)
{
    return put(out, stw_word(tag, 0));
}

static void close_parent(writer *out, uint32_t at)
{
    uint32_t after = put(out, stw_word(STW_TAG_END, 0)) + 1;

    out->parser->words.items[at] |= after;
}

/* JSON has whole seconds, and null for no time. */
static void put_time(writer *out, stw_text message)
{
    int64_t seconds = (int64_t)member_of(out, message, 1, STW_WIRE_VARINT).value;

    if (seconds < STW_YEAR_1 || seconds >= STW_YEAR_10000)
        refuse(out, message.bytes, NULL, "a time is not within the years 1 to 9999");
    if (message.size && seconds != STW_YEAR_1)
        put_number(out, STW_TAG_TIME, (uint64_t)(seconds * STW_SECOND));
    else
        put(out, stw_word(STW_TAG_NULL, 0));
}

static void put_portion(writer *out, stw_text message)
{
    if (member_of(out, message, 1, STW_WIRE_VARINT).value)
        put_text(out, member_of(out, message, 3, STW_WIRE_BYTES).bytes);
    else
        put_number(out, STW_TAG_SIGNED, member_of(out, message, 2, STW_WIRE_VARINT).value);
}

static void put_map(writer *out, const stw_proto_message *message, stw_text text)
{
    uint32_t map = open_parent(out, STW_TAG_MAP);

    put_fields(out, message, text);
    close_parent(out, map);
}

/* The cutter has taken the items out of a list, so none may stand in a frame. */
static void put_object(writer *out, stw_text text)
{
    stw_envelope envelope;

    if (stw_open_envelope(text, &envelope) != STW_WHOLE || envelope.head_size + envelope.body.size > text.size)
        refuse(out, text.bytes, NULL, "an object's envelope is damaged");

    bool is_list = stw_is_list_kind(envelope.kind);
    uint32_t map = open_parent(out, STW_TAG_MAP);

    if (is_list && text.bytes != out->start)
        refuse(out, text.bytes, NULL, "an event holds a list");
    put_text(out, stw_literal("apiVersion"));
    put_text(out, envelope.api_version);
    put_text(out, stw_literal("kind"));
    put_text(out, envelope.kind);
    put_fields(out, is_list ? stw_proto_list : stw_proto_message_of(envelope.api_version, envelope.kind),
               envelope.body);
    close_parent(out, map);
}

static stw_wire_type wire_type_of(const stw_proto_field *field)
{
    stw_proto_type type = field->form & STW_PROTO_TYPE;

    return type == STW_PROTO_NUMBER || type == STW_PROTO_BOOLEAN ? STW_WIRE_VARINT : STW_WIRE_BYTES;
}

static void put_value(writer *out, const stw_proto_field *field, const stw_wire_field *wire)
{
    switch (field->form & STW_PROTO_TYPE) {
    case STW_PROTO_TEXT:
        put_text(out, wire->bytes);
        break;
    case STW_PROTO_NUMBER:
        put_number(out, STW_TAG_SIGNED, wire->value);
        break;
    case STW_PROTO_BOOLEAN:
        put(out, stw_word(wire->value ? STW_TAG_TRUE : STW_TAG_FALSE, 0));
        break;
    case STW_PROTO_TIME:
        put_time(out, wire->bytes);
        break;
    case STW_PROTO_QUANTITY:
        put_text(out, member_of(out, wire->bytes, 1, STW_WIRE_BYTES).bytes);
        break;
    case STW_PROTO_PORTION:
        put_portion(out, wire->bytes);
        break;
    case STW_PROTO_INLINE:
        put_fields(out, field->message, wire->bytes);
        break;
    case STW_PROTO_TEMPLATE:
        out->is_in_template = true;
        put_map(out, field->message, wire->bytes);
        out->is_in_template = false;
        break;
    case STW_PROTO_OBJECT:
        put_object(out, member_of(out, wire->bytes, 1, STW_WIRE_BYTES).bytes);
        break;
    default:
        put_map(out, field->message, wire->bytes);
    }
}

static void put_entry(writer *out, const stw_proto_field *field, stw_text entry)
{
    stw_wire_field value = member_of(out, entry, 2, wire_type_of(field));

    put_text(out, member_of(out, entry, 1, STW_WIRE_BYTES).bytes);
    put_value(out, field, &value);
}

static bool is_zero(const stw_wire_field *wire)
{
    return !wire->value && !wire->bytes.size;
}

/* A field that is newer than the table goes by its number, so that no manifest without it seems to be the same. */
static void put_unknown(writer *out, const stw_wire_field *wire)
{
    stw_spelling name;

    snprintf(name.bytes, sizeof name.bytes, "#%" PRIu64, wire->number);
    put_text(out, stw_literal(name.bytes));
    put(out, stw_word(STW_TAG_TRUE, 0));
}

/* Returns the position of the list or map that it opens for the field's values, or 0. */
static uint32_t put_name(writer *out, const stw_proto_field *field)
{
    if (field->name_size)
        put_text(out, (stw_text){field->name, field->name_size});
    if (field->form & (STW_PROTO_REPEATED | STW_PROTO_KEYED))
        return open_parent(out, field->form & STW_PROTO_KEYED ? STW_TAG_MAP : STW_TAG_LIST);
    return 0;
}

static bool is_left_out(const stw_proto_field *field, const stw_wire_field *wire)
{
    return (field->form & ~STW_PROTO_UNREAD) <= STW_PROTO_BOOLEAN && is_zero(wire);
}

/* Kubernetes writes the values of a field together. To merge those that stand apart would take a second pass. */
static void put_fields(writer *out, const stw_proto_message *message, stw_text text)
{
    const stw_proto_field *current = NULL;
    uint32_t values = 0;
    uint64_t seen = 0;

    while (text.size) {
        const char *start = text.bytes;
        stw_wire_field wire = take_field(out, &text);
        const stw_proto_field *field = wire.number < message->count ? &message->fields[wire.number] : NULL;

        if (values && field != current) {
            close_parent(out, values);
            values = 0;
        }
        if (!field || !field->name) {
            if (out->is_in_template && !is_zero(&wire))
                put_unknown(out, &wire);
            continue;
        }
        if (field->form & STW_PROTO_UNREAD && !out->is_in_template)
            continue;
        if (wire.type != wire_type_of(field))
            refuse(out, start, field, "has the wrong type");
        if (!values && seen >> wire.number & 1)
            refuse(out, start, field, "comes twice");
        seen |= UINT64_C(1) << wire.number;
        if (is_left_out(field, &wire))
            continue;
        current = field;
        values = values ? values : put_name(out, field);
        if (field->form & STW_PROTO_KEYED)
            put_entry(out, field, wire.bytes);
        else
            put_value(out, field, &wire);
    }
    if (values)
        close_parent(out, values);
}

void stw_protobuf_parse(stw_parser *parser, stw_span span)
{
    writer out = {parser, .start = span.text.bytes};

    parser->words.count = parser->rewritten.count = 0;
    put(&out, stw_word(STW_TAG_ROOT, 0));
    if (span.message)
        put_map(&out, span.message, span.text);
    else if (stw_starts_frame(span.text))
        put_map(&out, stw_proto_event, stw_text_from(span.text, STW_PROTOBUF_PREFIX));
    else
        put_object(&out, span.text);
    parser->tape = (stw_tape){.words = parser->words.items, .strings = parser->rewritten.items};
}
