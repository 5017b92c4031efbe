#include "kernel/scheduler/preemption.h"

#include "kernel/search/search.h"

/* kube-scheduler stops at so many nodes that would do, or at this share of those that might. */
#define LEAST_OPTIONS 100
#define OPTIONS_PERCENT 10

/* A pod of lower priority on the node that is being tried. */
typedef struct {
    stw_pod_id pod;
    int32_t priority;
    stw_time started;
    bool violates;
} resident;

/* What a node's victims come to. Less is better, member by member. */
typedef struct {
    int64_t violations, highest_priority, priority_sum, victims, earliness;
} toll;

typedef struct {
    stw_scheduler *scheduler;
    stw_simulation *sim;
    stw_pod_id pod;
    const stw_class *class;
    stw_arena scratch;
    STW_LIST(resident) lower;
    stw_pod_ids removed, victims;
    stw_node_id best;
    toll best_toll;
    stw_pod_ids *best_victims;
} hunt;

static int32_t priority_of(const stw_simulation *sim, stw_pod_id pod)
{
    return stw_class_of(sim->snapshot, pod)->shape->priority;
}

/* Whether fewer pods on the node could lift its first refusal. */
static bool has_hope(const hunt *it, stw_node_id node)
{
    const stw_simulation *sim = it->sim;
    stw_node_trial trial = stw_start_node_trial(it->sim, &it->scheduler->nominees, it->pod, node);

    switch (stw_refusal_on_trial(&trial)) {
    case STW_INSUFFICIENT:
        STW_EACH (need, it->class->asks->needs)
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

/* Whether the victims of its last preemption are still leaving the node that it was promised. */
static bool awaits_its_victims(const hunt *it)
{
    stw_node_id node = stw_nomination_of(&it->scheduler->nominees, it->pod);

    if (node == STW_NONE || !has_hope(it, node))
        return false;
    STW_EACH_POD_ON (other, it->sim, node) {
        const stw_pod *row = it->sim->snapshot->census->pods[other];

        if (row->shape->priority < it->class->shape->priority && stw_is_terminating(row) &&
            stw_pod_has(row, STW_POD_PREEMPTED))
            return true;
    }
    return false;
}

static int by_importance(const void *one, const void *other)
{
    const resident *first = one, *second = other;

    if (first->priority != second->priority)
        return STW_ORDER(second->priority, first->priority);
    return first->started != second->started ? STW_ORDER(first->started, second->started)
                                             : STW_ORDER(first->pod, second->pod);
}

/* Returns false if the room that they hold would not be enough. */
static bool list_lower(hunt *it, stw_node_id node)
{
    const stw_simulation *sim = it->sim;
    const stw_census *census = sim->snapshot->census;
    int64_t cpu = sim->free[STW_CPU][node], memory = sim->free[STW_MEMORY][node];

    it->lower.count = 0;
    STW_EACH_POD_ON (pod, sim, node) {
        const stw_class *class = stw_class_of(sim->snapshot, pod);
        bool has_started = census->homes[pod] == node && stw_class_has(class, STW_POD_HAS_START_TIME);

        it->scheduler->steps++;
        if (class->shape->priority >= it->class->shape->priority || stw_is_spared(&it->scheduler->gangs, sim, pod))
            continue;
        STW_PUSH(&it->scratch, it->lower,
                 (resident){pod, class->shape->priority, has_started ? census->pods[pod]->started : INT64_MAX, false});
        cpu += class->holds->cpu;
        memory += class->holds->memory;
    }
    return it->lower.count && (!it->class->asks->cpu || cpu >= it->class->asks->cpu) &&
           (!it->class->asks->memory || memory >= it->class->asks->memory);
}

/* Unlike the eviction API, preemption takes an empty selector to cover nothing. */
static bool spends(const stw_pod *pod, const stw_pdb *budget)
{
    STW_EACH_OF (name, budget->disrupted_pods)
        if (stw_is(*name, stw_short_name(pod->key, pod->shape->namespace_name)))
            return false;
    return stw_size(budget->selector) && (pod->shape->labels || pod->details->replica_labels);
}

static void mark_violating(hunt *it)
{
    const stw_budgets *budgets = &it->scheduler->budgets;
    const stw_snapshot *snapshot = it->sim->snapshot;
    stw_map spent = {0};

    STW_EACH (each, it->lower)
        STW_EACH (index, budgets->over[snapshot->class_ids[each->pod]])
            if (spends(snapshot->census->pods[each->pod], budgets->list[*index]))
                each->violates |= (int64_t)++STW_MAP_AT(&it->scratch, &spent, *index, 0)->number >
                                  budgets->list[*index]->disruptions_allowed;
}

/* Puts the removed pods back, the violating ones first. Those that the pod cannot do with are the victims. */
static toll reprieve(hunt *it, const stw_node_trial *trial)
{
    toll sum = {.highest_priority = INT64_MIN};

    it->victims.count = 0;
    for (int violating = 1; violating >= 0; violating--) {
        STW_EACH (each, it->lower) {
            if (each->violates != violating)
                continue;
            stw_bind(it->sim, each->pod, trial->node);
            if (!stw_refusal_on_trial(trial))
                continue;
            stw_unbind(it->sim, each->pod);
            STW_PUSH(&it->scratch, it->victims, each->pod);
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

/* It has no victims if none would do. */
static toll try_node(hunt *it, stw_node_id node)
{
    stw_node_trial trial = stw_start_node_trial(it->sim, &it->scheduler->nominees, it->pod, node);
    stw_mark mark = stw_trail_mark(it->sim);
    toll sum = {0};

    if (!list_lower(it, node))
        return sum;
    it->scheduler->steps += 8 * it->lower.count;
    it->removed.count = 0;
    STW_EACH (each, it->lower) {
        stw_unbind(it->sim, each->pod);
        STW_PUSH(&it->scratch, it->removed, each->pod);
    }
    trial.removed = &it->removed;
    if (!stw_refusal_on_trial(&trial)) {
        STW_SORT(it->lower, by_importance);
        mark_violating(it);
        sum = reprieve(it, &trial);
    }
    stw_trail_undo(it->sim, mark);
    return sum;
}

static bool is_lighter(toll one, toll other)
{
    int64_t differences[] = {one.violations - other.violations, one.highest_priority - other.highest_priority,
                             one.priority_sum - other.priority_sum, one.victims - other.victims,
                             STW_ORDER(one.earliness, other.earliness)};

    for (size_t index = 0; index < STW_COUNT_OF(differences); index++)
        if (differences[index])
            return differences[index] < 0;
    return false;
}

static void keep_if_best(hunt *it, stw_node_id node, toll sum)
{
    if (it->best != STW_NONE && !is_lighter(sum, it->best_toll))
        return;
    it->best = node;
    it->best_toll = sum;
    it->best_victims->count = 0;
    STW_EACH (victim, it->victims)
        STW_PUSH(it->scheduler->arena, *it->best_victims, *victim);
}

static void search(void *context)
{
    hunt *it = context;
    stw_scheduler *scheduler = it->scheduler;
    const stw_board *board = scheduler->board;
    stw_node_ids hopeful = {0};

    if (awaits_its_victims(it))
        return;
    STW_EACH_PLACE (place, ((stw_places){board->open, 0, board->words}))
        if (has_hope(it, board->nodes[place]))
            STW_PUSH(&it->scratch, hopeful, board->nodes[place]);
    scheduler->steps += 2 * board->count;

    size_t wanted =
        scheduler->tries_every_node ? SIZE_MAX : STW_MAX(hopeful.count * OPTIONS_PERCENT / 100, LEAST_OPTIONS);
    size_t offset = scheduler->tries_every_node ? 0 : stw_draw(scheduler, hopeful.count), options = 0;

    for (size_t tried = 0; tried < hopeful.count && (options < wanted || it->best_toll.violations); tried++) {
        stw_node_id node = hopeful.items[(offset + tried) % hopeful.count];
        toll sum = try_node(it, node);

        options += sum.victims > 0;
        if (sum.victims)
            keep_if_best(it, node, sum);
    }
}

stw_node_id stw_find_preemption(stw_scheduler *scheduler, stw_pod_id pod, stw_pod_ids *victims)
{
    stw_simulation *sim = scheduler->sim;
    const stw_class *class = stw_class_of(sim->snapshot, pod);

    victims->count = 0;
    if (priority_of(sim, pod) <= sim->snapshot->lowest_priority || !stw_may_preempt(class) ||
        class->constraints->prefilter_refusal)
        return STW_NONE;

    hunt it = {scheduler, sim, pod, class, .best = STW_NONE, .best_victims = victims};

    stw_with_scratch(&it.scratch, search, &it);
    return it.best;
}
