#include "planners/savings/alternative.h"

#include <math.h>

#include "planners/answers/answers.h"
#include "planners/explain/blockers.h"
#include "planners/scene/limits.h"

static void release_state(void *state)
{
    stw_state_release(state);
}

stw_texts stw_copy_texts_to(stw_arena *arena, const stw_texts *texts)
{
    stw_texts copy = {0};

    STW_EACH (text, *texts)
        STW_PUSH(arena, copy, stw_format(arena, "%s", *text));
    return copy;
}

stw_alternative *stw_start_alternative(stw_arena *arena, const stw_state *state, const stw_policy *policy)
{
    stw_arena *own = stw_arena_child(arena);
    stw_alternative *alternative = STW_NEW(own, stw_alternative, 1);

    *alternative = (stw_alternative){.arena = own, .state.interner = state->interner, .policy = *policy};
    alternative->policy.groups_with_no_minimum = stw_copy_texts_to(own, &policy->groups_with_no_minimum);
    *stw_arena_place_for(own, release_state) = &alternative->state;
    stw_state_merge(&alternative->state, state);
    return alternative;
}

stw_alternative *stw_fork_alternative(stw_arena *arena, const stw_alternative *other)
{
    stw_alternative *alternative = stw_start_alternative(arena, &other->state, &other->policy);

    alternative->flags = stw_copy_texts_to(alternative->arena, &other->flags);
    return alternative;
}

void stw_end_alternative(stw_alternative *alternative)
{
    stw_arena_release(alternative->arena);
}

void stw_plan_alternative(stw_alternative *alternative)
{
    alternative->plan = stw_make_plan(alternative->arena, &alternative->state, &alternative->policy);
    alternative->plan->blockers = stw_find_blockers(alternative->arena, alternative->plan);
    alternative->footprint = stw_footprint_of(alternative->plan);
}

static void count_node(stw_footprint *footprint, const stw_node *node, const stw_offering *offering, int sign)
{
    const stw_amount *size = node->capacity ? node->capacity : node->allocatable;

    footprint->nodes += sign;
    footprint->cores += sign * (double)stw_amount_named(size, "cpu") / 1000;
    footprint->gib += sign * (double)stw_amount_named(size, "memory") / (1 << 30);
    footprint->weight += sign * offering->weight;
    *(isnan(offering->price) ? &footprint->unpriced : &footprint->priced) += sign * offering->weight;
}

stw_footprint stw_footprint_of(const stw_plan *plan)
{
    const stw_scene *scene = plan->scene;
    stw_footprint footprint = {.stuck_pods = plan->unschedulable.count,
                               .strands = stw_strands_a_pod(&plan->rehearsal),
                               .has_prices = stw_has_prices(scene)};

    STW_EACH (node, plan->new_nodes) {
        stw_offering_id id = stw_offering_for(scene, node);

        if (!node->upcoming)
            count_node(&footprint, &stw_template_of_offering(scene, id)->node, stw_offering_at(scene, id), 1);
    }
    STW_EACH (removal, plan->scale_down) {
        stw_node_id node = stw_node_named(scene->census, removal->node);

        count_node(&footprint, scene->census->nodes[node], stw_offering_of(scene, node), -1);
        footprint.moves += (int64_t)removal->moves.count;
    }
    return footprint;
}

/* Rid of the noise of two long sums. */
static double less(double one, double other)
{
    return fabs(one - other) < STW_LEAST_WEIGHT ? 0 : one - other;
}

stw_saving stw_saving_between(const stw_footprint *before, const stw_footprint *after)
{
    bool is_priced = (before->has_prices || after->has_prices) && less(before->unpriced, after->unpriced) == 0;

    return (stw_saving){before->nodes - after->nodes, less(before->cores, after->cores), less(before->gib, after->gib),
                        is_priced ? less(before->priced, after->priced) : NAN, after->moves - before->moves};
}

bool stw_is_cheaper(const stw_footprint *after, const stw_footprint *before)
{
    return less(before->weight, after->weight) > 0;
}

bool stw_is_as_safe(const stw_footprint *after, const stw_footprint *before)
{
    return after->stuck_pods <= before->stuck_pods && after->strands <= before->strands;
}

bool stw_removes_any(stw_arena *scratch, const stw_plan *plan, const stw_names *nodes)
{
    stw_map wanted = {0};

    STW_EACH (node, *nodes)
        STW_MAP_AT(scratch, &wanted, *node, 0)->number = true;
    STW_EACH (removal, plan->scale_down)
        if (STW_MAP_GET(&wanted, removal->node, 0).number)
            return true;
    return false;
}
