#include "planners/scene/scene.h"

#include <stdlib.h>

#include "kernel/base/parallel.h"
#include "kernel/scores/scores.h"
#include "planners/reasons/device_warnings.h"
#include "planners/reasons/gang_words.h"
#include "planners/reasons/warnings.h"
#include "planners/scene/displaced.h"
#include "planners/scene/drain_rules.h"
#include "planners/scene/findings.h"
#include "planners/scene/karpenter/launches.h"
#include "planners/scene/karpenter/pools.h"
#include "planners/scene/limits.h"
#include "planners/scene/templates.h"

#define MANY_RUNS 40000

stw_group_id stw_group_named(const stw_scene *scene, stw_str name)
{
    const stw_group *groups = scene->groups.list.items;
    const stw_group *found =
        groups ? bsearch(&name, groups, scene->groups.list.count, sizeof *groups, stw_by_name) : NULL;

    return found ? (stw_group_id)(found - groups) : STW_NONE;
}

/* An upcoming node that names no claim stands for the first of its variety. */
static stw_offering_id offering_of_pool(const stw_scene *scene, stw_group_id group, const stw_new_node *node)
{
    size_t known = node->upcoming ? STW_MAP_GET(&scene->pools.offerings, node->claim, 0).number
                                  : STW_MAP_GET(&scene->pools.offerings, node->group, node->variety).number;

    STW_EACH (offering, scene->groups.offerings) {
        if (known || !node->upcoming || node->claim)
            break;
        if (offering->upcoming && offering->group == group && offering->variety == node->variety)
            known = (size_t)(offering - scene->groups.offerings.items) + 1;
    }

    const stw_offering *found = known && node->variety ? &scene->groups.offerings.items[known - 1] : NULL;

    return found && found->group == group && found->variety == node->variety ? (stw_offering_id){(uint32_t)known - 1}
                                                                             : STW_NO_OFFERING;
}

stw_offering_id stw_offering_for(const stw_scene *scene, const stw_new_node *node)
{
    stw_group_id group = stw_group_named(scene, node->group);

    if (group == STW_NONE)
        return STW_NO_OFFERING;
    if (scene->groups.list.items[group].pool)
        return offering_of_pool(scene, group, node);

    stw_offering_id id = scene->groups.list.items[group].usual;

    return stw_offering_at(scene, id)->has_template ? id : STW_NO_OFFERING;
}

static bool is_allowed(const stw_texts *lists, const char *name)
{
    size_t length = strlen(name);
    bool names_any = false;

    STW_EACH (list, *lists) {
        for (const char *item = *list; *item; item += strcspn(item, ","), item += *item == ',')
            if (strcspn(item, ",") == length && memcmp(item, name, length) == 0)
                return true;
        names_any |= **list != '\0';
    }
    return !names_any;
}

const char *stw_why_no_node_for(const stw_scene *scene, const stw_class *class, bool by_karpenter)
{
    const stw_texts *allowed = &scene->policy->allowed_scheduler_names;

    if (stw_class_has(class, STW_POD_DAEMON))
        return "a daemon pod causes no new node";
    if (by_karpenter)
        return class->shape->has_resource_claims ? "Karpenter launches no node for a pod with resource claims" : NULL;
    if (allowed->count &&
        !is_allowed(allowed, class->shape->scheduler_name ? class->shape->scheduler_name : "default-scheduler"))
        return "its scheduler is not in --allowed-scheduler-names";
    return class->details->scale_up_delay ? "it is younger than its pod-scale-up-delay" : NULL;
}

stw_arena *stw_arena_for(stw_arena *arena, const stw_state *state, const stw_policy *policy)
{
    stw_arena *child = stw_arena_child(arena);
    size_t objects = stw_state_count(state, STW_PODS) + stw_state_count(state, STW_NODES);

    child->is_large = objects > 4000;
    child->threads = objects > 100000 ? policy->threads : 1; /* a smaller answer may never use the pages they clear */
    return child;
}

