/* Free room. Every pod needs some, so this filter has nothing to prepare; searches run it 64 nodes at a time. */
#include "kernel/filters/filter.h"

static stw_refusal test(const stw_simulation *sim, const stw_class *class, stw_node_id node)
{
    return stw_has_room(sim, class->asks, node) ? STW_FITS : STW_INSUFFICIENT;
}

const stw_filter stw_node_resources = {"NodeResourcesFit", .test = test};
