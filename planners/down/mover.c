#include "planners/down/mover.h"

#include <math.h>

#include "kernel/search.h"
#include "planners/drain_rules.h"
#include "planners/pack/lots.h"

/* Beyond the least, a node gets attempts while their moves stay within the effort. */
#define LEAST_ATTEMPTS 2
#define MOST_ATTEMPTS 8
#define EFFORT 64

/* A choice is made among so many of the nodes that fit. */
#define CHOICES 24

stw_mover stw_mover_start(stw_course *course)
{
    const stw_census *census = course->scene->census;
    stw_mover mover = {course, STW_NEW(course->arena, uint64_t, stw_words_for(census->node_count + 1)),
                       .stuck = STW_NONE};

    for (stw_node_id node = 0; node < census->node_count; node++)
        if (!(census->nodes[node]->flags & STW_NODE_CORDONED))
            stw_set_bit(mover.hosts, node);
    return mover;
}

static const stw_class *class_of(const stw_mover *mover, stw_pod_id pod)
{
    return stw_class_of(mover->course->scene->snapshot, pod);
}

static stw_node_id existing_nodes(const stw_mover *mover)
{
    return (stw_node_id)mover->course->scene->census->node_count;
}

static void list_largest_first(stw_mover *mover, stw_node_id node)
{
    const stw_course *course = mover->course;

    mover->pods.count = 0;
    STW_EACH_POD_ON (pod, course->sim, node)
        if (stw_fate_of(course->scene, pod) == STW_MOVES)
            STW_PUSH(course->arena, mover->pods,
                     (stw_ranked){stw_falling(stw_bulk_of(class_of(mover, pod)->asks)), pod});
    stw_rank(course->arena, &mover->pods);
}

/* Higher is better. */
static double appeal_of(const stw_simulation *sim, const stw_demand *asks, stw_node_id node, stw_fit_choice choice)
{
    double cpu = stw_worth(sim->free[STW_CPU][node], 0, 0), memory = stw_worth(0, sim->free[STW_MEMORY][node], 0);

    if (choice == STW_BEST_ALIGNED)
        return (cpu * stw_worth(asks->cpu, 0, 0) + memory * stw_worth(0, asks->memory, 0)) /
               sqrt(cpu * cpu + memory * memory + 1e-30);
    return choice == STW_TIGHTEST_FIT ? -(cpu + memory) : cpu + memory;
}

static stw_node_id choose(const stw_mover *mover, const stw_class *class, const uint64_t *among, stw_node_id first,
                          stw_node_id end, stw_fit_choice choice)
{
    const stw_simulation *sim = mover->course->sim;
    stw_node_id best = STW_NONE, node;
    double best_appeal = -INFINITY;
    stw_search search;

    stw_search_start(&search, sim, class, among, first, end);
    for (int seen = 0; seen < CHOICES && (node = stw_search_next(&search)) != STW_NONE; seen++) {
        if (!among && sim->snapshot->models[sim->models[node]]->flags & STW_NODE_CORDONED)
            continue;
        if (choice == STW_FIRST_FIT)
            return node;

        double appeal = appeal_of(sim, class->asks, node, choice);

        if (appeal > best_appeal) {
            best_appeal = appeal;
            best = node;
        }
    }
    return best;
}

/* Whether the class's filters can only get stricter as other nodes are drained. */
static bool is_steady(const stw_snapshot *snapshot, const stw_class *class)
{
    STW_EACH (taboo, class->ties->taboos)
        if (!stw_is_by_node(snapshot, taboo->counter))
            return false;
    return class->ties->taboos.count && !stw_depends_on_order(class);
}

/* Where the first host that could take the class is remembered. Classes of one size and reach share that work. */
static stw_map_value *cursor_of(stw_mover *mover, const stw_class *class)
{
    if (is_steady(mover->course->scene->snapshot, class))
        return STW_MAP_AT(mover->course->arena, &mover->cursors, class, 0);
    return STW_MAP_AT(mover->course->arena, &mover->cursors, class->reach, class->asks);
}

