#include "kernel/state/matching.h"
#include "planners/admission/limit_ranges.h"
#include "planners/admission/resources.h"
#include "planners/what_if/merge.h"

/* A field that the manifest leaves out, and that was not applied before, is someone else's. */
#define KEEP_OTHERS(field, absent) \
    (merged.field = merged.field == (absent) && applied->field == (absent) ? live->field : merged.field)

const stw_conduct *stw_conduct_of(const stw_workload *workload)
{
    static const stw_conduct unrecorded = {
        .said = {STW_UNSAID, STW_UNSAID, STW_UNSAID, STW_UNSAID, STW_UNSAID, STW_UNSAID},
        .applied = {STW_UNSAID, STW_UNSAID, STW_UNSAID, STW_UNSAID, STW_UNSAID, STW_UNSAID},
        .completions = STW_UNSAID};

    return workload->conduct ? workload->conduct : &unrecorded;
}

static stw_settings_said merged_settings(const stw_settings_said *live, const stw_settings_said *applied,
                                         stw_settings_said merged)
{
    KEEP_OTHERS(replicas, STW_UNSAID);
    KEEP_OTHERS(strategy, STW_UNSAID);
    KEEP_OTHERS(surge, STW_UNSAID);
    KEEP_OTHERS(unavailable, STW_UNSAID);
    KEEP_OTHERS(partition, STW_UNSAID);
    KEEP_OTHERS(is_suspended, STW_UNSAID);
    return merged;
}

const stw_label *stw_merged_labels(const stw_api_server *server, const stw_label *live, const stw_label *applied,
                                   const stw_label *manifest)
{
    STW_LIST(stw_label) others = {0};

    STW_EACH_OF (label, live)
        if (!stw_label_value(applied, label->key))
            STW_PUSH(server->scratch, others, *label);
    return stw_merge_labels(server->state->interner, server->scratch,
                            STW_INTERN_LIST(server->state->interner, others.items, others.count), manifest);
}

static bool has_key(const stw_requirement *selector, stw_str key)
{
    STW_EACH_OF (each, selector)
        if (each->key == key)
            return true;
    return false;
}

static const stw_requirement *merged_node_selector(const stw_api_server *server, const stw_requirement *live,
                                                   const stw_requirement *applied, const stw_requirement *manifest)
{
    STW_LIST(stw_requirement) all = {0};

    STW_EACH_OF (each, manifest)
        STW_PUSH(server->scratch, all, *each);
    STW_EACH_OF (each, live)
        if (!has_key(applied, each->key) && !has_key(manifest, each->key))
            STW_PUSH(server->scratch, all, *each);
    STW_SORT(all, stw_by_name);
    return STW_INTERN_LIST(server->state->interner, all.items, all.count);
}

static stw_shape merged_shape(const stw_api_server *server, const stw_shape *live, const stw_shape *applied,
                              stw_shape merged)
{
    merged.labels = stw_merged_labels(server, live->labels, applied->labels, merged.labels);
    merged.node_selector =
        merged_node_selector(server, live->node_selector, applied->node_selector, merged.node_selector);
    KEEP_OTHERS(node_affinity, NULL);
    KEEP_OTHERS(tolerations, NULL);
    KEEP_OTHERS(ports, NULL);
    KEEP_OTHERS(disks, NULL);
    KEEP_OTHERS(spreads, NULL);
    KEEP_OTHERS(soft_spreads, NULL);
    KEEP_OTHERS(affinity, NULL);
    KEEP_OTHERS(anti_affinity, NULL);
    KEEP_OTHERS(preferred_nodes, NULL);
    KEEP_OTHERS(preferred_pods, NULL);
    KEEP_OTHERS(scheduler_name, NULL);
    KEEP_OTHERS(has_resource_claims, false);
    KEEP_OTHERS(gang, NULL);
    return merged;
}

static const stw_quantity *merged_quantities(const stw_api_server *server, const stw_quantity *live,
                                             const stw_quantity *applied, const stw_quantity *manifest)
{
    STW_LIST(stw_quantity) others = {0};

    STW_EACH_OF (each, live)
        if (!stw_quantity_named(applied, each->resource))
            STW_PUSH(server->scratch, others, *each);
    return stw_combine(server, manifest, STW_FIRST_ONE,
                       STW_INTERN_LIST(server->state->interner, others.items, others.count));
}

/* One with a null name where there is none. */
static stw_container_spec container_named(const stw_recipe *recipe, stw_str name)
{
    STW_EACH_OF (each, recipe->containers)
        if (each->name == name)
            return *each;
    return (stw_container_spec){0};
}

