#include "api/options.h"

#include <stddef.h>
#include <string.h>

#define SETTING(field) .offset = offsetof(stw_settings, field)
#define POLICY(field) SETTING(policy.field)

static const char *const formats[] = {"text", "json", "msgpack", "html", "script", "prometheus", NULL};
static const char *const colors[] = {"auto", "always", "never", NULL};
static const char *const rules[] = {"autoscaler", "kubectl", NULL};
static const char *const placements[] = {"scheduler", "exact", NULL};
static const char *const scaler_sizes[] = {"current", "max", NULL};
static const char *const conditions[] = {"unschedulable", "scale-up", "evictions", "warnings", NULL};
static const char *const expanders[] = {"least-waste", "most-pods", "least-nodes", "priority", "price", "random", NULL};

/* clang-format off */
static const stw_option drain_flags[] = {
    {"node", STW_WORDS, POLICY(nodes), "NAME", NULL, "A node to drain."},
    {"selector", STW_WORD, POLICY(selector), "SELECTOR", NULL, "Drain the nodes with these labels.", .letter = 'l'},
    {"each", STW_BOOLEAN, POLICY(each), NULL, NULL, "Judge each node alone: all of them, or each one named."},
    {"replace", STW_BOOLEAN, POLICY(replace), NULL, NULL, "Add nodes for the pods to land on, where needed."},
    {"rules", STW_CHOICE, POLICY(rules), NULL, "autoscaler", "Whose drain rules apply.", .choices = rules},
};

static const stw_option rollout_flags[] = {
    {"hpa", STW_CHOICE, POLICY(scaler_size), NULL, "current",
     "How many replicas a workload has that a HorizontalPodAutoscaler scales.", .choices = scaler_sizes},
};

/* On a command line, survive's --each stands for this. */
static const stw_option survive_flags[] = {
    {"each-of", STW_WORD, POLICY(each_of), "zone|node|LABEL", NULL,
     "Lose the nodes of each value of this label in turn. Also written --each."},
};

static const stw_option growth_flags[] = {
    {"no-new-nodes", STW_BOOLEAN, POLICY(no_new_nodes), NULL, NULL, "No group grows."},
};

static const stw_option capacity_flags[] = {
    {"pod", STW_WORD, SETTING(pod_path), "FILE|KIND/NAMESPACE/NAME", NULL,
     "The Pod to copy, or a workload whose template is copied: in a file, or in the cluster."},
};

static const stw_option fit_flags[] = {
    {"scores", STW_BOOLEAN, POLICY(scores), NULL, NULL,
     "Add kube-scheduler's score for each node that fits, and whom a pod that fits nowhere would preempt."},
};

static const stw_option seed_flags[] = {
    {"seed", STW_COUNT, POLICY(seed), "N", NULL,
     "Seeds the simulated scheduler's ties and orders. By default 0 in schedule, and 1000 in verify."},
};

static const stw_option placement_flags[] = {
    {"placement", STW_CHOICE, POLICY(placement), NULL, "scheduler",
     "With scheduler, the answer holds wherever kube-scheduler puts the pods; with exact, if each lands as listed.",
     .choices = placements},
};

static const stw_option verify_flags[] = {
    {"plan", STW_WORD, SETTING(plan_path), "FILE", NULL, "The Plan or Drain document to replay."},
    {"steps-only", STW_BOOLEAN, POLICY(steps_only), NULL, NULL,
     "Check the listed steps and not that the plan is complete, for a state that has moved on."},
    {"rehearse", STW_COUNT, POLICY(rehearsals), "N", NULL,
     "Also carry it out N times under the simulated scheduler, and exit with 1 if a run strands a pod."},
};

static const stw_option watch_flags[] = {
    {"quiet-time", STW_DURATION, SETTING(quiet_time), "DURATION", "1s", "Plan once nothing has come for this long."},
    {"longest-wait", STW_DURATION, SETTING(longest_wait), "DURATION", "10s",
     "Plan this long after a change at the latest, even if more keep coming."},
    {"plan-every", STW_DURATION, SETTING(plan_every), "DURATION", "0s",
     "Plan this often even if nothing changes, since time alone can alter a plan; 0s is never."},
    {"changes-only", STW_BOOLEAN, SETTING(changes_only), NULL, NULL,
     "Print a plan only if it differs from the last, as stowage diff would find."},
};

