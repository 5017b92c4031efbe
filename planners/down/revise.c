/* A consolidation may leave nodes that a second one would replace, since no pod moves twice and a new node stays. This
 * finds those replacements now: it packs the pods of a few wasteful nodes anew and, if that saves, plans again from the
 * start with each pod sent straight to its last node. */
#include "planners/binpack/packer.h"
#include "planners/down/evacuate.h"
#include "planners/down/move_cost.h"
#include "planners/down/shrink.h"
#include "planners/scene/drain_rules.h"
#include "planners/tuning.h"

typedef struct {
    const stw_course *start, *best;
    const stw_candidates *candidates;
    stw_course *sketch;    /* a copy of the best, less the nodes that are given up. It is no legal plan */
    stw_node_ids given_up; /* candidates, and nodes that were added for moves */
    size_t moves;          /* of the revised course */
    stw_proposal repacked; /* their pods */
} revision;

static double weight_for_its_pods(const stw_course *course, stw_node_id node)
{
    double bulk = STW_LEAST_WEIGHT;

    STW_EACH_POD_ON (pod, course->sim, node)
        bulk += stw_bulk_of(stw_class_of(course->scene->snapshot, pod)->holds);
    return stw_offering_at(course->scene, stw_offering_in(course, node))->weight / bulk;
}

/* The nodes that could be given up, the most wasteful first, but for chance. */
static stw_ranking rank_by_waste(const revision *it, uint64_t seed)
{
    const stw_course *sketch = it->sketch;
    stw_ranking nodes = {0};

    STW_EACH (candidate, it->candidates->list)
        if (stw_is_present(sketch->sim, candidate->node) && !stw_why_not_remove(&sketch->usage, candidate->node))
            STW_PUSH(sketch->arena, nodes, (stw_ranked){.id = candidate->node});
    for (size_t index = it->start->added.count; index < sketch->added.count; index++)
        if (!sketch->added.items[index].is_prepaid)
            STW_PUSH(sketch->arena, nodes,
                     (stw_ranked){.id = (stw_node_id)(sketch->scene->census->node_count + index)});
    STW_EACH (node, nodes)
        node->key =
            stw_falling(weight_for_its_pods(sketch, node->id) * stw_jitter(seed, node->id, STW_REVISION_JITTER));
    stw_rank(sketch->arena, &nodes);
    return nodes;
}

/* Returns the weight that this saves, before the node's pods have another. */
static double give_up(revision *it, stw_node_id node)
{
    stw_course *sketch = it->sketch;
    stw_offering_id offering = stw_offering_in(sketch, node);
    double saving = stw_offering_at(sketch->scene, offering)->weight;

    while (sketch->sim->first_resident[node] != STW_NONE)
        stw_vacate(sketch->sim, sketch->sim->first_resident[node]);
    if (node >= sketch->scene->census->node_count) {
        stw_usage_open(&sketch->usage, offering, -1);
        return saving;
    }
    stw_depart(sketch, node);
    it->moves += stw_judge_node(sketch->scene, it->start->sim, node).moving;
    return saving - stw_weight_of_drain(it->start, node);
}

/* A simulation cannot remove an added node, so one that is given up is still there, but empty. */
static stw_node_ids hosts_left(const stw_mover *mover, const stw_node_ids *given_up)
{
    stw_node_ids hosts = stw_list_hosts(mover);
    uint64_t *is_given_up = STW_NEW(mover->arena, uint64_t, stw_words_for(mover->course->sim->node_count));
    size_t kept = 0;

    STW_EACH (node, *given_up)
        stw_set_bit(is_given_up, *node);
    STW_EACH (host, hosts)
        if (!stw_has_bit(is_given_up, *host))
            hosts.items[kept++] = *host;
    hosts.count = kept;
    return hosts;
}

