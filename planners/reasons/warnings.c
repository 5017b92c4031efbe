#include "planners/reasons/warnings.h"

/* Each doubt: what is counted, what is doubtful about it, and what the answer does instead. */
#define DOUBTS(X)                                                                                                    \
    X(UNKNOWN_NODE, "pod", "on a node that is not in the input", "ignored")                                          \
    X(GATED, "pod", "with scheduling gates", "no room is kept or added for such a pod until its gates are lifted")   \
    X(FINISHED_AND_STUCK, "finished pod", "stuck terminating", "kubectl drain would wait for it for ever")           \
    X(OLD_DEVICE_CLAIMS, "pod", "with resource claims",                                                              \
      "its packed stream is too old to have them, so such a pod fits nowhere: pack it anew")                         \
    X(NO_DEVICE_CLAIMS, "pod", "with resource claims", "the input has no ResourceClaim, so such a pod fits nowhere") \
    X(NO_DEVICES, "pod", "with resource claims", "the input has no ResourceSlice, so no device is free")             \
    X(OTHER_SCHEDULER, "pod", "of another scheduler", "judged by kube-scheduler's rules")                            \
    X(COULD_PREEMPT, "pending pod", "that could preempt others", "preemption is not simulated")                      \
    X(OLD_STREAM, "pod", "from a packed stream of version 1",                                                        \
      "it lacks gangs, and the images, preferences, Services and selectors that scores read, so pack it anew")       \
    X(UNMODELLED, "setting", "of the KubeSchedulerConfiguration that is not simulated",                              \
      "pods may land elsewhere, or nowhere")                                                                         \
    X(ODD_TOLERATION, "pod", "with a toleration operator other than Equal or Exists", "it tolerates nothing")        \
    X(NO_PRIORITY, "pending pod", "with a priorityClassName but no priority", "taken to be 0")                       \
    X(NO_BUDGETS, "pod", "taken to be under no budget", "the input has no PodDisruptionBudget")                      \
    X(NO_NAMESPACES, "pod", "with a namespaceSelector", "the input has no Namespace, so their labels are unknown")   \
    X(NO_CLAIMS, "pod", "with volume claims", "the input has no PersistentVolumeClaim, so such a pod fits nowhere")  \
    X(NO_VOLUMES, "claim", "bound to a volume",                                                                      \
      "the input has no PersistentVolume, so such a claim's pod fits nowhere")                                       \
    X(NO_CLASSES, "unbound claim", "with a class",                                                                   \
      "the input has no StorageClass, so such a claim's pod fits nowhere")                                           \
    X(NO_CSI_NODES, "CSI volume", "with unchecked attach limits", "the input has no CSINode")                        \
    X(NO_CAPACITIES, "CSIDriver", "tracking capacity",                                                               \
      "the input has no CSIStorageCapacity, so nothing is provisioned")                                              \
    X(NO_DAEMON_SETS, "NodeGroup", "whose template may lack daemon pods", "the input has no DaemonSet")              \
    X(WIDE_TAINT_RULE, "DeviceTaintRule", "that selects by class or CEL",                                            \
      "that part is ignored, so it may taint too many devices")                                                      \
    X(BALANCED, "NodePool", "with consolidationPolicy Balanced", "that is not modelled, so only empty nodes go")     \
    X(NO_STATUS, "PodDisruptionBudget", "with no status", "such a budget allows no disruption")

#define DOUBT_CONSTANT(constant, noun, trait, outcome) constant,
typedef enum {
    DOUBTS(DOUBT_CONSTANT) DOUBT_COUNT
} doubt;

#define DOUBT_WORDING(constant, noun, trait, outcome) {noun, trait, outcome},
static const struct {
    const char *noun, *trait, *outcome;
} wordings[] = {DOUBTS(DOUBT_WORDING)};

typedef struct {
    size_t count;
    stw_str example;
} tally;

typedef struct {
    const stw_state *state;
    tally tallies[DOUBT_COUNT];
    int64_t lowest_running, highest_pending; /* priorities that preemption could bear on */
    bool has_scores, has_daemon_pods;
} survey;

static void add(tally *found, tally more)
{
    if (!found->count || stw_compare_text(more.example, found->example) < 0)
        found->example = more.example;
    found->count += more.count;
}

static void note(tally *found, stw_str name)
{
    add(found, (tally){1, name});
}

static bool lacks(const survey *found, stw_kind kind)
{
    return !stw_state_count(found->state, kind);
}

