#include "planners/scene/templates.h"

#include <math.h>

#include "kernel/state/karpenter.h"
#include "kernel/state/matching.h"
#include "planners/admission/pods.h"
#include "planners/scene/template_labels.h"
#include "planners/scene/typical_member.h"

#define ADDONS_ONLY "CriticalAddonsOnly"

typedef struct {
    stw_arena *arena;
    stw_interner *interner;
    const stw_census *census;
    const stw_policy *policy;
    stw_labeller *labeller;
    STW_LIST(stw_pod) daemons; /* one for each DaemonSet, by name */
    stw_map waiting_daemons;   /* the namespace and name of each DaemonSet that has a pending pod */
} workshop;

stw_pod stw_daemon_pod(stw_arena *arena, stw_interner *interner, const stw_workload *daemon_set)
{
    static const struct {
        const char *key;
        stw_effect effect;
    } added[] = {
        {"node.kubernetes.io/not-ready", STW_NO_EXECUTE},
        {"node.kubernetes.io/unreachable", STW_NO_EXECUTE},
        {"node.kubernetes.io/disk-pressure", STW_NO_SCHEDULE},
        {"node.kubernetes.io/memory-pressure", STW_NO_SCHEDULE},
        {"node.kubernetes.io/pid-pressure", STW_NO_SCHEDULE},
        {"node.kubernetes.io/unschedulable", STW_NO_SCHEDULE},
        {"node.kubernetes.io/network-unavailable", STW_NO_SCHEDULE}, /* only under hostNetwork */
    };
    stw_shape shape = *daemon_set->shape;
    stw_pod_details details = *daemon_set->details;
    stw_owner owner = {stw_intern_text(interner, "apps"), stw_intern_text(interner, "DaemonSet"),
                       stw_intern_text(interner, stw_short_name(daemon_set->key, daemon_set->namespace_name)),
                       daemon_set->uid};
    STW_LIST(stw_toleration) tolerations = {0};

    STW_EACH_OF (toleration, shape.tolerations)
        STW_PUSH(arena, tolerations, *toleration);
    for (size_t index = 0; index < STW_COUNT_OF(added) - !(details.flags & STW_POD_HOST_NETWORK); index++)
        STW_PUSH(arena, tolerations,
                 (stw_toleration){stw_intern_text(interner, added[index].key), NULL, STW_FOREVER, STW_EXISTS,
                                  added[index].effect});
    shape.tolerations = STW_INTERN_LIST(interner, tolerations.items, tolerations.count);
    shape.owner = stw_intern(interner, &owner, sizeof owner);
    details.flags |= STW_POD_DAEMON;
    return (stw_pod){daemon_set->key,
                     stw_intern(interner, &shape, sizeof shape),
                     stw_intern(interner, &details, sizeof details),
                     daemon_set->node,
                     daemon_set->pin,
                     STW_NO_TIME,
                     STW_NO_TIME,
                     STW_NO_TIME};
}

bool stw_daemon_would_run(const stw_pod *pod, const stw_node *node)
{
    return !pod->node && stw_pod_selects_node(pod, node) && stw_tolerates_all(pod->shape->tolerations, node->taints);
}

/* System pools carry this taint for good, while the old rescheduler set it on single nodes for moments. */
static bool is_for_addons_only(const workshop *shop, const stw_group *group)
{
    if (group->template_node && stw_has_taint(group->template_node, ADDONS_ONLY))
        return true;
    STW_EACH (member, group->members)
        if (!stw_has_taint(shop->census->nodes[*member], ADDONS_ONLY))
            return false;
    return true;
}

static bool is_lasting(const workshop *shop, const stw_group *group, stw_str key)
{
    if (stw_is_status_taint(shop->policy, key))
        return false;
    return stw_is(key, ADDONS_ONLY) ? is_for_addons_only(shop, group) : !stw_is_startup_taint(shop->policy, key);
}

static const stw_label *with_label(stw_arena *arena, stw_interner *interner, const stw_label *labels, const char *key,
                                   stw_str value)
{
    stw_label label = {stw_intern_text(interner, key), value};

    return stw_merge_labels(interner, arena, labels, STW_INTERN_LIST(interner, &label, 1));
}

