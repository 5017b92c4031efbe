/* The spread that kube-scheduler gives a pod that asks for none. */
#include "kernel/snapshot/builder.h"
#include "kernel/state/matching.h"

typedef STW_LIST(stw_requirement) requirements;

static bool has_defaults_to_read(const stw_builder *builder)
{
    return builder->snapshot->options.has_scores || stw_state_count(builder->state, STW_SCHEDULER_CONFIGURATIONS);
}

void stw_start_default_spreads(stw_builder *builder)
{
    if (!has_defaults_to_read(builder))
        return;
    builder->defaults = STW_NEW(builder->arena, stw_defaults, builder->snapshot->classes.count);
    builder->services = (const stw_service **)stw_state_sorted(builder->arena, builder->state, STW_SERVICES);
    for (uint32_t number = 0; number < stw_state_count(builder->state, STW_SERVICES); number++)
        stw_selector_index_add(builder->arena, &builder->service_index, builder->services[number]->namespace_name,
                               builder->services[number]->selector, number);
}

/* A requirement takes the place of an earlier one on its key. */
static void merge(stw_arena *arena, requirements *joint, const stw_requirement *selector)
{
    STW_EACH_OF (requirement, selector) {
        size_t position = 0;

        while (position < joint->count && joint->items[position].key != requirement->key)
            position++;
        if (position < joint->count)
            joint->items[position] = *requirement;
        else
            STW_PUSH(arena, *joint, *requirement);
    }
}

static void add_services(stw_builder *builder, const stw_class *class, requirements *joint)
{
    stw_selector_index_find(builder->arena, &builder->service_index, class->shape->namespace_name, class->labels,
                            &builder->found);
    STW_EACH (number, builder->found) {
        const stw_service *service = builder->services[*number];

        if (service->namespace_name == class->shape->namespace_name && stw_selects(service->selector, class->labels))
            merge(builder->arena, joint, service->selector);
    }
}

static void add_controller(stw_builder *builder, const stw_shape *shape, requirements *joint)
{
    const stw_owner *owner = shape->owner;
    stw_kind kind = owner ? stw_kind_named(owner->kind, stw_size(owner->kind)) : STW_KIND_COUNT;
    bool is_core = kind == STW_REPLICATION_CONTROLLERS;

    if ((!is_core && kind != STW_REPLICA_SETS && kind != STW_STATEFUL_SETS) ||
        !stw_is(owner->api_group, is_core ? "" : "apps"))
        return;

    const stw_workload *controller = stw_state_controller(builder->state, kind, shape, builder->arena);

    if (controller && is_core)
        merge(builder->arena, joint, controller->selector);
    else if (controller)
        STW_EACH_OF (requirement, controller->selector)
            STW_PUSH(builder->arena, *joint, *requirement);
}

static const stw_spread *with_selector(stw_builder *builder, const stw_spread *defaults, requirements selector)
{
    if (!defaults || !selector.count)
        return NULL;

    stw_interner *interner = builder->state->interner;
    const stw_requirement *interned = STW_INTERN_LIST(interner, selector.items, selector.count);
    stw_spread *spreads = STW_COPY(builder->arena, defaults, STW_LENGTH(defaults));

    for (size_t index = 0; index < STW_LENGTH(defaults); index++)
        spreads[index].selector = interned;
    return STW_INTERN_LIST(interner, spreads, STW_LENGTH(defaults));
}

void stw_look_up_default_spreads(stw_builder *builder, const stw_class *class)
{
    const stw_spread *hard = class->profile->default_spreads;
    const stw_spread *soft = builder->snapshot->options.has_scores ? class->profile->default_soft_spreads : NULL;
    requirements joint = {0};

    if ((!hard && !soft) || class->shape->spreads || class->shape->soft_spreads)
        return;
    add_services(builder, class, &joint);
    add_controller(builder, class->shape, &joint);
    builder->defaults[class->id] =
        (stw_defaults){with_selector(builder, hard, joint), with_selector(builder, soft, joint)};
}

const stw_spread *stw_default_spreads(stw_builder *builder, const stw_class *class, const stw_spread *defaults)
{
    if (!defaults)
        return NULL;
    return defaults == class->profile->default_spreads ? builder->defaults[class->id].hard
                                                       : builder->defaults[class->id].soft;
}
