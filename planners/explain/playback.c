#include "planners/explain/playback.h"

#include "kernel/filters/filter.h"
#include "planners/scene/evict.h"

stw_playback stw_start_playback(stw_arena *arena, const stw_plan *plan)
{
    return (stw_playback){
        .arena = arena, .plan = plan, .scene = plan->scene, .sim = stw_simulation_create(arena, plan->scene->snapshot)};
}

stw_node_id stw_playback_node_named(const stw_playback *playback, stw_str name)
{
    size_t added = STW_MAP_GET(&playback->new_node_ids, name, 0).number;

    return added ? (stw_node_id)added - 1 : stw_node_named(playback->scene->census, name);
}

static void add_node(stw_playback *playback, const stw_new_node *node)
{
    const stw_scene *scene = playback->scene;
    size_t *id = &STW_MAP_AT(playback->arena, &playback->new_node_ids, node->name, 0)->number;

    if (!*id)
        *id = stw_add_node(playback->sim, stw_offering_at(scene, stw_offering_for(scene, node))->template) + 1;
}

static void bind_claims(stw_simulation *sim, const stw_class *class, const stw_bindings *bindings, stw_node_id node)
{
    STW_EACH (binding, *bindings)
        STW_EACH (claim, class->constraints->waiting_pvcs) {
            const stw_volume_record *volume = NULL;

            if ((*claim)->claim->key != binding->claim)
                continue;
            if (stw_judge_volume(sim, *claim, binding->volume, node, &volume) == STW_FITS)
                stw_bind_pvc(sim, *claim, volume, node);
            break;
        }
}

/* Takes off its node each victim of the next preemption, if that is this landing's. */
static void preempt_if_listed(stw_playback *playback, stw_str pod, stw_str node)
{
    const stw_preemptions *all = &playback->plan->preemptions;
    const stw_preemption *next = playback->preemptions < all->count ? &all->items[playback->preemptions] : NULL;

    if (!next || next->pod != pod || next->node != node)
        return;
    playback->preemptions++;
    STW_EACH (name, next->victims) {
        stw_pod_id victim = stw_pod_named(playback->scene->census, *name);

        if (playback->sim->nodes[victim] != STW_NONE)
            stw_unbind(playback->sim, victim);
    }
}

void stw_play_placements(stw_playback *playback)
{
    const stw_plan *plan = playback->plan;
    const stw_scene *scene = playback->scene;
    stw_map takes_pods = {0};

    if (!plan->is_drain)
        stw_evict(playback->arena, scene, playback->sim, &(stw_plan){0});
    STW_EACH (placement, plan->placements)
        STW_MAP_AT(playback->arena, &takes_pods, placement->node, 0)->number = 1;
    STW_EACH (node, plan->new_nodes)
        if (plan->by_scheduler || STW_MAP_GET(&takes_pods, node->name, 0).number)
            add_node(playback, node);
    STW_EACH (placement, plan->placements) {
        stw_pod_id pod = stw_pod_named(scene->census, placement->pod);
        stw_node_id node = stw_playback_node_named(playback, placement->node);

        preempt_if_listed(playback, placement->pod, placement->node);
        if (placement->volumes)
            bind_claims(playback->sim, stw_class_of(scene->snapshot, pod), placement->volumes, node);
        stw_reserve_and_bind(playback->sim, pod, node, NULL);
    }
    stw_trail_commit(playback->sim);
}

void stw_play_removals(stw_playback *playback)
{
    const stw_plan *plan = playback->plan;
    const stw_census *census = playback->scene->census;

    STW_EACH (node, plan->new_nodes)
        add_node(playback, node);
    if (plan->each) /* its removals are alternatives */
        return;
    STW_EACH (removal, plan->scale_down) {
        stw_remove_node(playback->sim, stw_node_named(census, removal->node));
        STW_EACH (move, removal->moves) {
            preempt_if_listed(playback, move->pod, move->to);
            stw_reserve_and_bind(playback->sim, stw_pod_named(census, move->pod),
                                 stw_playback_node_named(playback, move->to), NULL);
        }
        stw_trail_commit(playback->sim);
    }
}