/* Whether any node but its own has room for the pod, with nothing else moved. */
static bool has_room_elsewhere(stw_mover *mover, stw_pod_id pod)
{
    const stw_simulation *sim = mover->course->sim;
    const stw_class *class = class_of(mover, pod);
    stw_class bare = stw_without_ties(class);
    stw_map_value *cursor = cursor_of(mover, class);
    stw_node_id existing = existing_nodes(mover), node = (stw_node_id)cursor->number;

    if (!is_steady(sim->snapshot, class))
        class = &bare;
    if (node >= existing || !stw_has_bit(mover->hosts, node) || !stw_fits(sim, class, node))
        node = stw_first_fit(sim, class, mover->hosts, node, existing);
    cursor->number = STW_MIN(node, existing);
    if (node == sim->nodes[pod])
        node = stw_first_fit(sim, class, mover->hosts, node + 1, existing);
    return node != STW_NONE || stw_first_fit(sim, class, NULL, existing, (stw_node_id)sim->node_count) != STW_NONE;
}

bool stw_has_a_chance(stw_mover *mover, stw_node_id node)
{
    const stw_course *course = mover->course;

    mover->stuck = STW_NONE;
    stw_warm_node(course->sim, node);
    STW_EACH_POD_ON (pod, course->sim, node)
        if (pod < mover->stuck && stw_fate_of(course->scene, pod) == STW_MOVES && !has_room_elsewhere(mover, pod))
            mover->stuck = pod;
    return mover->stuck == STW_NONE;
}

/* What new nodes of the group would cost for all the pods that are still to land. */
static double cost_in(const stw_mover *mover, stw_group_id group)
{
    const stw_course *course = mover->course;
    double cpu = 0, memory = 0;

    STW_EACH (each, mover->pods) {
        if (course->sim->nodes[each->id] == STW_NONE) {
            cpu += (double)class_of(mover, each->id)->holds->cpu /
                   (double)STW_MAX(stw_fresh_room(course->scene, group, STW_CPU), 1);
            memory += (double)class_of(mover, each->id)->holds->memory /
                      (double)STW_MAX(stw_fresh_room(course->scene, group, STW_MEMORY), 1);
        }
    }
    return stw_is_next_prepaid(&course->quota, group)
               ? 0
               : ceil(STW_MAX(STW_MAX(cpu, memory), 1)) * course->scene->groups.list.items[group].weight;
}

static stw_node_id open_cheapest(stw_mover *mover, const stw_class *class)
{
    stw_course *course = mover->course;
    stw_group_id best = STW_NONE;
    double least = INFINITY;

    for (stw_group_id group = 0; group < course->scene->groups.list.count; group++) {
        if (!stw_may_open_for(course, group, class) ||
            course->scene->snapshot->templates.items[group].node.flags & STW_NODE_CORDONED)
            continue;

        stw_checkpoint before = stw_course_mark(course);
        double cost = cost_in(mover, group);

        if (cost < least && stw_open_for(course, group, class) != STW_NONE) {
            least = cost;
            best = group;
            stw_course_undo(course, before);
        }
    }
    return best == STW_NONE ? STW_NONE : stw_open_for(course, best, class);
}

typedef struct {
    stw_fit_choice choice;
    bool is_in_evacuation;
    stw_node_id end; /* no node from here on is searched */
} search_style;

/* With room coming free there is no telling where the first host is. So this goes on from where it last found one. */
static stw_node_id next_host(stw_mover *mover, const stw_class *class, stw_fit_choice choice)
{
    stw_map_value *last = STW_MAP_AT(mover->course->arena, &mover->cursors, class->reach, 0);
    stw_node_id start = (stw_node_id)last->number,
                node = choose(mover, class, mover->hosts, start, existing_nodes(mover), choice);

    if (node == STW_NONE)
        node = choose(mover, class, mover->hosts, 0, start, choice);
    last->number = node == STW_NONE ? start : node;
    return node;
}

static stw_node_id find_host(stw_mover *mover, const stw_class *class, const uint64_t *among, const search_style *style)
{
    if (style->is_in_evacuation)
        return next_host(mover, class, style->choice);
    return choose(mover, class, among, mover->may_open ? 0 : (stw_node_id)cursor_of(mover, class)->number,
                  existing_nodes(mover), style->choice);
}

static stw_node_id find_place(stw_mover *mover, const stw_class *class, const search_style *style)
{
    stw_node_id node = find_host(mover, class, mover->anchors ? mover->anchors : mover->hosts, style);

    if (node == STW_NONE)
        node = choose(mover, class, NULL, existing_nodes(mover),
                      STW_MIN(style->end, (stw_node_id)mover->course->sim->node_count), style->choice);
    if (node == STW_NONE && mover->anchors)
        node = find_host(mover, class, mover->hosts, style);
    return node == STW_NONE && mover->may_open ? open_cheapest(mover, class) : node;
}

