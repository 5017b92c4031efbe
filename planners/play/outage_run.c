#include "planners/play/outage_run.h"

#include "kernel/simulation/shortfall.h"
#include "kernel/state/matching.h"
#include "planners/admission/pods.h"
#include "planners/admission/tolerations.h"
#include "planners/course/course.h"
#include "planners/play/jobs.h"
#include "planners/rehearse/orders.h"

/* Undoing a run costs more than a new sandbox once it has touched one pod in so many. */
#define PODS_PER_UNDONE_POD 8

/* What has become of one stake. */
typedef struct {
    int64_t change;
    const char *cause;
    stw_pod_id waiting; /* one of its pods that has no node, plus one */
    bool is_listed;
} toll;

typedef struct stw_wreck {
    const stw_stakes *stakes;
    stw_sandbox *box;
    stw_arena *results;
    stw_taint unreachable;

    toll *tolls;          /* by stake */
    stw_numbers harmed;   /* the stakes that have one */
    stw_map failures;     /* of Jobs' pods, by keeper */
    stw_landings changed; /* for the board, when the run is undone */
    stw_pod_ids residents, replacements;
    stw_pod_ids lost_members; /* of gangs */
    stw_ranking order;
    size_t fewest_candidates;
    bool has_freed_room;
} wreck;

static toll *toll_of(wreck *it, stw_pod_id pod)
{
    uint32_t stake = it->stakes->keepers[pod]->stake;

    if (!it->tolls[stake].is_listed)
        STW_PUSH(it->box->arena, it->harmed, stake);
    it->tolls[stake].is_listed = true;
    return &it->tolls[stake];
}

static void blame(wreck *it, stw_pod_id pod, const char *cause)
{
    toll *its = toll_of(it, pod);

    its->cause = its->cause ? its->cause : cause;
}

static void count_loss(wreck *it, stw_pod_id pod)
{
    toll_of(it, pod)->change--;
    if (stw_gang_of(&it->box->scheduler.gangs, pod))
        STW_PUSH(it->box->arena, it->lost_members, pod);
}

/* On a dead node it never ends. */
static void take_off(wreck *it, stw_pod_id pod, bool ends)
{
    STW_PUSH(it->box->arena, it->changed, (stw_landing){pod, it->box->sim->nodes[pod]});
    (ends ? stw_retire : stw_withdraw)(&it->box->queue, pod);
    count_loss(it, pod);
}

/* Returns whether its Job has now failed. */
static bool count_failure(wreck *it, stw_pod_id pod)
{
    const stw_keeper *keeper = it->stakes->keepers[pod];

    return keeper->is_job &&
           (int64_t)++STW_MAP_AT(it->box->arena, &it->failures, keeper, 0)->number > keeper->failures_allowed;
}

static bool has_failed(const wreck *it, const stw_keeper *keeper)
{
    return keeper && keeper->is_job && (int64_t)STW_MAP_GET(&it->failures, keeper, 0).number > keeper->failures_allowed;
}

/* Only the first toleration that matches counts. */
static bool clings(const wreck *it, const stw_shape *shape)
{
    STW_EACH_OF (toleration, shape->tolerations)
        if (stw_tolerates(toleration, &it->unreachable))
            return toleration->seconds == STW_FOREVER;
    return false;
}

static void lose_pod(wreck *it, stw_pod_id pod, stw_node_id node)
{
    stw_sandbox *box = it->box;
    const stw_keeper *keeper = it->stakes->keepers[pod];
    stw_pod_id ghost = it->stakes->ghosts[pod], successor = it->stakes->successors[pod];

    if (clings(it, stw_class_of(box->sim->snapshot, pod)->shape)) {
        count_loss(it, pod);
        blame(it, pod,
              "its pods tolerate an unreachable node for ever, and so are not replaced: give them tolerationSeconds");
        return;
    }
    take_off(it, pod, false);
    stw_refund(box->used, stw_charges_in(box, pod), true);
    if (ghost != STW_NONE) {
        stw_bind(box->sim, ghost, node);
        stw_board_update(box->scheduler.board, stw_class_of(box->sim->snapshot, ghost), node);
        STW_PUSH(box->arena, it->changed, (stw_landing){ghost, node});
    }
    if (keeper->why_not_replaced)
        blame(it, pod, keeper->why_not_replaced);
    else if (count_failure(it, pod))
        it->has_freed_room = true;
    else
        STW_PUSH(box->arena, it->replacements, successor == STW_NONE ? pod : successor);
}

