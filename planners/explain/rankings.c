#include "planners/explain/rankings.h"

#include <math.h>

static int most_pods_first(const void *one, const void *other)
{
    const stw_stuck *first = one, *second = other;
    int order = STW_ORDER(second->pods.count, first->pods.count);

    return order ? order : stw_compare_text(first->pods.items[0], second->pods.items[0]);
}

static stw_stuck start_stuck(stw_arena *arena, const stw_state *state, const stw_pod *pod,
                             const stw_workload_name *workload, const stw_impasse *why)
{
    stw_stuck stuck = {.workload = workload, .why = why};

    STW_EACH_OF (use, pod->details->pvcs) {
        const stw_pvc *claim = stw_state_find(state, STW_PVCS, use->claim);

        STW_PUSH(arena, stuck.claims, use->claim);
        if (!claim || !claim->volume || !(claim->flags & STW_PVC_BIND_COMPLETED))
            STW_PUSH(arena, stuck.unbound_claims, use->claim);
    }
    return stuck;
}

void stw_rank_stuck_pods(stw_arena *arena, stw_lineages *lineages, stw_overview *overview)
{
    stw_interner *interner = lineages->state->interner;
    stw_map positions = {0};

    STW_EACH (each, overview->plan->unschedulable) {
        const stw_pod *pod = stw_state_find(lineages->state, STW_PODS, each->pod);
        const stw_workload_name *workload = &stw_lineage_of(lineages, pod)->outermost;
        const void *cause = stw_intern_text(interner, each->why->diagnosis.message);
        size_t *position =
            &STW_MAP_AT(arena, &positions, stw_intern(interner, workload, sizeof *workload), cause)->number;

        if (!*position) {
            STW_PUSH(arena, overview->stuck, start_stuck(arena, lineages->state, pod, workload, each->why));
            *position = overview->stuck.count;
        }
        STW_PUSH(arena, overview->stuck.items[*position - 1].pods, each->pod);
    }
    STW_SORT(overview->stuck, most_pods_first);
}

typedef struct {
    stw_str node;
    size_t moves;
    double saving, worth; /* net of added nodes; `worth` is by weight, which is known where a price is not */
} net_removal;

/* A node that is added for moved pods alone. Each of them bears an equal part of its price. */
typedef struct {
    const stw_offering *offering;
    size_t moves;
} replacement;

static stw_map find_replacements(stw_arena *arena, const stw_scene *scene, const stw_plan *plan)
{
    stw_map found = {0};

    STW_EACH (node, plan->new_nodes) {
        replacement added = {.offering = stw_offering_at(scene, stw_offering_for(scene, node))};

        if (!node->upcoming)
            STW_MAP_AT(arena, &found, node->name, 0)->pointer = STW_COPY(arena, &added, 1);
    }
    STW_EACH (placement, plan->placements)
        STW_MAP_AT(arena, &found, placement->node, 0)->pointer = NULL;
    STW_EACH (removal, plan->scale_down)
        STW_EACH (move, removal->moves) {
            replacement *added = STW_MAP_GET(&found, move->to, 0).pointer;

            if (added)
                added->moves++;
        }
    return found;
}

static net_removal net_of(const stw_scene *scene, const stw_map *replacements, const stw_removal *removal)
{
    const stw_offering *own = stw_offering_of(scene, stw_node_named(scene->census, removal->node));
    net_removal net = {removal->node, removal->moves.count, own->price, own->weight};

    STW_EACH (move, removal->moves) {
        const replacement *added = STW_MAP_GET(replacements, move->to, 0).pointer;

        net.saving -= added ? added->offering->price / (double)added->moves : 0;
        net.worth -= added ? added->offering->weight / (double)added->moves : 0;
    }
    return net;
}

static double worth_a_move(const net_removal *removal)
{
    return removal->moves ? removal->worth / (double)removal->moves : INFINITY;
}

static int best_first(const void *one, const void *other)
{
    int order = STW_ORDER(worth_a_move(other), worth_a_move(one));

    return order ? order : stw_by_name(one, other);
}

void stw_find_milestones(stw_arena *arena, const stw_scene *scene, stw_overview *overview)
{
    const size_t most_moves[STW_MILESTONE_COUNT] = {overview->moves / 10, overview->moves / 2, overview->moves};
    stw_map replacements = find_replacements(arena, scene, overview->plan);
    STW_LIST(net_removal) removals = {0};
    stw_milestone sum = {0};

    STW_EACH (removal, overview->plan->scale_down)
        STW_PUSH(arena, removals, net_of(scene, &replacements, removal));
    STW_SORT(removals, best_first);
    STW_EACH (removal, removals) {
        sum = (stw_milestone){sum.moves + removal->moves, sum.nodes + 1, sum.saving + removal->saving};
        for (size_t index = 0; index < STW_MILESTONE_COUNT; index++)
            if (sum.moves <= most_moves[index])
                overview->milestones[index] = sum;
    }
}

double stw_growth_cost(stw_arena *arena, const stw_scene *scene, const stw_plan *plan)
{
    stw_map replacements = scene->policy->consolidate ? find_replacements(arena, scene, plan) : (stw_map){0};
    double cost = 0;

    STW_EACH (node, plan->new_nodes) {
        const replacement *added = STW_MAP_GET(&replacements, node->name, 0).pointer;

        cost += node->upcoming || (added && (added->moves || !plan->placements.count)) ? 0 : node->price;
    }
    return cost;
}
