/* Making an input's changes to the state, in its order. */
#pragma once

#include "io/read/read.h"
#include "io/read/unwrap.h"

/* Set `reader` and `name`; the rest starts as zeros. */
typedef struct {
    stw_reader *reader;
    const char *name;
    stw_state_changes waiting; /* since an item that needs its list's kind; all in `held_bytes` */
    uint64_t relisted;         /* a bit for each kind that a Relist has emptied, until its list ends or a Sync comes */
} stw_applier;

void stw_applier_release(stw_applier *applier);

/* Applies changes from `*next` on, and empties the list once they are all done. Only the reader's own thread may
 * announce a Sync: for any other this stops there, and returns false. `unwrapper` is the calling thread's. */
bool stw_apply(stw_applier *applier, stw_unwrapper *unwrapper, stw_state_changes *list, size_t *next,
               bool is_own_thread);