static void rename_node(stw_arena *arena, stw_interner *interner, stw_node *node, stw_str name)
{
    node->key = name;
    node->labels = with_label(arena, interner, node->labels, STW_HOSTNAME_LABEL, name);
}

void stw_name_unspeakably(stw_arena *arena, stw_interner *interner, stw_node *node, const char *stem)
{
    rename_node(arena, interner, node, stw_intern_text(interner, stw_format(arena, "%s-new\xff", stem)));
}

const stw_label *stw_with_beta_twins(stw_arena *arena, stw_interner *interner, const stw_label *labels)
{
    const stw_label *added = NULL;

    for (const stw_label_twins *twins = stw_beta_labels; twins->stable; twins++) {
        stw_str value = stw_label_value(labels, stw_intern_text(interner, twins->stable));

        if (value)
            added = with_label(arena, interner, added, twins->beta, value);
    }
    return stw_merge_labels(interner, arena, added, labels);
}

stw_template stw_name_template(stw_arena *arena, stw_interner *interner, const stw_template *template, stw_str name)
{
    stw_template named = *template;

    rename_node(arena, interner, &named.node, name);
    named.is_named = true;
    return named;
}

static stw_node sanitised(const workshop *shop, const stw_group *group, stw_node node)
{
    STW_LIST(stw_taint) taints = {0};

    STW_EACH_OF (taint, node.taints)
        if (is_lasting(shop, group, taint->key))
            STW_PUSH(shop->arena, taints, *taint);
    node.taints = STW_INTERN_LIST(shop->interner, taints.items, taints.count);
    node.images = NULL;
    if (shop->policy->scale_from_unschedulable || shop->policy->replace)
        node.flags &= ~(uint32_t)STW_NODE_CORDONED;
    stw_name_unspeakably(shop->arena, shop->interner, &node, group->name);
    return node;
}

static bool has_pod_of(const stw_template *template, const stw_pod *daemon)
{
    STW_EACH (pod, template->pods) {
        const stw_shape *shape = pod->shape;

        if (shape->owner && shape->owner->kind == daemon->shape->owner->kind &&
            shape->owner->name == daemon->shape->owner->name && shape->namespace_name == daemon->shape->namespace_name)
            return true;
    }
    return false;
}

stw_pod stw_admitted_daemon_pod(stw_arena *arena, const stw_state *state, const stw_policy *policy,
                                const stw_workload *daemon_set)
{
    stw_warnings unheard = {0};
    stw_api_server server = {arena, (stw_state *)state, policy, &unheard};
    stw_pod daemon = stw_daemon_pod(arena, state->interner, daemon_set);
    stw_pod_details details = *daemon.details;
    stw_pod applicant = daemon;

    details.flags |= STW_POD_HAS_PRIORITY;
    applicant.details = STW_INTERN_RECORD(&server, details);
    daemon.shape = stw_admit_pod(&server, applicant, (stw_surplus){0}).shape;
    return daemon;
}

static void find_waiting_daemons(workshop *shop)
{
    for (stw_pod_id id = 0; shop->daemons.count && id < shop->census->pending_count; id++) {
        const stw_shape *shape = shop->census->pods[id]->shape;

        if (stw_is_of_daemon_set(shop->census->pods[id]) && shape->priority >= stw_priority_cutoff(shop->policy))
            STW_MAP_AT(shop->arena, &shop->waiting_daemons, shape->namespace_name, shape->owner->name)->number = true;
    }
}

/* Whether a new node gets the DaemonSet's pod though its model has none: it would preempt, or it only lacks room. */
static bool is_owed(const workshop *shop, const stw_pod *daemon)
{
    return (stw_is(daemon->details->priority_class, "system-node-critical") &&
            !stw_pod_has(daemon, STW_POD_NEVER_PREEMPTS)) ||
           STW_MAP_GET(&shop->waiting_daemons, daemon->shape->namespace_name, daemon->shape->owner->name).number;
}

