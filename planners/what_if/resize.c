#include "planners/what_if/resize.h"

#include "kernel/state/matching.h"
#include "planners/admission/limit_ranges.h"
#include "planners/reasons/warnings.h"
#include "planners/what_if/unseat.h"

static const stw_amount *overridden(const stw_api_server *server, const stw_amount *amounts, const stw_quantity *by)
{
    return stw_without_zeros(server, stw_combine(server, by, STW_FIRST_ONE, amounts));
}

static const stw_shape *resized_shape(const stw_api_server *server, const stw_shape *old, const stw_quantity *totals)
{
    stw_shape shape = *old;

    shape.requests = overridden(server, shape.requests, totals);
    shape.scored_requests = overridden(server, shape.scored_requests, totals);
    shape.padding = overridden(server, shape.padding, stw_combine(server, totals, STW_EXCESS, totals));
    return STW_INTERN_RECORD(server, shape);
}

/* A limit is never below its request. */
static const stw_pod_details *resized_details(const stw_api_server *server, const stw_pod_details *old,
                                              stw_sizing sizing)
{
    stw_pod_details details = *old;
    STW_LIST(stw_quantity) limited = {0};

    STW_EACH_OF (total, sizing.totals)
        if (stw_amount_of(details.limits, total->resource))
            STW_PUSH(server->scratch, limited, *total);
    details.limits = stw_combine(server, details.limits, STW_GREATER_ONE,
                                 STW_INTERN_LIST(server->state->interner, limited.items, limited.count));
    details.limits = stw_without_zeros(
        server, stw_combine(server, details.limits, STW_GREATER_ONE, stw_total_limits(server, sizing.containers)));
    if (details.flags & STW_POD_RESIZING)
        details.held = overridden(server, details.held, sizing.totals);
    if (details.recipe && details.recipe->containers && sizing.containers) {
        stw_recipe recipe = *details.recipe;

        recipe.containers = sizing.containers;
        details.recipe = STW_INTERN_RECORD(server, recipe);
    }
    return STW_INTERN_RECORD(server, details);
}

static stw_pod resized_pod(const stw_api_server *server, stw_pod pod, stw_sizing sizing)
{
    pod.shape = resized_shape(server, pod.shape, sizing.totals);
    pod.details = resized_details(server, pod.details, sizing);
    return pod;
}

static bool grows(const stw_api_server *server, const stw_pod *old, const stw_pod *resized)
{
    return stw_without_zeros(server, stw_combine(server, resized->shape->requests, STW_EXCESS, old->shape->requests));
}

/* Charges the quotas for the change. If one has no room, it charges nothing and says which. */
static const char *charge_for(stw_resizer *resizer, const stw_pod_list *pods, stw_sizing sizing)
{
    const stw_api_server *server = resizer->server;
    stw_ledger *ledger = resizer->ledger;
    int64_t *used = STW_COPY(server->scratch, ledger->used, ledger->lines.count);

    STW_EACH (pod, *pods)
        stw_refund(used, stw_charges_of_pod(ledger, pod->shape, pod->details), false);
    STW_EACH (old, *pods) {
        stw_pod pod = resized_pod(server, *old, sizing);
        const stw_charge *overdraft = stw_pay(ledger, used, stw_charges_of_pod(ledger, pod.shape, pod.details));

        if (overdraft)
            return stw_word_overdraft(server->scratch, ledger, used, overdraft);
    }
    ledger->used = used;
    return NULL;
}

static void resize_template(const stw_api_server *server, stw_kind kind, stw_str key, stw_sizing sizing)
{
    const stw_workload *found = key ? stw_state_find(server->state, kind, key) : NULL;

    if (!found)
        return;

    stw_workload workload = *found;

    workload.shape = resized_shape(server, workload.shape, sizing.totals);
    workload.details = resized_details(server, workload.details, sizing);
    stw_state_put(server->state, kind, &workload);
}

