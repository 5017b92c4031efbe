#include "planners/up/unit_classes.h"

#include "planners/up/settle.h"

/* The filters that are known to let a leader land wherever they would let its unit. */
#define FILTERS_OF_LEADERS                                                                                           \
    (STW_FILTERS_OF_COUNTERS | stw_bit(STW_VOLUME_LIMITS) | stw_bit(STW_VOLUME_BINDING) | stw_bit(STW_VOLUME_ZONE) | \
     stw_bit(STW_DYNAMIC_RESOURCES) | stw_bit(STW_EXPENDABLE_ROOM))

static void add_need(stw_arena *arena, stw_demand *sum, uint32_t resource, stw_total amount)
{
    stw_need need = {resource, (int64_t)STW_MIN(amount, INT64_MAX)};

    STW_PUSH(arena, sum->needs, need);
    if (resource >= STW_FIRST_OTHER_RESOURCE)
        STW_PUSH(arena, sum->others, need);
}

/* Equal terms give one address, as the cursors of searches need. */
static const stw_demand *sum_of(stw_unit_classes *classes, const stw_demand *one, const stw_demand *other)
{
    stw_arena *arena = classes->course->arena;
    stw_map_value *known = STW_MAP_AT(arena, &classes->sums, one, other);

    if (!known->constant) {
        stw_demand *sum = STW_NEW(arena, stw_demand, 1);

        STW_EACH (need, one->needs)
            add_need(arena, sum, need->resource, (stw_total)need->amount + stw_demand_for(other, need->resource));
        STW_EACH (need, other->needs)
            if (!stw_demand_for(one, need->resource))
                add_need(arena, sum, need->resource, need->amount);
        sum->cpu = stw_demand_for(sum, STW_CPU);
        sum->memory = stw_demand_for(sum, STW_MEMORY);
        known->constant = sum;
    }
    return known->constant;
}

static bool has_conflict(const stw_constraints *constraints, const stw_conflict *other)
{
    STW_EACH (conflict, constraints->conflicts)
        if (conflict->counter == other->counter && conflict->exempt == other->exempt)
            return true;
    return false;
}

static bool has_spread(const stw_constraints *constraints, const stw_spread_rule *other)
{
    STW_EACH (rule, constraints->spreads)
        if (rule->pods == other->pods && rule->max_skew <= other->max_skew)
            return true;
    return false;
}

/* The follower's affinity is met within the unit. */
static const stw_constraints *merged(stw_arena *arena, const stw_constraints *unit, const stw_constraints *follower)
{
    stw_constraints *both = STW_COPY(arena, unit, 1);

    STW_COPY_LIST(arena, both->conflicts);
    STW_COPY_LIST(arena, both->spreads);
    STW_EACH (conflict, follower->conflicts)
        if (!has_conflict(unit, conflict))
            STW_PUSH(arena, both->conflicts, *conflict);
    STW_EACH (rule, follower->spreads)
        if (!has_spread(unit, rule))
            STW_PUSH(arena, both->spreads, *rule);
    return both;
}

static bool repels(const stw_class *class, const stw_class *other)
{
    STW_EACH (conflict, class->constraints->conflicts)
        if (stw_causes_conflict(other, conflict))
            return true;
    return false;
}

static const stw_class *join(stw_unit_classes *classes, const stw_class *unit, const stw_class *follower)
{
    stw_course *course = classes->course;

    if (unit->filters & ~FILTERS_OF_LEADERS || repels(unit, follower) || repels(follower, unit))
        return NULL;

    stw_class *both = STW_COPY(course->arena, unit, 1);

    both->asks = sum_of(classes, unit->asks, follower->asks);
    both->holds = sum_of(classes, unit->holds, follower->holds);
    both->constraints = merged(course->arena, unit->constraints, follower->constraints);
    both->reach = stw_common_models(course, unit->reach, follower->reach);
    both->filters |= follower->filters & STW_FILTERS_OF_COUNTERS;
    both->traits &= follower->traits | (follower->constraints->spreads.count ? 0 : STW_ORDER_FREE);
    STW_COPY_LIST(course->arena, both->counted_in);
    STW_EACH (counter, follower->counted_in)
        STW_PUSH(course->arena, both->counted_in, *counter);
    return stw_ration_of(course->scene->snapshot, both).pods && stw_may_find_a_node(course, both) ? both : NULL;
}

const stw_class *stw_unit_with(stw_unit_classes *classes, const stw_class *unit, const stw_class *follower)
{
    stw_map_value *known = STW_MAP_AT(classes->course->arena, &classes->known, unit, follower);

    if (!known->constant) {
        const stw_class *joined = join(classes, unit, follower);

        known->constant = joined ? joined : unit;
    }
    return known->constant == unit ? NULL : known->constant;
}