static bool has_odd_operator(const stw_toleration *tolerations)
{
    STW_EACH_OF (toleration, tolerations)
        if (toleration->operation == STW_OTHER_OPERATOR)
            return true;
    return false;
}

static bool reads_namespace_labels(const stw_affinity_term *terms)
{
    STW_EACH_OF (term, terms)
        STW_EACH_OF (requirement, term->namespace_selector)
            if (!stw_is(requirement->key, "kubernetes.io/metadata.name"))
                return true;
    return false;
}

static bool may_preempt(const stw_pod *pod)
{
    return !stw_pod_has(pod, STW_POD_NEVER_PREEMPTS) && !pod->details->nominated_node;
}

static void survey_device_claims(survey *found, const stw_pod *pod, tally alike)
{
    bool has_claims = !lacks(found, STW_RESOURCE_CLAIMS) || !lacks(found, STW_CLAIM_TEMPLATES);

    if (!pod->details->device_claims)
        add(&found->tallies[OLD_DEVICE_CLAIMS], alike);
    else if (!has_claims || lacks(found, STW_RESOURCE_SLICES))
        add(&found->tallies[has_claims ? NO_DEVICES : NO_DEVICE_CLAIMS], alike);
}

static void survey_spec(survey *found, const stw_pod *pod, tally alike)
{
    const stw_shape *shape = pod->shape;

    if (shape->has_resource_claims)
        survey_device_claims(found, pod, alike);
    if (found->has_scores && shape->containers == STW_UNRECORDED)
        add(&found->tallies[OLD_STREAM], alike);
    if (stw_pod_has(pod, STW_POD_OTHER_SCHEDULER) && !stw_configured_profile(found->state, shape->scheduler_name))
        add(&found->tallies[OTHER_SCHEDULER], alike);
    if (!pod->node && stw_size(pod->details->priority_class) && !stw_pod_has(pod, STW_POD_HAS_PRIORITY))
        add(&found->tallies[NO_PRIORITY], alike);
    if (has_odd_operator(shape->tolerations))
        add(&found->tallies[ODD_TOLERATION], alike);
    if (pod->details->pvcs && lacks(found, STW_PVCS))
        add(&found->tallies[NO_CLAIMS], alike);
    if (lacks(found, STW_NAMESPACES) &&
        (reads_namespace_labels(shape->affinity) || reads_namespace_labels(shape->anti_affinity)))
        add(&found->tallies[NO_NAMESPACES], alike);
}

static void survey_running(survey *found, const stw_pod *pod, tally alike, const stw_policy *policy)
{
    if (pod->shape->priority >= policy->expendable_pods_priority_cutoff)
        found->lowest_running = STW_MIN(found->lowest_running, pod->shape->priority);
    if (stw_pod_has(pod, STW_POD_DAEMON))
        found->has_daemon_pods = true;
    else if (lacks(found, STW_PDBS) && !policy->plays_a_change && !stw_pod_has(pod, STW_POD_MIRROR))
        add(&found->tallies[NO_BUDGETS], alike);
}

static void survey_pods(survey *found, const stw_census *census, const stw_policy *policy)
{
    found->tallies[UNKNOWN_NODE] = (tally){census->lost_pods, census->first_lost_pod};
    found->tallies[GATED] = (tally){census->gated_pods, census->first_gated_pod};
    STW_EACH (run, census->runs) {
        const stw_pod *pod = run->first;

        survey_spec(found, pod, (tally){run->count, pod->key});
        if (pod->node)
            survey_running(found, pod, (tally){run->count, pod->key}, policy);
        else if (may_preempt(pod))
            found->highest_pending = STW_MAX(found->highest_pending, pod->shape->priority);
    }
    if (!found->has_scores && found->highest_pending > found->lowest_running)
        STW_EACH (run, census->runs)
            if (!run->first->node && may_preempt(run->first) && run->first->shape->priority > found->lowest_running)
                add(&found->tallies[COULD_PREEMPT], (tally){run->count, run->first->key});
}

static void survey_finished_pods(survey *found, const stw_policy *policy)
{
    STW_EACH_ROW (stw_pod, pod, found->state, STW_PODS)
        if (pod->node && stw_pod_has(pod, STW_POD_TERMINAL) &&
            stw_older_than(pod->details->deleted, pod->details->grace + 30 * STW_SECOND, policy->now))
            note(&found->tallies[FINISHED_AND_STUCK], pod->key);
}

