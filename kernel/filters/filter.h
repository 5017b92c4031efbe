/* The shape of a filter. Each has a file here, and a row in table.c. */
#pragma once

#include "kernel/filters/volume_binding.h"
#include "kernel/snapshot/builder.h"

/* What `prepare` returns for a class that the filter has nothing to say about. It implies every trait. */
#define STW_NEVER_REFUSES UINT8_MAX

/* A filter is static or dynamic, and needs only `admit` and `refusal`, or `test`. Each other member is a promise that
 * saves work or money; without it, planners assume the worst. */
typedef struct {
    const char *plugin; /* kube-scheduler's name for it */

    /* A static filter looks only at the node itself. It gives the models that it admits, and refuses the others. */
    const stw_node_set *(*admit)(stw_builder *builder, const stw_class *class);
    stw_refusal refusal;

    /* All that `admit` reads of a class, as one word (see STW_TOKEN), so that classes with the same keys share their
     * verdicts. Without it, no two classes do. */
    uintptr_t (*key)(stw_builder *builder, const stw_class *class);

    /* A dynamic filter may look at the whole simulation. */
    stw_refusal (*test)(const stw_simulation *sim, const stw_class *class, stw_node_id node);

    /* Makes what `test` needs for a placeable class. Returns the traits that the filter promises for the class, or
     * STW_NEVER_REFUSES, which spares the class `test`, `reserve` and `same_on_model`. */
    stw_traits (*prepare)(stw_builder *builder, stw_class *class);

    /* Counts any class's pods in the counters that `prepare` has made. Several threads do this at once. */
    void (*enlist)(stw_builder *builder, stw_class *class);

    /* Chooses what a pod takes on a node besides room, and binds it on the trail. See stw_reserve_and_bind. */
    void (*reserve)(stw_simulation *sim, stw_pod_id pod, stw_node_id node, stw_volume_choices *volumes);

    /* Whether a pod that an added node holds would be as welcome if that node were of another model within its reach.
     * Without it, --balance-similar-node-groups leaves such a node in its group. */
    bool (*same_on_model)(const stw_simulation *sim, const stw_class *class, stw_node_id node, stw_model_id model);
} stw_filter;

extern const stw_filter *const stw_filters[STW_FILTER_COUNT];

extern const stw_filter stw_pinned_names, stw_node_unschedulable, stw_taint_toleration, stw_node_affinity,
    stw_node_ports, stw_node_resources, stw_volume_restrictions, stw_volume_limits, stw_volume_binding, stw_volume_zone,
    stw_topology_spread, stw_pod_affinity, stw_dynamic_resources, stw_declared_features, stw_expendable_room;

#define STW_REFUSAL_FILTER(constant, filter, text) filter,

static inline stw_filter_id stw_filter_of(stw_refusal refusal)
{
    static const stw_filter_id filters[] = {STW_REFUSALS(STW_REFUSAL_FILTER)};

    return filters[refusal];
}

const char *stw_refusal_text(stw_refusal refusal);

/* Puts a pod on a node that takes it, with all that its filters reserve there. `volumes` is set to what its waiting
 * claims get. If it is null they get nothing: a move binds no claim, and a replay binds as its document says. */
void stw_reserve_and_bind(stw_simulation *sim, stw_pod_id pod, stw_node_id node, stw_volume_choices *volumes);

/* Whether the model is within the class's reach, and each of its filters says `same_on_model`. */
bool stw_is_same_on_model(const stw_simulation *sim, const stw_class *class, stw_node_id node, stw_model_id model);

/* A `same_on_model` for a filter to which models within reach are alike. */
bool stw_same_on_any_model(const stw_simulation *sim, const stw_class *class, stw_node_id node, stw_model_id model);

/* Whether a counter's domain would stay as it is, or be new either way, if the added node were of this model. */
bool stw_keeps_domain(const stw_simulation *sim, stw_counter_id counter, stw_node_id node, stw_model_id model);

/* kube-scheduler's PreFilter: if no node could take the class, whatever the node were like, this empties its reach and
 * says why in its constraints. */
void stw_prefilter(stw_builder *builder, stw_class *class);

/* Why its resource claims fail on every node, or null. An error on one node ends kube-scheduler's attempt for all. */
const char *stw_why_claims_fail(stw_builder *builder, const stw_class *class);

/* Whether every term of its node affinity names its nodes, and no name is left. */
bool stw_is_pinned_to_nothing(const stw_class *class);

/* The models that the class's own nodeSelector and required node affinity allow. */
const stw_node_set *stw_nodes_chosen_by(stw_builder *builder, const stw_class *class);

/* The counter of the pods that an incoming pod's term takes, by the domains of its key. */
stw_counter_id stw_counter_of_term(stw_builder *builder, const stw_affinity_term *term);

/* The models whose pods count for one of the class's spreads. They must have the key of each of `peers`. */
const stw_node_set *stw_scope_of_spread(stw_builder *builder, const stw_class *class, const stw_spread *spread,
                                        const stw_spread *peers);

/* The counter of the pods that one of the class's spreads selects. */
stw_counter_id stw_counter_of_spread(stw_builder *builder, const stw_class *class, const stw_spread *spread,
                                     const stw_topology *topology, const stw_node_set *scope);

/* Whether the class tolerates the taint that a cordon brings. */
bool stw_tolerates_cordon(stw_builder *builder, const stw_class *class);

/* Notes the class's anti-affinity terms. Every class is noted, and then the terms are indexed, before any class is
 * prepared. */
void stw_note_anti_affinity(stw_builder *builder, const stw_class *class);
void stw_index_anti_affinity(stw_builder *builder);

/* The models that a volume's zone and region labels allow. */
const stw_node_set *stw_nodes_in_zones(stw_builder *builder, const stw_label *labels);

/* Whether the class may go anywhere for all its affinity says: no pod meets its terms yet, but it does itself. */
bool stw_is_first_of_its_kind(const stw_simulation *sim, const stw_constraints *constraints);

/* The packer can reason about a counter over nodes, or over a few zones. */
static inline stw_traits stw_traits_of_counter(const stw_snapshot *snapshot, stw_counter_id counter)
{
    return stw_is_by_node(snapshot, counter) || snapshot->counters.items[counter].topology->sets
               ? STW_ALL_TRAITS
               : STW_ALL_TRAITS & ~STW_PACKABLE;
}

/* The greatest count with which a domain still takes a pod. It may be negative. */
int64_t stw_most_before_skew(const stw_simulation *sim, const stw_spread_rule *rule);

/* Whether one more pod in this domain would break the rule. */
bool stw_is_too_skewed(const stw_simulation *sim, const stw_spread_rule *rule, uint32_t domain);

/* The same, were the domain's count off by so much. It may be too high only where no domain has any pod. */
bool stw_would_be_too_skewed(const stw_simulation *sim, const stw_spread_rule *rule, uint32_t domain, int64_t miscount);

/* Whether a move from the removed node `from` to `to` keeps the pod's spread only because `from` is deleted. While that
 * node is still registered, its empty domain counts. */
bool stw_spread_needs_deletion(const stw_simulation *sim, const stw_class *class, stw_node_id from, stw_node_id to);

/* The volume that a claim has now, or null. */
static inline const stw_volume_record *stw_volume_of(const stw_simulation *sim, const stw_pvc_record *claim)
{
    return claim->is_waiting ? sim->bindings[claim->number].volume : claim->volume;
}
