/* Thousands of classes may be stuck before hundreds of groups. So the groups are asked only about one class of each
 * likeness, and about those others whose own counters or volumes have a say. */
#include "planners/up/group_reasons.h"

#include "kernel/base/rank.h"
#include "kernel/filters/filter.h"
#include "planners/reasons/diagnosis.h"
#include "planners/scene/karpenter/launches.h"

/* The classes that are tried on one fresh node before the next is made. */
#define CLASSES_AT_ONCE 128

typedef struct {
    stw_plea plea;
    bool is_personal; /* on some fresh node, it got as far as one of its dynamic filters */
} hearing;

typedef STW_LIST(hearing *) hearings;
typedef STW_LIST(int64_t) amounts;

typedef struct {
    stw_course *course;
    stw_interner *interner;
    stw_arena *arena;
    amounts *rooms; /* by resource: what the fresh nodes have free, rising */
    stw_map views;
    STW_LIST(uintptr_t) key;
} court;

void stw_share_groups(stw_interner *interner, stw_impasse *impasse)
{
    const char *last = NULL, *interned = NULL;

    STW_EACH (refusal, impasse->groups) {
        if (refusal->reason != last)
            interned = stw_intern_text(interner, last = refusal->reason);
        refusal->reason = interned;
    }
    impasse->groups.items =
        (stw_group_refusal *)STW_INTERN_LIST(interner, impasse->groups.items, impasse->groups.count);
    impasse->groups.capacity = impasse->groups.count;
}

/* What a filter says of a fresh node comes before what a limit does. `node` is STW_NONE where there is no template. */
static const char *why_not_on(stw_arena *arena, const stw_course *course, const stw_class *class,
                              stw_offering_id offering, stw_node_id node)
{
    const stw_pool *pool = stw_group_of_offering(course->scene, offering)->pool;
    const char *reason = node == STW_NONE ? NULL : stw_why_refused(arena, course->sim, class, node);

    reason = pool && pool->why_none ? pool->why_none : reason;
    reason = reason ? reason : stw_why_not_open(&course->usage, offering);
    reason = reason ? reason : stw_why_no_node_for(course->scene, class, pool);
    reason = reason || !pool ? reason : stw_why_no_launch(&course->usage, offering, class);
    return reason ? reason : "no node was found for it";
}

/* STW_FILTER_COUNT if it has none. */
static stw_filter_id first_dynamic_filter(const stw_class *class)
{
    return (stw_filter_id)__builtin_ctzll(class->filters | stw_bit(STW_FILTER_COUNT));
}

static bool reaches_dynamic_filters(const stw_simulation *sim, const stw_class *class, stw_node_id node)
{
    return class->filters && !class->constraints->prefilter_refusal &&
           stw_filter_of(stw_first_refusal(sim, class, node)) >= first_dynamic_filter(class);
}

/* Tries each class on a fresh node of the group's offering that suits it best. */
static void ask_group(stw_arena *arena, stw_course *course, hearings some, const stw_group *group)
{
    stw_mark mark = stw_trail_mark(course->sim);
    stw_offering_id last = STW_NO_OFFERING;
    stw_node_id node = STW_NONE;

    STW_EACH (each, some) {
        stw_plea plea = (*each)->plea;
        stw_offering_id id = stw_nearest_offering(&course->usage, group, plea.class);
        const stw_offering *offering = stw_offering_at(course->scene, id);

        if (id.index != last.index) {
            stw_trail_undo(course->sim, mark);
            node = offering->has_template ? stw_add_node(course->sim, offering->template) : STW_NONE;
            last = id;
        }
        if (!(*each)->is_personal && node != STW_NONE)
            (*each)->is_personal = reaches_dynamic_filters(course->sim, plea.class, node);
        STW_PUSH(arena, plea.impasse->groups,
                 (stw_group_refusal){group->name, why_not_on(arena, course, plea.class, id, node)});
    }
    stw_trail_undo(course->sim, mark);
}

static void hear(stw_course *course, hearings all)
{
    const stw_scene *scene = course->scene;
    stw_arena *scratch = stw_arena_child(course->arena);

    scratch->is_large = false;
    for (size_t first = 0; first < all.count; first += CLASSES_AT_ONCE) {
        hearings some = {&all.items[first], .count = STW_MIN(all.count - first, CLASSES_AT_ONCE)};

        STW_EACH (each, some)
            STW_RESERVE(scratch, (*each)->plea.impasse->groups, scene->groups.list.count);
        STW_EACH (group, scene->groups.list)
            ask_group(scratch, course, some, group);
        STW_EACH (each, some)
            stw_share_groups(scene->state->interner, (*each)->plea.impasse);
        stw_arena_release(scratch);
    }
}

