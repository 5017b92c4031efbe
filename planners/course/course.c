#include "planners/course/course.h"

#include "kernel/base/parallel.h"
#include "kernel/filters/filter.h"

stw_course *stw_course_start(stw_arena *arena, const stw_scene *scene)
{
    stw_course *course = STW_NEW(arena, stw_course, 1);

    *course = (stw_course){
        .scene = scene, arena, stw_simulation_create(arena, scene->snapshot), stw_usage_start(arena, scene)};
    course->stage = 1;
    course->room_indexes.arena = arena;
    course->landings = STW_NEW(arena, uint8_t, scene->census->pod_count);
    return course;
}

stw_course *stw_course_view(stw_arena *arena, const stw_course *course)
{
    stw_course *view = STW_COPY(arena, course, 1);

    view->arena = arena;
    view->room_indexes = (stw_room_indexes){.arena = arena};
    view->cursors = view->prospects = (stw_map){0};
    view->sets = NULL;
    view->choices = (stw_volume_choices){0};
    view->parties = (stw_parties){0};
    view->arenas = NULL;
    return view;
}

stw_course *stw_course_copy(stw_arena *arena, const stw_course *course)
{
    stw_course *copy = stw_course_view(arena, course);

    copy->sim = stw_simulation_copy(arena, course->sim);
    copy->usage = stw_usage_copy(arena, &course->usage);
    copy->landings = STW_COPY(arena, course->landings, course->scene->census->pod_count);
    STW_COPY_LIST(arena, copy->added);
    STW_COPY_LIST(arena, copy->placements);
    STW_COPY_LIST(arena, copy->bound_pvcs);
    STW_COPY_LIST(arena, copy->departures);
    STW_COPY_LIST(arena, copy->moves);
    STW_COPY_LIST(arena, copy->victims);
    return copy;
}

stw_arena *const *stw_arenas_of(stw_course *course)
{
    if (!course->arenas) {
        course->arenas = stw_arena_children(course->arena, (size_t)stw_threads_for(course->scene));
        course->arenas[0] = course->arena;
    }
    return course->arenas;
}

stw_checkpoint stw_course_mark(const stw_course *course)
{
    return (stw_checkpoint){stw_trail_mark(course->sim), course->sim->node_count,  course->placements.count,
                            course->bound_pvcs.count,    course->departures.count, course->moves.count,
                            course->victims.count};
}

void stw_course_undo(stw_course *course, stw_checkpoint checkpoint)
{
    for (size_t node = checkpoint.nodes; node < course->sim->node_count; node++) {
        stw_usage_open(&course->usage, stw_offering_in(course, (stw_node_id)node), -1);
        course->added.count--;
    }
    while (course->departures.count > checkpoint.departures)
        stw_usage_remove(&course->usage, course->departures.items[--course->departures.count].node, -1);
    while (course->placements.count > checkpoint.placements)
        course->landings[course->placements.items[--course->placements.count].pod]--;
    course->bound_pvcs.count = checkpoint.bound_pvcs;
    course->victims.count = checkpoint.victims;
    while (course->moves.count > checkpoint.moves)
        course->landings[course->moves.items[--course->moves.count].pod]--;
    stw_trail_undo(course->sim, checkpoint.mark);
}

const stw_node_set *stw_common_models(stw_course *course, const stw_node_set *one, const stw_node_set *other)
{
    if (one == other)
        return one;
    if (!course->sets) {
        course->sets = STW_NEW(course->arena, stw_set_maker, 1);
        stw_set_maker_start(course->sets, course->arena, course->scene->snapshot->model_count);
    }
    return stw_intersect(course->sets, one, other);
}

bool stw_next_node_may_take(const stw_course *course, stw_offering_id offering, const stw_class *class)
{
    return stw_could_take(course->scene, offering, class) && !stw_why_not_open(&course->usage, offering);
}

bool stw_may_open_for(const stw_course *course, stw_offering_id offering, const stw_class *class)
{
    if (!stw_next_node_may_take(course, offering, class))
        return false;

    bool is_launched = stw_seller_of(course->scene, offering);

    return stw_is_next_prepaid(&course->usage, offering) ||
           !(stw_why_no_node_for(course->scene, class, is_launched) ||
             (is_launched && stw_why_no_launch(&course->usage, offering, class)));
}

bool stw_may_join(stw_course *course, stw_node_id node, const stw_class *class)
{
    const stw_scene *scene = course->scene;
    const stw_total *held =
        node < scene->census->node_count ? NULL : course->added.items[node - scene->census->node_count].held;

    if (!held || stw_is_refused(scene, class))
        return !held;

    stw_offering_id offering = stw_offering_in(course, node);

    if (!stw_seller_of(scene, offering)->row->min_values)
        return true;
    course->parties.count = 0;
    STW_PUSH(course->arena, course->parties, (stw_party){class, 1});
    STW_EACH_POD_ON (pod, course->sim, node)
        STW_PUSH(course->arena, course->parties, (stw_party){stw_class_of(scene->snapshot, pod), 1});
    return !stw_missed_min_values(scene, offering, held, course->parties.items, course->parties.count);
}

