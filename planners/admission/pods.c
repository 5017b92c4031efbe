#include "planners/admission/pods.h"

#include "kernel/state/matching.h"
#include "planners/admission/device_claims.h"
#include "planners/admission/limit_ranges.h"
#include "planners/admission/pod_level.h"
#include "planners/admission/quotas.h"
#include "planners/admission/tolerations.h"

/* A pod on its way through. */
typedef struct {
    const stw_api_server *server;
    stw_shape shape;
    stw_pod_details details;
    stw_recipe recipe;
} applicant;

/* Each step changes the pod, and returns why it refuses it, or null. */
typedef const char *admission_step(applicant *pod);

/* Every cluster has these two. */
static const struct {
    const char *name;
    int32_t value;
} system_classes[] = {{"system-cluster-critical", 2000000000}, {"system-node-critical", 2000001000}};

/* Of several defaults the API server takes the lowest. */
static const stw_priority_class *default_priority_class(const stw_state *state)
{
    const stw_priority_class *best = NULL;

    STW_EACH_ROW (stw_priority_class, each, state, STW_PRIORITY_CLASSES)
        if (each->is_default && (!best || each->value < best->value ||
                                 (each->value == best->value && stw_compare_text(each->key, best->key) < 0)))
            best = each;
    return best;
}

static bool find_priority_class(const stw_state *state, stw_str name, stw_priority_class *found)
{
    const stw_priority_class *listed =
        name ? stw_state_find(state, STW_PRIORITY_CLASSES, name) : default_priority_class(state);

    if (listed) {
        *found = *listed;
        return true;
    }
    for (size_t index = 0; index < STW_COUNT_OF(system_classes); index++)
        if (stw_is(name, system_classes[index].name)) {
            *found = (stw_priority_class){.key = name, .value = system_classes[index].value};
            return true;
        }
    return false;
}

/* An input with no PriorityClass at all has left them out, since every cluster has some. That draws a warning. */
static const char *give_priority(applicant *pod)
{
    stw_str name = pod->details.priority_class;
    stw_priority_class found;

    if (pod->details.flags & STW_POD_HAS_PRIORITY)
        return NULL;
    if (!find_priority_class(pod->server->state, name, &found))
        return name && !pod->server->policy->unlisted_kinds[STW_PRIORITY_CLASSES]
                   ? stw_format(pod->server->scratch, "there is no PriorityClass %s", name)
                   : NULL;
    pod->shape.priority = found.value;
    pod->details.priority_class = found.key;
    pod->details.flags |= STW_POD_HAS_PRIORITY | (found.never_preempts ? STW_POD_NEVER_PREEMPTS : 0);
    return NULL;
}

static const char *apply_limit_ranges(applicant *pod)
{
    stw_recipe written = pod->recipe;

    pod->recipe.containers = stw_with_defaults(pod->server, pod->shape.namespace_name, written.containers);
    if (pod->recipe.containers != written.containers)
        stw_raise_to(pod->server, &pod->shape, &pod->details, pod->recipe.containers, pod->recipe.overhead);

    const char *why = stw_why_out_of_range(pod->server, pod->shape.namespace_name, &pod->recipe);

    return why ? why : stw_why_beyond_pod_level(pod->server, &written, pod->recipe.containers);
}

static void add_overhead(applicant *pod, const stw_quantity *overhead)
{
    STW_LIST(stw_quantity) limited = {0};

    STW_EACH_OF (each, overhead)
        if (stw_quantity_named(pod->details.limits, each->resource))
            STW_PUSH(pod->server->scratch, limited, *each);
    stw_add_surplus(
        pod->server, &pod->shape, &pod->details,
        (stw_surplus){overhead, STW_INTERN_LIST(pod->server->state->interner, limited.items, limited.count)});
}

