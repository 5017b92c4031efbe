#include "kernel/scheduler/queue.h"

#include "kernel/filters/filter.h"
#include "kernel/scheduler/feasible.h"
#include "kernel/scheduler/gang_turns.h"
#include "kernel/scheduler/preemption.h"
#include "kernel/scheduler/sleepers.h"
#include "kernel/simulation/shortfall.h"

#define STEPS_TO_WITHDRAW 28
#define PODS_PASSED_A_STEP 2

void stw_note_relief(stw_queue *queue)
{
    queue->last_relief = ++queue->clock;
}

static void take_off(stw_queue *queue, stw_pod_id pod, bool has_ended)
{
    stw_simulation *sim = queue->scheduler->sim;
    stw_node_id node = sim->nodes[pod];

    queue->scheduler->steps += STEPS_TO_WITHDRAW;
    (has_ended ? stw_vacate : stw_unbind)(sim, pod);
    stw_board_update(queue->scheduler->board, stw_class_of(sim->snapshot, pod), node);
    stw_note_relief(queue);
}

void stw_withdraw(stw_queue *queue, stw_pod_id pod)
{
    take_off(queue, pod, false);
}

void stw_retire(stw_queue *queue, stw_pod_id pod)
{
    take_off(queue, pod, true);
}

/* A pod's own promise ends when it lands, and so do those of lower priority on a node where it has preempted. */
static void end_nominations(stw_queue *queue, const stw_scheduled *landing)
{
    const stw_snapshot *snapshot = queue->scheduler->sim->snapshot;
    int32_t priority = stw_class_of(snapshot, landing->pod)->shape->priority;

    STW_EACH (nominee, queue->scheduler->nominees) {
        bool is_outranked = landing->victim_count && nominee->node == landing->node &&
                            stw_class_of(snapshot, nominee->pod)->shape->priority < priority;

        if (nominee->pod == landing->pod || is_outranked) {
            nominee->node = STW_NONE;
            stw_note_relief(queue);
        }
    }
}

static void evict_found(stw_queue *queue)
{
    stw_scheduler *scheduler = queue->scheduler;

    STW_EACH (victim, queue->found) {
        stw_withdraw(queue, *victim);
        STW_PUSH(scheduler->arena, queue->victims, *victim);
        if (queue->replaces_victims && stw_is_made_again(stw_class_of(scheduler->sim->snapshot, *victim)))
            STW_PUSH(scheduler->arena, queue->waiting, *victim);
    }
}

/* The victims since the last landing count as this pod's. */
static void land(stw_queue *queue, stw_pod_id pod, stw_node_id node)
{
    stw_scheduler *scheduler = queue->scheduler;
    const stw_snapshot *snapshot = scheduler->sim->snapshot;
    stw_scheduled last = queue->log.count ? queue->log.items[queue->log.count - 1] : (stw_scheduled){0};
    uint32_t first_victim = last.first_victim + last.victim_count;
    stw_scheduled landing = {pod, node, first_victim, (uint32_t)queue->victims.count - first_victim};

    stw_reserve_and_bind(scheduler->sim, pod, node, &queue->volumes);
    stw_board_update(scheduler->board, stw_class_of(snapshot, pod), node);
    STW_PUSH(scheduler->arena, queue->log, landing);
    end_nominations(queue, &landing);
    queue->clock++;
    STW_EACH (counter, stw_class_of(snapshot, pod)->counted_in)
        queue->raised_at[*counter] = queue->clock;
}

/* The node that the pod was promised, if it fits there. */
static stw_node_id promised_node(stw_scheduler *scheduler, stw_pod_id pod)
{
    stw_node_id node = stw_nomination_of(&scheduler->nominees, pod);

    if (node == STW_NONE || stw_class_of(scheduler->sim->snapshot, pod)->constraints->prefilter_refusal)
        return STW_NONE;

    stw_node_trial trial = stw_start_node_trial(scheduler->sim, &scheduler->nominees, pod, node);

    return stw_refusal_on_trial(&trial) ? STW_NONE : node;
}

