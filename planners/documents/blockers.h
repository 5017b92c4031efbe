/* Why nodes stay, and what could be changed about that. A cost that needs an unknown price is NAN. */
#pragma once

#include "kernel/state/objects.h"
#include "planners/documents/diagnosis.h"

/* Why a node stays, in the order in which the reasons are tried. */
#define STW_NODE_REASONS(X)                                         \
    X(STW_REMOVABLE, "")                                            \
    X(STW_NOT_AUTOSCALED, "NotAutoscaled")                          \
    X(STW_MIN_SIZE_REACHED, "NodeGroupMinSizeReached")              \
    X(STW_OTHER_REASON, "NotUnneededOtherReason")                   \
    X(STW_STILL_STARTING, "NotUnreadyLongEnough")                   \
    X(STW_BEING_DELETED, "CurrentlyBeingDeleted")                   \
    X(STW_DISABLED_BY_ANNOTATION, "ScaleDownDisabledAnnotation")    \
    X(STW_NO_ALLOCATABLE, "UnexpectedError")                        \
    X(STW_UNREADY_DISABLED, "ScaleDownUnreadyDisabled")             \
    X(STW_NOT_CONSOLIDATABLE, "NotConsolidatable")                  \
    X(STW_NOT_EMPTY, "NotEmpty")                                    \
    X(STW_UNKNOWN_OFFERING, "UnknownOffering")                      \
    X(STW_DISRUPTION_BUDGET_SPENT, "DisruptionBudgetSpent")         \
    X(STW_NOT_UNDERUTILIZED, "NotUnderutilized")                    \
    X(STW_BLOCKED_BY_POD, "BlockedByPod")                           \
    X(STW_NOT_WORTH_THE_MOVES, "NotWorthTheMoves")                  \
    X(STW_NO_PLACE_TO_MOVE_PODS, "NoPlaceToMovePods")               \
    X(STW_BLOCKED_BY_ON_COMPLETION_POD, "BlockedByOnCompletionPod") \
    X(STW_MINIMAL_LIMIT_EXCEEDED, "MinimalResourceLimitExceeded")

/* What a drain does with a pod. From STW_FIRST_BLOCKER on, the pod blocks it. */
#define STW_DRAINABILITIES(X)                               \
    X(STW_VANISHES, "Vanishes")                             \
    X(STW_MOVES, "Moves")                                   \
    X(STW_WAITS, "Waits")                                   \
    X(STW_CONTROLLER_NOT_FOUND, "ControllerNotFound")       \
    X(STW_MIN_REPLICAS_REACHED, "MinReplicasReached")       \
    X(STW_NOT_REPLICATED, "NotReplicated")                  \
    X(STW_UNMOVABLE_SYSTEM_POD, "UnmovableKubeSystemPod")   \
    X(STW_NOT_SAFE_TO_EVICT, "NotSafeToEvictAnnotation")    \
    X(STW_LOCAL_STORAGE_REQUESTED, "LocalStorageRequested") \
    X(STW_NOT_ENOUGH_PDB, "NotEnoughPdb")                   \
    X(STW_MULTIPLE_PDBS, "MultiplePdbs")                    \
    X(STW_STUCK_TERMINATING, "StuckTerminating")            \
    X(STW_KUBELET_UNREACHABLE, "KubeletUnreachable")        \
    X(STW_GANG_MEMBER, "GangMember")

#define STW_REASON_CONSTANT(constant, name) constant,
typedef enum {
    STW_NODE_REASONS(STW_REASON_CONSTANT) STW_NODE_REASON_COUNT
} stw_node_reason;

typedef enum {
    STW_DRAINABILITIES(STW_REASON_CONSTANT) STW_DRAINABILITY_COUNT,
    STW_FIRST_BLOCKER = STW_CONTROLLER_NOT_FOUND
} stw_drainability;

/* For a set of reasons, which has a bit for each. */
static inline unsigned stw_reason_if(bool applies, stw_node_reason reason)
{
    return (unsigned)applies << reason;
}

/* Cluster Autoscaler's names, where it has one. */
const char *stw_node_reason_name(stw_node_reason reason);
const char *stw_drainability_name(stw_drainability drainability);

/* Such as "its group is at its minimum size". STW_OTHER_REASON has other causes too: see stw_stay_words. */
const char *stw_reason_words(stw_node_reason reason);

typedef struct {
    stw_str kind, key;
} stw_workload_name;

/* What one plan does without, beside another. Any of it may be negative. */
typedef struct {
    int64_t nodes;
    double cores, gib; /* of their capacity */
    double per_hour;
    int64_t moves; /* the further ones that it takes */
} stw_saving;

static inline bool stw_is_nothing(const stw_saving *saving)
{
    return !saving->nodes && saving->cores == 0 && saving->gib == 0 && !(saving->per_hour > 0);
}

/* One thing to change that keeps nodes from going: a workload, a node's annotation, a group's minimum size or a
 * NodePool's settings. */
typedef struct {
    stw_node_reason reason;
    stw_drainability drainability;
    stw_workload_name subject;
    bool is_karpenters;     /* its rules keep the nodes */
    const stw_pdb *budget;  /* the first by name that blocks; may be null */
    const stw_str *volumes; /* the local ones of its pods; an interned list */
    int64_t min_size;       /* of a group */

    stw_names nodes;
    size_t held_alone;           /* the nodes that no other blocker holds */
    double cost, cost_alone;     /* of the nodes, and of those */
    double weight, weight_alone; /* which rank them where prices are unknown too */
    const stw_saving *saving;    /* of a plan without it; null unless one was made */
} stw_blocker;

typedef struct {
    STW_LIST(stw_blocker) list; /* by the worth of the nodes that each alone holds, and then of all that it holds */
    size_t nodes;               /* that any holds */
    double cost;
} stw_blockers;
