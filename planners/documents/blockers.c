#include "planners/documents/blockers.h"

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

const char *stw_reason_words(stw_node_reason reason)
{
    static const char *const words[STW_NODE_REASON_COUNT] = {
        [STW_REMOVABLE] = "it can go",
        [STW_NOT_AUTOSCALED] = "no autoscaler may remove it",
        [STW_MIN_SIZE_REACHED] = "its group is at its minimum size",
        [STW_OTHER_REASON] = "it takes pods in this plan",
        [STW_STILL_STARTING] = "it is not ready, and still counts as starting",
        [STW_BEING_DELETED] = "it is being deleted already",
        [STW_DISABLED_BY_ANNOTATION] = "an annotation forbids its removal",
        [STW_NO_ALLOCATABLE] = "it has no allocatable cpu or memory",
        [STW_UNREADY_DISABLED] = "it is not ready, and such nodes are kept",
        [STW_NOT_CONSOLIDATABLE] = "its NodePool's consolidateAfter has not passed",
        [STW_NOT_EMPTY] = "its NodePool removes only empty nodes",
        [STW_UNKNOWN_OFFERING] = "its instance type, zone or capacity type is unknown",
        [STW_DISRUPTION_BUDGET_SPENT] = "its NodePool's disruption budget allows no more",
        [STW_NOT_UNDERUTILIZED] = "it is above the utilization threshold",
        [STW_BLOCKED_BY_POD] = "a pod on it cannot be evicted",
        [STW_NOT_WORTH_THE_MOVES] = "a day of it costs less than its restarts, by --move-cost",
        [STW_NO_PLACE_TO_MOVE_PODS] = "a pod on it fits nowhere else",
        [STW_BLOCKED_BY_ON_COMPLETION_POD] = "a pod on it must finish first",
        [STW_MINIMAL_LIMIT_EXCEEDED] = "the cluster would fall below its minimum totals",
    };

    return words[reason];
}
