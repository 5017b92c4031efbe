#include "planners/play/understudies.h"

#include "kernel/index/selector_index.h"
#include "kernel/state/matching.h"
#include "planners/admission/device_claims.h"
#include "planners/what_if/live.h"

typedef struct {
    const stw_api_server *server;
    stw_selector_index far_terms; /* of pod affinity, and of anti-affinity beyond a node */
    STW_LIST(const stw_requirement *) selectors;
    stw_map limited_namespaces;
    stw_lineages lineages;
    stw_numbers found;
} casting;

static bool reaches_far(const stw_affinity_term *anti_affinity)
{
    return !stw_is(anti_affinity->topology_key, STW_HOSTNAME_LABEL);
}

static void add_term(casting *work, stw_map *seen, const stw_affinity_term *term)
{
    stw_arena *arena = work->server->scratch;

    if (!term->selector || STW_MAP_AT(arena, seen, term->selector, 0)->number++)
        return;
    stw_selector_index_add(arena, &work->far_terms, NULL, term->selector, (uint32_t)work->selectors.count);
    STW_PUSH(arena, work->selectors, term->selector);
}

static void index_far_terms(casting *work)
{
    stw_map seen = {0};

    STW_EACH_ROW (stw_pod, pod, work->server->state, STW_PODS) {
        STW_EACH_OF (term, pod->shape->affinity)
            add_term(work, &seen, term);
        STW_EACH_OF (term, pod->shape->anti_affinity)
            if (reaches_far(term))
                add_term(work, &seen, term);
    }
}

static bool haunts(casting *work, const stw_pod *pod)
{
    const stw_api_server *server = work->server;

    STW_EACH_OF (term, pod->shape->anti_affinity)
        if (reaches_far(term))
            return true;
    STW_EACH_OF (use, pod->details->pvcs) {
        const stw_pvc *claim = use->owner_uid ? NULL : stw_state_find(server->state, STW_PVCS, use->claim);

        if (claim && claim->terms.access_modes & STW_READ_WRITE_ONCE_POD)
            return true;
    }
    if (!work->selectors.count)
        return false;

    const stw_label *labels = stw_pod_labels(server->state->interner, server->scratch, pod);

    stw_selector_index_find(server->scratch, &work->far_terms, pod->shape->namespace_name, labels, &work->found);
    STW_EACH (number, work->found)
        if (stw_selects(work->selectors.items[*number], labels))
            return true;
    return false;
}

static stw_pod ghost_of(const stw_api_server *server, stw_pod pod)
{
    stw_pod_details details = *pod.details;

    details.deleted = server->policy->now;
    details.device_claims = stw_renewed_claims(server, details.device_claims);
    pod.details = STW_INTERN_RECORD(server, details);
    return pod;
}

/* What admission would now make of the controller's template, where it could have a say. Else null. */
static const stw_pod *readmitted(casting *work, stw_map *known, const stw_pod *pod)
{
    const stw_api_server *server = work->server;
    bool is_limited = STW_MAP_GET(&work->limited_namespaces, pod->shape->namespace_name, 0).number;

    if (!pod->shape->owner || (!is_limited && !pod->details->priority_class))
        return NULL;

    stw_workload_name name = stw_lineage_of(&work->lineages, pod)->controller;
    stw_kind kind = stw_kind_named(name.kind, stw_size(name.kind));
    const stw_workload *controller =
        kind >= STW_FIRST_WORKLOAD && kind < STW_KIND_COUNT ? stw_state_find(server->state, kind, name.key) : NULL;

    if (!controller || !controller->details->recipe || !controller->details->recipe->containers)
        return NULL;

    stw_map_value *memo = STW_MAP_AT(server->scratch, known, controller, 0);

    if (!memo->pointer) {
        stw_pod admitted = stw_admit_pod(server, (stw_pod){.shape = controller->shape, .details = controller->details},
                                         (stw_surplus){0});

        memo->pointer = STW_COPY(server->scratch, &admitted, 1);
    }
    return memo->constant;
}

/* Returns false if the replacement would be just like the pod. */
static bool make_successor(const stw_api_server *server, stw_pod *pod, const stw_pod *admitted)
{
    stw_shape shape = *pod->shape;
    stw_pod_details details = *pod->details;
    stw_surplus more = {
        stw_without_zeros(server, stw_combine(server, admitted->shape->requests, STW_EXCESS, shape.requests)),
        stw_without_zeros(server, stw_combine(server, admitted->details->limits, STW_EXCESS, details.limits))};

    if (!more.requests && !more.limits && !stw_refusal_of(admitted))
        return false;
    stw_add_surplus(server, &shape, &details, more);
    details.device_claims = stw_renewed_claims(server, details.device_claims);
    pod->shape = STW_INTERN_RECORD(server, shape);
    pod->details = STW_INTERN_RECORD(server, details);
    pod->node = NULL;
    stw_refuse(server, pod, stw_refusal_of(admitted));
    return true;
}

static void enlist(const stw_api_server *server, stw_understudies *all, stw_pairings *pairings, stw_pod_list *pods,
                   stw_pod pod)
{
    stw_str original = pod.key;

    pod.key = stw_named(server, stw_format(server->scratch, "%s (%s)", original, pod.node ? "lost" : "replaced"));
    STW_PUSH(server->scratch, *pairings, (stw_pairing){original, pod.key});
    STW_PUSH(server->scratch, *pods, pod);
    STW_MAP_AT(server->scratch, &all->keys, pod.key, 0)->number = 1;
}

stw_understudies stw_add_understudies(const stw_api_server *server)
{
    casting work = {.server = server, .lineages = {.arena = server->scratch, .state = server->state}};
    stw_understudies all = {0};
    stw_pod_list pods = {0};
    stw_map known = {0};

    index_far_terms(&work);
    STW_EACH_ROW (stw_limit_range, range, server->state, STW_LIMIT_RANGES)
        STW_MAP_AT(server->scratch, &work.limited_namespaces, range->namespace_name, 0)->number = 1;
    STW_EACH_ROW (stw_quota, quota, server->state, STW_QUOTAS)
        STW_MAP_AT(server->scratch, &work.limited_namespaces, quota->namespace_name, 0)->number = 1;
    STW_EACH_ROW (stw_pod, pod, server->state, STW_PODS) {
        if (!pod->node || stw_pod_has(pod, STW_POD_TERMINAL | STW_POD_DAEMON | STW_POD_MIRROR) ||
            stw_is_terminating(pod))
            continue;

        const stw_pod *admitted = readmitted(&work, &known, pod);
        stw_pod successor = *pod;

        if (haunts(&work, pod))
            enlist(server, &all, &all.ghosts, &pods, ghost_of(server, *pod));
        if (admitted && make_successor(server, &successor, admitted))
            enlist(server, &all, &all.successors, &pods, successor);
    }
    STW_EACH (pod, pods)
        stw_state_put(server->state, STW_PODS, pod);
    return all;
}
