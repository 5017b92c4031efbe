#include "kernel/snapshot/snapshot.h"

#include "kernel/base/parallel.h"
#include "kernel/filters/filter.h"
#include "kernel/state/matching.h"

#define CLASSES_A_TASK 512

static void list_models(stw_builder *builder)
{
    stw_snapshot *snapshot = builder->snapshot;

    snapshot->node_count = snapshot->census->node_count;
    snapshot->models = STW_NEW(builder->arena, const stw_node *, snapshot->node_count + snapshot->templates.count);
    for (size_t node = 0; node < snapshot->node_count; node++)
        snapshot->models[snapshot->model_count++] = snapshot->census->nodes[node];
    STW_EACH (template, snapshot->templates)
        snapshot->models[snapshot->model_count++] = &template->node;
    builder->index = (stw_node_index){.model_count = snapshot->model_count, .models = snapshot->models};
    stw_set_maker_start(&builder->index.sets, builder->arena, snapshot->model_count);
}

static void list_allocatable(stw_builder *builder)
{
    stw_snapshot *snapshot = builder->snapshot;

    snapshot->allocatable = STW_NEW(builder->arena, int64_t *, snapshot->resources.count);
    for (size_t resource = 0; resource < snapshot->resources.count; resource++) {
        int64_t *column = snapshot->allocatable[resource] = STW_NEW(builder->arena, int64_t, snapshot->model_count);

        for (size_t model = 0; model < snapshot->model_count; model++)
            column[model] = stw_amount_of(snapshot->models[model]->allocatable, snapshot->resources.items[resource]);
    }
}

static const stw_static_verdicts *static_verdicts_of(stw_builder *builder, const stw_class *class)
{
    static const char topic;
    const stw_shape *shape = class->shape;
    uintptr_t key = STW_TOKEN(builder, shape->tolerations, shape->node_selector);

    if (shape->node_affinity || class->pin || shape->features)
        key = STW_TOKEN(builder, STW_TOKEN(builder, key, shape->features),
                        STW_TOKEN(builder, shape->node_affinity, class->pin));

    stw_static_verdicts *static_verdicts = STW_MEMO(builder, &topic, key)->pointer;

    if (static_verdicts)
        return static_verdicts;
    static_verdicts = STW_NEW(builder->arena, stw_static_verdicts, 1);
    static_verdicts->by_all = builder->index.sets.all;
    for (stw_filter_id id = 0; id < STW_FILTER_COUNT; id++) {
        if (stw_filters[id]->admit) {
            static_verdicts->by_filter[id] = stw_filters[id]->admit(builder, class);
            static_verdicts->by_all =
                stw_intersect(&builder->index.sets, static_verdicts->by_all, static_verdicts->by_filter[id]);
        }
    }
    return STW_MEMO(builder, &topic, key)->pointer = static_verdicts;
}

static void prepare(stw_builder *builder, stw_class *class)
{
    class->static_verdicts = static_verdicts_of(builder, class);
    class->reach = class->static_verdicts->by_all;
    for (stw_filter_id id = 0; id < STW_FILTER_COUNT; id++)
        if (stw_filters[id]->prepare && stw_filters[id]->prepare(builder, class))
            class->filters |= 1U << id;
    stw_prefilter(builder, class);
}

static void enlist(stw_builder *builder, stw_class *class)
{
    static const stw_constraints no_constraints;

    for (stw_filter_id id = 0; id < STW_FILTER_COUNT; id++)
        if (stw_filters[id]->enlist)
            stw_filters[id]->enlist(builder, class);
    stw_find_queries(builder, &builder->counted, class);
    STW_EACH (number, builder->found)
        STW_PUSH(builder->arena, class->counted_in, builder->counted.queries.items[*number].counter);
    if (!class->constraints)
        class->constraints = &no_constraints;
}

const stw_snapshot *stw_snapshot_start(stw_arena *arena, const stw_census *census, stw_templates templates,
                                       stw_snapshot_options options, stw_builder **builder)
{
    stw_snapshot *snapshot = STW_NEW(arena, stw_snapshot, 1);

    *snapshot = (stw_snapshot){.census = census, .templates = templates, .options = options};
    *builder = STW_NEW(arena, stw_builder, 1);
    **builder = (stw_builder){.arena = arena, .snapshot = snapshot, .state = census->state};
    list_models(*builder);
    stw_sort_into_classes(*builder);
    stw_find_demands(*builder);
    list_allocatable(*builder);
    return snapshot;
}

void stw_snapshot_prepare_filters(stw_builder *builder)
{
    stw_snapshot *snapshot = builder->snapshot;

    stw_find_attach_points(builder);
    STW_EACH (class, snapshot->classes) {
        stw_resolve_pvcs(builder, class);
        stw_note_anti_affinity(builder, class);
    }
    /* Only the counters that some placeable class reads are made, and only then do the others join them. */
    STW_EACH (class, snapshot->classes)
        if (class->is_placeable)
            prepare(builder, class);
}

static void enlist_some(void *context, size_t first, size_t end, int worker)
{
    stw_builder own = *(const stw_builder *)context;

    own.arena = own.snapshot->options.arenas[worker];
    own.found = (stw_numbers){0};
    own.is_sealed = true;
    for (size_t id = first; id < end; id++)
        enlist(&own, &own.snapshot->classes.items[id]);
}

void stw_snapshot_finish(stw_builder *builder)
{
    stw_snapshot *snapshot = builder->snapshot;

    stw_parallel_ranges(snapshot->options.threads, snapshot->classes.count, CLASSES_A_TASK, enlist_some, builder);
    stw_choose_counting(snapshot);
}
