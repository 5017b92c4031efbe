/* Free room. Every pod needs some, so this filter has nothing to prepare; searches run it 64 nodes at a time. */
#include "kernel/filters/filter.h"

static stw_refusal test(const stw_simulation *sim, const stw_class *class, stw_node_id node)
{
    STW_EACH (need, class->asks->needs)
        if (stw_lacks(sim, need, node))
            return STW_INSUFFICIENT;
    return STW_FITS;
}

const stw_filter stw_node_resources = {"NodeResourcesFit", .test = test};