static stw_scene *start_scene(stw_arena *arena, const stw_state *state, const stw_policy *policy, stw_outlook outlook)
{
    stw_scene *scene = STW_NEW(arena, stw_scene, 1);
    stw_nominee_rule nominees = outlook == STW_AS_SCHEDULER ? STW_NOMINEES_WAIT : STW_NOMINEES_RUN;

    *scene = (stw_scene){
        .state = state, .policy = policy, .census = stw_census_take(arena, state, nominees, policy->threads)};
    scene->has_scores =
        outlook == STW_AS_SCHEDULER || (outlook == STW_AS_AUTOSCALER && policy->placement == STW_SCHEDULER_PLACEMENT);
    scene->arenas = stw_arena_children(arena, (size_t)policy->threads);
    return scene;
}

static void find_fresh_room(stw_arena *arena, stw_scene *scene)
{
    const stw_snapshot *snapshot = scene->snapshot;
    size_t resources = snapshot->resources.count;

    scene->fresh_room = STW_NEW(arena, int64_t, stw_offering_count(scene) * resources);
    STW_EACH_OFFERING (id, scene) {
        int64_t *room = &scene->fresh_room[id.index * resources];
        size_t template = stw_offering_at(scene, id)->template;

        for (size_t resource = 0; resource < resources; resource++)
            room[resource] = snapshot->allocatable[resource][stw_model_of_offering(scene, id)];
        for (size_t pod = 0; pod < snapshot->templates.items[template].pods.count; pod++)
            STW_EACH (need, snapshot->classes.items[snapshot->template_class_ids[template][pod]].holds->needs)
                room[need->resource] -= STW_MIN(need->amount, room[need->resource]);
    }
}

typedef struct {
    stw_scene *scene;
    stw_builder *builder;
    stw_arena **arenas; /* by worker */
    bool has_groups;
} finishing;

static void add_warnings(stw_arena *arena, stw_scene *scene, bool has_groups)
{
    stw_add_warnings(arena, scene->census, scene->policy, scene->has_scores, &scene->warnings);
    stw_warn_of_gangs(arena, &scene->gangs, scene->census, !has_groups && !scene->has_scores, &scene->warnings);
    stw_warn_of_devices(arena, scene->snapshot, scene->has_scores, &scene->warnings);
    STW_EACH (warning, scene->groups.warnings)
        STW_PUSH(arena, scene->warnings, *warning);
}

static void finish_part(void *context, size_t part, int worker)
{
    const finishing *work = context;
    stw_scene *scene = work->scene;
    stw_arena *arena = work->arenas[worker];

    if (part == 0) {
        stw_snapshot_prepare_filters(work->builder);
        if (scene->has_scores)
            stw_prepare_scores(work->builder);
        return;
    }
    scene->gangs = stw_find_gangs(arena, scene->census);
    add_warnings(arena, scene, work->has_groups);
    if (work->has_groups) {
        find_fresh_room(arena, scene);
        stw_find_limits(arena, scene);
    }
    if (work->has_groups || scene->has_scores)
        stw_judge_classes(arena, scene);
    if (work->has_groups)
        stw_find_displaced(arena, scene);
}

/* Each worker adds little to a class, so only for very many would it fill a huge page. */
static stw_arena **arenas_for_classes(stw_arena *arena, const stw_scene *scene)
{
    stw_arena **arenas = stw_arena_children(arena, (size_t)stw_threads_for(scene));

    for (int worker = 0; worker < stw_threads_for(scene); worker++)
        arenas[worker]->is_large = scene->census->runs.count > MANY_RUNS;
    return arenas;
}