static stw_recipe merged_recipe(const stw_api_server *server, const stw_recipe *live, const stw_recipe *applied,
                                stw_recipe merged)
{
    STW_LIST(stw_container_spec) all = {0};

    STW_EACH_OF (each, merged.containers) {
        stw_container_spec now = container_named(live, each->name), then = container_named(applied, each->name);

        STW_PUSH(server->scratch, all,
                 (stw_container_spec){each->name,
                                      merged_quantities(server, now.requests, then.requests, each->requests),
                                      merged_quantities(server, now.limits, then.limits, each->limits), each->role});
    }
    STW_EACH_OF (each, live->containers)
        if (!container_named(applied, each->name).name && !container_named(&merged, each->name).name)
            STW_PUSH(server->scratch, all, *each);
    merged.containers = STW_INTERN_LIST(server->state->interner, all.items, all.count);
    KEEP_OTHERS(runtime_class, NULL);
    return merged;
}

static stw_pod_details merged_details(const stw_pod_details *live, const stw_pod_details *applied,
                                      stw_pod_details merged)
{
    KEEP_OTHERS(pvcs, NULL);
    KEEP_OTHERS(device_claims, NULL);
    KEEP_OTHERS(priority_class, NULL);
    merged.flags |= live->flags & ~applied->flags;
    return merged;
}

static void merge_template(const stw_api_server *server, const stw_workload *live, stw_workload *merged)
{
    const stw_conduct *conduct = live->conduct;
    const stw_recipe *written = merged->details->recipe;
    stw_shape shape = merged_shape(server, live->shape, conduct->applied_shape, *merged->shape);
    stw_pod_details details = merged_details(live->details, conduct->applied_details, *merged->details);
    stw_recipe recipe = merged_recipe(server, live->details->recipe, conduct->applied_details->recipe, *written);

    details.recipe = STW_INTERN_RECORD(server, recipe);
    if (recipe.containers != written->containers) {
        /* A limit that stood for a missing request may no longer. */
        shape.requests = recipe.requests ? shape.requests : NULL;
        stw_raise_to(server, &shape, &details, stw_with_defaults(server, NULL, recipe.containers), recipe.overhead);
    }
    merged->shape = STW_INTERN_RECORD(server, shape);
    merged->details = STW_INTERN_RECORD(server, details);
}

stw_workload stw_merge_workload(const stw_api_server *server, const stw_workload *live, const stw_workload *manifest)
{
    const stw_conduct *was = stw_conduct_of(live);
    stw_conduct conduct = *stw_conduct_of(manifest);
    stw_settings_said live_said = was->said;
    stw_workload merged = *manifest;

    live_said.replicas = live->replicas;
    conduct.said.replicas = manifest->conduct ? conduct.said.replicas : manifest->replicas;
    conduct.said = merged_settings(&live_said, &was->applied, conduct.said);
    conduct.revision = was->revision;
    conduct.succeeded = was->succeeded;
    conduct.failed = was->failed;
    conduct.flags |= was->flags & STW_JOB_FINISHED;
    merged.conduct = STW_INTERN_RECORD(server, conduct);
    merged.replicas = conduct.said.replicas == STW_UNSAID ? 1 : conduct.said.replicas;
    merged.uid = live->uid;
    merged.owner = merged.owner ? merged.owner : live->owner;
    if (stw_keeps_template(live, &merged)) {
        merged.shape = live->shape;
        merged.details = live->details;
    } else if (was->applied_shape && was->applied_details && was->applied_details->recipe && live->details->recipe &&
               manifest->details->recipe) {
        merge_template(server, live, &merged);
    }
    return merged;
}

bool stw_keeps_template(const stw_workload *live, const stw_workload *merged)
{
    const stw_conduct *was = stw_conduct_of(live);
    int64_t digest = stw_conduct_of(merged)->digest;

    return digest && (digest == was->digest || digest == was->applied_digest);
}

static bool have_same_claims(const stw_pvc_template *one, const stw_pvc_template *other)
{
    size_t count = 0, other_count = 0;

    STW_EACH_OF (each, one)
        count += !each->ephemeral;
    STW_EACH_OF (each, other)
        other_count += !each->ephemeral;
    return count == other_count && (!count || memcmp(one, other, count * sizeof *one) == 0);
}

const char *stw_why_rejected(stw_kind kind, const stw_workload *live, const stw_workload *merged)
{
    if (kind != STW_CUSTOM_WORKLOADS && merged->selector && !stw_selects(merged->selector, merged->shape->labels))
        return "its selector does not match its template's labels";
    if (!live || !live->conduct)
        return NULL;
    if (kind != STW_REPLICATION_CONTROLLERS && live->selector && merged->selector && live->selector != merged->selector)
        return "a selector cannot be changed";
    if (kind == STW_STATEFUL_SETS && !have_same_claims(live->pvc_templates, merged->pvc_templates))
        return "volumeClaimTemplates cannot be changed";
    if (kind == STW_STATEFUL_SETS && (live->conduct->flags ^ stw_conduct_of(merged)->flags) & STW_STARTS_IN_PARALLEL)
        return "podManagementPolicy cannot be changed";
    return kind == STW_JOBS && !stw_keeps_template(live, merged) ? "a Job's template cannot be changed" : NULL;
}
