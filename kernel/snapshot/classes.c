/* Sorts pods into classes, a run at a time. A pod's shape and details are interned already, so a class is a pair of
 * pointers. */
#include "kernel/base/numbering.h"
#include "kernel/base/parallel.h"
#include "kernel/snapshot/builder.h"
#include "kernel/state/matching.h"

#define RUNS_A_TASK 512

typedef struct {
    stw_snapshot *snapshot;
    stw_interner *interner;
    STW_LIST(stw_pod_run) starting; /* the templates' pods, which follow the census's runs */
    size_t run_count;
    stw_map named_labels;
    stw_key_pair *keys; /* by run */
    stw_numbering numbering;
} sorter;

static const stw_pod_run *run_at(const sorter *sort, size_t index)
{
    const stw_census *census = sort->snapshot->census;

    return index < census->runs.count ? &census->runs.items[index] : &sort->starting.items[index - census->runs.count];
}

static void prefetch_runs_after(const sorter *sort, size_t index)
{
    if (index + 16 >= sort->run_count)
        return;
    stw_prefetch(run_at(sort, index + 16)->first);
    stw_prefetch(&run_at(sort, index + 8)->first->shape->labels);
    stw_prefetch(&run_at(sort, index + 8)->first->shape->priority);
    stw_prefetch(run_at(sort, index + 8)->first->details);
}

static void note_named_labels(stw_arena *arena, sorter *sort, const stw_requirement *selector)
{
    STW_EACH_OF (requirement, selector)
        if (stw_is_replica_label(requirement->key))
            STW_MAP_AT(arena, &sort->named_labels, requirement->key, 0)->number = true;
}

static void find_named_labels(stw_arena *arena, sorter *sort)
{
    for (size_t index = 0; index < sort->run_count; index++) {
        const stw_shape *shape = run_at(sort, index)->first->shape;

        STW_EACH_OF (spread, shape->spreads)
            note_named_labels(arena, sort, spread->selector);
        STW_EACH_OF (term, shape->affinity)
            note_named_labels(arena, sort, term->selector);
        STW_EACH_OF (term, shape->anti_affinity)
            note_named_labels(arena, sort, term->selector);
        STW_EACH_OF (spread, shape->soft_spreads)
            note_named_labels(arena, sort, spread->selector);
        STW_EACH_OF (preferred, shape->preferred_pods)
            note_named_labels(arena, sort, preferred->term.selector);
    }
    STW_EACH_ROW (stw_service, service, sort->snapshot->census->state, STW_SERVICES)
        note_named_labels(arena, sort, service->selector);
    STW_EACH_ROW (stw_pdb, budget, sort->snapshot->census->state, STW_PDBS)
        note_named_labels(arena, sort, budget->selector);
}

static bool has_replica_labels(const sorter *sort)
{
    for (size_t index = 0; index < sort->run_count; index++)
        if (run_at(sort, index)->first->details->replica_labels)
            return true;
    return false;
}

static bool is_past_its_delay(const sorter *sort, const stw_pod *pod)
{
    return pod->details->scale_up_delay &&
           (pod->node || pod->created == STW_NO_TIME ||
            stw_older_than(pod->created, pod->details->scale_up_delay, sort->snapshot->options.now));
}

/* Leaves out the replica labels that no selector names, so that they split no class, a delay that is over, and the
 * names of a pod's own resource claims. */
static const stw_pod_details *telling_details(stw_arena *arena, const sorter *sort, const stw_pod *pod)
{
    const stw_pod_details *details = pod->details;

    if (!details->replica_labels && !details->device_claims && !is_past_its_delay(sort, pod))
        return details;

    stw_pod_details telling = *details;
    STW_LIST(stw_label) named = {0};

    STW_EACH_OF (label, details->replica_labels)
        if (STW_MAP_GET(&sort->named_labels, label->key, 0).number)
            STW_PUSH(arena, named, *label);
    telling.replica_labels = STW_INTERN_LIST(sort->interner, named.items, named.count);
    telling.scale_up_delay = is_past_its_delay(sort, pod) ? 0 : details->scale_up_delay;
    if (sort->snapshot->devices)
        telling.device_claims = stw_telling_claims(arena, &sort->snapshot->devices->claims, details->device_claims);
    return stw_intern(sort->interner, &telling, sizeof telling);
}

static bool is_placeable(const sorter *sort, const stw_pod_run *run)
{
    const stw_census *census = sort->snapshot->census;

    if (run->start == STW_NONE)
        return false;
    return census->ids[run->start] < census->pending_count ||
           (sort->snapshot->options.moves_pods && !stw_is_of_daemon_set(run->first));
}

