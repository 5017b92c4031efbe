#include "planners/scene/nodes.h"

#include "kernel/state/matching.h"

bool stw_is_listed(const stw_texts *texts, const char *text)
{
    STW_EACH (each, *texts)
        if (strcmp(*each, text) == 0)
            return true;
    return false;
}

const char *const stw_gpu_type_labels[] = {"cloud.google.com/gke-accelerator", "k8s.amazonaws.com/accelerator",
                                           "kubernetes.azure.com/accelerator", "cluster-api/accelerator", NULL};

static bool is_among(stw_str key, const char *const *keys)
{
    while (*keys && !stw_is(key, *keys))
        keys++;
    return *keys;
}

bool stw_is_startup_taint(const stw_policy *policy, stw_str key)
{
    static const char *const known[] = {
        "cni.istio.io/not-ready",
        "ebs.csi.aws.com/agent-not-ready",
        "efs.csi.aws.com/agent-not-ready",
        "karpenter.sh/unregistered",
        "node.cilium.io/agent-not-ready",
        "node.cloudprovider.kubernetes.io/uninitialized",
        NULL,
    };

    STW_EACH (prefix, policy->startup_taint_prefixes)
        if (stw_starts_with(key, *prefix))
            return true;
    return stw_is_listed(&policy->startup_taints, key) || is_among(key, known) ||
           stw_starts_with(key, "readiness.k8s.io/") ||
           stw_starts_with(key, "startup-taint.cluster-autoscaler.kubernetes.io/") ||
           stw_starts_with(key, "ignore-taint.cluster-autoscaler.kubernetes.io/");
}

bool stw_is_status_taint(const stw_policy *policy, stw_str key)
{
    static const char *const known[] = {
        STW_TO_BE_DELETED,
        "DeletionCandidateOfClusterAutoscaler",
        "karpenter.sh/disrupted",
        "NodeWithImpairedVolumes",
        "cloud.google.com/impending-node-termination",
        "node.cloudprovider.kubernetes.io/shutdown",
        "node.kubernetes.io/disk-pressure",
        "node.kubernetes.io/memory-pressure",
        "node.kubernetes.io/network-unavailable",
        "node.kubernetes.io/not-ready",
        "node.kubernetes.io/pid-pressure",
        "node.kubernetes.io/unreachable",
        "node.kubernetes.io/unschedulable",
        NULL,
    };

    return is_among(key, known) || stw_is_listed(&policy->status_taints, key) ||
           stw_starts_with(key, "status-taint.cluster-autoscaler.kubernetes.io/");
}

/* Slices of a GPU are offered under names of their own. */
static bool offers_gpus(const stw_node *node)
{
    STW_EACH_OF (each, node->allocatable)
        if (each->amount && stw_starts_with(each->resource, "nvidia.com/"))
            return true;
    return stw_gpus_of(node) || node->flags & STW_NODE_HAS_ACCELERATORS;
}

/* Whether its labels promise what is not there yet: GPUs, or the end of Karpenter's setting it up. */
static bool is_unfinished(const stw_node *node)
{
    bool has_gpus = false, is_registered = false, is_initialized = false;

    STW_EACH_OF (label, node->labels) {
        has_gpus |= is_among(label->key, stw_gpu_type_labels) && stw_size(label->value);
        is_registered |= stw_is(label->key, "karpenter.sh/registered");
        is_initialized |= stw_is(label->key, "karpenter.sh/initialized");
    }
    return (has_gpus && !offers_gpus(node)) || (is_registered && !is_initialized);
}

bool stw_is_ready(const stw_policy *policy, const stw_node *node)
{
    STW_EACH_OF (taint, node->taints)
        if (stw_is(taint->key, "node.kubernetes.io/not-ready") ||
            stw_is(taint->key, "node.kubernetes.io/disk-pressure") ||
            stw_is(taint->key, "node.kubernetes.io/network-unavailable") || stw_is_startup_taint(policy, taint->key))
            return false;
    return node->flags & STW_NODE_CONDITIONS_READY && !(node->flags & STW_NODE_LACKS_DEVICES) && !is_unfinished(node);
}

bool stw_is_starting(const stw_policy *policy, const stw_node *node)
{
    return node->created != STW_NO_TIME && node->created + policy->max_node_startup_time > policy->now &&
           !stw_is_ready(policy, node);
}

bool stw_is_healthy(const stw_policy *policy, const stw_node *node)
{
    bool settled =
        node->readiness_changed == STW_NO_TIME || stw_older_than(node->readiness_changed, STW_MINUTE, policy->now);

    return settled && stw_is_ready(policy, node) && !(node->flags & STW_NODE_CORDONED) &&
           !stw_has_taint(node, STW_TO_BE_DELETED);
}

/* Cluster Autoscaler's taint says since when. An old one is left over from a deletion that was given up. */
bool stw_is_being_deleted(const stw_policy *policy, const stw_node *node)
{
    int64_t since;

    STW_EACH_OF (taint, node->taints)
        if (stw_is(taint->key, "karpenter.sh/disrupted") ||
            (stw_is(taint->key, STW_TO_BE_DELETED) && stw_parse_integer(taint->value, &since) &&
             (__int128)since * STW_SECOND > policy->now - 5 * STW_MINUTE))
            return true;
    return node->flags & STW_NODE_TERMINATING;
}

/* The control plane deletes the pods of a node that is marked out of service. */
bool stw_is_unreachable(const stw_node *node)
{
    return (node->flags & STW_NODE_SILENT || stw_has_taint(node, "node.kubernetes.io/unreachable")) &&
           !stw_has_taint(node, "node.kubernetes.io/out-of-service");
}

bool stw_is_virtual(const stw_node *node)
{
    STW_EACH_OF (label, node->labels)
        if ((stw_is(label->key, "type") && stw_is(label->value, "virtual-kubelet")) ||
            (stw_is(label->key, "eks.amazonaws.com/compute-type") && stw_is(label->value, "fargate")))
            return true;
    return false;
}

static const stw_amount *find_amount(const stw_amount *amounts, const char *resource)
{
    size_t length = strlen(resource);

    STW_EACH_OF (each, amounts)
        if (stw_size(each->resource) == length && memcmp(each->resource, resource, length) == 0)
            return each;
    return NULL;
}

int64_t stw_amount_named(const stw_amount *amounts, const char *resource)
{
    const stw_amount *found = find_amount(amounts, resource);

    return found ? found->amount : 0;
}

const stw_amount *stw_gpus_of(const stw_node *node)
{
    static const char *const resources[] = {"nvidia.com/gpu", "habana.ai/gaudi", "gpu.intel.com/xe", "amd.com/gpu",
                                            "microsoft.com/directx"};
    const stw_amount *found = NULL;
    bool has_extended = false;

    STW_EACH_OF (each, node->allocatable)
        has_extended = has_extended || memchr(each->resource, '/', stw_size(each->resource));
    for (size_t index = 0; has_extended && !found && index < STW_COUNT_OF(resources); index++)
        found = find_amount(node->allocatable, resources[index]);
    return found;
}

stw_keys stw_intern_keys(stw_arena *arena, stw_interner *interner, const char *const *keys)
{
    stw_keys interned = {0};

    for (; *keys; keys++)
        STW_PUSH(arena, interned, stw_intern_text(interner, *keys));
    return interned;
}

stw_str stw_first_label(const stw_node *node, const stw_keys *keys)
{
    STW_EACH (key, *keys) {
        stw_str value = stw_label_value(node->labels, *key);

        if (stw_size(value))
            return value;
    }
    return NULL;
}