void stw_resize(stw_resizer *resizer, stw_kind kind, const stw_named_workload *workload, stw_sizing sizing)
{
    const stw_api_server *server = resizer->server;
    stw_pod_list pods = stw_all_pods_of(server->scratch, &workload->live);
    stw_recipe recipe = {.containers = sizing.containers, .requests = sizing.totals};
    const char *refusal =
        sizing.containers ? stw_why_out_of_range(server, stw_namespace_of(server->state, workload->name.key), &recipe)
                          : NULL;
    bool changes_any = false;

    refusal = refusal || !resizer->ledger->lines.count ? refusal : charge_for(resizer, &pods, sizing);
    if (refusal) {
        stw_caution(server, "%s %s keeps its requests, since the new ones would be refused: %s", workload->name.kind,
                    workload->name.key, refusal);
        return;
    }
    STW_EACH (old, pods) {
        stw_pod pod = resized_pod(server, *old, sizing);

        if (pod.shape->requests == old->shape->requests)
            continue;
        changes_any = true;
        resizer->resized.running_pods += pod.node != NULL;
        if (pod.node && grows(server, old, &pod))
            STW_PUSH(server->scratch, resizer->grown, pod);
        stw_state_put(server->state, STW_PODS, &pod);
    }
    if (changes_any)
        STW_PUSH(server->scratch, resizer->resized.workloads, workload->name);
    resize_template(server, kind, workload->name.key, sizing);
    resize_template(server, STW_REPLICA_SETS, workload->live.pedigree.controller, sizing);
}

/* What the pods of each node that has a grown one hold. */
static stw_map weigh_nodes(const stw_resizer *resizer)
{
    const stw_api_server *server = resizer->server;
    stw_map hosts = {0}, loads = {0};

    STW_EACH (pod, resizer->grown)
        STW_MAP_AT(server->scratch, &hosts, pod->node, 0)->number = true;
    STW_EACH_ROW (stw_pod, pod, server->state, STW_PODS) {
        if (!STW_MAP_GET(&hosts, pod->node, 0).number || stw_pod_has(pod, STW_POD_TERMINAL))
            continue;
        STW_EACH_OF (held, stw_held_by(pod)) {
            size_t *load = &STW_MAP_AT(server->scratch, &loads, pod->node, held->resource)->number;

            *load += STW_MIN((size_t)held->amount, SIZE_MAX - *load);
        }
    }
    return loads;
}

static bool overflows(const stw_map *loads, const stw_node *node, const stw_pod *pod)
{
    STW_EACH_OF (held, stw_held_by(pod))
        if (STW_MAP_GET(loads, node->key, held->resource).number >
            (size_t)stw_amount_of(node->allocatable, held->resource))
            return true;
    return false;
}

/* A daemon pod has nowhere else to go, so it is the last to leave. */
static int first_to_leave(const void *one, const void *other)
{
    int order = STW_ORDER(stw_pod_has(one, STW_POD_DAEMON), stw_pod_has(other, STW_POD_DAEMON));

    return order ? order : stw_by_name(other, one);
}

void stw_finish_resizing(stw_resizer *resizer)
{
    const stw_api_server *server = resizer->server;
    stw_claim_desk desk = {server, .ledger = resizer->ledger};
    stw_map loads = weigh_nodes(resizer);
    stw_names unseated = {0};

    STW_SORT(resizer->grown, first_to_leave);
    STW_EACH (grown, resizer->grown) {
        stw_pod pod = *(const stw_pod *)stw_state_find(server->state, STW_PODS, grown->key);
        const stw_node *node = pod.node ? stw_state_find(server->state, STW_NODES, pod.node) : NULL;

        if (!node || !overflows(&loads, node, &pod))
            continue;
        STW_EACH_OF (held, stw_held_by(&pod))
            STW_MAP_AT(server->scratch, &loads, node->key, held->resource)->number -= (size_t)held->amount;
        pod.pin = stw_pod_has(&pod, STW_POD_DAEMON) ? pod.node : pod.pin;
        stw_unseat(&desk, pod);
        STW_PUSH(server->scratch, unseated, pod.key);
    }
    stw_close_ledger(server, resizer->ledger);
    STW_SORT(unseated, stw_by_name);
    if (unseated.count)
        STW_PUSH(server->scratch, *server->warnings,
                 stw_word_warning(server->scratch, unseated.count, unseated.items[0], "pod",
                                  "whose node has no room for its new requests", "such a pod is taken to be pending"));
}