/* Returns whether the packer finds the pods of the nodes given up a cheaper place. */
static bool repack(revision *it, uint64_t seed)
{
    stw_course *sketch = it->sketch;
    stw_mover mover = stw_mover_start(sketch);
    stw_pod_ids left_out = {0};
    stw_pack_order order = {sketch,
                            stw_lots_on(&mover, &it->given_up),
                            .may_open = true,
                            .for_moves = true,
                            .rounds = STW_PACKING_ROUNDS,
                            .seed = seed};
    double saving = 0;

    STW_EACH (node, it->given_up)
        saving += give_up(it, *node);
    if (saving <= 0 || it->moves > it->candidates->max_moves)
        return false;
    order.nodes = hosts_left(&mover, &it->given_up);
    it->repacked = stw_pack_lots(&order, &left_out);
    STW_EACH (offering, it->repacked.new_offerings)
        saving -= stw_offering_at(sketch->scene, *offering)->weight;
    return !left_out.count && saving > STW_LEAST_WEIGHT;
}

/* Each pod's last node. A new one that has been given up is still listed, but no pod opens it. */
static stw_proposal straightened(const revision *it, stw_arena *arena)
{
    const stw_course *best = it->best;
    stw_proposal proposal = {.first_new = (stw_node_id)it->start->sim->node_count};

    for (stw_node_id node = proposal.first_new; node < best->sim->node_count; node++)
        STW_PUSH(arena, proposal.new_offerings, stw_offering_in(best, node));
    STW_EACH (offering, it->repacked.new_offerings)
        STW_PUSH(arena, proposal.new_offerings, *offering);
    STW_EACH (move, best->moves)
        if (it->sketch->sim->nodes[move->pod] != STW_NONE)
            STW_PUSH(arena, proposal.landings, *move);
    STW_EACH (landing, it->repacked.landings)
        STW_PUSH(arena, proposal.landings, *landing);
    return proposal;
}

static void plan_again(stw_course *course, size_t number, const void *context)
{
    const revision *it = context;
    stw_mover mover = stw_mover_start(course);
    stw_proposal proposal = straightened(it, course->arena);
    stw_evacuation order = {.keeps_limits = true, .proposal = &proposal};

    (void)number;
    STW_EACH (departure, it->best->departures)
        STW_PUSH(course->arena, order.nodes, departure->node);
    STW_EACH (node, it->given_up)
        if (*node < course->scene->census->node_count)
            STW_PUSH(course->arena, order.nodes, *node);
    stw_evacuate(&mover, &order);

    stw_candidates ranked = stw_rank_candidates(course, it->candidates, 0);

    stw_remove_singly(course, &ranked, STW_BEST_ALIGNED, true);
}

/* Returns the best course or a better one, and adds to `spent`. */
static stw_course *try_revision(revision it, stw_course *best, size_t size, uint64_t seed, size_t *spent)
{
    size_t work = stw_work_of_a_strategy(it.start, it.candidates);
    stw_ranking nodes = rank_by_waste(&it, seed);

    *spent += work / STW_COPIES_PER_STRATEGY + 1;
    if (size > nodes.count)
        return best;
    for (size_t index = 0; index < size; index++)
        STW_PUSH(it.sketch->arena, it.given_up, nodes.items[index].id);

    bool saves = repack(&it, seed);

    *spent +=
        it.repacked.landings.count + STW_WORK_PER_OFFERING * stw_offering_count(it.start->scene) + (saves ? work : 0);
    return saves ? stw_race(it.start, best, 0, 1, plan_again, stw_consolidates_better, &it) : best;
}

stw_course *stw_revise(const stw_course *start, stw_course *best, const stw_candidates *candidates)
{
    static const size_t sizes[] = {STW_REVISION_SIZES};
    size_t spent = stw_work_of_a_strategy(start, candidates); /* kept back for planning again */

    for (size_t trial = 0, failures = 0; spent <= STW_REVISION_EFFORT && failures < STW_REVISION_PATIENCE; trial++) {
        stw_arena *scratch = stw_arena_child(start->arena);
        revision it = {start, best, candidates, stw_course_copy(scratch, best), .moves = best->moves.count};

        best = try_revision(it, best, sizes[trial % STW_COUNT_OF(sizes)], trial, &spent);
        failures = best == it.best ? failures + 1 : 0;
        stw_arena_release(scratch);
    }
    return best;
}
