#include "planners/up/squad.h"

#include "kernel/base/rank.h"
#include "planners/tuning.h"
#include "planners/up/expanders.h"
#include "planners/up/grow.h"
#include "planners/up/settle.h"

/* One way to go about a squad. */
typedef struct {
    stw_aim aim;
    /* Where its first pod goes: to this node, or else to a new one of this offering, or else anywhere. */
    stw_node_id node;
    stw_offering_id offering;
} way;

typedef STW_LIST(way) ways;

typedef struct {
    stw_finder *finder;
    stw_course *course;
    const stw_gang *gang;
    stw_batches batches; /* the largest pods first */
    stw_batch *left;     /* a copy of those, for one trial */

    way best;
    int64_t least_shortfall;
    bool has_bought;
} attempt;

static stw_node_id open_prepaid_node(stw_course *course, const stw_class *class)
{
    stw_node_id node = STW_NONE;

    STW_EACH_OFFERING (offering, course->scene)
        if (node == STW_NONE && stw_is_next_prepaid(&course->usage, offering))
            node = stw_open_for(course, offering, class);
    return node;
}

static bool buy(stw_course *course, stw_batch *batches, size_t count, stw_aim aim)
{
    const stw_expanders *expanders = &course->scene->policy->expanders;

    return expanders->count ? stw_expand_once(course, &(stw_batches){batches, 1, 1}, expanders)
                            : stw_grow_once(course, batches, count, aim);
}

/* Places what it can of the first batch. A node that is bought for that takes pods of the others too. */
static void place_batch(const attempt *it, stw_batch *batches, size_t count, stw_aim aim)
{
    stw_course *course = it->course;
    const stw_class *class = batches->class;

    for (stw_node_id first = 0; batches->count;) {
        stw_node_id node = stw_find_node(it->finder, class, stw_depends_on_order(class) ? 0 : first);

        node = node == STW_NONE ? open_prepaid_node(course, class) : node;
        first = node == STW_NONE ? (stw_node_id)course->sim->node_count : node;
        if (node != STW_NONE)
            stw_place(course, stw_take(batches), node);
        else if (!buy(course, batches, count, aim))
            return;
    }
}

/* A pod that is refused may need another to land first. */
static void place_left(const attempt *it, stw_aim aim)
{
    for (bool again = true; again;) {
        size_t placed = it->course->placements.count;

        again = false;
        for (size_t index = 0; index < it->batches.count; index++) {
            place_batch(it, &it->left[index], it->batches.count - index, aim);
            again |= it->left[index].count && stw_depends_on_order(it->left[index].class);
        }
        again &= it->course->placements.count > placed;
    }
}

static void place_first_pod(const attempt *it, way how)
{
    stw_node_id node =
        stw_is_offering(how.offering) ? stw_open_for(it->course, how.offering, it->left->class) : how.node;

    if (node != STW_NONE)
        stw_place(it->course, stw_take(it->left), node);
}

/* It starts with just as many pods as the gang lacks, so as to leave room for other gangs. */
static void follow(const attempt *it, way how)
{
    int64_t wanted = STW_MAX(stw_shortfall(it->course->sim, it->gang, NULL), 1);

    stw_start_trial(it->finder);
    for (size_t index = 0; index < it->batches.count; index++) {
        it->left[index] = it->batches.items[index];
        wanted -= it->left[index].count = (uint32_t)STW_MIN(it->left[index].count, wanted);
    }
    place_first_pod(it, how);
    place_left(it, how.aim);
    if (!stw_shortfall(it->course->sim, it->gang, NULL))
        return;
    for (size_t index = 0; index < it->batches.count; index++)
        it->left[index].count =
            it->batches.items[index].count - (uint32_t)(it->left[index].pods - it->batches.items[index].pods);
    place_left(it, how.aim);
}

/* Takes the trial back unless the gang is whole. */
static bool try_way(attempt *it, way how)
{
    stw_checkpoint start = stw_course_mark(it->course);

    follow(it, how);

    int64_t shortfall = stw_shortfall(it->course->sim, it->gang, NULL);

    if (shortfall < it->least_shortfall) {
        it->least_shortfall = shortfall;
        it->best = how;
    }
    it->has_bought |= it->course->sim->node_count > start.nodes;
    if (shortfall)
        stw_course_undo(it->course, start);
    return !shortfall;
}