static stw_str pin_of(const sorter *sort, const stw_pod_run *run)
{
    return run->first->pin && is_placeable(sort, run) ? run->first->pin : NULL;
}

static void find_keys(void *context, size_t first, size_t end, int worker)
{
    const sorter *sort = context;

    for (size_t index = first; index < end; index++) {
        const stw_pod_run *run = run_at(sort, index);
        const void *rest[] = {telling_details(sort->snapshot->options.arenas[worker], sort, run->first),
                              pin_of(sort, run)};

        sort->keys[index] =
            (stw_key_pair){(uintptr_t)run->first->shape,
                           (uintptr_t)(rest[1] ? stw_intern(sort->interner, rest, sizeof rest) : rest[0])};
    }
}

static stw_class class_of(stw_arena *arena, const sorter *sort, const stw_pod_run *run)
{
    const stw_pod *pod = run->first;
    const stw_pod_details *details = telling_details(arena, sort, pod);

    return (stw_class){
        .is_placeable = is_placeable(sort, run),
        .is_expendable = pod->shape->priority < sort->snapshot->options.priority_cutoff,
        .most_pods = run->count,
        .first_pod = pod->key,
        .shape = pod->shape,
        .details = details,
        .labels = stw_merge_labels(sort->interner, arena, pod->shape->labels, details->replica_labels),
        .pin = pin_of(sort, run),
    };
}

static void make_classes(void *context, size_t first, size_t end, int worker)
{
    const sorter *sort = context;
    stw_snapshot *snapshot = sort->snapshot;

    for (size_t index = first; index < end; index++) {
        const stw_pod_run *run = run_at(sort, index);
        stw_class_id id = sort->numbering.numbers[index];

        prefetch_runs_after(sort, index);
        if (stw_is_first_of_its_number(&sort->numbering, index)) {
            snapshot->classes.items[id] = class_of(snapshot->options.arenas[worker], sort, run);
            snapshot->classes.items[id].id = id;
        }
        for (uint32_t pod = 0; run->start != STW_NONE && pod < run->count; pod++)
            snapshot->class_ids[snapshot->census->ids[run->start + pod]] = id;
    }
}

static void add_later_runs(const sorter *sort)
{
    for (size_t index = 0; index < sort->run_count; index++) {
        if (stw_is_first_of_its_number(&sort->numbering, index))
            continue;

        stw_class *class = &sort->snapshot->classes.items[sort->numbering.numbers[index]];

        class->is_placeable |= is_placeable(sort, run_at(sort, index));
        class->most_pods = stw_add_most_pods(class->most_pods, run_at(sort, index)->count);
    }
}

static void list_starting_pods(stw_arena *arena, sorter *sort)
{
    STW_EACH (template, sort->snapshot->templates)
        STW_EACH (pod, template->pods)
            STW_PUSH(arena, sort->starting, (stw_pod_run){pod, .start = STW_NONE, .count = STW_NONE});
    sort->run_count = sort->snapshot->census->runs.count + sort->starting.count;
}

static void list_template_classes(stw_arena *arena, const sorter *sort)
{
    stw_snapshot *snapshot = sort->snapshot;
    size_t run = snapshot->census->runs.count;

    snapshot->template_class_ids = STW_NEW(arena, stw_class_id *, snapshot->templates.count);
    for (size_t index = 0; index < snapshot->templates.count; run += snapshot->templates.items[index++].pods.count)
        snapshot->template_class_ids[index] = &sort->numbering.numbers[run];
}

void stw_sort_into_classes(stw_builder *builder)
{
    stw_arena *arena = builder->arena;
    stw_snapshot *snapshot = builder->snapshot;
    sorter sort = {snapshot, .interner = builder->state->interner};

    list_starting_pods(arena, &sort);
    if (has_replica_labels(&sort))
        find_named_labels(arena, &sort);
    sort.keys = STW_NEW(arena, stw_key_pair, sort.run_count);
    stw_parallel_ranges(snapshot->options.threads, sort.run_count, RUNS_A_TASK, find_keys, &sort);
    sort.numbering = stw_number_keys(arena, sort.keys, sort.run_count);
    stw_give_back(arena, sort.keys, sort.run_count * sizeof *sort.keys);

    snapshot->classes.items = STW_NEW(arena, stw_class, sort.numbering.count);
    snapshot->classes.count = snapshot->classes.capacity = sort.numbering.count;
    snapshot->class_ids = STW_NEW(arena, stw_class_id, snapshot->census->pod_count);
    stw_parallel_ranges(snapshot->options.threads, sort.run_count, RUNS_A_TASK, make_classes, &sort);
    add_later_runs(&sort);
    snapshot->run_class_ids = sort.numbering.numbers;
    list_template_classes(arena, &sort);
}