stw_node_id stw_next_to_join(stw_course *course, stw_search *search)
{
    stw_node_id node;

    while ((node = stw_search_next(search)) != STW_NONE && !stw_may_join(course, node, search->class))
        continue;
    return node;
}

static bool has_cause(const stw_course *course, stw_node_id node)
{
    const stw_pool *pool = stw_seller_of(course->scene, stw_offering_in(course, node));

    STW_EACH_POD_ON (pod, course->sim, node)
        if (pool && !stw_is_outweighed(&course->usage, pool, stw_class_of(course->scene->snapshot, pod)))
            return true;
    return !pool;
}

bool stw_still_obeys_weights(const stw_course *course)
{
    const stw_scene *scene = course->scene;
    const stw_pool *pool = stw_pool_of(scene, course->departures.items[course->departures.count - 1].node);

    if (!scene->pools.overflow || !scene->policy->consolidate || !pool || !pool->limits.count)
        return true;
    if (scene->has_scores)
        return stw_all_launches_have_a_cause(&course->usage);
    for (size_t node = scene->census->node_count; node < course->sim->node_count; node++)
        if (!has_cause(course, (stw_node_id)node))
            return false;
    return true;
}

static void pay_for(stw_course *course, stw_offering_id offering)
{
    bool is_prepaid = stw_is_next_prepaid(&course->usage, offering);
    const stw_pool *pool = stw_seller_of(course->scene, offering);
    const stw_total *held =
        pool ? STW_COPY(course->arena, stw_held_in(&course->usage, pool), pool->limits.count) : NULL;

    STW_PUSH(course->arena, course->added, (stw_added_node){is_prepaid, is_prepaid ? 1 : course->stage, held});
    stw_usage_open(&course->usage, offering, 1);
}

stw_node_id stw_open(stw_course *course, stw_offering_id offering)
{
    pay_for(course, offering);
    return stw_add_node(course->sim, stw_offering_at(course->scene, offering)->template);
}

stw_node_id stw_open_for(stw_course *course, stw_offering_id offering, const stw_class *class)
{
    if (!stw_may_open_for(course, offering, class))
        return STW_NONE;

    stw_mark mark = stw_trail_mark(course->sim);
    stw_node_id node = stw_add_node(course->sim, stw_offering_at(course->scene, offering)->template);

    if (!stw_fits(course->sim, class, node)) {
        stw_trail_undo(course->sim, mark);
        return STW_NONE;
    }
    pay_for(course, offering);
    return node;
}

void stw_place(stw_course *course, stw_pod_id pod, stw_node_id node)
{
    stw_reserve_and_bind(course->sim, pod, node, &course->choices);
    STW_EACH (choice, course->choices)
        STW_PUSH(course->arena, course->bound_pvcs, (stw_bound_pvc){course->placements.count, *choice});
    course->landings[pod]++;
    STW_PUSH(course->arena, course->placements, (stw_landing){pod, node});
}

void stw_preempt(stw_course *course, stw_victim victim)
{
    if (course->sim->nodes[victim.pod] != STW_NONE)
        stw_unbind(course->sim, victim.pod);
    STW_PUSH(course->arena, course->victims, victim);
}

void stw_depart(stw_course *course, stw_node_id node)
{
    stw_remove_node(course->sim, node);
    stw_usage_remove(&course->usage, node, 1);
    STW_PUSH(course->arena, course->departures, (stw_departure){node, course->moves.count, 0, STW_NONE, 0});
}

void stw_move_pod(stw_course *course, stw_pod_id pod, stw_node_id node)
{
    stw_departure *departure = &course->departures.items[course->departures.count - 1];
    const stw_class *class = stw_class_of(course->scene->snapshot, pod);

    if (class->constraints->spreads.count && pod < departure->held_back &&
        stw_spread_needs_deletion(course->sim, class, departure->node, node))
        departure->held_back = pod;
    departure->move_count++;
    stw_reserve_and_bind(course->sim, pod, node, NULL);
    course->landings[pod]++;
    STW_PUSH(course->arena, course->moves, (stw_landing){pod, node});
}

typedef struct {
    const stw_course *start;
    size_t first;
    stw_strategy *strategy;
    const void *context;
    stw_arena **arenas;
    stw_course **courses;
} race;

static void run_strategy(void *context, size_t index, int worker)
{
    const race *all = context;

    (void)worker;
    all->courses[index] = stw_course_copy(all->arenas[index], all->start);
    all->strategy(all->courses[index], all->first + index, all->context);
}

stw_course *stw_race(const stw_course *start, stw_course *best, size_t first, size_t end, stw_strategy *strategy,
                     stw_preference *is_better, const void *context)
{
    size_t count = end > first ? end - first : 0;
    race all = {start,
                first,
                strategy,
                context,
                stw_arena_children(start->arena, count),
                STW_NEW(start->arena, stw_course *, count)};

    stw_parallel_for(start->scene->policy->threads, count, run_strategy, &all);
    for (size_t index = 0; index < count; index++)
        if (!best || is_better(all.courses[index], best))
            best = all.courses[index];
    for (size_t index = 0; index < count; index++)
        if (all.courses[index] != best)
            stw_arena_release(all.arenas[index]);
    return best;
}
