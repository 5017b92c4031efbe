#include "kernel/snapshot/snapshot.h"

#include "kernel/base/parallel.h"
#include "kernel/filters/filter.h"
#include "kernel/state/matching.h"

#define CLASSES_A_TASK 256

/* A scope is narrow if it has at most one model in so many. */
#define MODELS_PER_MEMBER 8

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

/* A scheduler without DynamicResources may bind a pod, but no kubelet starts it without its devices. */
static bool is_disabled(const stw_class *class, stw_filter_id filter)
{
    STW_EACH_OF (plugin, filter == STW_DYNAMIC_RESOURCES ? NULL : class->profile->disabled_filters)
        if (stw_is(*plugin, stw_filters[filter]->plugin))
            return true;
    return false;
}

static bool is_kept_off_closed_nodes(const stw_builder *builder, const stw_class *class)
{
    return builder->snapshot->options.closed.count && !stw_class_has(class, STW_POD_DAEMON);
}

static const stw_node_set *open_models(stw_builder *builder)
{
    const stw_node_ids *closed = &builder->snapshot->options.closed;
    stw_map_value *known = STW_MEMO(builder, closed, 0);

    if (!known->constant) {
        for (size_t model = 0, next = 0; model < builder->index.model_count; model++) {
            if (next < closed->count && closed->items[next] == model)
                next++;
            else
                stw_draft_add(&builder->index.sets, (stw_model_id)model);
        }
        known->constant = stw_draft_finish(&builder->index.sets);
    }
    return known->constant;
}

/* A closed node is as if it had a taint that nothing tolerates. */
static const stw_node_set *admitted_by(stw_builder *builder, const stw_class *class, stw_filter_id id)
{
    const stw_node_set *admitted =
        is_disabled(class, id) ? builder->index.sets.all : stw_filters[id]->admit(builder, class);

    if (id == STW_TAINT_TOLERATION && is_kept_off_closed_nodes(builder, class))
        return stw_intersect(&builder->index.sets, admitted, open_models(builder));
    return admitted;
}

/* Constraints that differ often come to the same, as those do that select nothing. */
static const stw_static_verdicts *judge_statically(stw_builder *builder, const stw_class *class)
{
    static const char topic;
    stw_set_maker *sets = &builder->index.sets;
    stw_static_verdicts verdicts = {.by_all = sets->all};
    uintptr_t content = 0;

    for (stw_filter_id id = 0; id < STW_FILTER_COUNT; id++) {
        if (stw_filters[id]->admit) {
            verdicts.by_filter[id] = admitted_by(builder, class, id);
            verdicts.by_all = stw_intersect(sets, verdicts.by_all, verdicts.by_filter[id]);
            verdicts.refuse_after_resources |= id > STW_NODE_RESOURCES && verdicts.by_filter[id] != sets->all;
            content = STW_TOKEN(builder, content, verdicts.by_filter[id]);
        }
    }

    stw_map_value *known = STW_MEMO(builder, &topic, content);

    if (!known->constant)
        known->constant = STW_COPY(builder->arena, &verdicts, 1);
    return known->constant;
}

/* One word for the keys of all static filters. Most keys are zero, and cost nothing. */
static uintptr_t static_key_of(stw_builder *builder, const stw_class *class)
{
    uintptr_t joint = class->profile->disabled_filters ? STW_TOKEN(builder, &builder->state, class->profile) : 0;

    for (stw_filter_id id = 0; id < STW_FILTER_COUNT; id++) {
        const stw_filter *filter = stw_filters[id];
        uintptr_t key = !filter->admit ? 0 : filter->key ? filter->key(builder, class) : (uintptr_t) class;

        if (key)
            joint = STW_TOKEN(builder, joint * STW_FILTER_COUNT + id, key);
    }
    return is_kept_off_closed_nodes(builder, class) ? STW_TOKEN(builder, &builder->snapshot, joint) : joint;
}

static const stw_static_verdicts *static_verdicts_of(stw_builder *builder, const stw_class *class)
{
    static const char topic;
    uintptr_t key = static_key_of(builder, class);
    const stw_static_verdicts *verdicts = STW_MEMO(builder, &topic, key)->constant;

    if (!verdicts) {
        verdicts = judge_statically(builder, class);
        STW_MEMO(builder, &topic, key)->constant = verdicts;
    }
    return verdicts;
}

static void choose_profile(const stw_builder *builder, stw_class *class)
{
    static const stw_demand nothing;
    const stw_profile *configured = stw_configured_profile(builder->state, class->shape->scheduler_name);

    class->profile = configured ? configured : &builder->snapshot->default_profile;
    if (builder->snapshot->options.may_overcommit && is_disabled(class, STW_NODE_RESOURCES)) {
        class->asks = &nothing;
        class->counted_on = NULL;
    }
}

static void prepare(stw_builder *builder, stw_class *class)
{
    stw_prefetch_classes_after(class, builder->snapshot);
    class->static_verdicts = static_verdicts_of(builder, class);
    class->reach = class->static_verdicts->by_all;
    class->traits = STW_ALL_TRAITS;
    for (stw_filter_id id = 0; id < STW_FILTER_COUNT; id++) {
        const stw_filter *filter = stw_filters[id];

        if (!filter->test || id == STW_NODE_RESOURCES || is_disabled(class, id))
            continue;

        stw_traits promised = filter->prepare ? filter->prepare(builder, class) : 0;

        class->traits &= promised;
        if (promised != STW_NEVER_REFUSES)
            class->filters |= stw_bit(id);
    }
    stw_prefilter(builder, class);
}