static const stw_option savings_flags[] = {
    {"max-blockers", STW_COUNT, POLICY(max_blockers), "N", "12", "Lift at most this many blockers. Each takes a plan."},
};

static const stw_option plan_flags[] = {
    {"consolidate", STW_BOOLEAN, POLICY(consolidate), NULL, NULL,
     "Lift the utilization thresholds, and add nodes where that removes dearer ones."},
    {"max-moves", STW_COUNT, POLICY(max_moves), "N", NULL, "Scale-down moves at most this many pods."},
    {"min-savings", STW_PERCENT, POLICY(min_savings), "PERCENT", NULL,
     "Move no pod unless scale-down saves this share of the cluster's cost."},
    {"move-cost", STW_MONEY, POLICY(move_cost), "DOLLARS", "0.05",
     "What one restart is worth. A removal must pay for its moves within a day."},
    {"share-reasons", STW_BOOLEAN, SETTING(share_reasons), NULL, NULL,
     "In JSON and msgpack, give the groups' reasons once for all the pods that they refuse alike."},
};

static const stw_option gate_flags[] = {
    {"fail-on", STW_CHOICES, SETTING(fail_on), NULL, NULL,
     "Exit with 1 when the plan has any of these; a comma-separated list.", .choices = conditions},
};

static const stw_option what_if_flags[] = {
    {"add", STW_WORDS, SETTING(add), "FILE", NULL, "These manifests are applied: Pods, and workloads with their pods."},
    {"release-namespace", STW_WORD, SETTING(release_namespace), "NAME", "default",
     "The namespace of the manifests that name none.", .letter = 'n'},
    {"scale", STW_WORDS, SETTING(scale), "KIND/NAMESPACE/NAME=N", NULL, "A workload has N replicas."},
    {"requests", STW_WORDS, SETTING(requests), "KIND/NAMESPACE/NAME=cpu:N,memory:N", NULL,
     "Each pod of a workload asks for this. Or recommended: what the VerticalPodAutoscalers recommend."},
    {"lose", STW_WORDS, SETTING(lose), "SELECTOR", NULL, "These nodes die now, and their groups cannot grow."},
    {"taint", STW_WORDS, SETTING(taint), "NODE:KEY[=VALUE]:EFFECT", NULL, "The node gets this taint now."},
};

static const stw_option output_flags[] = {
    {"output", STW_CHOICE, SETTING(format), NULL, "text",
     "The answer's format. html is for plan, drain and savings; script, which is bash that carries the plan out, "
     "for plan and drain; prometheus for plan, savings, survive and watch.",
     .choices = formats, .letter = 'o'},
    {"verbose", STW_BOOLEAN, SETTING(verbose), NULL, NULL, "In text, list everything.", .letter = 'v'},
    {"color", STW_CHOICE, SETTING(color), NULL, "auto",
     "Whether text is coloured. With auto it is on a terminal, unless NO_COLOR is set.", .choices = colors},
    {"stats", STW_BOOLEAN, SETTING(stats), NULL, NULL, "Add how long reading, planning and writing took."},
};

static const stw_option common_flags[] = {
    {"now", STW_TIME, POLICY(now), "TIME", NULL,
     "The present, in RFC 3339, or clock. By default, the newest time of any Node or Pod; in watch, the clock."},
    {"prices", STW_WORD, SETTING(prices_path), "FILE", NULL, "Price inferred groups from a CSV of instance types."},
    {"price-column", STW_WORD, SETTING(price_column), "NAME", NULL, "Which column of --prices to read, of several."},
    {"discover", STW_BOOLEAN, POLICY(discover), NULL, "true",
     "Take Cluster Autoscaler's arguments, sizes and priorities from the input, where it has them."},
    {"infer-groups", STW_BOOLEAN, POLICY(infer_groups), NULL, NULL,
     "Infer groups for the nodes that no declared group takes."},
    {"threads", STW_THREADS, POLICY(threads), "N", NULL,
     "How many threads to use; by default, one for each processor available. It never changes the answer."},
    {"vectors", STW_WORD, POLICY(vectors), "KIND", NULL,
     "For measuring: plan with avx512, avx2 or portable code, not the fastest. It never changes the answer."},
};