/* Pods that must be together follow the first of them, so it is tried in each domain, and on each sort of new node. */
static void list_starts(const attempt *it, ways *found)
{
    stw_course *course = it->course;
    const stw_class *class = it->batches.items->class;
    const stw_topology *topology =
        course->scene->snapshot->counters.items[class->constraints->affinity_counters.items[0]].topology;
    stw_map seen = {0};
    size_t domains = 0, offerings = 0;

    stw_start_trial(it->finder);
    for (stw_node_id node = 0; domains < STW_GANG_STARTS && (node = stw_find_node(it->finder, class, node)) != STW_NONE;
         node++) {
        if (!STW_MAP_AT(course->arena, &seen, 0, stw_domain_of(course->sim, topology, node))->number++) {
            STW_PUSH(course->arena, *found, (way){STW_FOR_LEAST_COST, node, STW_NO_OFFERING});
            domains++;
        }
    }
    STW_EACH_OFFERING (offering, course->scene)
        if (stw_may_open_for(course, offering, class) && offerings++ < STW_GANG_STARTS)
            STW_PUSH(course->arena, *found, (way){STW_FOR_LEAST_COST, STW_NONE, offering});
}

static bool try_all_ways(attempt *it)
{
    const stw_scene *scene = it->course->scene;
    ways others = {0};

    if (try_way(it, it->best))
        return true;
    /* Under a limit, the cheapest nodes may not be those that hold the most. */
    if (it->has_bought && stw_offering_count(scene) > 1 && !scene->policy->expanders.count) {
        STW_PUSH(it->course->arena, others, (way){STW_FOR_MOST_PODS, STW_NONE, STW_NO_OFFERING});
        STW_PUSH(it->course->arena, others, (way){STW_FOR_MOST_PODS_PER_SIZE, STW_NONE, STW_NO_OFFERING});
    }
    if (it->batches.items->class->constraints->affinity_counters.count)
        list_starts(it, &others);
    STW_EACH (how, others)
        if (try_way(it, *how))
            return true;
    return false;
}

/* stw_gather would look at every class of the cluster. */
static stw_batches largest_first(const stw_course *course, const stw_pod_ids *pods)
{
    const stw_snapshot *snapshot = course->scene->snapshot;
    stw_pod_id *sorted = STW_NEW(course->arena, stw_pod_id, pods->count);
    stw_ranking ranking = {0};
    stw_batches batches = {0};

    STW_EACH (pod, *pods) {
        const stw_class *class = stw_class_of(snapshot, *pod);
        uint64_t size = stw_falling(stw_bulk_of(class->asks));

        if (!class->is_expendable && !class->constraints->prefilter_refusal &&
            !(course->scene->has_scores && stw_yields_to_expendable(snapshot, *pod)))
            STW_PUSH(course->arena, ranking, (stw_ranked){size << 32 | snapshot->class_ids[*pod], *pod});
    }
    stw_rank(course->arena, &ranking);
    STW_EACH (each, ranking) {
        if (!batches.count || each[-1].key != each->key)
            STW_PUSH(course->arena, batches, (stw_batch){stw_class_of(snapshot, each->id), .pods = sorted});
        batches.items[batches.count - 1].count++;
        *sorted++ = each->id;
    }
    return batches;
}

static attempt start_attempt(stw_finder *finder, const stw_squad *squad)
{
    stw_batches batches = largest_first(finder->course, &squad->pods);

    return (attempt){finder,
                     finder->course,
                     squad->gang,
                     batches,
                     STW_NEW(finder->course->arena, stw_batch, batches.count),
                     .best = {STW_FOR_LEAST_COST, STW_NONE, STW_NO_OFFERING},
                     .least_shortfall = INT64_MAX};
}

bool stw_place_squad(stw_finder *finder, const stw_squad *squad)
{
    attempt it = start_attempt(finder, squad);

    return it.batches.count && try_all_ways(&it);
}

void stw_place_most_of_squad(stw_finder *finder, const stw_squad *squad)
{
    attempt it = start_attempt(finder, squad);

    if (it.batches.count && !try_all_ways(&it))
        follow(&it, it.best);
}
