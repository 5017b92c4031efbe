/* Sorts pods into classes. A pod's shape and details are interned already, so a class is a pair of pointers. */
#include "kernel/builder.h"
#include "kernel/state/matching.h"

typedef struct {
    stw_builder *builder;
    stw_map classes, demands, resources, named_labels;
    bool knows_named_labels;
} sorter;

static void note_named_labels(sorter *sort, const stw_requirement *selector)
{
    STW_EACH_OF (requirement, selector)
        if (stw_is_replica_label(requirement->key))
            STW_MAP_AT(sort->builder->arena, &sort->named_labels, requirement->key, 0)->number = true;
}

static void note_shape(sorter *sort, const stw_shape *shape)
{
    STW_EACH_OF (spread, shape->spreads)
        note_named_labels(sort, spread->selector);
    STW_EACH_OF (term, shape->affinity)
        note_named_labels(sort, term->selector);
    STW_EACH_OF (term, shape->anti_affinity)
        note_named_labels(sort, term->selector);
}

static void find_named_labels(sorter *sort)
{
    const stw_snapshot *snapshot = sort->builder->snapshot;
    const stw_census *census = snapshot->census;

    STW_EACH (run, census->runs)
        note_shape(sort, run->first->shape);
    STW_EACH (template, snapshot->templates)
        STW_EACH (pod, template->pods)
            note_shape(sort, pod->shape);
    STW_EACH_ROW (stw_budget, budget, census->state, STW_BUDGETS)
        note_named_labels(sort, budget->selector);
    sort->knows_named_labels = true;
}

/* Leaves out the replica labels that no selector names, so that they split no class. */
static const stw_pod_details *telling_details(sorter *sort, const stw_pod_details *details)
{
    if (!details->replica_labels)
        return details;
    if (!sort->knows_named_labels)
        find_named_labels(sort);

    stw_pool *pool = sort->builder->state->pool;
    stw_pod_details telling = *details;
    STW_LIST(stw_label) named = {0};

    STW_EACH_OF (label, details->replica_labels)
        if (STW_MAP_GET(&sort->named_labels, label->key, 0).number)
            STW_PUSH(sort->builder->arena, named, *label);
    telling.replica_labels = STW_INTERN_LIST(pool, named.items, named.count);
    return stw_intern(pool, &telling, sizeof telling);
}

static uint32_t column_of(sorter *sort, stw_str resource)
{
    stw_snapshot *snapshot = sort->builder->snapshot;
    stw_map_value *known = STW_MAP_AT(sort->builder->arena, &sort->resources, resource, 0);

    if (!known->number) {
        STW_PUSH(sort->builder->arena, snapshot->resources, resource);
        known->number = snapshot->resources.count;
    }
    return (uint32_t)known->number - 1;
}

static const stw_demand *demand_of(sorter *sort, const stw_amount *amounts)
{
    stw_arena *arena = sort->builder->arena;
    stw_map_value *known = STW_MAP_AT(arena, &sort->demands, amounts, 0);

    if (known->pointer)
        return known->pointer;

    stw_demand *demand = known->pointer = STW_NEW(arena, stw_demand, 1);
    stw_need *needs = demand->needs.items = STW_NEW(arena, stw_need, STW_LENGTH(amounts) + 1);
    const stw_snapshot *snapshot = sort->builder->snapshot;

    STW_EACH_OF (each, amounts) {
        if (each->resource == snapshot->resources.items[STW_CPU])
            *needs++ = (stw_need){STW_CPU, demand->cpu = each->amount};
        else if (each->resource == snapshot->resources.items[STW_MEMORY])
            *needs++ = (stw_need){STW_MEMORY, demand->memory = each->amount};
        else if (snapshot->options.checks_tpus || !stw_starts_with(each->resource, "cloud-tpus.google.com/"))
            STW_PUSH(arena, demand->others, *needs++ = (stw_need){column_of(sort, each->resource), each->amount});
    }
    *needs++ = (stw_need){STW_POD_SLOTS, 1};
    demand->needs.count = demand->needs.capacity = (size_t)(needs - demand->needs.items);
    return demand;
}

