/* The numbers that Kubernetes' protobuf gives its fields, with the names that they have in JSON. */
#pragma once

#include <stdint.h>

#include "io/bytes/text.h"

/* A field's form is one of these types, with any of the flags below. */
typedef enum {
    STW_PROTO_TEXT,
    STW_PROTO_NUMBER,
    STW_PROTO_BOOLEAN,
    STW_PROTO_TIME,
    STW_PROTO_QUANTITY,
    STW_PROTO_PORTION, /* an IntOrString */
    STW_PROTO_MAP,
    STW_PROTO_INLINE,   /* a message whose fields JSON gives to its parent */
    STW_PROTO_TEMPLATE, /* a pod template, all of whose fields count towards its digest */
    STW_PROTO_OBJECT,   /* an object of any kind, in its envelope */
    STW_PROTO_TYPE = 15
} stw_proto_type;

enum {
    STW_PROTO_REPEATED = 1 << 4,
    STW_PROTO_KEYED = 1 << 5,     /* a map from strings to values of the type */
    STW_PROTO_EVEN_ZERO = 1 << 6, /* without this, 0, false and "" are absent, as JSON leaves them out */
    STW_PROTO_UNREAD = 1 << 7     /* skipped, but in a pod template */
};

typedef struct stw_proto_message stw_proto_message;

typedef struct {
    const char *name; /* null for a number that we don't know */
    uint16_t name_size, form;
    const stw_proto_message *message;
} stw_proto_field;

struct stw_proto_message {
    const stw_proto_field *fields; /* by number, which is below 64 */
    size_t count;
};

extern const stw_proto_message *const stw_proto_event, *const stw_proto_list;

/* A kind that the table lacks has a message with no fields. For a list, this gives the message of its items. */
const stw_proto_message *stw_proto_message_of(stw_text api_version, stw_text kind);

bool stw_is_list_kind(stw_text kind);