static void survey_storage(survey *found)
{
    STW_EACH_ROW (stw_pvc, claim, found->state, STW_PVCS) {
        if (claim->volume && lacks(found, STW_VOLUMES))
            note(&found->tallies[NO_VOLUMES], claim->key);
        if (!claim->volume && stw_size(claim->terms.storage_class) && lacks(found, STW_STORAGE_CLASSES))
            note(&found->tallies[NO_CLASSES], claim->key);
    }
    STW_EACH_ROW (stw_volume, volume, found->state, STW_VOLUMES)
        if (volume->csi_driver && lacks(found, STW_CSI_NODES))
            note(&found->tallies[NO_CSI_NODES], volume->key);
    STW_EACH_ROW (stw_csi_driver, driver, found->state, STW_CSI_DRIVERS)
        if (driver->tracks_capacity && lacks(found, STW_STORAGE_CAPACITIES))
            note(&found->tallies[NO_CAPACITIES], driver->key);
}

static void survey_groups_and_budgets(survey *found)
{
    STW_EACH_ROW (stw_node_group, group, found->state, STW_NODE_GROUPS)
        if (group->template_node && found->has_daemon_pods && lacks(found, STW_DAEMON_SETS))
            note(&found->tallies[NO_DAEMON_SETS], group->key);
    STW_EACH_ROW (stw_node_pool, pool, found->state, STW_NODE_POOLS)
        if (pool->flags & STW_POOL_BALANCED)
            note(&found->tallies[BALANCED], pool->key);
    STW_EACH_ROW (stw_pdb, budget, found->state, STW_PDBS)
        if (!budget->has_status)
            note(&found->tallies[NO_STATUS], budget->key);
}

const char *stw_word_warning(stw_arena *arena, size_t count, stw_str example, const char *noun, const char *trait,
                             const char *outcome)
{
    return stw_format(arena, "%zu %s%s %s (%s%s): %s", count, noun, count > 1 ? "s" : "", trait,
                      count > 1 ? "such as " : "", example, outcome);
}

typedef struct {
    stw_str path;
    tally groups;
} unknown_field;

void stw_warn_of_unknown_fields(stw_arena *arena, const stw_state *state, stw_warnings *warnings)
{
    STW_LIST(unknown_field) fields = {0};
    stw_map positions = {0};

    STW_EACH_ROW (stw_node_group, group, state, STW_NODE_GROUPS)
        STW_EACH_OF (path, group->unknown_fields) {
            size_t *position = &STW_MAP_AT(arena, &positions, *path, 0)->number;

            if (!fields.count || !*position) {
                STW_PUSH(arena, fields, (unknown_field){.path = *path});
                *position = fields.count;
            }
            note(&fields.items[*position - 1].groups, group->key);
        }
    STW_SORT(fields, stw_by_name);
    STW_EACH (field, fields) {
        const char *trait = stw_format(arena, "with the unknown field %s", field->path);

        STW_PUSH(arena, *warnings,
                 stw_word_warning(arena, field->groups.count, field->groups.example, "NodeGroup", trait,
                                  "the field is ignored"));
    }
}

void stw_add_warnings(stw_arena *arena, const stw_census *census, const stw_policy *policy, bool has_scores,
                      stw_warnings *warnings)
{
    const stw_state *state = census->state;
    survey found = {
        .state = state, .has_scores = has_scores, .lowest_running = INT64_MAX, .highest_pending = INT64_MIN};

    survey_pods(&found, census, policy);
    if (policy->rules == STW_KUBECTL_RULES)
        survey_finished_pods(&found, policy);
    survey_storage(&found);
    survey_groups_and_budgets(&found);
    STW_EACH_ROW (stw_scheduler_configuration, configuration, state, STW_SCHEDULER_CONFIGURATIONS)
        STW_EACH_OF (setting, configuration->unmodelled)
            note(&found.tallies[UNMODELLED], *setting);
    STW_EACH_ROW (stw_device_taint_rule, rule, state, STW_DEVICE_TAINT_RULES)
        if (rule->selects_fewer && rule->taints)
            note(&found.tallies[WIDE_TAINT_RULE], rule->key);
    stw_warn_of_unknown_fields(arena, state, warnings);
    for (doubt each = 0; each < DOUBT_COUNT; each++)
        if (found.tallies[each].count)
            STW_PUSH(arena, *warnings,
                     stw_word_warning(arena, found.tallies[each].count, found.tallies[each].example,
                                      wordings[each].noun, wordings[each].trait, wordings[each].outcome));
}