/* Lands the listed pods that are on no node yet. One that must follow another is put off. */
static bool land_the_rest(stw_mover *mover, const search_style *style)
{
    stw_course *course = mover->course;

    for (size_t moves = SIZE_MAX; moves != course->moves.count;) {
        moves = course->moves.count;
        mover->stuck = STW_NONE;
        STW_EACH (each, mover->pods) {
            const stw_class *class = class_of(mover, each->id);
            stw_node_id node = course->sim->nodes[each->id] == STW_NONE ? find_place(mover, class, style) : STW_NONE;

            if (node != STW_NONE)
                stw_move_pod(course, each->id, node);
            if (course->sim->nodes[each->id] != STW_NONE)
                continue;
            mover->stuck = each->id;
            if (!stw_depends_on_order(class))
                return false;
        }
        if (mover->stuck == STW_NONE)
            return true;
    }
    return false;
}

/* Moves the stuck pod to the front. Returns false if it was there already, with no other pod to wait for. */
static bool promote_stuck(stw_mover *mover)
{
    stw_ranked *pods = mover->pods.items;
    size_t position = 0;

    while (pods[position].id != mover->stuck)
        position++;
    memmove(&pods[1], &pods[0], position * sizeof *pods);
    pods[0].id = mover->stuck;
    return position > 0 || (mover->pods.count > 1 && stw_depends_on_order(class_of(mover, mover->stuck)));
}

bool stw_drain_node(stw_mover *mover, stw_node_id node)
{
    stw_course *course = mover->course;
    stw_checkpoint before = stw_course_mark(course);

    if (!mover->may_open && !stw_has_a_chance(mover, node))
        return false;
    list_largest_first(mover, node);
    for (size_t attempt = 0;
         attempt < LEAST_ATTEMPTS || (attempt < MOST_ATTEMPTS && attempt * mover->pods.count < EFFORT); attempt++) {
        stw_depart(course, node);
        if (land_the_rest(mover, &(search_style){(mover->choice + attempt) % STW_FIT_COUNT, false, STW_NONE}))
            return true;
        stw_course_undo(course, before);
        if (!promote_stuck(mover))
            break;
    }
    return false;
}

/* Gives back the room reserved for the listed pods that are not where they were meant to go. */
static void release_unused(stw_mover *mover, const stw_proposal *proposal, const stw_node_id *meant)
{
    STW_EACH (each, mover->pods)
        if (meant[each->id] < proposal->first_new && mover->course->sim->nodes[each->id] != meant[each->id])
            stw_release(mover->course->sim, each->id, meant[each->id]);
}

static void land_as_meant(stw_mover *mover, stw_proposal *proposal, stw_pod_id pod, stw_node_id meant)
{
    stw_simulation *sim = mover->course->sim;
    stw_mark mark = stw_trail_mark(sim);

    if (meant < proposal->first_new)
        stw_release(sim, pod, meant);

    stw_node_id node = stw_try_proposed(mover->course, proposal, meant, class_of(mover, pod));

    if (node != STW_NONE)
        stw_move_pod(mover->course, pod, node);
    else
        stw_trail_undo(sim, mark);
}

bool stw_drain_as_proposed(stw_mover *mover, stw_node_id node, stw_proposal *proposal, const stw_node_id *meant)
{
    stw_course *course = mover->course;
    stw_checkpoint before = stw_course_mark(course);

    stw_warm_node(course->sim, node);
    list_largest_first(mover, node);
    STW_EACH (each, mover->pods)
        __builtin_prefetch(&meant[each->id]);
    stw_depart(course, node);
    STW_EACH (each, mover->pods)
        if (meant[each->id] != STW_NONE)
            land_as_meant(mover, proposal, each->id, meant[each->id]);
    release_unused(mover, proposal, meant);
    if (land_the_rest(mover, &(search_style){mover->choice, true, proposal->first_new}))
        return true;
    stw_course_undo(course, before);
    STW_EACH (each, mover->pods)
        stw_forget_undone(course, proposal, meant[each->id]);
    release_unused(mover, proposal, meant);
    return false;
}
