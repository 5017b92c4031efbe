/* Protobuf field by field, and the two wrappings that Kubernetes gives it: the envelope round an object or a list, and
 * the frame round a watch event. */
#pragma once

#include <stdint.h>

#include "io/bytes/text.h"

#define STW_BAD_PROTOBUF "this is not valid Kubernetes protobuf"

enum {
    STW_PROTOBUF_PREFIX = 4,   /* an envelope starts with "k8s" and a zero, and a frame with its size */
    STW_PROTOBUF_SIGNATURE = 6 /* so many bytes tell either from any other format */
};

typedef enum {
    STW_WIRE_VARINT = 0,
    STW_WIRE_FIXED_64 = 1,
    STW_WIRE_BYTES = 2,
    STW_WIRE_FIXED_32 = 5
} stw_wire_type;

typedef enum {
    STW_WHOLE,
    STW_PARTIAL, /* more bytes may make it whole */
    STW_DAMAGED
} stw_wire_outcome;

typedef struct {
    uint64_t number;
    stw_wire_type type;
    uint64_t value; /* of a varint */
    stw_text bytes; /* of any other type; empty for a varint. The field ends where they do */
} stw_wire_field;

/* Reads the head of the text's first field. Its `bytes` may reach past the text. */
stw_wire_outcome stw_read_wire_head(stw_text text, stw_wire_field *field);

/* Takes the first field off the text, if all of it is there. */
stw_wire_outcome stw_take_wire_field(stw_text *text, stw_wire_field *field);

bool stw_starts_envelope(stw_text text);
bool stw_starts_frame(stw_text text);

/* Of the frame that the text starts with, its prefix included. */
size_t stw_frame_size(stw_text text);

typedef struct {
    stw_text api_version, kind;
    size_t type_size; /* of the prefix and the field that has those two */
    size_t head_size; /* of all before the body */
    stw_text body;    /* the object's own message. It may reach past the text */
} stw_envelope;

stw_wire_outcome stw_open_envelope(stw_text text, stw_envelope *envelope);

/* Measures the fields that close an envelope, after its body. Where the input may end, they may be left out. */
stw_wire_outcome stw_measure_envelope_tail(stw_text text, bool is_last, size_t *size);
