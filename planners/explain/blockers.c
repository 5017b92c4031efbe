#include "planners/explain/blockers.h"

#include <math.h>

#include "planners/scene/drain_rules.h"
#include "planners/scene/eligibility.h"

typedef struct {
    stw_playback playback; /* after the placements */
    stw_lineages lineages;
    stw_blockers found;
    stw_map positions;   /* of each blocker, plus one */
    stw_numbers holding; /* the blockers of the node in hand */
} search;

static const stw_pdb *blocking_budget(const stw_scene *scene, stw_pod_id pod, stw_drainability drainability)
{
    STW_EACH (index, *stw_pdbs_over(scene, pod)) {
        const stw_pdb *budget = scene->pdbs[*index];

        if (drainability == STW_MULTIPLE_PDBS ||
            (drainability == STW_NOT_ENOUGH_PDB && budget->disruptions_allowed < 1))
            return budget;
    }
    return NULL;
}

stw_blocker stw_blocker_of_pod(const stw_playback *playback, stw_lineages *lineages, stw_pod_id pod)
{
    const stw_scene *scene = playback->scene;
    const stw_pod *row = scene->census->pods[pod];
    stw_node_id node = playback->sim->nodes[pod];
    stw_drainability drainability = stw_drainability_on(scene, pod, node);

    if (drainability < STW_WAITS)
        return (stw_blocker){.reason = STW_REMOVABLE};
    return (stw_blocker){.reason = drainability == STW_WAITS ? STW_BLOCKED_BY_ON_COMPLETION_POD : STW_BLOCKED_BY_POD,
                         .drainability = drainability,
                         .subject = stw_lineage_of(lineages, row)->outermost,
                         .is_karpenters = node < scene->census->node_count && stw_is_karpenters(&scene->pools, node),
                         .budget = blocking_budget(scene, pod, drainability),
                         .volumes = drainability == STW_LOCAL_STORAGE_REQUESTED ? row->details->local_volumes : NULL};
}

bool stw_is_same_blocker(const stw_blocker *one, const stw_blocker *other)
{
    return one->subject.kind == other->subject.kind && one->subject.key == other->subject.key &&
           one->reason == other->reason && one->drainability == other->drainability &&
           one->is_karpenters == other->is_karpenters;
}

static const stw_str *names_of_both(const search *work, const stw_str *one, const stw_str *other)
{
    stw_names all = {STW_COPY(work->playback.arena, one, STW_LENGTH(one)), STW_LENGTH(one), STW_LENGTH(one)};

    STW_EACH_OF (name, other) {
        bool is_new = true;

        STW_EACH_OF (known, one)
            is_new &= *known != *name;
        if (is_new)
            STW_PUSH(work->playback.arena, all, *name);
    }
    STW_SORT(all, stw_by_name);
    return STW_INTERN_LIST(work->playback.scene->state->interner, all.items, all.count);
}

static double price_of(const stw_offering *offering)
{
    return offering ? offering->price : NAN;
}

static double weight_of(const stw_offering *offering)
{
    return offering ? offering->weight : 0;
}

static void add_hold(search *work, stw_node_id node, stw_blocker blocker)
{
    stw_arena *arena = work->playback.arena;
    const stw_scene *scene = work->playback.scene;
    stw_str name = scene->census->nodes[node]->key;
    uintptr_t identity[] = {(uintptr_t)blocker.subject.kind, blocker.reason, blocker.drainability,
                            blocker.is_karpenters};
    const void *cause = stw_intern(scene->state->interner, identity, sizeof identity);
    size_t *position = &STW_MAP_AT(arena, &work->positions, blocker.subject.key, cause)->number;

    if (!*position) {
        STW_PUSH(arena, work->found.list, blocker);
        *position = work->found.list.count;
    }

    stw_blocker *known = &work->found.list.items[*position - 1];

    if (blocker.budget && known->budget && stw_by_name(blocker.budget, known->budget) < 0)
        known->budget = blocker.budget;
    if (blocker.volumes != known->volumes)
        known->volumes = names_of_both(work, known->volumes, blocker.volumes);
    if (known->nodes.count && known->nodes.items[known->nodes.count - 1] == name)
        return;
    STW_PUSH(arena, known->nodes, name);
    known->cost += price_of(stw_offering_of(scene, node));
    known->weight += weight_of(stw_offering_of(scene, node));
    STW_PUSH(arena, work->holding, (uint32_t)*position - 1);
}