static const stw_option policy_flags[] = {
    {"allowed-scheduler-names", STW_WORDS, POLICY(allowed_scheduler_names), "NAMES", NULL,
     "Only the pods of the schedulers in this comma-separated list cause new nodes."},
    {"balance-similar-node-groups", STW_BOOLEAN, POLICY(balance_similar_node_groups), NULL, NULL,
     "Share added nodes among similar groups."},
    {"balancing-ignore-label", STW_WORDS, POLICY(balancing_ignore_labels), "KEY", NULL,
     "A label in which similar groups may differ."},
    {"balancing-label", STW_WORDS, POLICY(balancing_labels), "KEY", NULL,
     "Groups are similar when they agree in these labels, whatever else differs."},
    {"blocking-system-pod-distruption-timeout", STW_DURATION, POLICY(blocking_system_pod_disruption_timeout),
     "DURATION", "1h", "The age from which a kube-system pod with no budget may move."},
    {"cores-total", STW_RANGE, POLICY(cores_total), "MIN:MAX", "0:320000", "Limits on the cluster's cores."},
    {"enforce-node-group-min-size", STW_BOOLEAN, POLICY(enforce_node_group_min_size), NULL, NULL,
     "Grow each group to its minSize, with or without pods."},
    {"expander", STW_EXPANDERS, POLICY(expanders), NULL, NULL,
     "Grow one group at a time, chosen by this comma-separated list. By default, the cheapest mix of groups is sought.",
     .choices = expanders},
    {"expendable-pods-priority-cutoff", STW_INTEGER, POLICY(expendable_pods_priority_cutoff), "N", "-10",
     "Pods of a lower priority hold no room and cause no node."},
    {"force-delete-unregistered-nodes", STW_BOOLEAN, POLICY(force_delete_unregistered_nodes), NULL, NULL,
     "Delete overdue instances even below a group's minSize."},
    {"force-ds", STW_BOOLEAN, POLICY(force_ds), NULL, NULL,
     "A new node starts with every DaemonSet that would run there, even one that its model lacks."},
    {"gpu-total", STW_GPU_LIMITS, POLICY(gpu_totals), "TYPE:MIN:MAX", NULL,
     "Limits on the cluster's GPUs of one type."},
    {"ignore-daemonsets-utilization", STW_BOOLEAN, POLICY(ignore_daemonsets_utilization), NULL, NULL,
     "Leave daemon pods out of utilization."},
    {"ignore-mirror-pods-utilization", STW_BOOLEAN, POLICY(ignore_mirror_pods_utilization), NULL, NULL,
     "Leave mirror pods out of utilization."},
    {"ignore-taint", STW_WORDS, POLICY(startup_taints), "KEY", NULL, "The older name of --startup-taint."},
    {"max-allocatable-difference-ratio", STW_RATIO, POLICY(max_allocatable_difference_ratio), "RATIO", "0.05",
     "How far similar groups may differ in allocatable."},
    {"max-free-difference-ratio", STW_RATIO, POLICY(max_free_difference_ratio), "RATIO", "0.05",
     "How far similar groups may differ in the room that a new node has."},
    {"max-node-provision-time", STW_DURATION, POLICY(max_node_provision_time), "DURATION", "15m",
     "How long an instance may take to become a Node before its group is repaired."},
    {"max-node-startup-time", STW_DURATION, POLICY(max_node_startup_time), "DURATION", "15m",
     "How long a new Node that is not ready counts as starting."},
    {"max-nodes-total", STW_COUNT, POLICY(max_nodes_total), "N", "0",
     "The most nodes that the cluster may grow to; 0 is no limit."},
    {"memory-difference-ratio", STW_RATIO, POLICY(memory_difference_ratio), "RATIO", "0.015",
     "How far similar groups may differ in memory capacity."},
    {"memory-total", STW_RANGE, POLICY(memory_total), "MIN:MAX", "0:6400000",
     "Limits on the cluster's memory, in GiB."},
    {"min-replica-count", STW_COUNT, POLICY(min_replica_count), "N", "0",
     "A pod of a ReplicaSet or ReplicationController with fewer replicas keeps its node."},
    {"scale-down-enabled", STW_BOOLEAN, POLICY(scale_down_enabled), NULL, "true", "Remove nodes."},
    {"scale-down-gpu-utilization-threshold", STW_RATIO, POLICY(scale_down_gpu_utilization_threshold), "RATIO", "0.5",
     "A GPU node whose GPUs are fuller than this stays."},
    {"scale-down-unready-enabled", STW_BOOLEAN, POLICY(scale_down_unready_enabled), NULL, "true",
     "Remove nodes that are not ready, too."},
    {"scale-down-utilization-threshold", STW_RATIO, POLICY(scale_down_utilization_threshold), "RATIO", "0.5",
     "A node whose cpu or memory is fuller than this stays."},
    {"scale-from-unschedulable", STW_BOOLEAN, POLICY(scale_from_unschedulable), NULL, NULL,
     "A new node does not copy its model's cordon."},
    {"skip-nodes-with-custom-controller-pods", STW_BOOLEAN, POLICY(skip_nodes_with_custom_controller_pods), NULL,
     "true", "A pod whose controller is missing, or of an unknown kind, keeps its node."},
    {"skip-nodes-with-local-storage", STW_BOOLEAN, POLICY(skip_nodes_with_local_storage), NULL, "true",
     "A pod with a hostPath or emptyDir volume keeps its node."},
    {"skip-nodes-with-system-pods", STW_BOOLEAN, POLICY(skip_nodes_with_system_pods), NULL, "true",
     "A young kube-system pod with no budget keeps its node."},
    {"startup-taint", STW_WORDS, POLICY(startup_taints), "KEY", NULL,
     "A taint that marks a node as not ready yet. New nodes do not copy it."},
    {"startup-taint-prefix", STW_WORDS, POLICY(startup_taint_prefixes), "PREFIX", NULL,
     "Taints whose keys start so are startup taints."},
    {"status-taint", STW_WORDS, POLICY(status_taints), "KEY", NULL, "A passing taint, which new nodes do not copy."},
};
/* clang-format on */

