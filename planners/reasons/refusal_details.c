#include "planners/reasons/refusal_details.h"

#include "kernel/filters/filter.h"
#include "kernel/search/search.h"
#include "kernel/state/matching.h"
#include "kernel/state/value_text.h"
#include "planners/reasons/device_details.h"

typedef struct {
    stw_arena *arena;
    const stw_simulation *sim;
    const stw_class *class;
    stw_pod_id pod;
} inquiry;

static const char *joined(const inquiry *about, const char *text, const char *separator, const char *more)
{
    return stw_format(about->arena, "%s%s%s", text, *text ? separator : "", more);
}

static const stw_node *model_of(const inquiry *about, stw_node_id node)
{
    return about->sim->snapshot->models[about->sim->models[node]];
}

static const char *untolerated_taint(const inquiry *about, stw_node_id node)
{
    STW_EACH_OF (taint, model_of(about, node)->taints) {
        bool tolerated = taint->effect != STW_NO_SCHEDULE && taint->effect != STW_NO_EXECUTE;

        STW_EACH_OF (toleration, about->class->shape->tolerations)
            tolerated |= stw_tolerates(toleration, taint);
        if (!tolerated)
            return stw_format(about->arena, "does not tolerate %s", stw_taint_text(about->arena, taint));
    }
    return "is still starting, or being deleted";
}

static const char *first_unmet(const inquiry *about, const stw_requirement *requirements, const stw_node *node)
{
    STW_EACH_OF (requirement, requirements)
        if (!stw_requirement_holds(requirement, stw_label_value(node->labels, requirement->key)))
            return stw_requirement_text(about->arena, requirement);
    return NULL;
}

/* One label for each alternative. */
static const char *unmet_terms(const inquiry *about, const stw_node_term *terms, const stw_node *node)
{
    const char *text = "";

    STW_EACH_OF (term, terms) {
        const char *unmet = first_unmet(about, term->labels, node);

        text = joined(about, text, " or ", unmet ? unmet : stw_selector_text(about->arena, term->fields));
    }
    return text;
}

static const char *missing_label(const inquiry *about, stw_node_id node)
{
    const stw_shape *shape = about->class->shape;
    const char *unmet = first_unmet(about, shape->node_selector, model_of(about, node));

    unmet = unmet ? unmet : unmet_terms(about, shape->node_affinity, model_of(about, node));
    return *unmet ? stw_format(about->arena, "needs a node with %s", unmet) : "";
}

static const char *host_ports(const inquiry *about)
{
    const char *text = "";

    STW_EACH_OF (port, about->class->shape->ports)
        text = joined(about, text, ", ", stw_format(about->arena, "%lld/%s", (long long)port->port, port->protocol));
    return stw_format(about->arena, "needs host port %s", text);
}

/* "needs 4 cpu; <lead> 2.1" */
static const char *shortfall(const inquiry *about, const stw_need *need, stw_node_id node, const char *lead)
{
    stw_str resource = about->sim->snapshot->resources.items[need->resource];
    int64_t room = STW_MAX(about->sim->free[need->resource][node], 0);

    return stw_format(about->arena, "needs %s %s; %s %s", stw_rough_amount(about->arena, resource, need->amount),
                      need->resource == STW_POD_SLOTS ? "pod slot" : resource, lead,
                      stw_rough_amount(about->arena, resource, room));
}

static const char *shortfalls(const inquiry *about, stw_node_id node)
{
    const char *text = "";

    STW_EACH (need, about->class->asks->needs)
        if (stw_lacks(about->sim, need, node))
            text = joined(about, text, ", and ", shortfall(about, need, node, "it has"));
    return text;
}