static stw_class_id class_of(sorter *sort, const stw_pod *pod, stw_str pin)
{
    stw_builder *builder = sort->builder;
    const stw_pod_details *details = telling_details(sort, pod->details);
    uintptr_t rest = pin ? STW_TOKEN(builder, details, pin) : (uintptr_t)details;
    stw_map_value *known = STW_MAP_AT(builder->arena, &sort->classes, pod->shape, rest);

    if (!known->number) {
        stw_class class = {.shape = pod->shape, .details = details, .pin = pin, .first_pod = pod->key};

        class.is_expendable = pod->shape->priority < builder->snapshot->options.priority_cutoff;
        class.labels =
            stw_merge_labels(builder->state->pool, builder->arena, pod->shape->labels, details->replica_labels);
        class.asks = demand_of(sort, pod->shape->requests);
        class.holds = stw_pod_has(pod, STW_POD_RESIZING) ? demand_of(sort, details->held) : class.asks;
        STW_PUSH(builder->arena, builder->snapshot->classes, class);
        known->number = builder->snapshot->classes.count;
    }
    return (stw_class_id)known->number - 1;
}

static void sort_census(sorter *sort)
{
    stw_snapshot *snapshot = sort->builder->snapshot;
    const stw_census *census = snapshot->census;

    snapshot->class_ids = STW_NEW(sort->builder->arena, stw_class_id, census->pod_count);
    STW_EACH (run, census->runs) {
        const stw_pod_id *ids = &census->ids[run->start];
        bool has_home = *ids >= census->pending_count;
        bool may_leave = !has_home || (snapshot->options.moves_pods && !stw_is_settled_daemon(run->first, has_home));
        stw_class_id id = class_of(sort, run->first, may_leave ? run->first->pin : NULL);
        stw_class *class = &snapshot->classes.items[id];

        class->is_placeable |= may_leave;
        class->most_pods += run->count;
        for (uint32_t index = 0; index < run->count; index++)
            snapshot->class_ids[ids[index]] = id;
    }
}

static void sort_templates(sorter *sort)
{
    stw_snapshot *snapshot = sort->builder->snapshot;

    snapshot->template_class_ids = STW_NEW(sort->builder->arena, stw_class_id *, snapshot->templates.count);
    for (size_t index = 0; index < snapshot->templates.count; index++) {
        const stw_template *template = &snapshot->templates.items[index];
        stw_class_id *ids = snapshot->template_class_ids[index] =
            STW_NEW(sort->builder->arena, stw_class_id, template->pods.count);

        STW_EACH (pod, template->pods) {
            *ids = class_of(sort, pod, NULL);
            snapshot->classes.items[*ids++].most_pods = STW_NONE;
        }
    }
}

/* Replicas are neighbours, so there are about as many classes as runs of one shape. */
static void reserve(sorter *sort)
{
    stw_snapshot *snapshot = sort->builder->snapshot;
    size_t runs = snapshot->census->runs.count;

    STW_RESERVE(sort->builder->arena, snapshot->classes, runs + 64);
    stw_map_reserve(sort->builder->arena, &sort->classes, runs);
    stw_map_reserve(sort->builder->arena, &sort->demands, runs);
}

void stw_sort_into_classes(stw_builder *builder)
{
    sorter sort = {.builder = builder};
    stw_pool *pool = builder->state->pool;

    STW_PUSH(builder->arena, builder->snapshot->resources, stw_intern_text(pool, "cpu"));
    STW_PUSH(builder->arena, builder->snapshot->resources, stw_intern_text(pool, "memory"));
    STW_PUSH(builder->arena, builder->snapshot->resources, stw_intern_text(pool, "pods"));
    reserve(&sort);
    sort_census(&sort);
    sort_templates(&sort);
}
