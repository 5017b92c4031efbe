/* What admission and the controllers read, beside objects.h, whose rules hold here too. */
#pragma once

#include "kernel/state/values.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"

/* As a list of amounts, but it keeps the zeros: a request of 0 gets no default, and a quota of 0 allows nothing. */
typedef stw_amount stw_quantity;

typedef enum {
    STW_MAIN_CONTAINER,
    STW_INIT_CONTAINER,
    STW_SIDECAR
} stw_container_role;

typedef struct {
    stw_str name; /* never null */
    const stw_quantity *requests, *limits;
    int64_t role; /* stw_container_role */
} stw_container_spec;

/* What NodeResourcesFit's score counts for a container that asks for no cpu, or no memory. */
#define STW_PADDED_MILLICORES 100
#define STW_PADDED_BYTES (INT64_C(200) << 20)

/* The resources of a pod that has yet to be admitted, as they were written. */
typedef struct {
    const stw_container_spec *containers;  /* init containers first */
    const stw_quantity *requests, *limits; /* of the pod as a whole */
    const stw_quantity *overhead;
    stw_str runtime_class;
    stw_str refusal; /* Admission leaves a pod a recipe only to say this: why it would never be made */
} stw_recipe;

/* A number that its manifest leaves out. */
#define STW_UNSAID (-1)

/* A count or a percentage, as maxSurge is: twice the number, plus one for a percentage. Or STW_UNSAID. */
typedef int32_t stw_portion;

#define STW_GREATEST_PORTION (INT32_MAX / 2)
#define STW_PODS_PORTION(count) (2 * (count))
#define STW_PERCENT_PORTION(percent) (2 * (percent) + 1)

typedef enum {
    STW_ROLLING_UPDATE,
    STW_RECREATE,
    STW_ON_DELETE
} stw_update_strategy;

/* What a workload's spec says beside its template. Any of it may be STW_UNSAID. */
typedef struct {
    int32_t replicas; /* or parallelism */
    int32_t strategy; /* stw_update_strategy */
    stw_portion surge, unavailable;
    int32_t partition;
    int32_t is_suspended; /* or paused */
} stw_settings_said;

enum {
    STW_STARTS_IN_PARALLEL = 1 << 0,   /* podManagementPolicy */
    STW_JOB_FINISHED = 1 << 1,         /* condition Complete or Failed */
    STW_JOB_INDEXED = 1 << 2,          /* completionMode */
    STW_REPLACES_ONLY_FAILED = 1 << 3, /* podReplacementPolicy, which a podFailurePolicy implies */
    STW_IGNORES_DISRUPTION = 1 << 4,   /* these two by podFailurePolicy, or a backoffLimitPerIndex of 0 */
    STW_FAILS_ON_DISRUPTION = 1 << 5,
    STW_HELM_HOOK = 1 << 6,          /* made anew for each release */
    STW_HAS_NO_PODS_WE_KNOW = 1 << 7 /* a manifest of an unknown kind, with no count and template */
};

#define STW_USUAL_BACKOFF_LIMIT 6

struct stw_shape;
struct stw_pod_details;

/* How a workload's controller goes about its pods, and what `kubectl apply` would compare a manifest with. */
typedef struct {
    stw_str kind;     /* only of a custom workload */
    stw_str revision; /* of its template, as its pods' labels or a ReplicaSet's annotation name it; may be null */
    stw_settings_said said;

    /* Of the whole template, and of any manifest's that would leave it as it is. Defaults and spelling play no part.
     * They are 0 for a Deployment's ReplicaSet. */
    int64_t digest, applied_digest;

    /* By the last-applied annotation. Without one the template is null, and all else unsaid. */
    stw_settings_said applied;
    const struct stw_shape *applied_shape;
    const struct stw_pod_details *applied_details;

    int32_t completions; /* or STW_UNSAID */
    int32_t backoff_limit, succeeded, failed;
    uint64_t flags;
} stw_conduct;

typedef enum {
    STW_CONTAINER_LIMITS,
    STW_POD_LIMITS,
    STW_CLAIM_LIMITS
} stw_limited;

typedef struct {
    const stw_quantity *least, *most, *default_limits, *default_requests;
    const stw_quantity *ratios; /* of limit to request, in thousandths */
    int64_t type;               /* stw_limited */
} stw_limit_item;

typedef struct {
    stw_str key;
    stw_str namespace_name;
    const stw_limit_item *items;
} stw_limit_range;

/* Here requests.cpu and limits.cpu are in millicores too. */
typedef struct {
    stw_str key;
    stw_str namespace_name;
    const stw_quantity *hard, *used;
    const stw_requirement *scopes; /* each has a scope's name as its key */
} stw_quota;

typedef struct {
    stw_str key;
    const stw_quantity *overhead;
    const stw_requirement *node_selector;
    const stw_toleration *tolerations;
} stw_runtime_class;

/* A HorizontalPodAutoscaler. */
typedef struct {
    stw_str key;
    stw_str target_kind, target; /* the target is namespace/name */
    int32_t least, most;
} stw_pod_scaler;

/* A VerticalPodAutoscaler. */
typedef struct {
    stw_str key;
    stw_str target_kind, target;
    const stw_container_spec *recommended; /* the requests of each are its recommendation's target */
} stw_vertical_scaler;

#pragma GCC diagnostic pop

static inline int64_t stw_portion_of(stw_portion portion, int64_t whole, bool rounds_up)
{
    return portion % 2 ? (portion / 2 * whole + (rounds_up ? 99 : 0)) / 100 : portion / 2;
}

/* Null where the resource is not named. */
static inline const stw_quantity *stw_quantity_named(const stw_quantity *list, stw_str resource)
{
    STW_EACH_OF (each, list)
        if (each->resource == resource)
            return each;
    return NULL;
}
