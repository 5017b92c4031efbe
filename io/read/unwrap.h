/* From one piece of an input to the changes that it makes: opening Lists and watch events, and decoding objects. Any
 * thread may do this, since it does not touch the state. */
#pragma once

#include "io/objects/decode.h"
#include "io/read/kind_names.h"
#include "io/read/read.h"
#include "io/syntax/parser.h"

/* A top-level value. A long List comes as its items, and then as itself without them. */
typedef struct {
    stw_span span;
    stw_item_kind item_kind;
    bool is_item, ends_list;
} stw_piece;

typedef enum {
    STW_PUT,
    STW_DELETE,
    STW_SYNC,
    STW_RELIST,
    STW_TELL,
    STW_KEEP_MACHINE,
    STW_HOLD,     /* an item that must wait for its list's kind */
    STW_END_LIST, /* `kind` is that of the items held */
    STW_LAST_PAGE,
    STW_CONTINUED_PAGE
} stw_action;

typedef struct {
    stw_action action;
    stw_item_kind kind;
    union {
        stw_row row;
        stw_time now;
        stw_tidings tidings;
        stw_machine machine;
        stw_span held;
    };
} stw_state_change;

/* Set `arena`; the rest starts as zeros. */
typedef struct {
    stw_arena *arena;
    STW_LIST(stw_state_change) changes;
    stw_arena held_bytes; /* the owner releases it */
} stw_state_changes;

/* Serves one thread. */
typedef struct {
    const char *name; /* of the input */
    stw_parser parser;
    stw_decoder decoder;
    bool tells; /* the reader wants tidings */
} stw_unwrapper;

stw_unwrapper stw_make_unwrapper(stw_arena *arena, const char *name);
void stw_unwrapper_release(stw_unwrapper *unwrapper);

/* Call it before unwrapping, and again whenever the reader's state may have another interner. */
void stw_unwrapper_serve(stw_unwrapper *unwrapper, const stw_reader *reader);

/* Adds the pieces' changes. After a failure, which names its place, those that came before it are there. */
void stw_unwrap(stw_unwrapper *unwrapper, const stw_piece *pieces, size_t count, stw_state_changes *into);

/* `head` is a list as far as its items, and then closed. */
stw_item_kind stw_item_kind_of(stw_unwrapper *unwrapper, stw_span head);

/* The `message` of an API server's Status, or else its `reason`. */
stw_excerpt stw_message_of_status(stw_value status);
