/* The inverted index of the models' labels, and the sets of models that selectors choose. Each is made on first use. */
#pragma once

#include "kernel/index/census.h"
#include "kernel/index/node_set.h"

/* Topologies with no more domains than this get a set for each, and counters on them are plain arrays. */
#define STW_FEW_DOMAINS 32

/* The models, divided into domains by one value: a label's, the name, or the list of taints. */
typedef struct {
    uint32_t *domains; /* by model; STW_NONE where it has no value */
    uint32_t domain_count;
    const void **values;                    /* by domain */
    stw_model_id *first_model, *next_model; /* each domain's members */
    const stw_node_set **sets;              /* by domain; null unless domains are few */
    stw_map domain_of_value;
    bool is_hostname; /* each new node is a domain of its own */
    bool is_shared;   /* some domain has several models */
    bool is_complete; /* every model is in some domain */
} stw_topology;

typedef struct {
    stw_set_maker sets;
    size_t model_count;
    const stw_node **models;
    stw_map topologies, requirements, selectors, terms;
    stw_map bearers; /* by key, the models that have such a label; made only once many keys have been asked about */
} stw_node_index;

const stw_topology *stw_label_topology(stw_node_index *index, stw_str key);
const stw_topology *stw_taints_topology(stw_node_index *index);

/* One domain that holds every node. */
const stw_topology *stw_cluster_topology(stw_node_index *index);

/* Adds a domain's models to the draft. */
void stw_draft_add_domain(stw_node_index *index, const stw_topology *topology, uint32_t domain);

const stw_node_set *stw_nodes_named(stw_node_index *index, const stw_str *names, size_t count);
const stw_node_set *stw_nodes_meeting(stw_node_index *index, const stw_requirement *requirement);

/* The models that meet every requirement: all of them, for a null list. */
const stw_node_set *stw_nodes_selected(stw_node_index *index, const stw_requirement *requirements);

/* The models that match any term: all of them, for a null list. A volume's terms ignore their matchFields. */
const stw_node_set *stw_nodes_matching(stw_node_index *index, const stw_node_term *terms, bool with_fields);
