#include "planners/down/mover.h"

#include <math.h>

#include "kernel/search.h"
#include "kernel/warming.h"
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
    const stw_snapshot *snapshot = course->scene->snapshot;
    stw_mover mover = {course, course->arena, STW_NEW(course->arena, uint64_t, stw_words_for(snapshot->node_count + 1)),
                       .stuck = STW_NONE, .vacancies.arena = course->arena};

    for (stw_node_id node = 0; node < snapshot->node_count; node++)
        if (!stw_is_cordoned(snapshot, node))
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
            STW_PUSH(mover->arena, mover->pods,
                     (stw_ranked){stw_falling(stw_bulk_of(class_of(mover, pod)->asks)), pod});
    stw_rank(mover->arena, &mover->pods);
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

static stw_node_id choose(const stw_mover *mover, const stw_class *class, stw_area area, stw_fit_choice choice)
{
    const stw_simulation *sim = mover->course->sim;
    stw_node_id best = STW_NONE, node;
    double best_appeal = -INFINITY;
    stw_search search;

    stw_search_start(&search, sim, class, area);
    for (int seen = 0; seen < CHOICES && (node = stw_search_next(&search)) != STW_NONE; seen++) {
        if (!area.among && stw_is_cordoned(sim->snapshot, sim->models[node]))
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

/* Whether its taboos could keep the class off more than a few nodes. */
static bool is_widely_barred(const stw_snapshot *snapshot, const stw_class *class)
{
    STW_EACH (taboo, class->ties->taboos)
        if (snapshot->counters.items[taboo->counter].counting != STW_COUNTED_BY_ROLL)
            return true;
    return false;
}

/* Where the first host that could take the class is remembered. Most classes of one size and reach share that work. */
static stw_map_value *cursor_of(stw_mover *mover, const stw_class *class, bool *is_its_own)
{
    const stw_snapshot *snapshot = mover->course->scene->snapshot;

    *is_its_own = is_widely_barred(snapshot, class) && is_steady(snapshot, class);
    if (*is_its_own)
        return STW_MAP_AT(mover->arena, &mover->cursors, class, 0);
    return STW_MAP_AT(mover->arena, &mover->cursors, class->reach, class->asks);
}

/* The first node of the area that takes the class. It is most often the very first. */
static stw_node_id first_host(const stw_simulation *sim, const stw_class *class, stw_area hosts)
{
    bool is_first =
        hosts.first < hosts.end && stw_has_bit(hosts.among, hosts.first) && stw_fits(sim, class, hosts.first);

    return is_first ? hosts.first : stw_first_fit(sim, class, hosts);
}

/* Whether any node but its own has room for the pod, with nothing else moved. */
static bool has_room_elsewhere(stw_mover *mover, stw_pod_id pod)
{
    const stw_simulation *sim = mover->course->sim;
    const stw_class *class = class_of(mover, pod);
    stw_class bare = stw_without_ties(class);
    bool is_its_own;
    stw_map_value *cursor = cursor_of(mover, class, &is_its_own);
    stw_area hosts = {(stw_node_id)cursor->number, existing_nodes(mover), mover->hosts,
                      stw_note_vacancies(&mover->vacancies, sim, class->asks)};
    stw_node_id node = first_host(sim, is_its_own ? class : &bare, hosts);

    cursor->number = hosts.first = STW_MIN(node, hosts.end);
    if (!is_steady(sim->snapshot, class))
        class = &bare;
    else if (!is_its_own)
        node = first_host(sim, class, hosts);
    if (node == sim->nodes[pod]) {
        hosts.first = node + 1;
        node = stw_first_fit(sim, class, hosts);
    }
    return node != STW_NONE || stw_first_fit(sim, class, stw_added_nodes(sim)) != STW_NONE;
}

bool stw_has_a_chance(stw_mover *mover, stw_node_id node)
{
    const stw_course *course = mover->course;

    mover->stuck = STW_NONE;
    stw_warm_for_drain(course->sim, node);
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
    const stw_snapshot *snapshot = course->scene->snapshot;
    stw_group_id best = STW_NONE;
    double least = INFINITY;

    for (stw_group_id group = 0; group < course->scene->groups.list.count; group++) {
        if (!stw_may_open_for(course, group, class) ||
            stw_is_cordoned(snapshot, stw_model_of_template(snapshot, group)))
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
    stw_map_value *last = STW_MAP_AT(mover->arena, &mover->cursors, class->reach, 0);
    stw_node_id start = (stw_node_id)last->number,
                node = choose(mover, class, (stw_area){start, existing_nodes(mover), .among = mover->hosts}, choice);

    if (node == STW_NONE)
        node = choose(mover, class, (stw_area){0, start, .among = mover->hosts}, choice);
    last->number = node == STW_NONE ? start : node;
    return node;
}

static stw_node_id find_host(stw_mover *mover, const stw_class *class, const uint64_t *among, const search_style *style)
{
    if (style->is_in_evacuation)
        return next_host(mover, class, style->choice);

    stw_area area = {.end = existing_nodes(mover), among};
    bool is_its_own;

    if (!mover->may_open) {
        area.first = (stw_node_id)cursor_of(mover, class, &is_its_own)->number;
        area.vacant = stw_vacancies_for(&mover->vacancies, class->asks);
    }
    return choose(mover, class, area, style->choice);
}

static stw_node_id find_place(stw_mover *mover, const stw_class *class, const search_style *style)
{
    stw_node_id node = find_host(mover, class, mover->anchors ? mover->anchors : mover->hosts, style);
    stw_area added = stw_added_nodes(mover->course->sim);

    added.end = STW_MIN(added.end, style->end);
    if (node == STW_NONE)
        node = choose(mover, class, added, style->choice);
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

    stw_warm_for_drain(course->sim, node);
    list_largest_first(mover, node);
    STW_EACH (each, mover->pods)
        if (meant[each->id] < proposal->first_new)
            stw_warm_host(course->sim, meant[each->id]);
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