static void add_daemons(const workshop *shop, stw_template *template, bool adds_all)
{
    STW_EACH (daemon, shop->daemons)
        if ((adds_all || is_owed(shop, daemon)) && !has_pod_of(template, daemon) &&
            stw_daemon_would_run(daemon, &template->node))
            STW_PUSH(shop->arena, template->pods, *daemon);
}

/* In a rollout the members still have the old pods of a DaemonSet whose new ones are to come. */
static bool is_outdated(const workshop *shop, const stw_pod *pod)
{
    return shop->policy->plays_a_change && stw_is_of_daemon_set(pod) &&
           STW_MAP_GET(&shop->waiting_daemons, pod->shape->namespace_name, pod->shape->owner->name).number;
}

static stw_template from_member(const workshop *shop, const stw_group *group, stw_node_id member)
{
    stw_node node = *shop->census->nodes[member];

    node.labels = stw_impersonal_labels(shop->labeller, group, &node);
    if (!stw_is_ready(shop->policy, &node))
        node.labels = stw_with_driver_zones(shop->labeller, node.labels);

    stw_template template = {.node = sanitised(shop, group, node), .csi_node = node.key, .device_node = node.key};

    STW_EACH_RESIDENT (id, shop->census, member) {
        const stw_pod *pod = shop->census->pods[id];

        if (stw_pod_has(pod, STW_POD_DAEMON | STW_POD_MIRROR) && !stw_is_terminating(pod) && !is_outdated(shop, pod) &&
            pod->shape->priority >= stw_priority_cutoff(shop->policy))
            STW_PUSH(shop->arena, template.pods, *pod);
    }
    add_daemons(shop, &template, shop->policy->force_ds);
    return template;
}

static stw_template from_spec(const workshop *shop, const stw_group *group)
{
    stw_node node = *group->template_node;

    if (group->declared)
        node.labels = stw_merge_labels(shop->interner, shop->arena, group->declared->node_selector, node.labels);
    node.labels = stw_with_beta_twins(shop->arena, shop->interner, node.labels);
    node.labels = stw_with_driver_zones(shop->labeller, node.labels);

    stw_template template = {.node = sanitised(shop, group, node)};

    add_daemons(shop, &template, true);
    return template;
}

static stw_template template_of(const workshop *shop, const stw_group *group)
{
    stw_node_id typical = stw_typical_member(shop->arena, shop->census, shop->policy, group);

    if (typical != STW_NONE)
        return from_member(shop, group, typical);
    if (group->template_node)
        return from_spec(shop, group);
    return group->members.count ? from_member(shop, group, group->members.items[0]) : (stw_template){0};
}

stw_templates stw_make_templates(stw_arena *arena, const stw_census *census, const stw_policy *policy,
                                 stw_groups *groups)
{
    stw_labeller labeller = {.arena = arena, census};
    workshop shop = {.arena = arena, census->state->interner, census, policy, &labeller};
    const void **daemon_sets = stw_state_sorted(arena, census->state, STW_DAEMON_SETS);
    stw_templates templates = {0};

    for (size_t index = 0; index < stw_state_count(census->state, STW_DAEMON_SETS); index++)
        STW_PUSH(arena, shop.daemons, stw_admitted_daemon_pod(arena, census->state, policy, daemon_sets[index]));
    find_waiting_daemons(&shop);
    STW_EACH (offering, groups->offerings) {
        const stw_group *group = &groups->list.items[offering->group];
        bool is_usual = offering == &groups->offerings.items[group->usual.index];
        stw_template template = is_usual ? template_of(&shop, group) : (stw_template){0};
        const stw_node *model = is_usual ? &template.node : census->nodes[group->members.items[0]];

        offering->template = (uint32_t)templates.count;
        offering->has_template = template.node.key != NULL;
        offering->weight = isnan(offering->price)
                               ? stw_worth_of(model) + stw_worth(0, 0, stw_gpus_of(model) ? 0 : group->accelerators)
                               : offering->price;
        STW_PUSH(arena, templates, template);
    }
    return templates;
}
