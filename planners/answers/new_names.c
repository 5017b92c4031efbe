#include "planners/answers/new_names.h"

#include "kernel/state/matching.h"

static void note(stw_namer *namer, stw_str name)
{
    if (name && strstr(name, "-new-"))
        STW_MAP_AT(namer->arena, &namer->in_use, name, 0)->number = true;
}

static void note_values(stw_namer *namer, const stw_requirement *requirements)
{
    STW_EACH_OF (requirement, requirements)
        STW_EACH_OF (value, requirement->values)
            note(namer, *value);
}

static void note_terms(stw_namer *namer, const stw_node_term *terms)
{
    STW_EACH_OF (term, terms) {
        note_values(namer, term->labels);
        note_values(namer, term->fields);
    }
}

static void note_storage(stw_namer *namer, const stw_state *state)
{
    STW_EACH_ROW (stw_pvc, claim, state, STW_PVCS)
        note(namer, claim->selected_node);
    STW_EACH_ROW (stw_volume, volume, state, STW_VOLUMES)
        note_terms(namer, volume->node_affinity);
    STW_EACH_ROW (stw_storage_class, class, state, STW_STORAGE_CLASSES)
        note_terms(namer, class->allowed_topologies);
    STW_EACH_ROW (stw_storage_capacity, capacity, state, STW_STORAGE_CAPACITIES)
        note_values(namer, capacity->topology);
    STW_EACH_ROW (stw_volume_attachment, attachment, state, STW_VOLUME_ATTACHMENTS)
        note(namer, attachment->node);
}

static void note_access(stw_namer *namer, const stw_device_access *access)
{
    note(namer, access->node);
    note_terms(namer, access->selector);
}

static void note_devices(stw_namer *namer, const stw_state *state)
{
    STW_EACH_ROW (stw_resource_slice, slice, state, STW_RESOURCE_SLICES) {
        note_access(namer, &slice->access);
        STW_EACH_OF (device, slice->devices)
            note_access(namer, &device->access);
    }
    STW_EACH_ROW (stw_resource_claim, claim, state, STW_RESOURCE_CLAIMS)
        note_terms(namer, claim->node_selector);
}

static void find_names_in_use(stw_namer *namer)
{
    const stw_state *state = namer->scene->state;
    stw_str hostname = stw_intern_text(state->interner, STW_HOSTNAME_LABEL);

    STW_EACH_ROW (stw_node, node, state, STW_NODES) {
        note(namer, node->key);
        note(namer, stw_label_value(node->labels, hostname));
    }
    STW_EACH (class, namer->scene->snapshot->classes) {
        note(namer, class->pin);
        note_values(namer, class->shape->node_selector);
        note_terms(namer, class->shape->node_affinity);
        if (class->profile)
            note_terms(namer, class->profile->added_affinity);
    }
    note_storage(namer, state);
    note_devices(namer, state);
}

stw_str stw_next_name(stw_namer *namer, stw_group_id group)
{
    if (!namer->last_numbers) {
        namer->last_numbers = STW_NEW(namer->arena, size_t, namer->scene->groups.list.count);
        find_names_in_use(namer);
    }
    for (;;) {
        const char *text = stw_format(namer->arena, "%s-new-%zu", namer->scene->groups.list.items[group].name,
                                      ++namer->last_numbers[group]);
        stw_str name = stw_intern_text(namer->scene->state->interner, text);

        if (!STW_MAP_GET(&namer->in_use, name, 0).number)
            return name;
    }
}