static const char *add_node_selector(applicant *pod, const stw_runtime_class *class)
{
    STW_LIST(stw_requirement) all = {0};

    STW_EACH_OF (own, pod->shape.node_selector)
        STW_PUSH(pod->server->scratch, all, *own);
    STW_EACH_OF (added, class->node_selector) {
        STW_EACH_OF (own, pod->shape.node_selector)
            if (own->key == added->key && own->values != added->values)
                return stw_format(pod->server->scratch, "its nodeSelector and that of RuntimeClass %s differ in %s",
                                  class->key, own->key);
        STW_PUSH(pod->server->scratch, all, *added);
    }
    pod->shape.node_selector = STW_INTERN_LIST(pod->server->state->interner, all.items, all.count);
    return NULL;
}

static const char *apply_runtime_class(applicant *pod)
{
    stw_str name = pod->recipe.runtime_class;
    const stw_runtime_class *class = name ? stw_state_find(pod->server->state, STW_RUNTIME_CLASSES, name) : NULL;

    if (!class)
        return name ? stw_format(pod->server->scratch, "the input has no RuntimeClass %s", name) : NULL;
    if (pod->recipe.overhead && pod->recipe.overhead != class->overhead)
        return stw_format(pod->server->scratch, "its overhead is not that of RuntimeClass %s", name);
    if (!pod->recipe.overhead)
        add_overhead(pod, class->overhead);
    STW_EACH_OF (toleration, class->tolerations)
        stw_add_toleration(pod->server, &pod->shape, *toleration);
    return add_node_selector(pod, class);
}

static const char *give_tolerations(applicant *pod)
{
    stw_add_default_tolerations(pod->server, &pod->shape);
    return NULL;
}

static const char *check_quotas(applicant *pod)
{
    return stw_why_unmetered(pod->server, &pod->shape, &pod->details, &pod->recipe);
}

static void forget_life(stw_pod_details *details)
{
    details->flags &=
        ~(uint64_t)(STW_POD_TERMINAL | STW_POD_READY | STW_POD_RESIZING | STW_POD_HAS_START_TIME | STW_POD_PREEMPTED);
    details->flags |= STW_POD_PHASE_PENDING;
    details->held = NULL;
    details->recipe = NULL;
    details->nominated_node = NULL;
    details->deleted = STW_NO_TIME;
    details->grace = 0;
}

stw_pod stw_admit_pod(const stw_api_server *server, stw_pod pod, stw_surplus surplus)
{
    static admission_step *const steps[] = {give_priority, apply_limit_ranges, apply_runtime_class, give_tolerations,
                                            check_quotas};
    applicant it = {server, *pod.shape, *pod.details, pod.details->recipe ? *pod.details->recipe : (stw_recipe){0}};
    const char *why = NULL;

    /* A pod from a packed stream has only its totals. */
    if (!pod.details->recipe) {
        it.recipe.requests = pod.shape->requests;
        it.recipe.limits = pod.details->limits;
    }
    forget_life(&it.details);
    it.details.device_claims = stw_renewed_claims(server, it.details.device_claims);
    for (size_t index = 0; index < STW_COUNT_OF(steps) && !why; index++)
        why = steps[index](&it);
    stw_add_surplus(server, &it.shape, &it.details, surplus);
    pod.shape = STW_INTERN_RECORD(server, it.shape);
    pod.details = STW_INTERN_RECORD(server, it.details);
    pod.pin = pod.node ? pod.node : pod.pin;
    pod.node = NULL;
    pod.created = pod.started = pod.newest = server->policy->now;
    stw_refuse(server, &pod, why);
    return pod;
}

void stw_refuse(const stw_api_server *server, stw_pod *pod, const char *why)
{
    if (!why || stw_refusal_of(pod))
        return;

    stw_recipe recipe = {.refusal = stw_named(server, why)};
    stw_pod_details details = *pod->details;

    details.recipe = STW_INTERN_RECORD(server, recipe);
    pod->details = STW_INTERN_RECORD(server, details);
}