static void kill_nodes(wreck *it, const stw_outage *outage)
{
    stw_sandbox *box = it->box;

    STW_EACH (node, outage->nodes) {
        stw_set_bit(box->dead, *node);
        stw_clear_bit(box->scheduler.board->open, box->scheduler.board->places[*node]);
        stw_cordon(box->sim, *node); /* as its own taint does, for the spreads that heed taints */
        it->residents.count = 0;
        STW_EACH_POD_ON (pod, box->sim, *node)
            if (it->stakes->keepers[pod])
                STW_PUSH(box->arena, it->residents, pod);
        STW_EACH (pod, it->residents)
            lose_pod(it, *pod, *node);
    }
}

/* A Job that fails deletes its other pods. */
static void end_failed_jobs(wreck *it)
{
    stw_sandbox *box = it->box;

    for (stw_pod_id pod = 0; pod < box->outset->scene->census->pod_count; pod++) {
        stw_node_id node = box->sim->nodes[pod];

        if (!has_failed(it, it->stakes->keepers[pod]))
            continue;
        toll_of(it, pod)->cause = STW_JOB_FAILS;
        if (node == STW_NONE) {
            stw_unmake_pod(box, pod);
        } else if (node >= box->sim->snapshot->node_count || !stw_has_bit(box->dead, node)) {
            take_off(it, pod, true);
            stw_refund(box->used, stw_charges_in(box, pod), false);
        }
    }
}

static void make_replacements(wreck *it)
{
    stw_sandbox *box = it->box;

    stw_order_evictions(box->arena, box->sim->snapshot, &it->replacements, box->scheduler.seed, &it->order);
    STW_EACH (each, it->order) {
        stw_str refusal = stw_refusal_of(box->outset->scene->census->pods[each->id]);
        const stw_charge *over =
            refusal || has_failed(it, it->stakes->keepers[each->id]) ? NULL : stw_make_pod(box, each->id);

        if (refusal || over)
            blame(it, each->id,
                  stw_format(it->results, "its replacement is refused: %s",
                             over ? stw_word_overdraft(it->results, box->outset->ledger, box->used, over) : refusal));
        if (over) /* the order may decide whom a quota refuses */
            it->fewest_candidates = 0;
    }
}

static void note_candidates(void *context, stw_scheduler *scheduler, stw_pod_id pod, stw_node_id winner)
{
    wreck *it = context;

    (void)pod, (void)winner;
    it->fewest_candidates = STW_MIN(it->fewest_candidates, scheduler->board->candidate_count);
}

/* The cluster's own pending pods can gain only where room has been freed or added, or by overtaking. */
static void recover(wreck *it)
{
    stw_sandbox *box = it->box;

    if (!box->queue.allows_overtaking) {
        stw_work_off(&box->queue);
        if (!box->queue.waiting.count && !box->queue.victims.count && !it->has_freed_room)
            return;
    }
    it->fewest_candidates = 0;
    STW_EACH (pod, box->outset->waiting)
        STW_PUSH(box->arena, box->queue.waiting, *pod);
    stw_work_off(&box->queue);
    while (stw_grow_sandbox(box))
        continue;
}

static void count_landings(wreck *it)
{
    const stw_queue *queue = &it->box->queue;
    bool has_failed_job = false;

    STW_EACH (landing, queue->log)
        if (it->stakes->keepers[landing->pod])
            toll_of(it, landing->pod)->change++;
    STW_EACH (victim, queue->victims) {
        const stw_keeper *keeper = it->stakes->keepers[*victim];

        if (!keeper)
            continue;
        count_loss(it, *victim);
        has_failed_job |= !keeper->ignores_disruption && count_failure(it, *victim);
        if (it->box->sim->nodes[*victim] == STW_NONE)
            blame(it, *victim, "its pods are preempted for those of higher priority, and find no other node");
    }
    if (has_failed_job)
        end_failed_jobs(it);
    STW_EACH (pod, queue->waiting)
        if (it->stakes->keepers[*pod])
            toll_of(it, *pod)->waiting = *pod + 1;
}

