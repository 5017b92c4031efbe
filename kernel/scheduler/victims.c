#include "kernel/scheduler/victims.h"

#include "kernel/scheduler/preemption.h"
#include "kernel/search/search.h"

#define STEPS_TO_TRY_A_POD 8
#define STEPS_TO_TRY_ITS_ROOM 2

bool stw_has_hope(const stw_hunt *hunt, stw_node_id node)
{
    const stw_simulation *sim = hunt->sim;
    stw_node_trial trial = stw_start_node_trial(hunt->sim, &hunt->scheduler->nominees, hunt->pod, node);

    switch (stw_refusal_on_trial(&trial)) {
    case STW_INSUFFICIENT:
        STW_EACH (need, hunt->class->asks->needs)
            if (need->resource != STW_POD_SLOTS && stw_lacks(sim, need, node) &&
                need->amount > sim->snapshot->allocatable[need->resource][sim->models[node]])
                return false;
        return true;
    case STW_PORT_IN_USE:
    case STW_DISK_IN_USE:
    case STW_PVC_IN_USE:
    case STW_TOO_MANY_VOLUMES:
    case STW_TOO_SKEWED:
    case STW_ANTI_AFFINITY_UNMET:
    case STW_EXISTING_ANTI_AFFINITY_UNMET:
        return true;
    default:
        return false;
    }
}

static int by_importance(const void *one, const void *other)
{
    const stw_resident *first = one, *second = other;

    if (first->priority != second->priority)
        return STW_ORDER(second->priority, first->priority);
    return first->started != second->started ? STW_ORDER(first->started, second->started)
                                             : STW_ORDER(first->pod, second->pod);
}

/* Returns false if the room that they hold would not be enough. */
static bool list_lower(stw_hunt *hunt, stw_node_id node)
{
    const stw_simulation *sim = hunt->sim;
    const stw_census *census = sim->snapshot->census;
    int64_t cpu = sim->free[STW_CPU][node], memory = sim->free[STW_MEMORY][node];

    hunt->lower.count = 0;
    STW_EACH_POD_ON (pod, sim, node) {
        const stw_class *class = stw_class_of(sim->snapshot, pod);
        bool has_started = census->homes[pod] == node && stw_class_has(class, STW_POD_HAS_START_TIME);

        hunt->scheduler->steps++;
        if (class->shape->priority >= hunt->class->shape->priority || stw_is_spared(&hunt->scheduler->gangs, sim, pod))
            continue;
        STW_PUSH(
            &hunt->scratch, hunt->lower,
            (stw_resident){pod, class->shape->priority, has_started ? census->pods[pod]->started : INT64_MAX, false});
        cpu += class->holds->cpu;
        memory += class->holds->memory;
    }
    return hunt->lower.count && (!hunt->class->asks->cpu || cpu >= hunt->class->asks->cpu) &&
           (!hunt->class->asks->memory || memory >= hunt->class->asks->memory);
}

/* Unlike the eviction API, preemption takes an empty selector to cover nothing. */
static bool spends(const stw_pod *pod, const stw_pdb *budget)
{
    STW_EACH_OF (name, budget->disrupted_pods)
        if (stw_is(*name, stw_short_name(pod->key, pod->shape->namespace_name)))
            return false;
    return stw_size(budget->selector) && (pod->shape->labels || pod->details->replica_labels);
}

static void mark_violating(stw_hunt *hunt)
{
    const stw_budgets *budgets = &hunt->scheduler->budgets;
    const stw_snapshot *snapshot = hunt->sim->snapshot;
    stw_map spent = {0};

    STW_EACH (each, hunt->lower)
        STW_EACH (index, budgets->over[snapshot->class_ids[each->pod]])
            if (spends(snapshot->census->pods[each->pod], budgets->list[*index]))
                each->violates |= (int64_t)++STW_MAP_AT(&hunt->scratch, &spent, *index, 0)->number >
                                  budgets->list[*index]->disruptions_allowed;
}

/* Where only room decides, the counters are spared. */
static void take_off(stw_hunt *hunt, stw_pod_id pod, stw_node_id node)
{
    if (hunt->only_room_decides)
        stw_release_room(hunt->sim, pod, node);
    else
        stw_unbind(hunt->sim, pod);
}

static bool is_refused(const stw_hunt *hunt, const stw_node_trial *trial)
{
    return hunt->only_room_decides ? !stw_has_room(hunt->sim, hunt->class->asks, trial->node)
                                   : stw_refusal_on_trial(trial) != STW_FITS;
}

/* Puts the removed pods back, the violating ones first. Those that the pod cannot do with are the victims. */
static stw_toll reprieve(stw_hunt *hunt, const stw_node_trial *trial)
{
    stw_toll sum = {.highest_priority = INT32_MIN, .earliness = INT64_MIN};

    hunt->victims.count = 0;
    for (int violating = 1; violating >= 0; violating--) {
        STW_EACH (each, hunt->lower) {
            if (each->violates != violating)
                continue;
            (hunt->only_room_decides ? stw_hold_room : stw_bind)(hunt->sim, each->pod, trial->node);
            if (!is_refused(hunt, trial))
                continue;
            take_off(hunt, each->pod, trial->node);
            STW_PUSH(&hunt->scratch, hunt->victims, each->pod);
            if (each->priority > sum.highest_priority ||
                (each->priority == sum.highest_priority && -each->started > sum.earliness))
                sum.earliness = -each->started;
            sum.highest_priority = STW_MAX(sum.highest_priority, each->priority);
            sum.priority_sum += (int64_t)each->priority - INT32_MIN;
            sum.violations += violating;
            sum.victims++;
        }
    }
    return sum;
}

stw_toll stw_find_victims(stw_hunt *hunt, stw_node_id node)
{
    stw_node_trial trial = stw_start_node_trial(hunt->sim, &hunt->scheduler->nominees, hunt->pod, node);
    stw_mark mark = stw_trail_mark(hunt->sim);
    stw_toll sum = {0};

    if (!list_lower(hunt, node))
        return sum;
    hunt->scheduler->steps +=
        (hunt->only_room_decides ? STEPS_TO_TRY_ITS_ROOM : STEPS_TO_TRY_A_POD) * hunt->lower.count;
    hunt->removed.count = 0;
    STW_EACH (each, hunt->lower) {
        take_off(hunt, each->pod, node);
        STW_PUSH(&hunt->scratch, hunt->removed, each->pod);
    }
    trial.removed = &hunt->removed;
    if (!is_refused(hunt, &trial)) {
        STW_SORT(hunt->lower, by_importance);
        mark_violating(hunt);
        sum = reprieve(hunt, &trial);
    }
    stw_trail_undo(hunt->sim, mark);
    return sum;
}

bool stw_is_lighter(stw_toll one, stw_toll other)
{
    int64_t differences[] = {one.violations - other.violations, STW_ORDER(one.highest_priority, other.highest_priority),
                             one.priority_sum - other.priority_sum, one.victims - other.victims,
                             STW_ORDER(one.earliness, other.earliness)};

    for (size_t index = 0; index < STW_COUNT_OF(differences); index++)
        if (differences[index])
            return differences[index] < 0;
    return false;
}