static const char *spread_rule(const inquiry *about, stw_node_id node)
{
    const stw_simulation *sim = about->sim;
    const stw_spread *spread = about->class->shape->spreads;

    STW_EACH (rule, about->class->constraints->spreads) {
        uint32_t domain = stw_domain_of(sim, sim->snapshot->counters.items[rule->pods].topology, node);
        stw_str key = spread->topology_key;
        const char *place =
            stw_is(key, STW_HOSTNAME_LABEL) ? "the node" : stw_label_value(model_of(about, node)->labels, key);

        if (domain == STW_NONE)
            return stw_format(about->arena, "spreads by %s, a label that the node lacks", key);
        if (stw_is_too_skewed(sim, rule, domain))
            return stw_format(about->arena, "spreads by %s with maxSkew %d; %s has %d already", key, rule->max_skew,
                              place, stw_count_at(sim, rule->pods, node));
        spread++;
    }
    return "";
}

static const char *affinity_terms(const inquiry *about, const char *verb, const stw_affinity_term *terms)
{
    const char *text = "";

    STW_EACH_OF (term, terms)
        text = joined(about, text, "; ",
                      stw_format(about->arena, "%s pods with {%s} in its %s", verb,
                                 stw_selector_text(about->arena, term->selector), term->topology_key));
    return text;
}

static const char *distant_volume(const inquiry *about, stw_node_id node)
{
    const stw_state *state = about->sim->snapshot->census->state;

    STW_EACH_OF (use, about->class->details->pvcs) {
        const stw_pvc *claim = stw_state_find(state, STW_PVCS, use->claim);
        const stw_volume *volume = claim ? stw_state_find(state, STW_VOLUMES, claim->volume) : NULL;
        bool reaches = !volume || !volume->node_affinity;

        STW_EACH_OF (term, volume ? volume->node_affinity : NULL)
            reaches |= !first_unmet(about, term->labels, model_of(about, node));
        if (!reaches)
            return stw_format(about->arena, "the volume of claim %s needs a node with %s", claim->key,
                              unmet_terms(about, volume->node_affinity, model_of(about, node)));
    }
    return "";
}

static const char *name_claims(const inquiry *about, stw_refusal refusal)
{
    const char *text = "";

    STW_EACH_OF (use, about->class->details->pvcs)
        text = joined(about, text, ", ", use->claim);
    return *text ? stw_format(about->arena, "%s, for claim %s", stw_refusal_text(refusal), text) : "";
}

static const char *particulars(const inquiry *about, stw_refusal refusal, stw_node_id node)
{
    switch (refusal) {
    case STW_OUTSIDE_PINNED_NAMES:
        return about->class->pin ? stw_format(about->arena, "is pinned to the node %s", about->class->pin) : "";
    case STW_UNTOLERATED_TAINT:
        return untolerated_taint(about, node);
    case STW_NOT_SELECTED:
        return missing_label(about, node);
    case STW_PORT_IN_USE:
        return host_ports(about);
    case STW_INSUFFICIENT:
        return shortfalls(about, node);
    case STW_VOLUME_ELSEWHERE:
        return distant_volume(about, node);
    case STW_PVC_IN_USE:
    case STW_NO_VOLUME_TO_BIND:
    case STW_NO_FREE_STORAGE:
    case STW_VOLUME_MISSING:
    case STW_OUTSIDE_VOLUME_ZONE:
        return name_claims(about, refusal);
    case STW_TOO_SKEWED:
    case STW_NO_SPREAD_LABEL:
        return spread_rule(about, node);
    case STW_AFFINITY_UNMET:
        return affinity_terms(about, "needs", about->class->shape->affinity);
    case STW_ANTI_AFFINITY_UNMET:
        return affinity_terms(about, "avoids", about->class->shape->anti_affinity);
    case STW_CLAIM_ELSEWHERE:
    case STW_CLAIM_FULL:
    case STW_CLAIMS_UNALLOCATED:
    case STW_DEVICE_SEARCH_FAILS:
    case STW_DEVICE_SEARCH_TOO_LONG:
        return stw_why_no_devices(about->arena, about->sim, about->pod, node);
    default:
        return "";
    }
}

const char *stw_refusal_detail_of(stw_arena *arena, const stw_simulation *sim, stw_pod_id pod, stw_node_id node)
{
    inquiry about = {arena, sim, stw_class_of(sim->snapshot, pod), pod};

    return about.class->constraints->prefilter_refusal
               ? ""
               : particulars(&about, stw_first_refusal(sim, about.class, node), node);
}

