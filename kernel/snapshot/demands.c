/* Turns the classes' requests into columns. The usual ones, of cpu and memory alone, are done side by side. */
#include "kernel/base/numbering.h"
#include "kernel/base/parallel.h"
#include "kernel/snapshot/builder.h"

#define CLASSES_A_TASK 1024

typedef struct {
    stw_demand demand;
    stw_need needs[STW_FIRST_OTHER_RESOURCE];
} usual_demand;

typedef struct {
    stw_builder *builder;
    stw_map columns; /* by resource, plus one */
    stw_key_pair *keys;
    stw_numbering numbering; /* of the classes' requests */
    usual_demand *demands;   /* by number */
} translator;

static uint32_t column_of(translator *work, stw_str resource)
{
    stw_snapshot *snapshot = work->builder->snapshot;
    stw_map_value *known = STW_MAP_AT(work->builder->arena, &work->columns, resource, 0);

    if (!known->number) {
        STW_PUSH(work->builder->arena, snapshot->resources, resource);
        known->number = snapshot->resources.count;
    }
    return (uint32_t)known->number - 1;
}

static bool is_usual(const stw_snapshot *snapshot, const stw_amount *amounts)
{
    STW_EACH_OF (each, amounts)
        if (each->resource != snapshot->resources.items[STW_CPU] &&
            each->resource != snapshot->resources.items[STW_MEMORY])
            return false;
    return true;
}

/* `needs` has room for one more than the amounts. Usual amounts change nothing that threads share. */
static void translate(translator *work, const stw_amount *amounts, stw_demand *demand, stw_need *needs)
{
    const stw_snapshot *snapshot = work->builder->snapshot;

    demand->needs.items = needs;
    STW_EACH_OF (each, amounts) {
        if (each->resource == snapshot->resources.items[STW_CPU])
            *needs++ = (stw_need){STW_CPU, demand->cpu = each->amount};
        else if (each->resource == snapshot->resources.items[STW_MEMORY])
            *needs++ = (stw_need){STW_MEMORY, demand->memory = each->amount};
        else if (snapshot->options.checks_tpus || !stw_starts_with(each->resource, "cloud-tpus.google.com/"))
            STW_PUSH(work->builder->arena, demand->others,
                     *needs++ = (stw_need){column_of(work, each->resource), each->amount});
    }
    *needs++ = (stw_need){STW_POD_SLOTS, 1};
    demand->needs.count = demand->needs.capacity = (size_t)(needs - demand->needs.items);
}

static const stw_demand *translate_any(translator *work, const stw_amount *amounts, stw_demand *demand)
{
    translate(work, amounts, demand, STW_NEW(work->builder->arena, stw_need, STW_LENGTH(amounts) + 1));
    return demand;
}

static void list_requests(void *context, size_t first, size_t end, int worker)
{
    const translator *work = context;

    (void)worker;
    for (size_t id = first; id < end; id++)
        work->keys[id].first = (uintptr_t)work->builder->snapshot->classes.items[id].shape->requests;
}

static void translate_usual(void *context, size_t first, size_t end, int worker)
{
    translator *work = context;
    const stw_snapshot *snapshot = work->builder->snapshot;

    (void)worker;
    for (size_t id = first; id < end; id++) {
        stw_class *class = &snapshot->classes.items[id];
        usual_demand *usual = &work->demands[work->numbering.numbers[id]];

        if (stw_is_first_of_its_number(&work->numbering, id) && is_usual(snapshot, class->shape->requests))
            translate(work, class->shape->requests, &usual->demand, usual->needs);
        class->asks = &usual->demand;
        class->holds = stw_class_has(class, STW_POD_RESIZING) ? NULL : class->asks;
    }
}

void stw_find_demands(stw_builder *builder)
{
    static const char *const always[] = {[STW_CPU] = "cpu", [STW_MEMORY] = "memory", [STW_POD_SLOTS] = "pods"};
    stw_snapshot *snapshot = builder->snapshot;
    size_t count = snapshot->classes.count;
    translator work = {builder, .keys = STW_NEW(builder->arena, stw_key_pair, count)};

    for (size_t column = 0; column < STW_COUNT_OF(always); column++)
        STW_PUSH(builder->arena, snapshot->resources, stw_intern_text(builder->state->interner, always[column]));
    stw_parallel_ranges(snapshot->options.threads, count, CLASSES_A_TASK, list_requests, &work);
    work.numbering = stw_number_keys(builder->arena, work.keys, count);
    stw_give_back(builder->arena, work.keys, count * sizeof *work.keys);
    work.demands = STW_NEW(builder->arena, usual_demand, work.numbering.count);
    stw_parallel_ranges(snapshot->options.threads, count, CLASSES_A_TASK, translate_usual, &work);
    for (size_t number = 0; number < work.numbering.count; number++)
        if (!work.demands[number].demand.needs.count)
            translate_any(&work, snapshot->classes.items[work.numbering.firsts[number]].shape->requests,
                          &work.demands[number].demand);
    STW_EACH (class, snapshot->classes)
        if (!class->holds)
            class->holds = translate_any(&work, class->details->held, STW_NEW(builder->arena, stw_demand, 1));
}
