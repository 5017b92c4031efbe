/* What a pod asks of a node, and what it holds while an in-place resize is under way. */
#pragma once

#include "io/objects/decoder.h"

typedef struct {
    const stw_amount *asked, *held;
} stw_requests;

/* With an infeasible resize, a container holds only what its status says. */
stw_requests stw_decode_requests(stw_decoder *decoder, const stw_object *pod, bool resize_is_infeasible);

static inline bool stw_is_sidecar(stw_value init_container)
{
    return stw_equals(stw_get(init_container, "restartPolicy"), "Always");
}
