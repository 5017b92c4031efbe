#include "kernel/scheduler/nominees.h"

#include "kernel/filters/filter.h"
#include "kernel/search/search.h"
#include "kernel/state/matching.h"

stw_nominees stw_find_nominees(stw_arena *arena, const stw_census *census)
{
    stw_nominees nominees = {0};

    for (stw_pod_id pod = 0; census->nominees == STW_NOMINEES_WAIT && pod < census->pending_count; pod++) {
        stw_str name = census->pods[pod]->details->nominated_node;

        if (name && stw_node_named(census, name) != STW_NONE)
            STW_PUSH(arena, nominees, (stw_nominee){pod, stw_node_named(census, name)});
    }
    return nominees;
}

stw_node_id stw_nomination_of(const stw_nominees *nominees, stw_pod_id pod)
{
    STW_EACH (nominee, *nominees)
        if (nominee->pod == pod)
            return nominee->node;
    return STW_NONE;
}

stw_node_trial stw_start_node_trial(stw_simulation *sim, const stw_nominees *nominees, stw_pod_id pod, stw_node_id node)
{
    const stw_class *class = stw_class_of(sim->snapshot, pod);
    stw_node_trial trial = {sim, nominees, pod, node,
                            .skips_pod_affinity = !class->shape->affinity && !class->shape->anti_affinity};

    /* kube-scheduler decides whether to run that filter before it adds any nominee. */
    STW_EACH (conflict, class->constraints->conflicts)
        if (stw_filter_of(conflict->refusal) == STW_POD_AFFINITY && stw_conflicts_anywhere(&sim->counts, conflict))
            trial.skips_pod_affinity = false;
    return trial;
}

static bool goes_before(const stw_node_trial *trial, const stw_nominee *nominee)
{
    const stw_snapshot *snapshot = trial->sim->snapshot;

    return nominee->node == trial->node && nominee->pod != trial->pod &&
           stw_class_of(snapshot, nominee->pod)->shape->priority >= stw_class_of(snapshot, trial->pod)->shape->priority;
}

/* A spread counts no terminating pod, and none at all if its selector is empty. Yet kube-scheduler changes the count
 * when it takes such a pod away on trial, or adds one. */
static bool is_miscounted(const stw_node_trial *trial, const stw_spread_rule *rule, stw_pod_id pod)
{
    const stw_class *class = stw_class_of(trial->sim->snapshot, pod);

    return (class->details->deleted != STW_NO_TIME || !stw_size(rule->selector)) &&
           class->shape->namespace_name == stw_class_of(trial->sim->snapshot, trial->pod)->shape->namespace_name &&
           stw_selects(rule->selector, class->labels);
}

static int64_t miscount_of(const stw_node_trial *trial, const stw_spread_rule *rule)
{
    int64_t miscount = 0;

    if (trial->removed)
        STW_EACH (pod, *trial->removed)
            miscount -= trial->sim->nodes[*pod] == STW_NONE && is_miscounted(trial, rule, *pod);
    STW_EACH (nominee, *trial->nominees)
        miscount += trial->sim->nodes[nominee->pod] == trial->node && goes_before(trial, nominee) &&
                    is_miscounted(trial, rule, nominee->pod);
    return miscount;
}

static stw_refusal judge_spreads(const stw_node_trial *trial, const stw_class *class)
{
    const stw_simulation *sim = trial->sim;

    STW_EACH (rule, class->constraints->spreads) {
        uint32_t domain = stw_domain_of(sim, sim->snapshot->counters.items[rule->pods].topology, trial->node);

        if (domain == STW_NONE)
            return STW_NO_SPREAD_LABEL;
        if (stw_would_be_too_skewed(sim, rule, domain, miscount_of(trial, rule)))
            return STW_TOO_SKEWED;
    }
    return STW_FITS;
}

static stw_refusal first_refusal(const stw_node_trial *trial)
{
    stw_class class = *stw_class_of(trial->sim->snapshot, trial->pod);

    class.filters &= ~(stw_bit(STW_TOPOLOGY_SPREAD) | (trial->skips_pod_affinity ? stw_bit(STW_POD_AFFINITY) : 0));

    stw_refusal refusal = stw_first_refusal(trial->sim, &class, trial->node);
    stw_refusal by_spreads = stw_filter_of(refusal) > STW_TOPOLOGY_SPREAD ? judge_spreads(trial, &class) : STW_FITS;

    return by_spreads ? by_spreads : refusal;
}

stw_mark stw_seat_nominees(const stw_node_trial *trial)
{
    stw_mark mark = stw_trail_mark(trial->sim);

    STW_EACH (nominee, *trial->nominees)
        if (goes_before(trial, nominee))
            stw_bind(trial->sim, nominee->pod, trial->node);
    return mark;
}

stw_refusal stw_refusal_on_trial(const stw_node_trial *trial)
{
    stw_mark mark = stw_seat_nominees(trial);
    stw_refusal refusal = stw_trail_mark(trial->sim) > mark ? first_refusal(trial) : STW_FITS;

    stw_trail_undo(trial->sim, mark);
    return refusal ? refusal : first_refusal(trial);
}