void stw_ask_groups(stw_course *course, const stw_class *class, stw_impasse *impasse)
{
    hearing only = {.plea = {class, impasse}}, *each = &only;

    STW_EACH (group, course->scene->groups.list)
        ask_group(course->arena, course, (hearings){&each, 1, 1}, group);
}

static int by_amount(const void *one, const void *other)
{
    return STW_ORDER(*(const int64_t *)one, *(const int64_t *)other);
}

static void measure_rooms(court *it)
{
    stw_simulation *sim = it->course->sim;
    size_t resources = sim->snapshot->resources.count;
    stw_mark mark = stw_trail_mark(sim);

    it->rooms = STW_NEW(it->arena, amounts, resources);
    STW_EACH (offering, it->course->scene->groups.offerings) {
        if (!offering->has_template)
            continue;

        stw_node_id node = stw_add_node(sim, offering->template);

        for (size_t resource = 0; resource < resources; resource++)
            STW_PUSH(it->arena, it->rooms[resource], sim->free[resource][node]);
        stw_trail_undo(sim, mark);
    }
    for (size_t resource = 0; resource < resources; resource++)
        STW_SORT(it->rooms[resource], by_amount);
}

/* One address for all sets that have the same templates. It is null for none. */
static const void *view_of(court *it, const stw_node_set *set)
{
    const stw_snapshot *snapshot = it->course->scene->snapshot;
    size_t first = snapshot->node_count / 64, end = STW_MAX(set->end, first);
    stw_map_value *known = STW_MAP_AT(it->arena, &it->views, set, 0);

    if (!known->constant) {
        STW_LIST(uint64_t) words = {0};

        for (size_t word = first; word < end; word++) {
            uint64_t models =
                stw_set_word(set, word) & (word == first ? ~(stw_bit(snapshot->node_count) - 1) : UINT64_MAX);

            if (models) {
                STW_PUSH(it->arena, words, word);
                STW_PUSH(it->arena, words, models);
            }
        }
        known->constant =
            stw_intern(it->interner, words.count ? (const void *)words.items : "", words.count * sizeof *words.items);
    }
    return stw_size(known->constant) ? known->constant : NULL;
}

static void add_to_key(court *it, uintptr_t word)
{
    STW_PUSH(it->arena, it->key, word);
}

/* Two amounts are alike if the same fresh nodes lack them. A NodePool looks at more than that. */
static void add_needs_to_key(court *it, const stw_class *class)
{
    const stw_scene *scene = it->course->scene;

    if (!it->rooms)
        measure_rooms(it);
    add_to_key(it, scene->pools.count ? (uintptr_t) class : first_dynamic_filter(class));
    add_to_key(it, (uintptr_t)stw_why_no_node_for(scene, class, false));
    STW_EACH (need, class->asks->needs) {
        const amounts *rooms = &it->rooms[need->resource];

        add_to_key(it, need->resource);
        add_to_key(it, stw_count_below(rooms->items, rooms->count, need->amount));
    }
}

/* One address for the classes that the groups refuse alike, as long as no dynamic filter is reached. */
static const void *likeness_of(court *it, const stw_class *class)
{
    const stw_static_verdicts *verdicts = class->static_verdicts;
    const char *refusal = class->constraints->prefilter_refusal;

    it->key.count = 0;
    add_to_key(it, refusal ? (uintptr_t)stw_intern_text(it->interner, refusal) : 0);
    for (stw_filter_id filter = 0; filter < STW_FILTER_COUNT; filter++)
        if (verdicts->by_filter[filter])
            add_to_key(it, (uintptr_t)view_of(it, verdicts->by_filter[filter]));
    if (view_of(it, verdicts->by_all) || verdicts->refuse_after_resources)
        add_needs_to_key(it, class);
    return STW_INTERN_LIST(it->interner, it->key.items, it->key.count);
}

void stw_answer_pleas(stw_course *course, const stw_pleas *pleas)
{
    court it = {course, course->scene->state->interner, .arena = course->arena};
    hearing *all = STW_NEW(it.arena, hearing, pleas->count), **leaders = STW_NEW(it.arena, hearing *, pleas->count);
    hearings first = {0}, second = {0};
    stw_map by_likeness = {0};

    for (size_t index = 0; index < pleas->count; index++) {
        stw_map_value *known = STW_MAP_AT(it.arena, &by_likeness, likeness_of(&it, pleas->items[index].class), 0);

        all[index].plea = pleas->items[index];
        if (!known->pointer) {
            known->pointer = &all[index];
            STW_PUSH(it.arena, first, &all[index]);
        }
        leaders[index] = known->pointer;
    }
    hear(course, first);
    for (size_t index = 0; index < pleas->count; index++) {
        if (leaders[index]->is_personal && leaders[index] != &all[index])
            STW_PUSH(it.arena, second, &all[index]);
        else
            all[index].plea.impasse->groups = leaders[index]->plea.impasse->groups;
    }
    hear(course, second);
}