/* Once the pods have classes, the filters are independent of the warnings, the limits and the drain rules. */
static stw_scene *finish_scene(stw_arena *arena, stw_scene *scene, stw_templates templates,
                               stw_snapshot_options options)
{
    finishing work = {scene, .has_groups = options.moves_pods};

    options.vectors = stw_vectors_named(scene->policy->vectors);
    options.threads = stw_threads_for(scene);
    options.arenas = work.arenas = arenas_for_classes(arena, scene);
    options.has_scores = scene->has_scores;
    options.now = scene->policy->now;
    scene->snapshot = stw_snapshot_start(arena, scene->census, templates, options, &work.builder);
    stw_parallel_for(options.threads, 2, finish_part, &work);
    stw_snapshot_finish(work.builder);
    scene->has_pods_to_judge_singly |= scene->gangs.list.count > 0;
    if (scene->pools.count)
        stw_court_classes(arena, scene);
    return scene;
}

/* An awaited member's room is that of an upcoming node, and counts only there. */
static stw_node_ids find_closed_nodes(stw_arena *arena, const stw_scene *scene)
{
    stw_node_ids closed = {0};

    for (stw_node_id node = 0; node < scene->census->node_count; node++)
        if (stw_is_on_its_way_out(scene, node) || stw_is_on_its_way_in(scene, node))
            STW_PUSH(arena, closed, node);
    return closed;
}

/* Karpenter buys a node for a pod of any priority. */
static const stw_policy *suited(stw_arena *arena, const stw_state *state, const stw_policy *policy)
{
    if (!stw_state_count(state, STW_NODE_POOLS))
        return policy;

    stw_policy *own = STW_COPY(arena, policy, 1);

    own->expendable_pods_priority_cutoff = INT64_MIN;
    return own;
}

/* Returns their templates. */
static stw_templates add_groups(stw_arena *arena, stw_scene *scene, const stw_new_nodes *named)
{
    scene->groups = stw_find_groups(arena, scene->census, scene->policy);

    stw_templates templates = stw_make_templates(arena, scene->census, scene->policy, &scene->groups);

    STW_EACH (offering, scene->groups.offerings)
        offering->is_for_sale = offering->has_template;
    scene->pools = stw_add_pools(arena, scene->census, scene->policy, named, &scene->groups, &templates);
    scene->autoscalers = stw_list_autoscalers(arena, scene);
    return templates;
}

stw_scene *stw_set_scene_with(stw_arena *arena, const stw_state *state, const stw_policy *policy,
                              const stw_new_nodes *named)
{
    policy = suited(arena, state, policy);

    stw_scene *scene = start_scene(arena, state, policy, STW_AS_AUTOSCALER);
    stw_templates templates = add_groups(arena, scene, named);

    scene->first_named_template = templates.count;
    scene->offering_of_template = stw_new_offering_ids(arena, templates.count + named->count);
    STW_EACH_OFFERING (id, scene)
        scene->offering_of_template[stw_offering_at(scene, id)->template] = id;
    STW_EACH (node, *named) {
        stw_offering_id id = stw_offering_for(scene, node);
        stw_template template = {0};

        if (stw_is_offering(id))
            template = stw_name_template(arena, state->interner, &templates.items[stw_offering_at(scene, id)->template],
                                         node->name);
        scene->offering_of_template[templates.count] = id;
        STW_PUSH(arena, templates, template);
    }
    return finish_scene(arena, scene, templates,
                        (stw_snapshot_options){.priority_cutoff = stw_priority_cutoff(policy),
                                               .moves_pods = true,
                                               .pods_linger = policy->plays_a_change,
                                               .spares_expendable_pods = !scene->has_scores,
                                               .keeps_drained_nodes = policy->rules == STW_KUBECTL_RULES,
                                               .closed = find_closed_nodes(arena, scene)});
}

stw_scene *stw_set_scene(stw_arena *arena, const stw_state *state, const stw_policy *policy, stw_outlook outlook)
{
    if (outlook == STW_AS_AUTOSCALER)
        return stw_set_scene_with(arena, state, policy, &(stw_new_nodes){0});
    return finish_scene(arena, start_scene(arena, state, policy, outlook), (stw_templates){0},
                        (stw_snapshot_options){.priority_cutoff = INT64_MIN,
                                               .checks_tpus = true,
                                               .tries_pods_alone = outlook == STW_AS_FILTERS_ALONE,
                                               .may_overcommit = outlook == STW_AS_SCHEDULER});
}
