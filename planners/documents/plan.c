#include "planners/documents/plan.h"

#define NAME(constant, name) name,

const char *stw_node_reason_name(stw_node_reason reason)
{
    static const char *const names[] = {STW_NODE_REASONS(NAME)};

    return names[reason];
}

const char *stw_drainability_name(stw_drainability drainability)
{
    static const char *const names[] = {STW_DRAINABILITIES(NAME)};

    return names[drainability];
}
