#include "kernel/index/node_index.h"

#include "kernel/state/matching.h"

/* A topology costs as much as there are models, which is too much where each team has a label key of its own. So past
 * this many, a key that at most one model in so many has is judged by those models alone. */
#define MANY_TOPOLOGIES 8
#define MODELS_PER_BEARER 16

/* A value's slot is fetched so many models before its turn. */
#define AHEAD 16

typedef STW_LIST(stw_model_id) bearers;

typedef enum {
    LABEL,
    NAME,
    TAINTS,
    CLUSTER
} trait;

static const void *value_of(const stw_node *node, trait by, stw_str key)
{
    switch (by) {
    case LABEL:
        return stw_label_value(node->labels, key);
    case NAME:
        return node->key;
    case TAINTS:
        return node->taints;
    default:
        return "";
    }
}

void stw_draft_add_domain(stw_node_index *index, const stw_topology *topology, uint32_t domain)
{
    for (stw_model_id model = topology->first_model[domain]; model != STW_NONE; model = topology->next_model[model])
        stw_draft_add(&index->sets, model);
}

static void add_model(stw_arena *arena, stw_topology *topology, stw_model_id model, const void *value)
{
    stw_map_value *known = STW_MAP_AT(arena, &topology->domain_of_value, value, 0);

    if (known->number) {
        topology->is_shared = true;
    } else {
        topology->values[topology->domain_count] = value;
        topology->first_model[topology->domain_count] = STW_NONE;
        known->number = ++topology->domain_count;
    }

    uint32_t domain = topology->domains[model] = (uint32_t)known->number - 1;

    topology->next_model[model] = topology->first_model[domain];
    topology->first_model[domain] = model;
}

static const stw_topology *topology_by(stw_node_index *index, trait by, stw_str key)
{
    stw_arena *arena = index->sets.arena;
    stw_map_value *known = STW_MAP_AT(arena, &index->topologies, by, key);

    if (known->pointer)
        return known->pointer;

    stw_topology *topology = known->pointer = STW_NEW(arena, stw_topology, 1);

    topology->is_hostname = stw_is(key, STW_HOSTNAME_LABEL);
    topology->domains = stw_new_ids(arena, index->model_count);
    topology->values = STW_NEW(arena, const void *, index->model_count);
    topology->first_model = STW_NEW(arena, stw_model_id, index->model_count);
    topology->next_model = STW_NEW(arena, stw_model_id, index->model_count);
    topology->is_complete = true;
    if (topology->is_hostname || by == NAME)
        stw_map_reserve(arena, &topology->domain_of_value, index->model_count);
    /* A domain's number is never above that of its first model, so the array can hold the models' values at first. */
    for (stw_model_id model = 0; model < index->model_count; model++)
        topology->values[model] = value_of(index->models[model], by, key);
    for (stw_model_id model = 0; model < index->model_count; model++) {
        if (model + AHEAD < index->model_count)
            stw_map_prefetch(&topology->domain_of_value, (uintptr_t)topology->values[model + AHEAD], 0);
        topology->is_complete &= topology->values[model] != NULL;
        if (topology->values[model])
            add_model(arena, topology, model, topology->values[model]);
    }
    if (topology->domain_count <= STW_FEW_DOMAINS && !topology->is_hostname) {
        topology->sets = STW_NEW(arena, const stw_node_set *, topology->domain_count);
        for (uint32_t domain = 0; domain < topology->domain_count; domain++) {
            stw_draft_add_domain(index, topology, domain);
            topology->sets[domain] = stw_draft_finish(&index->sets);
        }
    }
    return topology;
}

const stw_topology *stw_label_topology(stw_node_index *index, stw_str key)
{
    return topology_by(index, LABEL, key);
}

const stw_topology *stw_taints_topology(stw_node_index *index)
{
    return topology_by(index, TAINTS, NULL);
}

const stw_topology *stw_cluster_topology(stw_node_index *index)
{
    return topology_by(index, CLUSTER, NULL);
}

static const stw_node_set *with_values(stw_node_index *index, const stw_topology *topology, const stw_str *values,
                                       size_t count)
{
    for (size_t each = 0; each < count; each++) {
        size_t known = STW_MAP_GET(&topology->domain_of_value, values[each], 0).number;

        if (known)
            stw_draft_add_domain(index, topology, (uint32_t)known - 1);
    }
    return stw_draft_finish(&index->sets);
}

const stw_node_set *stw_nodes_named(stw_node_index *index, const stw_str *names, size_t count)
{
    return with_values(index, topology_by(index, NAME, NULL), names, count);
}

