#include "io/syntax/protobuf_scan.h"

enum {
    TYPE_FIELD = 1,
    BODY_FIELD = 2,
    ENCODING_TAG = 3 << 3 | STW_WIRE_BYTES,
    CONTENT_TYPE_TAG = 4 << 3 | STW_WIRE_BYTES,
    EVENT_TYPE_TAG = 1 << 3 | STW_WIRE_BYTES
};

/* Far above any list, and far below an overflow. */
#define LARGEST_FIELD (UINT64_C(1) << 40)

STW_INLINE stw_wire_outcome take_varint(stw_text *text, uint64_t *value)
{
    *value = 0;
    for (unsigned index = 0; index < text->size; index++) {
        unsigned char byte = (unsigned char)text->bytes[index];

        *value |= (uint64_t)(byte & 0x7f) << 7 * index;
        if (byte < 0x80) {
            *text = stw_text_from(*text, index + 1);
            return STW_WHOLE;
        }
        if (index == 9)
            return STW_DAMAGED;
    }
    return STW_PARTIAL;
}

stw_wire_outcome stw_read_wire_head(stw_text text, stw_wire_field *field)
{
    uint64_t tag, size = 0;
    stw_wire_outcome outcome = take_varint(&text, &tag);

    if (outcome != STW_WHOLE)
        return outcome;
    *field = (stw_wire_field){.number = tag >> 3, .type = (stw_wire_type)(tag & 7)};
    if (field->type == STW_WIRE_BYTES)
        outcome = take_varint(&text, &size);
    else if (field->type == STW_WIRE_VARINT)
        outcome = take_varint(&text, &field->value);
    else if (field->type == STW_WIRE_FIXED_64 || field->type == STW_WIRE_FIXED_32)
        size = field->type == STW_WIRE_FIXED_64 ? 8 : 4;
    else
        return STW_DAMAGED;
    field->bytes = (stw_text){text.bytes, size};
    return field->number && size < LARGEST_FIELD ? outcome : STW_DAMAGED;
}

stw_wire_outcome stw_take_wire_field(stw_text *text, stw_wire_field *field)
{
    stw_wire_outcome outcome = stw_read_wire_head(*text, field);

    if (outcome != STW_WHOLE)
        return outcome;

    size_t size = (size_t)(field->bytes.bytes - text->bytes) + field->bytes.size;

    if (size > text->size)
        return STW_PARTIAL;
    *text = stw_text_from(*text, size);
    return STW_WHOLE;
}

bool stw_starts_envelope(stw_text text)
{
    return text.size >= STW_PROTOBUF_PREFIX && memcmp(text.bytes, "k8s", STW_PROTOBUF_PREFIX) == 0;
}

/* No object has 16 MiB, and an event's type is ADDED, ERROR or a word up to the length of MODIFIED. */
bool stw_starts_frame(stw_text text)
{
    return text.size >= STW_PROTOBUF_SIGNATURE && !text.bytes[0] && text.bytes[4] == EVENT_TYPE_TAG &&
           (size_t)text.bytes[5] >= strlen("ADDED") && (size_t)text.bytes[5] <= strlen("MODIFIED");
}

size_t stw_frame_size(stw_text text)
{
    size_t size = 0;

    for (int index = 0; index < STW_PROTOBUF_PREFIX; index++)
        size = size << 8 | (unsigned char)text.bytes[index];
    return STW_PROTOBUF_PREFIX + size;
}

static bool read_type(stw_text type, stw_envelope *envelope)
{
    for (stw_wire_field field; type.size;) {
        if (stw_take_wire_field(&type, &field) != STW_WHOLE)
            return false;
        if (field.number == 1)
            envelope->api_version = field.bytes;
        else if (field.number == 2)
            envelope->kind = field.bytes;
    }
    return envelope->api_version.size && envelope->kind.size;
}

stw_wire_outcome stw_open_envelope(stw_text text, stw_envelope *envelope)
{
    if (!stw_starts_envelope(text))
        return STW_DAMAGED;

    stw_text rest = stw_text_from(text, STW_PROTOBUF_PREFIX);
    stw_wire_field type, body;
    stw_wire_outcome outcome = stw_take_wire_field(&rest, &type);

    if (outcome == STW_WHOLE)
        outcome = stw_read_wire_head(rest, &body);
    if (outcome != STW_WHOLE)
        return outcome;
    *envelope = (stw_envelope){
        .type_size = text.size - rest.size, .head_size = (size_t)(body.bytes.bytes - text.bytes), .body = body.bytes};

    bool is_sound = type.number == TYPE_FIELD && body.number == BODY_FIELD && body.type == STW_WIRE_BYTES;

    return is_sound && read_type(type.bytes, envelope) ? STW_WHOLE : STW_DAMAGED;
}

stw_wire_outcome stw_measure_envelope_tail(stw_text text, bool is_last, size_t *size)
{
    static const char tags[] = {ENCODING_TAG, CONTENT_TYPE_TAG};
    stw_text rest = text;
    stw_wire_outcome outcome = STW_WHOLE;

    for (size_t index = 0; index < sizeof tags && outcome == STW_WHOLE; index++) {
        if (!rest.size && !is_last)
            return STW_PARTIAL;
        if (rest.size && rest.bytes[0] == tags[index])
            outcome = stw_take_wire_field(&rest, &(stw_wire_field){0});
    }
    *size = text.size - rest.size;
    return outcome;
}