static stw_node_id find_node(stw_queue *queue, stw_pod_id pod)
{
    stw_scheduler *scheduler = queue->scheduler;
    stw_node_id node = promised_node(scheduler, pod);

    queue->found.count = 0;
    if (node == STW_NONE && scheduler->backlog && !queue->onlooker)
        node = stw_choose_by_bracket(scheduler, pod);
    if (node != STW_NONE)
        return node;
    stw_gather_candidates(scheduler, pod);
    if (!scheduler->board->candidate_count)
        return stw_find_preemption(scheduler, pod, &queue->found);
    node = stw_choose_candidate(scheduler, pod);
    if (queue->onlooker)
        queue->onlooker(queue->context, scheduler, pod, node);
    return node;
}

/* A pod that shares its claims may bind or attach them. */
static bool heeds_landings(const stw_class *class)
{
    return stw_depends_on_order(class) || class->constraints->pvcs.count;
}

/* When the last pod landed that could have helped one of the class. */
static uint64_t last_help(const stw_queue *queue, const stw_class *class)
{
    const stw_constraints *constraints = class->constraints;
    uint64_t last = 0;

    if (class->filters & ~STW_COUNTING_FILTERS || constraints->pvcs.count)
        return queue->clock;
    STW_EACH (counter, constraints->affinity_counters)
        last = STW_MAX(last, queue->raised_at[*counter]);
    STW_EACH (rule, constraints->spreads)
        last = STW_MAX(last, queue->raised_at[rule->pods]);
    return STW_MIN(last, queue->clock); /* a gang's turn that is taken back takes the clock back too */
}

bool stw_would_fail_again(const stw_queue *queue, const stw_class *class, uint64_t failed_at)
{
    return failed_at > queue->last_relief && (!heeds_landings(class) || failed_at > last_help(queue, class));
}

bool stw_waits_only_for_new_nodes(const stw_queue *queue)
{
    const stw_snapshot *snapshot = queue->scheduler->sim->snapshot;

    STW_EACH (pod, queue->waiting) {
        const stw_class *class = stw_class_of(snapshot, *pod);

        if (heeds_landings(class) || class->shape->priority > snapshot->lowest_priority ||
            stw_gang_of(&queue->scheduler->gangs, *pod))
            return false;
    }
    return true;
}

static bool may_land_singly(const stw_scheduler *scheduler, stw_pod_id pod)
{
    const stw_gang *gang = stw_gang_of(&scheduler->gangs, pod);

    return !gang || stw_takes_single_pods(scheduler->sim, gang, scheduler->closed);
}

/* A nomination holds no room against a pod of higher priority. Only those that may not preempt are tried, since the
 * others could have freed that room themselves. Returns whether any has landed. */
static bool let_overtake(stw_queue *queue, stw_pod_id preemptor)
{
    const stw_snapshot *snapshot = queue->scheduler->sim->snapshot;
    int32_t priority = stw_class_of(snapshot, preemptor)->shape->priority;
    size_t kept = 0, before = queue->waiting.count;

    if (priority >= queue->highest_patient)
        return false;
    queue->scheduler->steps += before / PODS_PASSED_A_STEP;
    STW_EACH (pod, queue->waiting) {
        const stw_class *class = stw_class_of(snapshot, *pod);

        if (class->shape->priority <= priority || stw_may_preempt(class) || !may_land_singly(queue->scheduler, *pod) ||
            !stw_try_pod(queue, *pod))
            queue->waiting.items[kept++] = *pod;
    }
    queue->waiting.count = kept;
    return kept < before;
}

static void get_ready(stw_queue *queue)
{
    const stw_snapshot *snapshot = queue->scheduler->sim->snapshot;

    queue->failed_at = STW_NEW(queue->scheduler->arena, uint64_t, snapshot->classes.count);
    queue->raised_at = STW_NEW(queue->scheduler->arena, uint64_t, snapshot->counters.count);
    queue->highest_patient = INT32_MIN;
    STW_EACH (class, snapshot->classes)
        if (class->is_placeable && !stw_may_preempt(class))
            queue->highest_patient = STW_MAX(queue->highest_patient, class->shape->priority);
}

