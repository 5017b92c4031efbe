#include "kernel/index/node_index.h"

#include "kernel/state/matching.h"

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

void stw_draft_add_domain(stw_node_index *index, const stw_column *column, uint32_t domain)
{
    for (stw_model_id model = column->first_model[domain]; model != STW_NONE; model = column->next_model[model])
        stw_draft_add(&index->sets, model);
}

static void add_model(stw_arena *arena, stw_column *column, stw_model_id model, const void *value)
{
    stw_map_value *known = STW_MAP_AT(arena, &column->domain_of_value, value, 0);

    if (known->number) {
        column->is_shared = true;
    } else {
        column->values[column->domain_count] = value;
        column->first_model[column->domain_count] = STW_NONE;
        known->number = ++column->domain_count;
    }

    uint32_t domain = column->domains[model] = (uint32_t)known->number - 1;

    column->next_model[model] = column->first_model[domain];
    column->first_model[domain] = model;
}

static const stw_column *column_by(stw_node_index *index, trait by, stw_str key)
{
    stw_arena *arena = index->sets.arena;
    stw_map_value *known = STW_MAP_AT(arena, &index->columns, by, key);

    if (known->pointer)
        return known->pointer;

    stw_column *column = known->pointer = STW_NEW(arena, stw_column, 1);

    column->is_hostname = stw_is(key, STW_HOSTNAME_LABEL);
    column->domains = stw_new_ids(arena, index->model_count);
    column->values = STW_NEW(arena, const void *, index->model_count);
    column->first_model = STW_NEW(arena, stw_model_id, index->model_count);
    column->next_model = STW_NEW(arena, stw_model_id, index->model_count);
    for (stw_model_id model = 0; model < index->model_count; model++) {
        const void *value = value_of(index->models[model], by, key);

        if (value)
            add_model(arena, column, model, value);
    }
    if (column->domain_count <= STW_FEW_DOMAINS && !column->is_hostname) {
        column->sets = STW_NEW(arena, const stw_node_set *, column->domain_count);
        for (uint32_t domain = 0; domain < column->domain_count; domain++) {
            stw_draft_add_domain(index, column, domain);
            column->sets[domain] = stw_draft_finish(&index->sets);
        }
    }
    return column;
}

const stw_column *stw_label_column(stw_node_index *index, stw_str key)
{
    return column_by(index, LABEL, key);
}

const stw_column *stw_taints_column(stw_node_index *index)
{
    return column_by(index, TAINTS, NULL);
}

const stw_column *stw_cluster_column(stw_node_index *index)
{
    return column_by(index, CLUSTER, NULL);
}

static const stw_node_set *with_values(stw_node_index *index, const stw_column *column, const stw_str *values,
                                       size_t count)
{
    for (size_t each = 0; each < count; each++) {
        size_t known = STW_MAP_GET(&column->domain_of_value, values[each], 0).number;

        if (known)
            stw_draft_add_domain(index, column, (uint32_t)known - 1);
    }
    return stw_draft_finish(&index->sets);
}

const stw_node_set *stw_nodes_named(stw_node_index *index, const stw_str *names, size_t count)
{
    return with_values(index, column_by(index, NAME, NULL), names, count);
}

static const stw_node_set *evaluate(stw_node_index *index, const stw_column *column, const stw_requirement *requirement)
{
    if (requirement->operation == STW_IN)
        return with_values(index, column, requirement->values, STW_LENGTH(requirement->values));
    for (stw_model_id model = 0; model < index->model_count; model++) {
        uint32_t domain = column->domains[model];

        if (stw_requirement_holds(requirement, domain == STW_NONE ? NULL : column->values[domain]))
            stw_draft_add(&index->sets, model);
    }
    return stw_draft_finish(&index->sets);
}

static const stw_node_set *meeting(stw_node_index *index, const stw_column *column, const stw_requirement *requirement)
{
    const char *column_and_operation = (const char *)column + requirement->operation;
    stw_map_value *known =
        STW_MAP_AT(index->sets.arena, &index->requirements, column_and_operation, requirement->values);

    if (!known->constant)
        known->constant = evaluate(index, column, requirement);
    return known->constant;
}

const stw_node_set *stw_nodes_meeting(stw_node_index *index, const stw_requirement *requirement)
{
    return meeting(index, stw_label_column(index, requirement->key), requirement);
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
        return meeting(index, column_by(index, NAME, NULL), field);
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
