#include "kernel/devices/selection.h"

#include "kernel/devices/capacity.h"

/* A selection is even if it is so on all nodes but one in this many. */
#define RARE 10

#define UNJUDGED UINT8_MAX

typedef struct {
    const stw_cel_program *program; /* null if it cannot be read */
    const char *why_not;
    uint8_t *verdicts; /* by sort: a stw_cel_verdict, or UNJUDGED. Made on first use */
} selector_record;

/* What may tell one device from another. */
typedef struct {
    stw_arena *arena;
    stw_device_sorter *sorter;
    STW_LIST(const stw_cel_program *) programs;
    stw_map seen_claims, constrained, is_read;
} readers;

static void compile_all(readers *it, const stw_str *selectors)
{
    STW_EACH_OF (text, selectors) {
        stw_map_value *known = STW_MAP_AT(it->arena, &it->sorter->selectors, *text, 0);

        if (known->pointer)
            continue;

        selector_record *selector = known->pointer = STW_NEW(it->arena, selector_record, 1);

        selector->program = stw_cel_compile(it->arena, *text, &selector->why_not);
        if (selector->program)
            STW_PUSH(it->arena, it->programs, selector->program);
    }
}

static void note_claim(readers *it, const stw_device_claim *claim)
{
    if (STW_MAP_AT(it->arena, &it->seen_claims, claim, 0)->number++)
        return;
    STW_EACH_OF (request, claim->requests)
        compile_all(it, request->selectors);
    STW_EACH_OF (constraint, claim->constraints)
        STW_MAP_AT(it->arena, &it->constrained, constraint->name, 0)->number = true;
}

static bool is_read(readers *it, stw_str attribute)
{
    size_t *known = &STW_MAP_AT(it->arena, &it->is_read, attribute, 0)->number;

    if (!*known) {
        bool is = STW_MAP_GET(&it->constrained, attribute, 0).number;

        STW_EACH (program, it->programs)
            is = is || stw_cel_may_read(*program, attribute);
        *known = 1 + is;
    }
    return *known > 1;
}

/* A UUID makes every device unique, but few selectors read it. */
static void find_sorts(readers *it, stw_interner *interner)
{
    stw_device_sorter *sorter = it->sorter;
    STW_LIST(stw_attribute) read = {0};
    stw_map sorts = {0};

    STW_EACH (device, sorter->inventory->devices) {
        stw_device_id id = (stw_device_id)(device - sorter->inventory->devices.items);

        read.count = 0;
        STW_EACH_OF (attribute, device->row->attributes)
            if (is_read(it, attribute->name))
                STW_PUSH(it->arena, read, *attribute);

        uintptr_t rest[] = {(uintptr_t)STW_INTERN_LIST(interner, read.items, read.count),
                            (uintptr_t)device->row->capacities, stw_is_shareable(device)};
        size_t *sort =
            &STW_MAP_AT(it->arena, &sorts, device->pool->pool->driver, stw_intern(interner, rest, sizeof rest))->number;

        if (!*sort) {
            STW_PUSH(it->arena, sorter->examples, id);
            *sort = sorter->examples.count;
        }
        sorter->sorts[id] = (uint32_t)*sort - 1;
    }
}

stw_device_sorter stw_sort_devices(const stw_state *state, stw_node_index *index, const stw_inventory *inventory)
{
    stw_device_sorter sorter = {index, inventory,
                                .sorts = STW_NEW(index->sets.arena, uint32_t, inventory->devices.count)};
    readers it = {.arena = index->sets.arena, &sorter};

    STW_EACH_ROW (stw_device_class, class, state, STW_DEVICE_CLASSES)
        compile_all(&it, class->selectors);
    STW_EACH_ROW (stw_resource_claim, claim, state, STW_RESOURCE_CLAIMS)
        note_claim(&it, claim->asks);
    STW_EACH_ROW (stw_claim_template, template, state, STW_CLAIM_TEMPLATES)
        note_claim(&it, template->asks);
    find_sorts(&it, state->interner);
    return sorter;
}

static stw_cel_verdict judge(const stw_device_sorter *sorter, const selector_record *selector, stw_device_id id,
                             const char **why)
{
    const stw_device_record *device = &sorter->inventory->devices.items[id];

    return stw_cel_judge(sorter->index->sets.arena, selector->program, device->pool->pool->driver, device->row, why);
}

