#include "planners/record.h"

#include <math.h>

#include "planners/down/cautions.h"
#include "planners/down/waves.h"
#include "planners/new_names.h"

static void list_new_node(stw_namer *namer, stw_plan *plan, stw_group_id group, bool upcoming)
{
    stw_new_node node = {stw_next_name(namer, group), namer->scene->groups.list.items[group].name, upcoming};

    STW_PUSH(namer->arena, plan->new_nodes, node);
}

static void list_new_nodes(stw_course *course, stw_plan *plan)
{
    const stw_scene *scene = course->scene;
    size_t existing = scene->census->node_count, group_count = scene->groups.list.count;
    int64_t *used = STW_NEW(course->arena, int64_t, group_count),
            *upcoming = STW_NEW(course->arena, int64_t, group_count);
    stw_namer namer = {.arena = course->arena, .scene = scene};

    course->added_names = STW_NEW(course->arena, stw_str, course->sim->node_count - existing);
    for (size_t index = 0; existing + index < course->sim->node_count; index++) {
        stw_group_id id = (stw_group_id)stw_template_of(course->sim, (stw_node_id)(existing + index));
        bool is_upcoming = course->is_prepaid.items[index] && upcoming[id] < scene->groups.list.items[id].upcoming;

        list_new_node(&namer, plan, id, is_upcoming);
        course->added_names[index] = plan->new_nodes.items[index].name;
        (is_upcoming ? upcoming : used)[id]++;
    }
    /* A group that grows lists the nodes that take no pod as well. */
    for (stw_group_id id = 0; id < group_count; id++) {
        const stw_group *group = &scene->groups.list.items[id];
        int64_t added = stw_added_to(&course->quota, id);

        if (!added)
            continue;
        STW_PUSH(course->arena, plan->scale_up, (stw_growth){group->name, group->size, group->size + added});
        while (upcoming[id]++ < group->upcoming)
            list_new_node(&namer, plan, id, true);
        while (used[id]++ < added)
            list_new_node(&namer, plan, id, false);
    }
    STW_SORT(plan->new_nodes, stw_by_name);
}

static void list_placements(const stw_course *course, stw_plan *plan)
{
    stw_bindings *bindings = NULL;

    STW_RESERVE(course->arena, plan->placements, course->placements.count);
    STW_EACH (landing, course->placements)
        STW_PUSH(
            course->arena, plan->placements,
            (stw_placement){course->scene->census->pods[landing->pod]->key, stw_name_of(course, landing->node), NULL});
    STW_EACH (bound, course->bound_claims) {
        stw_placement *placement = &plan->placements.items[bound->placement];
        const stw_volume_record *volume = bound->choice.volume;

        if (!bindings || !placement->volumes)
            placement->volumes = bindings = STW_NEW(course->arena, stw_bindings, 1);
        STW_PUSH(course->arena, *bindings,
                 (stw_binding){bound->choice.claim->claim->key, volume ? volume->volume->key : NULL});
        STW_SORT(*bindings, stw_by_name);
    }
}

stw_removal stw_record_departure(stw_arena *arena, const stw_course *course, const stw_departure *departure)
{
    const stw_scene *scene = course->scene;
    const stw_census *census = scene->census;
    const stw_group *group = stw_group_of(scene, departure->node);
    stw_removal removal = {census->nodes[departure->node]->key, group ? group->name : NULL, 1,
                           .price = group ? group->price : NAN};

    STW_EACH_RESIDENT (pod, census, departure->node)
        __builtin_prefetch(&census->pods[*pod]);
    stw_warm_node(course->sim, departure->node);
    STW_EACH_RESIDENT (pod, census, departure->node)
        __builtin_prefetch(census->pods[*pod]);
    STW_RESERVE(arena, removal.moves, departure->move_count);
    for (size_t index = departure->first_move; index < departure->first_move + departure->move_count; index++) {
        stw_landing move = course->moves.items[index];

        STW_PUSH(arena, removal.moves, (stw_move){census->pods[move.pod]->key, stw_name_of(course, move.node)});
    }
    STW_EACH_RESIDENT (pod, census, departure->node) {
        const stw_class *class = stw_class_of(scene->snapshot, *pod);

        if (stw_class_has(class, STW_POD_DAEMON) && course->sim->nodes[*pod] == STW_NONE &&
            !stw_is_expendable(scene->snapshot, class))
            STW_PUSH(arena, removal.daemon_pods, census->pods[*pod]->key);
    }
    stw_add_cautions(arena, course, departure, &removal);
    return removal;
}

/* Adds the daemon pods that were pending, and that the plan has placed on a node which then goes. */
static void add_placed_daemons(const stw_course *course, stw_plan *plan)
{
    STW_EACH (placement, course->placements) {
        if (course->sim->nodes[placement->pod] != STW_NONE ||
            !stw_pod_has(course->scene->census->pods[placement->pod], STW_POD_DAEMON))
            continue;
        STW_EACH (removal, plan->scale_down) {
            if (removal->node == stw_name_of(course, placement->node)) {
                STW_PUSH(course->arena, removal->daemon_pods, course->scene->census->pods[placement->pod]->key);
                STW_SORT(removal->daemon_pods, stw_by_name);
            }
        }
    }
}

static void list_removals(const stw_course *course, stw_plan *plan)
{
    stw_wave wave = stw_wave_start(course->arena, course->scene);

    STW_RESERVE(course->arena, plan->scale_down, course->departures.count);
    STW_EACH (departure, course->departures) {
        stw_removal removal = stw_record_departure(course->arena, course, departure);
        size_t end = departure->first_move + departure->move_count;
        bool is_full = false;

        for (size_t index = departure->first_move; index < end; index++)
            is_full |= stw_used_up_budget(&wave, course->moves.items[index].pod) != NULL;
        wave.number += is_full;
        for (size_t index = departure->first_move; index < end; index++)
            stw_wave_spend(&wave, course->moves.items[index].pod);
        removal.wave = wave.number;
        STW_PUSH(course->arena, plan->scale_down, removal);
    }
    add_placed_daemons(course, plan);
}

void stw_record(stw_course *course, stw_plan *plan)
{
    plan->scene = course->scene;
    plan->summary = stw_summarise(course);
    list_new_nodes(course, plan);
    list_placements(course, plan);
    list_removals(course, plan);
}

stw_summary stw_summarise(const stw_course *course)
{
    const stw_scene *scene = course->scene;
    int64_t *changes = STW_NEW(course->arena, int64_t, scene->groups.list.count);

    for (stw_group_id group = 0; group < scene->groups.list.count; group++)
        changes[group] = stw_added_to(&course->quota, group) - course->quota.removed[group];
    return (stw_summary){
        .nodes = scene->census->node_count,
        .pods = scene->census->unfinished_pods,
        .pending_pods = scene->census->pending.count,
        .cost_before = stw_cost_of(scene, NULL),
        .cost_after = stw_cost_of(scene, changes),
        .cost_floor = NAN,
    };
}