static const stw_node_set *evaluate(stw_node_index *index, const stw_topology *topology,
                                    const stw_requirement *requirement)
{
    if (requirement->operation == STW_IN)
        return with_values(index, topology, requirement->values, STW_LENGTH(requirement->values));
    if (requirement->operation == STW_NOT_IN)
        return stw_complement(&index->sets,
                              with_values(index, topology, requirement->values, STW_LENGTH(requirement->values)));
    for (stw_model_id model = 0; model < index->model_count; model++) {
        uint32_t domain = topology->domains[model];

        if (stw_requirement_holds(requirement, domain == STW_NONE ? NULL : topology->values[domain]))
            stw_draft_add(&index->sets, model);
    }
    return stw_draft_finish(&index->sets);
}

static const stw_node_set *meeting(stw_node_index *index, const stw_topology *topology,
                                   const stw_requirement *requirement)
{
    const char *topology_and_operation = (const char *)topology + requirement->operation;
    stw_map_value *known =
        STW_MAP_AT(index->sets.arena, &index->requirements, topology_and_operation, requirement->values);

    if (!known->constant)
        known->constant = evaluate(index, topology, requirement);
    return known->constant;
}

static void list_bearers(stw_node_index *index)
{
    stw_arena *arena = index->sets.arena;

    for (stw_model_id model = 0; model < index->model_count; model++) {
        STW_EACH_OF (label, index->models[model]->labels) {
            stw_map_value *known = STW_MAP_AT(arena, &index->bearers, label->key, 0);
            bearers *list = known->pointer = known->pointer ? known->pointer : STW_NEW(arena, bearers, 1);

            STW_PUSH(arena, *list, model);
        }
    }
}

/* Null for a key that is better served by a topology. */
static const bearers *few_bearers_of(stw_node_index *index, stw_str key)
{
    static const bearers none;

    if (index->topologies.count < MANY_TOPOLOGIES || STW_MAP_GET(&index->topologies, LABEL, key).pointer)
        return NULL;
    if (!index->bearers.count)
        list_bearers(index);

    const bearers *list = STW_MAP_GET(&index->bearers, key, 0).pointer;

    return !list ? &none : list->count <= index->model_count / MODELS_PER_BEARER ? list : NULL;
}

const stw_node_set *stw_nodes_meeting(stw_node_index *index, const stw_requirement *requirement)
{
    const bearers *few = few_bearers_of(index, requirement->key);

    if (!few)
        return meeting(index, stw_label_topology(index, requirement->key), requirement);

    bool holds_without = stw_requirement_holds(requirement, NULL);

    STW_EACH (model, *few)
        if (stw_requirement_holds(requirement, value_of(index->models[*model], LABEL, requirement->key)) !=
            holds_without)
            stw_draft_add(&index->sets, *model);

    const stw_node_set *unlike_the_rest = stw_draft_finish(&index->sets);

    return holds_without ? stw_complement(&index->sets, unlike_the_rest) : unlike_the_rest;
}

const stw_node_set *stw_nodes_selected(stw_node_index *index, const stw_requirement *requirements)
{
    if (!requirements)
        return index->sets.all;

    stw_map_value *known = STW_MAP_AT(index->sets.arena, &index->selectors, requirements, 0);

    if (!known->constant) {
        known->constant = index->sets.all;
        STW_EACH_OF (requirement, requirements)
            known->constant = stw_intersect(&index->sets, known->constant, stw_nodes_meeting(index, requirement));
    }
    return known->constant;
}

static const stw_node_set *meeting_field(stw_node_index *index, const stw_requirement *field)
{
    if (stw_is(field->key, "metadata.name"))
        return meeting(index, topology_by(index, NAME, NULL), field);
    return stw_field_holds(field, NULL) ? index->sets.all : index->sets.none;
}

static const stw_node_set *matching_term(stw_node_index *index, const stw_node_term *term, bool with_fields)
{
    if (!stw_size(term->labels) && !stw_size(term->fields))
        return index->sets.none;

    const stw_node_set *set = stw_nodes_selected(index, term->labels);

    if (with_fields)
        STW_EACH_OF (field, term->fields)
            set = stw_intersect(&index->sets, set, meeting_field(index, field));
    return set;
}

const stw_node_set *stw_nodes_matching(stw_node_index *index, const stw_node_term *terms, bool with_fields)
{
    if (!terms)
        return index->sets.all;

    stw_map_value *known = STW_MAP_AT(index->sets.arena, &index->terms, terms, with_fields);

    if (!known->constant) {
        known->constant = index->sets.none;
        STW_EACH_OF (term, terms)
            known->constant = stw_unite(&index->sets, known->constant, matching_term(index, term, with_fields));
    }
    return known->constant;
}