static void enlist(stw_builder *builder, stw_class *class)
{
    static const stw_constraints no_constraints;

    stw_prefetch_classes_after(class, builder->snapshot);
    for (stw_filter_id id = 0; id < STW_FILTER_COUNT; id++)
        if (stw_filters[id]->enlist)
            stw_filters[id]->enlist(builder, class);
    stw_find_queries(builder, &builder->counted, class);
    STW_EACH (number, builder->found)
        STW_PUSH(builder->arena, class->counted_in, builder->counted.queries.items[*number].counter);
    if (!class->constraints)
        class->constraints = &no_constraints;
}

/* A copy for one thread of a loop, which only reads the maps. */
static stw_builder sealed_copy(const stw_builder *builder, int worker)
{
    stw_builder own = *builder;

    own.arena = own.snapshot->options.arenas[worker];
    own.found = (stw_numbers){0};
    own.is_sealed = true;
    return own;
}

/* What classes find in the state is found side by side, which leaves little to the one thread that prepares them. */
static void look_up_some(void *context, size_t first, size_t end, int worker)
{
    stw_builder own = sealed_copy(context, worker);

    for (stw_class *class = &own.snapshot->classes.items[first]; class < &own.snapshot->classes.items[end]; class ++) {
        stw_prefetch_classes_after(class, own.snapshot);
        stw_look_up_pvcs(&own, class);
        if (class->is_placeable) {
            choose_profile(&own, class);
            stw_look_up_default_spreads(&own, class);
        }
    }
}

const stw_snapshot *stw_snapshot_start(stw_arena *arena, const stw_census *census, stw_templates templates,
                                       stw_snapshot_options options, stw_builder **builder)
{
    stw_snapshot *snapshot = STW_NEW(arena, stw_snapshot, 1);

    *snapshot = (stw_snapshot){.census = census, .templates = templates, .options = options};
    snapshot->default_profile = stw_default_profile(census->state->interner);
    *builder = STW_NEW(arena, stw_builder, 1);
    **builder = (stw_builder){.arena = arena, .snapshot = snapshot, .state = census->state};
    list_models(*builder);
    stw_start_devices(*builder);
    stw_sort_into_classes(*builder);
    stw_find_demands(*builder);
    list_allocatable(*builder);
    stw_find_devices(*builder);
    stw_start_default_spreads(*builder);
    stw_parallel_ranges(options.threads, snapshot->classes.count, CLASSES_A_TASK, look_up_some, *builder);
    return snapshot;
}

void stw_snapshot_prepare_filters(stw_builder *builder)
{
    stw_snapshot *snapshot = builder->snapshot;

    stw_find_attach_points(builder);
    STW_EACH (class, snapshot->classes) {
        stw_prefetch_classes_after(class, snapshot);
        stw_resolve_pvcs(builder, class);
        stw_note_anti_affinity(builder, class);
    }
    stw_index_anti_affinity(builder);
    /* Only the counters that some placeable class reads are made, and only then do the others join them. */
    STW_EACH (class, snapshot->classes)
        if (class->is_placeable)
            prepare(builder, class);
}

static void enlist_some(void *context, size_t first, size_t end, int worker)
{
    stw_builder own = sealed_copy(context, worker);

    for (size_t id = first; id < end; id++)
        enlist(&own, &own.snapshot->classes.items[id]);
}

/* Null for a counter whose scope is not narrow. */
static const stw_node_set *narrow_scope_of(const stw_snapshot *snapshot, stw_counter_id counter)
{
    const stw_node_set *scope = snapshot->counters.items[counter].scope;

    return scope && scope->size <= snapshot->model_count / MODELS_PER_MEMBER ? scope : NULL;
}

/* Where each team spreads its pods over nodes of its own, there are about as many counters of nodes as nodes. */
static void share_out_node_counters(stw_arena *arena, stw_snapshot *snapshot)
{
    stw_counter_ids wide = {0};

    STW_EACH (counter, snapshot->node_counters)
        if (!narrow_scope_of(snapshot, *counter))
            STW_PUSH(arena, wide, *counter);
    snapshot->node_counters_of = STW_NEW(arena, stw_counter_ids, snapshot->model_count);
    for (size_t model = 0; model < snapshot->model_count; model++)
        snapshot->node_counters_of[model] = wide;
    STW_EACH (counter, snapshot->node_counters) {
        const stw_node_set *scope = narrow_scope_of(snapshot, *counter);

        for (size_t word = scope ? scope->first : 0; scope && word < scope->end; word++) {
            STW_EACH_BIT (model, stw_set_word(scope, word), 64 * word) {
                stw_counter_ids *own = &snapshot->node_counters_of[model];

                if (own->items == wide.items)
                    STW_COPY_LIST(arena, *own);
                STW_PUSH(arena, *own, *counter);
            }
        }
    }
}

static void finish_part(void *context, size_t part, int worker)
{
    stw_builder *builder = context;
    stw_snapshot *snapshot = builder->snapshot;

    (void)worker;
    if (part == 0)
        share_out_node_counters(builder->arena, snapshot);
    else
        stw_parallel_ranges(snapshot->options.threads, snapshot->classes.count, CLASSES_A_TASK, enlist_some, builder);
}

void stw_snapshot_finish(stw_builder *builder)
{
    stw_parallel_for(builder->snapshot->options.threads, 2, finish_part, builder);
    stw_choose_counting(builder->snapshot);
}
