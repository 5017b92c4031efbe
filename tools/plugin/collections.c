#include "collections.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "text.h"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define NO_CONTROLLER "their pods' controllers are not known"
#define NO_GANG "such a gang needs all of its pods"

enum {
    RARE = OPTIONAL | DISCOVERED,
    CUSTOM = RARE | JSON_ONLY
};

/* clang-format off */
const collection collections[] = {
    {"", "pods", "pod,po", ESSENTIAL},
    {"", "nodes", "node,no", ESSENTIAL},
    {"", "namespaces", "namespace,ns", 0, "an affinity term may miss the namespaces that it selects by label"},
    {"", "replicationcontrollers", "replicationcontroller,rc", 0, NO_CONTROLLER},
    {"", "persistentvolumes", "persistentvolume,pv", 0, "a pod with a bound claim fits nowhere"},
    {"", "persistentvolumeclaims", "persistentvolumeclaim,pvc", 0, "a pod with a claim fits nowhere"},
    {"", "services", "service,svc", OPTIONAL, "default spreading goes by controllers alone"},
    {"", "limitranges", "limitrange,limits", OPTIONAL, "new pods get no default requests, and are held to no limits"},
    {"", "resourcequotas", "resourcequota,quota", OPTIONAL, "new pods are held to no quota"},
    {"", "configmaps", "configmap,cm", OPTIONAL, "the sizes that Cluster Autoscaler reports are not known",
     .object = "cluster-autoscaler-status"},
    {"", "configmaps", "configmap,cm", OPTIONAL, "the priorities of its groups are not known",
     .object = "cluster-autoscaler-priority-expander"},
    {"apps", "daemonsets", "daemonset,ds", 0, "a new node may lack some of its daemon pods"},
    {"apps", "deployments", "deployment,deploy", 0,
     "a release's Deployments seem new, and Cluster Autoscaler's arguments are not known"},
    {"apps", "replicasets", "replicaset,rs", 0, NO_CONTROLLER},
    {"apps", "statefulsets", "statefulset,sts", 0, NO_CONTROLLER},
    {"autoscaling", "horizontalpodautoscalers", "horizontalpodautoscaler,hpa", OPTIONAL,
     "no workload is taken to be autoscaled"},
    {"autoscaling.k8s.io", "verticalpodautoscalers", "verticalpodautoscaler,vpa", CUSTOM, "no requests are recommended"},
    {"batch", "jobs", "job", 0, NO_CONTROLLER},
    {"node.k8s.io", "runtimeclasses", "runtimeclass", OPTIONAL,
     "new pods lack the overhead and the constraints of their RuntimeClass"},
    {"policy", "poddisruptionbudgets", "poddisruptionbudget,pdb", 0, "a drain that a budget forbids may seem allowed"},
    {"scheduling.k8s.io", "priorityclasses", "priorityclass,pc", 0, "new pods lack the priority of their class"},
    {"storage.k8s.io", "storageclasses", "storageclass,sc", 0, "no volume can be provisioned"},
    {"storage.k8s.io", "csinodes", "csinode", 0, "a node may seem to take more volumes than it does"},
    {"storage.k8s.io", "csidrivers", "csidriver", 0, "storage may seem to have no end"},
    {"storage.k8s.io", "csistoragecapacities", "csistoragecapacity", 0,
     "a driver that tracks its capacity seems to have none"},
    {"storage.k8s.io", "volumeattachments", "volumeattachment", 0,
     "a volume that no pod uses does not count against its node's limit"},
    {"karpenter.sh", "nodepools", "nodepool", CUSTOM, "Karpenter's nodes are judged as Cluster Autoscaler's"},
    {"karpenter.sh", "nodeclaims", "nodeclaim", CUSTOM,
     "no node of a NodePool is removed, and none is known to be on its way"},
    {"cluster.x-k8s.io", "machinedeployments", "machinedeployment,md", CUSTOM,
     "the sizes of Cluster API's groups are not known"},
    {"machine.openshift.io", "machinesets", "machineset", CUSTOM, "the sizes of OpenShift's groups are not known"},
    {"resource.k8s.io", "resourceclaims", "resourceclaim", RARE,
     "no device is used, and a pod that claims one fits nowhere"},
    {"resource.k8s.io", "resourceslices", "resourceslice", RARE, "no device is known",
     .needs = "resourceclaims" /* or every device would seem free */},
    {"resource.k8s.io", "deviceclasses", "deviceclass", RARE, "no claim on devices can be allocated"},
    {"resource.k8s.io", "devicetaintrules", "devicetaintrule", CUSTOM,
     "a device that a rule taints may be taken for usable"},
    {"resource.k8s.io", "resourceclaimtemplates", "resourceclaimtemplate", RARE,
     "a new pod that claims devices by a template fits nowhere"},
    {"scheduling.volcano.sh", "podgroups", "podgroup,pg", CUSTOM, NO_GANG},
    {"scheduling.x-k8s.io", "podgroups", "podgroup,pg", CUSTOM, NO_GANG},
    {"scheduling.sigs.k8s.io", "podgroups", "podgroup,pg", CUSTOM, NO_GANG},
    {"scheduling.k8s.io", "podgroups", "podgroup,pg", CUSTOM, NO_GANG},
    {"autoscaling.x-k8s.io", "provisioningrequests", "provisioningrequest,provreq", CUSTOM,
     "no capacity is planned for them, and the pods that consume one are placed all or none"},
    {"", "podtemplates", "podtemplate", OPTIONAL, "no capacity is planned for a ProvisioningRequest",
     .needs = "provisioningrequests"},
};
/* clang-format on */

const size_t collection_count = COUNT_OF(collections);

static bool shares_its_resource(const collection *each)
{
    for (const collection *other = collections; other < collections + collection_count; other++)
        if (other != each && strcmp(other->resource, each->resource) == 0)
            return true;
    return false;
}

char *name_of(const collection *each)
{
    char *name = NULL;

    set_text(&name, "%s", each->object ? each->object : each->resource);
    if (!each->object && shares_its_resource(each))
        add_text(&name, ".%s", each->group);
    return name;
}

bool is_named(const collection *each, const char *word)
{
    size_t size = strcspn(word, ".");
    char *names = NULL, *rest;
    bool is_found = false;

    if (word[size] && strcasecmp(word + size + 1, each->group) != 0)
        return false;
    set_text(&names, "%s,%s,%s", each->resource, each->names, each->object ? each->object : "");
    for (const char *name = strtok_r(names, ",", &rest); name; name = strtok_r(NULL, ",", &rest))
        is_found |= strlen(name) == size && strncasecmp(name, word, size) == 0;
    free(names);
    return is_found;
}