/* Lifting a blocker frees nothing where the node is kept for a reason that nobody can lift. */
static bool may_be_lifted(stw_node_reason reason)
{
    return reason == STW_BLOCKED_BY_POD || reason == STW_BLOCKED_BY_ON_COMPLETION_POD ||
           reason == STW_DISRUPTION_BUDGET_SPENT || reason == STW_NOT_EMPTY || reason == STW_MIN_SIZE_REACHED ||
           reason == STW_DISABLED_BY_ANNOTATION;
}

/* Nor where it is busy, which these two reasons hide. */
static bool is_busy(const search *work, stw_node_id node, stw_node_reason reason)
{
    return (reason == STW_MIN_SIZE_REACHED || reason == STW_DISABLED_BY_ANNOTATION) &&
           stw_ineligibilities(work->playback.scene, work->playback.sim, node) &
               (1U << STW_NOT_UNDERUTILIZED | 1U << STW_OTHER_REASON);
}

static void add_holds_by_settings(search *work, stw_node_id node, stw_node_reason reason)
{
    const stw_scene *scene = work->playback.scene;
    stw_interner *interner = scene->state->interner;
    const stw_node *row = scene->census->nodes[node];
    const stw_group *group = stw_group_of(scene, node);
    bool is_karpenters = stw_is_karpenters(&scene->pools, node);
    uint32_t forbidding = is_karpenters ? STW_NODE_DO_NOT_DISRUPT : STW_NODE_SCALE_DOWN_DISABLED;

    if (group && (reason == STW_MIN_SIZE_REACHED || reason == STW_DISRUPTION_BUDGET_SPENT || reason == STW_NOT_EMPTY))
        add_hold(
            work, node,
            (stw_blocker){.reason = reason,
                          .subject = {stw_intern_text(interner, group->pool ? "NodePool" : "NodeGroup"), group->name},
                          .is_karpenters = is_karpenters,
                          .min_size = group->min_size});
    if (!work->playback.plan->is_drain && row->flags & forbidding)
        add_hold(work, node,
                 (stw_blocker){.reason = STW_DISABLED_BY_ANNOTATION,
                               .subject = {stw_intern_text(interner, "Node"), row->key},
                               .is_karpenters = is_karpenters});
}

static void add_holds(search *work, stw_node_id node, stw_node_reason reason)
{
    const stw_offering *offering = stw_offering_of(work->playback.scene, node);

    work->holding.count = 0;
    add_holds_by_settings(work, node, reason);
    STW_EACH_POD_ON (pod, work->playback.sim, node) {
        stw_blocker blocker = stw_blocker_of_pod(&work->playback, &work->lineages, pod);

        if (blocker.reason)
            add_hold(work, node, blocker);
    }
    if (work->holding.count == 1) {
        stw_blocker *only = &work->found.list.items[work->holding.items[0]];

        only->held_alone++;
        only->cost_alone += price_of(offering);
        only->weight_alone += weight_of(offering);
    }
    work->found.nodes++;
    work->found.cost += price_of(offering);
}

static int dearest_first(const void *one, const void *other)
{
    const stw_blocker *first = one, *second = other;
    int order = STW_ORDER(second->weight_alone, first->weight_alone);

    order = order ? order : STW_ORDER(second->held_alone, first->held_alone);
    order = order ? order : STW_ORDER(second->weight, first->weight);
    order = order ? order : STW_ORDER(second->nodes.count, first->nodes.count);
    order = order ? order : stw_compare_text(first->subject.key, second->subject.key);
    order = order ? order : stw_compare_text(first->subject.kind, second->subject.kind);
    order = order ? order : STW_ORDER(first->reason, second->reason);
    order = order ? order : STW_ORDER(first->drainability, second->drainability);
    return order ? order : STW_ORDER(first->is_karpenters, second->is_karpenters);
}

/* Most plans have none, and pay for no playback. */
stw_blockers stw_find_blockers(stw_arena *arena, const stw_plan *plan)
{
    search work = {.lineages = {.arena = arena, .state = plan->scene->state}};

    STW_EACH (kept, plan->unremovable) {
        if (!may_be_lifted(kept->reason))
            continue;
        if (!work.playback.sim) {
            work.playback = stw_start_playback(arena, plan);
            stw_play_placements(&work.playback);
        }

        stw_node_id node = stw_node_named(plan->scene->census, kept->node);

        if (!is_busy(&work, node, kept->reason))
            add_holds(&work, node, kept->reason);
    }
    STW_SORT(work.found.list, dearest_first);
    return work.found;
}
