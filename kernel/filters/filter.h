/* The shape of a filter. Each has a file here, and a row in table.c. */
#pragma once

#include "kernel/simulation/simulation.h"
#include "kernel/snapshot/builder.h"

typedef struct {
    const char *plugin; /* kube-scheduler's name for it */

    /* A static filter looks only at the node itself. It gives the models that it admits, once for each distinct set of
     * tolerations, node selector, node affinity and features. */
    const stw_node_set *(*admit)(stw_builder *builder, const stw_class *class);
    stw_refusal refusal;

    /* A dynamic filter prepares each placeable class, and says whether it could ever refuse it. Then it may enlist any
     * class in the counters that it has made; several threads do that at once. It tests only the classes that it could
     * refuse. */
    bool (*prepare)(stw_builder *builder, stw_class *class);
    void (*enlist)(stw_builder *builder, stw_class *class);
    stw_refusal (*test)(const stw_simulation *sim, const stw_class *class, stw_node_id node);
} stw_filter;

extern const stw_filter *const stw_filters[STW_FILTER_COUNT];

extern const stw_filter stw_pinned_names, stw_node_unschedulable, stw_taint_toleration, stw_node_affinity,
    stw_node_ports, stw_node_resources, stw_volume_restrictions, stw_volume_limits, stw_volume_binding, stw_volume_zone,
    stw_topology_spread, stw_pod_affinity, stw_declared_features;

stw_filter_id stw_filter_of(stw_refusal refusal);
const char *stw_refusal_text(stw_refusal refusal);

/* The first of a filter's conflicts that the node breaks. */
stw_refusal stw_first_conflict(const stw_simulation *sim, const stw_class *class, stw_node_id node,
                               stw_filter_id filter);

/* Empties the class's reach, and says why in its constraints, if no node could take it whatever the node were like. */
void stw_prefilter(stw_builder *builder, stw_class *class);

/* Whether every term of its node affinity names its nodes, and no name is left. */
bool stw_is_pinned_to_nothing(const stw_class *class);

/* Notes the class's anti-affinity terms. Every class is noted before any is prepared. */
void stw_note_anti_affinity(stw_builder *builder, const stw_class *class);

/* The models that a volume's zone and region labels allow. */
const stw_node_set *stw_nodes_in_zones(stw_builder *builder, const stw_label *labels);

/* Whether one more pod in this domain would break the rule. */
bool stw_is_too_skewed(const stw_simulation *sim, const stw_spread_rule *rule, uint32_t domain);

/* Whether a pod of the class could not go to `to` if the removed node `from` were still there, empty. */
bool stw_spread_needs_deletion(const stw_simulation *sim, const stw_class *class, stw_node_id from, stw_node_id to);

/* The volume that a claim has now, or null. */
static inline const stw_volume_record *stw_volume_of(const stw_simulation *sim, const stw_pvc_record *claim)
{
    return claim->is_waiting ? sim->bindings[claim->number].volume : claim->volume;
}