stw_cel_verdict stw_verdict_on(const stw_device_sorter *sorter, stw_str selector, stw_device_id device)
{
    const selector_record *record = STW_MAP_GET(&sorter->selectors, selector, 0).pointer;

    return record->verdicts ? record->verdicts[sorter->sorts[device]] : STW_CEL_UNKNOWN;
}

/* The first selector that does not hold decides. */
static stw_cel_verdict judge_all(stw_device_sorter *sorter, const stw_str *selectors, uint32_t sort, stw_str *decisive)
{
    STW_EACH_OF (text, selectors) {
        selector_record *selector = STW_MAP_GET(&sorter->selectors, *text, 0).pointer;
        const char *why;

        if (!selector->verdicts)
            selector->verdicts = memset(STW_NEW(sorter->index->sets.arena, uint8_t, sorter->examples.count), UNJUDGED,
                                        sorter->examples.count);
        if (selector->verdicts[sort] == UNJUDGED)
            selector->verdicts[sort] = (uint8_t)judge(sorter, selector, sorter->examples.items[sort], &why);
        *decisive = *text;
        if (selector->verdicts[sort] != STW_CEL_TRUE)
            return selector->verdicts[sort];
    }
    return STW_CEL_TRUE;
}

static void note_unreadable(const stw_device_sorter *sorter, stw_selection *selection, const stw_str *selectors)
{
    STW_EACH_OF (text, selectors) {
        const selector_record *selector = STW_MAP_GET(&sorter->selectors, *text, 0).pointer;

        if (!selector->program && !selection->fault.selector)
            selection->fault = (stw_selector_fault){*text, selector->why_not, STW_NONE, true};
    }
}

static void draft_models_of(const stw_device_sorter *sorter, const stw_device_record *device)
{
    if (device->reach)
        stw_draft_add_set(&sorter->index->sets, device->reach);
    else
        stw_draft_add(&sorter->index->sets, device->home);
}

static bool is_offered(const stw_device_record *device)
{
    return device->pool->is_usable && (device->reach ? device->reach->size > 0 : device->home != STW_NONE);
}

/* `failing` has, by sort, the selector that gives no verdict, or null. */
static void find_faults(const stw_device_sorter *sorter, stw_selection *selection, const stw_str *failing)
{
    STW_EACH (device, sorter->inventory->devices) {
        stw_device_id id = (stw_device_id)(device - sorter->inventory->devices.items);
        stw_selector_fault fault = {failing[sorter->sorts[id]], .device = id};

        if (!fault.selector || !is_offered(device))
            continue;
        draft_models_of(sorter, device);
        if (selection->fault.selector)
            continue;
        fault.is_beyond_us = judge(sorter, STW_MAP_GET(&sorter->selectors, fault.selector, 0).pointer, id,
                                   &fault.why) == STW_CEL_UNKNOWN;
        selection->fault = fault;
    }
    selection->faulty = stw_draft_finish(&sorter->index->sets);
}

static void judge_sorts(stw_device_sorter *sorter, stw_selection *selection, uint8_t *verdicts,
                        const stw_device_class *class, const stw_device_request *request)
{
    stw_str *failing = NULL;

    for (uint32_t sort = 0; sort < sorter->examples.count; sort++) {
        const stw_device *example = sorter->inventory->devices.items[sorter->examples.items[sort]].row;
        stw_str decisive = NULL;
        stw_cel_verdict verdict = judge_all(sorter, class->selectors, sort, &decisive);

        verdict = verdict == STW_CEL_TRUE ? judge_all(sorter, request->selectors, sort, &decisive) : verdict;
        verdicts[sort] =
            verdict == STW_CEL_TRUE && !stw_has_capacity_for(example, request->capacity) ? STW_CEL_FALSE : verdict;
        if (verdict == STW_CEL_TRUE || verdict == STW_CEL_FALSE)
            continue;
        failing = failing ? failing : STW_NEW(sorter->index->sets.arena, stw_str, sorter->examples.count);
        failing[sort] = decisive;
    }
    if (failing)
        find_faults(sorter, selection, failing);
}

static bool takes(const stw_device_sorter *sorter, const stw_selection *selection, stw_device_id id)
{
    return selection->verdicts[sorter->sorts[id]] != STW_CEL_FALSE;
}

