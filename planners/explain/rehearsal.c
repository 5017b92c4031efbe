#include "planners/explain/rehearsal.h"

#include "kernel/filters/volume_binding.h"
#include "planners/scene/drain_rules.h"
#include "planners/scene/evict.h"

stw_rehearsal stw_start_rehearsal(stw_arena *arena, const stw_plan *plan)
{
    return (stw_rehearsal){
        .arena = arena, .plan = plan, .scene = plan->scene, .sim = stw_simulation_create(arena, plan->scene->snapshot)};
}

stw_node_id stw_rehearsed_node(const stw_rehearsal *rehearsal, stw_str name)
{
    size_t added = STW_MAP_GET(&rehearsal->new_node_ids, name, 0).number;

    return added ? (stw_node_id)added - 1 : stw_node_named(rehearsal->scene->census, name);
}

static void add_node(stw_rehearsal *rehearsal, const stw_new_node *node)
{
    size_t *id = &STW_MAP_AT(rehearsal->arena, &rehearsal->new_node_ids, node->name, 0)->number;

    if (!*id)
        *id = stw_add_node(rehearsal->sim, stw_group_named(rehearsal->scene, node->group)) + 1;
}

static void bind_claims(stw_simulation *sim, const stw_class *class, const stw_bindings *bindings, stw_node_id node)
{
    STW_EACH (binding, *bindings)
        STW_EACH (claim, class->ties->waiting_claims) {
            const stw_volume_record *volume = NULL;

            if ((*claim)->claim->key != binding->claim)
                continue;
            if (stw_judge_volume(sim, *claim, binding->volume, node, &volume) == STW_FITS)
                stw_bind_claim(sim, *claim, volume, node);
            break;
        }
}

void stw_rehearse_placements(stw_rehearsal *rehearsal)
{
    const stw_plan *plan = rehearsal->plan;
    const stw_scene *scene = rehearsal->scene;
    stw_map takes_pods = {0};

    if (!plan->is_drain)
        stw_evict(rehearsal->arena, scene, rehearsal->sim, &(stw_plan){0});
    STW_EACH (placement, plan->placements)
        STW_MAP_AT(rehearsal->arena, &takes_pods, placement->node, 0)->number = 1;
    STW_EACH (node, plan->new_nodes)
        if (STW_MAP_GET(&takes_pods, node->name, 0).number)
            add_node(rehearsal, node);
    STW_EACH (placement, plan->placements) {
        stw_pod_id pod = stw_pod_named(scene->census, placement->pod);
        stw_node_id node = stw_rehearsed_node(rehearsal, placement->node);

        if (placement->volumes)
            bind_claims(rehearsal->sim, stw_class_of(scene->snapshot, pod), placement->volumes, node);
        stw_bind(rehearsal->sim, pod, node);
    }
    stw_trail_commit(rehearsal->sim);
}

void stw_rehearse_removals(stw_rehearsal *rehearsal)
{
    const stw_plan *plan = rehearsal->plan;
    const stw_census *census = rehearsal->scene->census;

    STW_EACH (node, plan->new_nodes)
        add_node(rehearsal, node);
    if (plan->each) /* its removals are alternatives */
        return;
    STW_EACH (removal, plan->scale_down) {
        stw_remove_node(rehearsal->sim, stw_node_named(census, removal->node));
        STW_EACH (move, removal->moves)
            stw_bind(rehearsal->sim, stw_pod_named(census, move->pod), stw_rehearsed_node(rehearsal, move->to));
        stw_trail_commit(rehearsal->sim);
    }
}

stw_str stw_blocking_budget(const stw_scene *scene, stw_pod_id pod)
{
    stw_fate fate = stw_fate_of(scene, pod);

    STW_EACH (index, *stw_budgets_over(scene, pod)) {
        const stw_budget *budget = scene->budgets[*index];

        if (fate == STW_MULTIPLE_PDBS || (fate == STW_NOT_ENOUGH_PDB && budget->disruptions_allowed < 1))
            return budget->key;
    }
    return NULL;
}
