/* Before a drain: the pods that a what-if has left pending would soon take room, so they get it first. */
#include "planners/admission/device_claims.h"
#include "planners/answers/changes.h"
#include "planners/answers/seated_devices.h"
#include "planners/play/sandbox.h"
#include "planners/reasons/warnings.h"
#include "planners/scene/nodes.h"
#include "planners/what_if/budgets.h"
#include "planners/what_if/live.h"

typedef STW_LIST(stw_pvc) claim_list;

/* A claim that has waited for its pod is now of that node. */
static void settle_claims(stw_arena *arena, const stw_class *class, stw_str node, claim_list *settled)
{
    STW_EACH (record, class->constraints->waiting_pvcs) {
        stw_pvc claim = *(*record)->claim;

        claim.selected_node = node;
        STW_PUSH(arena, *settled, claim);
    }
}

/* A run takes it that a pod which is told to end does so. A drain must not, since it would wait for that pod. */
static bool may_never_end(const stw_census *census, stw_pod_id id)
{
    const stw_pod *pod = census->pods[id];

    return pod->node && (stw_is_terminating(pod) || stw_is_unreachable(census->nodes[census->homes[id]]));
}

static stw_pod moved_to(const stw_api_server *server, stw_pod pod, stw_str node, const stw_claim_use *device_claims)
{
    stw_pod_details details = *pod.details;

    details.flags &= ~(uint64_t)(STW_POD_READY | STW_POD_PHASE_PENDING);
    details.flags |= node ? STW_POD_READY : STW_POD_PHASE_PENDING;
    details.nominated_node = NULL;
    details.device_claims = device_claims;
    pod.details = STW_INTERN_RECORD(server, details);
    pod.node = node;
    pod.started = server->policy->now;
    return pod;
}

stw_seats stw_seat_supposed_pods(stw_arena *arena, stw_state *state, const stw_policy *policy, const stw_state *before,
                                 stw_warnings *warnings)
{
    stw_api_server server = {arena, state, policy, warnings};
    stw_head_counts heads = stw_count_heads(&server);
    stw_map old_troubles = {0};

    STW_EACH_ROW (stw_pod, pod, before, STW_PODS) {
        const stw_pod *now = pod->node ? NULL : stw_state_find(state, STW_PODS, pod->key);

        if (now && now->shape == pod->shape && !pod->details->nominated_node)
            STW_MAP_AT(arena, &old_troubles, pod->key, 0)->number = STW_BYSTANDER;
    }

    stw_outset outset =
        stw_prepare_outset(arena, state, policy, stw_open_ledger(arena, state, policy->now), &old_troubles);
    const stw_census *census = outset.scene->census;
    stw_pod_list moved = {0};
    claim_list settled = {0};
    stw_settled_claims device_claims = {0};
    stw_seats seats = {0};

    if (outset.waiting.count)
        STW_PUSH(arena, *warnings,
                 stw_word_warning(arena, outset.waiting.count, census->pods[outset.waiting.items[0]]->key, "pod",
                                  "of the what-if with no node", "a drain holds no room for such a pod"));
    for (stw_pod_id id = 0; id < census->pod_count; id++) {
        stw_node_id node = outset.start->nodes[id];

        if (node == census->homes[id] || may_never_end(census, id))
            continue;
        STW_PUSH(arena, moved,
                 moved_to(&server, *census->pods[id], node == STW_NONE ? NULL : census->nodes[node]->key,
                          stw_settle_devices(&server, outset.start, id, &device_claims)));
        if (node != STW_NONE)
            settle_claims(arena, stw_class_of(outset.scene->snapshot, id), census->nodes[node]->key, &settled);
    }
    STW_SORT(moved, stw_by_name);
    STW_EACH (pod, moved) {
        stw_release_claims(&server, stw_state_find(state, STW_PODS, pod->key));
        stw_state_put(state, STW_PODS, pod);
        STW_PUSH(arena, seats, (stw_seat){pod->key, pod->node});
    }
    STW_EACH (claim, settled)
        stw_state_put(state, STW_PVCS, claim);
    stw_put_settled_claims(&server, &device_claims);
    stw_rework_budgets(&server, &heads);
    return seats;
}