static void survey_devices(const stw_device_sorter *sorter, stw_selection *selection)
{
    STW_EACH (device, sorter->inventory->devices) {
        stw_device_id id = (stw_device_id)(device - sorter->inventory->devices.items);

        if (!takes(sorter, selection, id) || !is_offered(device))
            continue;
        if (selection->is_empty)
            selection->only_driver = device->pool->pool->driver;
        if (device->reach || stw_is_shareable(device) || device->pool->pool->driver != selection->only_driver)
            selection->only_driver = NULL;
        if (device->reach)
            STW_PUSH(sorter->index->sets.arena, selection->remote, id);
        selection->stays_on_node &= device->pool->home != STW_NONE;
        selection->has_accelerators |= device->pool->pool->has_accelerators;
        selection->is_empty = false;
    }
}

static const stw_node_set *even_models(const stw_device_sorter *sorter, const stw_selection *selection)
{
    size_t supplying = 0, uneven = 0;
    bool has_uneven_template = false;

    for (stw_model_id model = 0; model < sorter->index->model_count; model++) {
        size_t taken = 0, plain = 0, of_driver = 0;

        STW_EACH (id, sorter->inventory->sites[model].devices) {
            const stw_device_record *device = &sorter->inventory->devices.items[*id];

            of_driver += device->pool->pool->driver == selection->only_driver;
            taken += takes(sorter, selection, *id);
            plain +=
                selection->verdicts[sorter->sorts[*id]] == STW_CEL_TRUE && !device->row->consumes && !device->taints;
        }
        if (taken && plain == of_driver)
            stw_draft_add(&sorter->index->sets, model);
        supplying += taken > 0;
        uneven += taken && plain < of_driver;
        has_uneven_template |= taken && plain < of_driver && model >= sorter->inventory->node_count;
    }

    const stw_node_set *even = stw_draft_finish(&sorter->index->sets);

    return !has_uneven_template && uneven * RARE <= supplying ? even : NULL;
}

const stw_selection *stw_select_devices(stw_device_sorter *sorter, const stw_device_class *class,
                                        const stw_device_request *request)
{
    stw_arena *arena = sorter->index->sets.arena;
    stw_map_value *by_capacity = STW_MAP_AT(arena, &sorter->selections, class->selectors, request->selectors);

    by_capacity->pointer = by_capacity->pointer ? by_capacity->pointer : STW_NEW(arena, stw_map, 1);

    stw_map_value *known = STW_MAP_AT(arena, by_capacity->pointer, request->capacity, 0);

    if (known->pointer)
        return known->pointer;

    stw_selection *selection = known->pointer = STW_NEW(arena, stw_selection, 1);
    uint8_t *verdicts = STW_NEW(arena, uint8_t, sorter->examples.count);

    *selection = (stw_selection){verdicts, .faulty = sorter->index->sets.none, .is_empty = true, .stays_on_node = true};
    note_unreadable(sorter, selection, class->selectors);
    note_unreadable(sorter, selection, request->selectors);
    if (selection->fault.selector)
        selection->faulty = sorter->index->sets.all;
    else
        judge_sorts(sorter, selection, verdicts, class, request);
    survey_devices(sorter, selection);
    selection->even = selection->only_driver ? even_models(sorter, selection) : NULL;
    return selection;
}

const stw_node_set *stw_models_supplying(stw_device_sorter *sorter, const stw_selection *selection, int64_t count)
{
    stw_set_maker *sets = &sorter->index->sets;
    stw_map_value *known = STW_MAP_AT(sets->arena, &sorter->suppliers, selection, count);
    const stw_node_set *last = NULL;

    if (known->constant)
        return known->constant;
    STW_EACH (id, selection->remote)
        if (sorter->inventory->devices.items[*id].reach != last)
            stw_draft_add_set(sets, last = sorter->inventory->devices.items[*id].reach);
    for (stw_model_id model = 0; model < sorter->index->model_count; model++) {
        int64_t found = 0;

        STW_EACH (id, sorter->inventory->sites[model].devices)
            found += takes(sorter, selection, *id);
        if (found >= count)
            stw_draft_add(sets, model);
    }
    return known->constant = stw_draft_finish(sets);
}