/* The members that are left of a gang which is short do no work. */
static void count_fallen_gangs(wreck *it)
{
    const stw_sandbox *box = it->box;
    stw_squads squads = stw_form_squads(box->arena, &box->scheduler.gangs, &it->lost_members);

    STW_EACH (squad, squads) {
        if (!stw_shortfall(box->sim, squad->gang, box->dead))
            continue;

        const char *cause =
            stw_format(it->results, "its %s, and so is down", stw_why_gang_is_short(it->results, box, squad->gang));

        STW_EACH (pod, squad->gang->members) {
            if (it->stakes->keepers[*pod] && stw_is_seated(box->sim, *pod, box->dead)) {
                toll_of(it, *pod)->change--;
                blame(it, *pod, cause);
            }
        }
    }
}

static void list_degraded(wreck *it, stw_aftermath *aftermath)
{
    STW_EACH (index, it->harmed) {
        const stw_stake *stake = &it->stakes->stakes[*index];
        toll its = it->tolls[*index];

        it->tolls[*index] = (toll){0};
        if (its.change >= 0)
            continue;
        if (!its.cause)
            its.cause = stw_format(it->results, "its replacement has no node: %s",
                                   stw_why_waiting(it->results, it->box, its.waiting - 1));
        STW_PUSH(it->results, aftermath->degraded,
                 (stw_degraded_workload){stake->name, stake->before, stake->before + its.change, its.cause});
    }
}

static void undo(wreck *it, const stw_outage *outage)
{
    stw_sandbox *box = it->box;
    const stw_snapshot *snapshot = box->sim->snapshot;
    stw_board *board = box->scheduler.board;

    stw_trail_undo(box->sim, 0);
    STW_EACH (each, it->changed)
        stw_board_update(board, stw_class_of(snapshot, each->pod), each->node);
    STW_EACH (landing, box->queue.log)
        stw_board_update(board, stw_class_of(snapshot, landing->pod), landing->node);
    STW_EACH (node, outage->nodes) {
        stw_clear_bit(box->dead, *node);
        stw_set_bit(board->open, board->places[*node]);
    }
    memcpy(box->used, box->outset->ledger->used, box->outset->ledger->lines.count * sizeof *box->used);
    box->queue.waiting.count = box->queue.log.count = 0;
    it->harmed.count = it->changed.count = it->replacements.count = it->lost_members.count = 0;
    it->failures = (stw_map){0};
    it->has_freed_room = false;
    stw_note_relief(&box->queue);
}

static wreck *new_wreck(stw_proving_ground *ground)
{
    stw_arena_rewind(ground->arena);

    wreck *it = STW_NEW(ground->arena, wreck, 1);
    stw_str key = stw_intern_text(ground->stakes->outset.scene->state->interner, STW_UNREACHABLE);

    *it = (wreck){ground->stakes, stw_open_sandbox(ground->arena, &ground->stakes->outset, 0),
                  .unreachable = {key, NULL, STW_NO_TIME, STW_NO_EXECUTE},
                  .tolls = STW_NEW(ground->arena, toll, ground->stakes->stake_count)};
    it->box->queue.onlooker = note_candidates;
    it->box->queue.context = it;
    return it;
}

stw_aftermath stw_run_outage(stw_arena *arena, stw_proving_ground *ground, const stw_outage *outage, uint64_t seed)
{
    wreck *it = ground->wreck ? ground->wreck : new_wreck(ground);
    stw_sandbox *box = it->box;
    stw_aftermath aftermath = {0};

    it->results = arena;
    it->fewest_candidates = SIZE_MAX;
    box->usage.shunned = outage->barred;
    stw_reseed(&box->queue, seed);
    box->scheduler.steps = 0;
    kill_nodes(it, outage);
    make_replacements(it);
    if (it->has_freed_room)
        end_failed_jobs(it);
    recover(it);
    count_landings(it);
    if (it->lost_members.count)
        count_fallen_gangs(it);
    list_degraded(it, &aftermath);
    aftermath.weight = stw_list_growth(arena, box, &aftermath.scale_up);
    aftermath.steps = box->scheduler.steps;
    aftermath.is_roomy = it->fewest_candidates > it->replacements.count;

    bool is_simple = box->sim->node_count == box->sim->snapshot->node_count && !box->queue.victims.count &&
                     it->changed.count * PODS_PER_UNDONE_POD <= box->outset->scene->census->pod_count;

    ground->wreck = is_simple ? it : NULL;
    if (is_simple)
        undo(it, outage);
    return aftermath;
}