static const char *name_of(const inquiry *about, stw_node_id node)
{
    return node < about->sim->snapshot->node_count ? model_of(about, node)->key : "a new node";
}

/* Each resource is its own reason, and the nodes that lack it are told by the one that comes nearest. */
static void add_shortfalls(const inquiry *about, const stw_node_ids *nodes, stw_refusal_details *refusal_details)
{
    STW_EACH (need, about->class->asks->needs) {
        const int64_t *room = about->sim->free[need->resource];
        stw_str resource = about->sim->snapshot->resources.items[need->resource];
        stw_node_refusal_detail refusal_detail = {0};
        stw_node_id nearest = STW_NONE;

        STW_EACH (node, *nodes)
            if (stw_lacks(about->sim, need, *node) && (!refusal_detail.nodes++ || room[*node] > room[nearest]))
                nearest = *node;
        if (!refusal_detail.nodes)
            continue;
        refusal_detail.reason =
            need->resource == STW_POD_SLOTS ? "Too many pods" : stw_format(about->arena, "Insufficient %s", resource);
        refusal_detail.detail = stw_format(
            about->arena, "%s, on %s", shortfall(about, need, nearest, "the most free is"), name_of(about, nearest));
        STW_PUSH(about->arena, refusal_details->nodes, refusal_detail);
    }
}

/* What is left of a text after the words that it starts with in common with another. */
static const char *after_common_words(const char *text, const char *other)
{
    const char *rest = text;

    for (; *text && *text == *other; text++, other++)
        rest = *text == ' ' ? text + 1 : rest;
    return rest;
}

/* The first few distinct particulars, or where there are none the first node. */
static const char *summary_of(const inquiry *about, stw_refusal refusal, const stw_node_ids *nodes)
{
    const char *seen[4], *text = "";
    size_t count = 0;

    STW_EACH (node, *nodes) {
        const char *detail = particulars(about, refusal, *node);
        bool is_new = *detail != '\0';

        for (size_t index = 0; index < count; index++)
            is_new &= strcmp(seen[index], detail) != 0;
        if (is_new && count == STW_COUNT_OF(seen))
            return joined(about, text, " ", "and more");
        if (is_new) {
            text = joined(about, text, ", ", count ? after_common_words(detail, seen[0]) : detail);
            seen[count++] = detail;
        }
    }
    return count
               ? text
               : stw_format(about->arena, "%s%s", nodes->count > 1 ? "such as " : "", name_of(about, nodes->items[0]));
}

static int commonest_first(const void *one, const void *other)
{
    const stw_node_refusal_detail *first = one, *second = other;

    return first->nodes != second->nodes ? STW_ORDER(second->nodes, first->nodes)
                                         : strcmp(first->reason, second->reason);
}

stw_refusal_details *stw_gather_refusal_details(stw_arena *arena, const stw_simulation *sim, stw_pod_id pod)
{
    inquiry about = {arena, sim, stw_class_of(sim->snapshot, pod), pod};
    stw_refusal_details *refusal_details = STW_NEW(arena, stw_refusal_details, 1);
    stw_node_ids refusing[STW_REFUSAL_COUNT] = {0};

    refusal_details->pod = sim->snapshot->census->pods[pod]->key;
    for (stw_node_id node = 0; node < sim->node_count && !about.class->constraints->prefilter_refusal; node++) {
        stw_refusal refusal = stw_is_present(sim, node) ? stw_first_refusal(sim, about.class, node) : STW_FITS;

        STW_PUSH(arena, refusing[refusal], node);
    }
    for (stw_refusal refusal = STW_FITS + 1; refusal < STW_REFUSAL_COUNT; refusal++) {
        const stw_node_ids *nodes = &refusing[refusal];

        if (refusal == STW_INSUFFICIENT)
            add_shortfalls(&about, nodes, refusal_details);
        else if (nodes->count)
            STW_PUSH(
                arena, refusal_details->nodes,
                (stw_node_refusal_detail){stw_refusal_text(refusal), nodes->count, summary_of(&about, refusal, nodes)});
    }
    STW_SORT(refusal_details->nodes, commonest_first);
    return refusal_details;
}