#define ROWS(array)                \
    {                              \
        array, STW_COUNT_OF(array) \
    }

static const stw_section sections[] = {
    {STW_DRAIN_FLAGS, "Draining", ROWS(drain_flags)},
    {STW_ROLLOUT_FLAGS, "Releases", ROWS(rollout_flags)},
    {STW_SURVIVE_FLAGS, "Outages", ROWS(survive_flags)},
    {STW_GROWTH_FLAGS, "Growth", ROWS(growth_flags)},
    {STW_CAPACITY_FLAGS, "Capacity", ROWS(capacity_flags)},
    {STW_VERIFY_FLAGS, "Verifying", ROWS(verify_flags)},
    {STW_FIT_FLAGS, "Fitting", ROWS(fit_flags)},
    {STW_SEED_FLAGS, "Scheduling", ROWS(seed_flags)},
    {STW_PLACEMENT_FLAGS, "Placement", ROWS(placement_flags)},
    {STW_WATCH_FLAGS, "Watching", ROWS(watch_flags)},
    {STW_SAVINGS_FLAGS, "Savings", ROWS(savings_flags)},
    {STW_PLAN_FLAGS, "Planning", ROWS(plan_flags)},
    {STW_GATE_FLAGS, "Gating", ROWS(gate_flags)},
    {STW_WHAT_IF_FLAGS, "What if", ROWS(what_if_flags)},
    {STW_OUTPUT_FLAGS, "Output", ROWS(output_flags)},
    {STW_COMMON_FLAGS, "Every command", ROWS(common_flags)},
    {STW_POLICY_FLAGS, "Policy, as in Cluster Autoscaler", ROWS(policy_flags)},
};

const stw_sections stw_option_table = ROWS(sections);

const stw_option *stw_option_named(const char *name, stw_section_id *section)
{
    STW_EACH (each, stw_option_table) {
        STW_EACH (option, each->options) {
            if (strcmp(option->name, name) == 0) {
                *section = each->id;
                return option;
            }
        }
    }
    return NULL;
}

const stw_option *stw_option_lettered(char letter)
{
    STW_EACH (section, stw_option_table) {
        STW_EACH (option, section->options) {
            if (letter && option->letter == letter)
                return option;
        }
    }
    return NULL;
}