/* The pod's node, with its victims in `found`; or STW_NONE. */
static stw_node_id attempt(stw_queue *queue, stw_pod_id pod)
{
    const stw_snapshot *snapshot = queue->scheduler->sim->snapshot;

    if (!queue->failed_at)
        get_ready(queue);

    uint64_t *failed_at = &queue->failed_at[snapshot->class_ids[pod]];

    if (stw_would_fail_again(queue, stw_class_of(snapshot, pod), *failed_at))
        return STW_NONE;

    stw_node_id node = find_node(queue, pod);

    if (node == STW_NONE)
        *failed_at = queue->clock + 1;
    return node;
}

bool stw_try_pod(stw_queue *queue, stw_pod_id pod)
{
    stw_node_id node = attempt(queue, pod);

    if (node == STW_NONE)
        return false;
    evict_found(queue);
    if (queue->found.count && queue->allows_overtaking && let_overtake(queue, pod))
        return stw_try_pod(queue, pod);
    land(queue, pod, node);
    return true;
}

stw_attempt stw_try_pod_gently(stw_queue *queue, stw_pod_id pod)
{
    stw_node_id node = attempt(queue, pod);

    if (node == STW_NONE || queue->found.count)
        return node == STW_NONE ? STW_REFUSED : STW_WOULD_PREEMPT;
    land(queue, pod, node);
    return STW_LANDED;
}

void stw_submit(stw_queue *queue, stw_pod_id pod)
{
    if (stw_gang_of(&queue->scheduler->gangs, pod) || !stw_try_pod(queue, pod))
        STW_PUSH(queue->scheduler->arena, queue->waiting, pod);
}

/* Moves the waiting pods to `order`. */
static void line_up(stw_queue *queue)
{
    stw_scheduler *scheduler = queue->scheduler;
    bool is_sorted = true;

    queue->order.count = 0;
    STW_RESERVE(scheduler->arena, queue->order, 2 * queue->waiting.count);
    STW_EACH (pod, queue->waiting) {
        uint64_t key = (uint64_t)(INT32_MAX - (int64_t)stw_class_of(scheduler->sim->snapshot, *pod)->shape->priority);

        is_sorted &= !queue->order.count || queue->order.items[queue->order.count - 1].key <= key;
        queue->order.items[queue->order.count++] = (stw_ranked){key, *pod};
    }
    if (!is_sorted)
        stw_rank(scheduler->arena, &queue->order);
    scheduler->steps += queue->waiting.count / PODS_PASSED_A_STEP;
    queue->waiting.count = 0;
}

/* In a shuffled queue, each pod would wait for its class, and then for what that points to. */
static void submit_in_order(stw_queue *queue)
{
    const stw_snapshot *snapshot = queue->scheduler->sim->snapshot;
    const stw_ranked *order = queue->order.items;

    for (size_t index = 0; index < queue->order.count; index++) {
        if (index + 2 < queue->order.count) {
            const stw_class *next = stw_class_of(snapshot, order[index + 1].id);

            stw_prefetch_bytes(stw_class_of(snapshot, order[index + 2].id), sizeof *next);
            stw_prefetch(next->constraints);
            stw_prefetch(next->counted_in.items);
            stw_prefetch_bytes(next->preferences, 2 * STW_CACHE_LINE);
        }
        stw_submit(queue, order[index].id);
    }
}

void stw_work_off(stw_queue *queue)
{
    for (size_t landed = SIZE_MAX; queue->waiting.count && landed != queue->log.count;) {
        uint64_t last_relief = queue->last_relief;

        landed = queue->log.count;
        line_up(queue);
        if (queue->scheduler->gangs.list.count)
            stw_submit_with_gangs(queue);
        else
            submit_in_order(queue);
        if (landed != queue->log.count && last_relief == queue->last_relief)
            stw_land_sleepers(queue);
    }
}
