#include "io/objects/forms.h"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define FIELDS(...) ((const stw_form_field[]){__VA_ARGS__, {NULL}})
#define OBJECT(spec)                                                                                     \
    {                                                                                                    \
        FIELDS({"apiVersion"}, {"kind"}, {"metadata", &metadata}, {"spec", &(spec)}), FIELDS({"status"}) \
    }

/* A map that we don't read, into which a field may slip by its indentation. Only its namesakes of ours are listed. */
static const stw_form other = {
    .unread = FIELDS({"name"}, {"value"}, {"readOnly"}, {"terminationGracePeriodSeconds"}),
};

static const stw_form metadata = {
    .read =
        FIELDS({"name"}, {"generateName"}, {"namespace"}, {"labels"}, {"annotations"}, {"ownerReferences"}, {"uid"}),
    .unread = FIELDS({"selfLink"}, {"resourceVersion"}, {"generation"}, {"creationTimestamp"}, {"deletionTimestamp"},
                     {"deletionGracePeriodSeconds"}, {"finalizers"}, {"managedFields"}),
};

static const stw_form amounts = {
    .read = FIELDS({"cpu"}, {"memory"}, {"ephemeral-storage"}, {"storage"}),
};

static const stw_form resources = {
    .read = FIELDS({"requests", &amounts}, {"limits", &amounts}),
    .unread = FIELDS({"claims"}),
};

static const stw_form requirement = {
    .read = FIELDS({"key"}, {"operator"}, {"values"}),
};

static const stw_form label_selector = {
    .read = FIELDS({"matchLabels"}, {"matchExpressions", &requirement}),
    .instead = "matchLabels",
};

/* Where a pod may run. */

static const stw_form node_term = {
    .read = FIELDS({"matchExpressions", &requirement}, {"matchFields", &requirement}),
};

static const stw_form node_terms = {
    .read = FIELDS({"nodeSelectorTerms", &node_term}),
};

static const stw_form preferred_node_term = {
    .read = FIELDS({"weight"}, {"preference", &node_term}),
};

static const stw_form node_affinity = {
    .read = FIELDS({"requiredDuringSchedulingIgnoredDuringExecution", &node_terms},
                   {"preferredDuringSchedulingIgnoredDuringExecution", &preferred_node_term}),
};

static const stw_form pod_term = {
    .read = FIELDS({"labelSelector", &label_selector}, {"namespaces"}, {"topologyKey"},
                   {"namespaceSelector", &label_selector}, {"matchLabelKeys"}, {"mismatchLabelKeys"}),
};

static const stw_form preferred_pod_term = {
    .read = FIELDS({"weight"}, {"podAffinityTerm", &pod_term}),
};

static const stw_form pod_affinity = {
    .read = FIELDS({"requiredDuringSchedulingIgnoredDuringExecution", &pod_term},
                   {"preferredDuringSchedulingIgnoredDuringExecution", &preferred_pod_term}),
};

static const stw_form affinity = {
    .read =
        FIELDS({"nodeAffinity", &node_affinity}, {"podAffinity", &pod_affinity}, {"podAntiAffinity", &pod_affinity}),
};

static const stw_form toleration = {
    .read = FIELDS({"key"}, {"operator"}, {"value"}, {"effect"}, {"tolerationSeconds"}),
};

static const stw_form spread = {
    .read = FIELDS({"maxSkew"}, {"topologyKey"}, {"whenUnsatisfiable"}, {"labelSelector", &label_selector},
                   {"minDomains"}, {"nodeAffinityPolicy"}, {"nodeTaintsPolicy"}, {"matchLabelKeys"}),
};

/* Storage. */

static const stw_form claim_spec = {
    .read = FIELDS({"accessModes"}, {"selector", &label_selector}, {"resources", &resources}, {"volumeName"},
                   {"storageClassName"}, {"volumeMode"}, {"volumeAttributesClassName"}),
    .unread = FIELDS({"dataSource"}, {"dataSourceRef"}),
};

static const stw_form claim = OBJECT(claim_spec);

static const stw_form claim_source = {
    .read = FIELDS({"claimName"}, {"readOnly"}),
};

static const stw_form ephemeral_source = {
    .read = FIELDS({"volumeClaimTemplate", &claim}),
};

static const stw_form empty_dir = {
    .read = FIELDS({"medium"}),
    .unread = FIELDS({"sizeLimit"}, {"mode"}),
};

static const stw_form volume = {
    .read = FIELDS({"name"}, {"persistentVolumeClaim", &claim_source}, {"ephemeral", &ephemeral_source},
                   {"emptyDir", &empty_dir}, {"hostPath"}, {"image"}, {"gcePersistentDisk"}, {"awsElasticBlockStore"},
                   {"azureDisk"}, {"cinder"}, {"iscsi"}, {"rbd"}, {"portworxVolume"}),
    .unread = FIELDS({"configMap", &other}, {"secret", &other}, {"projected"}, {"downwardAPI"}, {"csi"}, {"nfs"},
                     {"gitRepo"}, {"glusterfs"}, {"flexVolume"}, {"cephfs"}, {"flocker"}, {"fc"}, {"azureFile"},
                     {"vsphereVolume"}, {"quobyte"}, {"photonPersistentDisk"}, {"scaleIO"}, {"storageos"}),
};

static const stw_form topology_requirement = {
    .read = FIELDS({"key"}, {"values"}),
};

static const stw_form topology_term = {
    .read = FIELDS({"matchLabelExpressions", &topology_requirement}),
};

static const stw_form storage_class = {
    .read = FIELDS({"apiVersion"}, {"kind"}, {"metadata", &metadata}, {"provisioner"}, {"volumeBindingMode"},
                   {"allowedTopologies", &topology_term}),
    .unread = FIELDS({"parameters"}, {"reclaimPolicy"}, {"mountOptions"}, {"allowVolumeExpansion"}),
};

/* Pods. */

static const stw_form port = {
    .read = FIELDS({"hostPort"}, {"containerPort"}, {"protocol"}, {"hostIP"}),
    .unread = FIELDS({"name"}),
};

static const stw_form container = {
    .read = FIELDS({"name"}, {"image"}, {"resources", &resources}, {"ports", &port}, {"restartPolicy"},
                   {"restartPolicyRules"}),
    .unread =
        FIELDS({"command"}, {"args"}, {"workingDir"}, {"env", &other}, {"envFrom", &other}, {"resizePolicy"},
               {"volumeMounts", &other}, {"volumeDevices"}, {"livenessProbe", &other}, {"readinessProbe", &other},
               {"startupProbe", &other}, {"lifecycle", &other}, {"securityContext", &other}, {"terminationMessagePath"},
               {"terminationMessagePolicy"}, {"imagePullPolicy"}, {"stdin"}, {"stdinOnce"}, {"tty"}),
};

static const stw_form claim_entry = {
    .read = FIELDS({"name"}, {"resourceClaimName"}, {"resourceClaimTemplateName"}, {"source", .is_rare = true}),
};

static const stw_form scheduling_group = {
    .read = FIELDS({"podGroupName"}),
};

static const stw_form workload_reference = {
    .read = FIELDS({"name"}, {"podGroup"}, {"podGroupReplicaKey"}),
};

const stw_form stw_pod_spec_form = {
    .read = FIELDS({"containers", &container}, {"initContainers", &container},
                   {"resources", &resources, .is_rare = true}, {"overhead", &amounts}, {"volumes", &volume},
                   {"nodeName"}, {"nodeSelector"}, {"affinity", &affinity}, {"tolerations", &toleration},
                   {"topologySpreadConstraints", &spread}, {"schedulerName"}, {"schedulingGates"}, {"priority"},
                   {"priorityClassName"}, {"preemptionPolicy"}, {"runtimeClassName"}, {"resourceClaims", &claim_entry},
                   {"schedulingGroup", &scheduling_group}, {"workloadRef", &workload_reference, .is_rare = true},
                   {"hostNetwork"}, {"hostUsers"}, {"terminationGracePeriodSeconds"}, {"activeDeadlineSeconds"}),
    .unread = FIELDS({"ephemeralContainers"}, {"restartPolicy"}, {"dnsPolicy"}, {"dnsConfig", &other},
                     {"serviceAccount"}, {"serviceAccountName"}, {"automountServiceAccountToken"}, {"hostPID"},
                     {"hostIPC"}, {"shareProcessNamespace"}, {"securityContext", &other}, {"imagePullSecrets", &other},
                     {"hostname"}, {"hostnameOverride"}, {"subdomain"}, {"setHostnameAsFQDN"}, {"hostAliases", &other},
                     {"readinessGates"}, {"enableServiceLinks"}, {"os"}, {"evictionResponders"}),
};

static const stw_form pod_template = {
    .read = FIELDS({"metadata", &metadata}, {"spec", &stw_pod_spec_form}),
};

/* Workloads. */

static const stw_form surge = {
    .read = FIELDS({"maxSurge"}, {"maxUnavailable"}),
};

static const stw_form surge_strategy = {
    .read = FIELDS({"type"}, {"rollingUpdate", &surge}),
};

static const stw_form deployment_spec = {
    .read = FIELDS({"replicas"}, {"selector", &label_selector}, {"template", &pod_template},
                   {"strategy", &surge_strategy}, {"paused"}),
    .unread = FIELDS({"minReadySeconds"}, {"revisionHistoryLimit"}, {"progressDeadlineSeconds"}),
};

static const stw_form replica_set_spec = {
    .read = FIELDS({"replicas"}, {"selector", &label_selector}, {"template", &pod_template}),
    .unread = FIELDS({"minReadySeconds"}),
};

static const stw_form replication_controller_spec = {
    .read = FIELDS({"replicas"}, {"selector"}, {"template", &pod_template}),
    .unread = FIELDS({"minReadySeconds"}),
};

static const stw_form daemon_set_spec = {
    .read = FIELDS({"selector", &label_selector}, {"template", &pod_template}, {"updateStrategy", &surge_strategy}),
    .unread = FIELDS({"minReadySeconds"}, {"revisionHistoryLimit"}),
};

static const stw_form partition = {
    .read = FIELDS({"partition"}, {"maxUnavailable"}),
};

static const stw_form partition_strategy = {
    .read = FIELDS({"type"}, {"rollingUpdate", &partition}),
};

static const stw_form ordinals = {
    .read = FIELDS({"start"}),
};

static const stw_form stateful_set_spec = {
    .read = FIELDS({"replicas"}, {"selector", &label_selector}, {"template", &pod_template},
                   {"volumeClaimTemplates", &claim}, {"podManagementPolicy"}, {"updateStrategy", &partition_strategy},
                   {"ordinals", &ordinals}),
    .unread = FIELDS({"serviceName"}, {"minReadySeconds"}, {"revisionHistoryLimit"},
                     {"persistentVolumeClaimRetentionPolicy"}),
};

static const stw_form failure_rule = {
    .read = FIELDS({"action"}, {"onPodConditions"}),
    .unread = FIELDS({"onExitCodes"}),
};

static const stw_form failure_policy = {
    .read = FIELDS({"rules", &failure_rule}),
};

static const stw_form job_spec = {
    .read = FIELDS({"parallelism"}, {"completions"}, {"completionMode"}, {"suspend"}, {"selector", &label_selector},
                   {"template", &pod_template}, {"backoffLimit"}, {"backoffLimitPerIndex"},
                   {"podFailurePolicy", &failure_policy}, {"podReplacementPolicy"}),
    .unread = FIELDS({"activeDeadlineSeconds"}, {"successPolicy"}, {"maxFailedIndexes"}, {"manualSelector"},
                     {"ttlSecondsAfterFinished"}, {"managedBy"}, {"scheduling"}),
};

static const stw_form job_template = {
    .read = FIELDS({"metadata", &metadata}, {"spec", &job_spec}),
};

static const stw_form cron_job_spec = {
    .read = FIELDS({"jobTemplate", &job_template}, {"suspend"}),
    .unread = FIELDS({"schedule"}, {"timeZone"}, {"startingDeadlineSeconds"}, {"concurrencyPolicy"},
                     {"successfulJobsHistoryLimit"}, {"failedJobsHistoryLimit"}),
};

static const stw_form canary = {
    .read = FIELDS({"maxSurge"}, {"maxUnavailable"}, {"trafficRouting"}),
};

static const stw_form argo_strategy = {
    .read = FIELDS({"canary", &canary}, {"blueGreen"}),
};

static const stw_form argo_rollout_spec = {
    .read = FIELDS({"replicas"}, {"selector", &label_selector}, {"template", &pod_template},
                   {"strategy", &argo_strategy}, {"paused"}),
};

/* Policies. */

static const stw_form budget_spec = {
    .read = FIELDS({"selector", &label_selector}, {"minAvailable"}, {"maxUnavailable"}, {"unhealthyPodEvictionPolicy"}),
};

static const stw_form limit = {
    .read = FIELDS({"type"}, {"min", &amounts}, {"max", &amounts}, {"default", &amounts}, {"defaultRequest", &amounts},
                   {"maxLimitRequestRatio", &amounts}),
};

static const stw_form limit_range_spec = {
    .read = FIELDS({"limits", &limit}),
};

static const stw_form scope_requirement = {
    .read = FIELDS({"scopeName"}, {"operator"}, {"values"}),
};

static const stw_form scope_selector = {
    .read = FIELDS({"matchExpressions", &scope_requirement}),
};

static const stw_form hard_limits = {
    .read = FIELDS({"pods"}, {"cpu"}, {"memory"}, {"requests.cpu"}, {"requests.memory"}, {"requests.storage"},
                   {"limits.cpu"}, {"limits.memory"}),
};

static const stw_form quota_spec = {
    .read = FIELDS({"hard", &hard_limits}, {"scopes"}, {"scopeSelector", &scope_selector}),
};

static const stw_form overhead = {
    .read = FIELDS({"podFixed", &amounts}),
};

static const stw_form scheduling = {
    .read = FIELDS({"nodeSelector"}, {"tolerations", &toleration}),
};

static const stw_form runtime_class = {
    .read =
        FIELDS({"apiVersion"}, {"kind"}, {"metadata", &metadata}, {"overhead", &overhead}, {"scheduling", &scheduling}),
    .unread = FIELDS({"handler"}),
};

static const stw_form scale_target = {
    .read = FIELDS({"kind"}, {"name"}),
    .unread = FIELDS({"apiVersion"}),
};

static const stw_form pod_scaler_spec = {
    .read = FIELDS({"scaleTargetRef", &scale_target}, {"minReplicas"}, {"maxReplicas"}),
    .unread = FIELDS({"metrics"}, {"behavior"}, {"targetCPUUtilizationPercentage"}),
};

static const stw_form priority_class = {
    .read =
        FIELDS({"apiVersion"}, {"kind"}, {"metadata", &metadata}, {"value"}, {"globalDefault"}, {"preemptionPolicy"}),
    .unread = FIELDS({"description"}),
};

/* Karpenter's. */

static const stw_form pool_requirement = {
    .read = FIELDS({"key"}, {"operator"}, {"values"}, {"minValues"}),
};

static const stw_form taint = {
    .read = FIELDS({"key"}, {"value"}, {"effect"}),
    .unread = FIELDS({"timeAdded"}),
};

static const stw_form node_claim_spec = {
    .read = FIELDS({"requirements", &pool_requirement}, {"taints", &taint}),
    .unread = FIELDS({"startupTaints"}, {"nodeClassRef"}, {"expireAfter"}, {"terminationGracePeriod"}, {"kubelet"},
                     {"resources"}),
};

static const stw_form node_claim = OBJECT(node_claim_spec);

static const stw_form pool_budget = {
    .read = FIELDS({"nodes"}, {"schedule"}, {"duration"}, {"reasons"}),
};

static const stw_form disruption = {
    .read = FIELDS({"consolidationPolicy"}, {"consolidateAfter"}, {"budgets", &pool_budget}),
    .unread = FIELDS({"expireAfter"}),
};

static const stw_form pool_limits = {
    .read = FIELDS({"cpu"}, {"memory"}, {"nodes"}),
    .unread = FIELDS({"pods"}),
};

static const stw_form node_pool_spec = {
    .read = FIELDS({"template", &node_claim}, {"disruption", &disruption}, {"limits", &pool_limits}, {"weight"},
                   {"replicas"}),
};

/* Devices. */

static const stw_form cel = {
    .read = FIELDS({"expression"}),
};

static const stw_form device_selector = {
    .read = FIELDS({"cel", &cel}),
};

static const stw_form device_class_spec = {
    .read = FIELDS({"selectors", &device_selector}, {"extendedResourceName"}),
    .unread = FIELDS({"config"}),
};

static const stw_form tainted_devices = {
    .read = FIELDS({"driver"}, {"pool"}, {"device"}, {"deviceClassName"}, {"selectors", &device_selector}),
};

static const stw_form taint_rule_spec = {
    .read = FIELDS({"deviceSelector", &tainted_devices}, {"taint", &taint}),
};

static const stw_form asked_capacity = {
    .read = FIELDS({"requests"}),
    .instead = "requests",
};

#define EXACT_REQUEST                                                                                     \
    {"deviceClassName"}, {"selectors", &device_selector}, {"allocationMode"}, {"count"}, {"adminAccess"}, \
        {"tolerations", &toleration},                                                                     \
    {                                                                                                     \
        "capacity", &asked_capacity                                                                       \
    }

static const stw_form exact_request = {
    .read = FIELDS({"name"}, EXACT_REQUEST),
};

static const stw_form device_request = {
    .read = FIELDS({"name"}, {"exactly", &exact_request}, {"firstAvailable", &exact_request}, EXACT_REQUEST),
};

static const stw_form device_constraint = {
    .read = FIELDS({"requests"}, {"matchAttribute"}, {"distinctAttribute"}),
};

static const stw_form device_claim = {
    .read = FIELDS({"requests", &device_request}, {"constraints", &device_constraint}),
    .unread = FIELDS({"config"}),
};

static const stw_form resource_claim_spec = {
    .read = FIELDS({"devices", &device_claim}),
};

static const stw_form claim_template_spec = {
    .read = FIELDS({"spec", &resource_claim_spec}),
    .unread = FIELDS({"metadata"}),
};

/* Gangs. */

static const stw_form subgroup = {
    .read = FIELDS({"networkTopology"}),
    .unread = FIELDS({"name"}, {"subGroupSize"}, {"minSubGroups"}, {"labelSelector"}, {"matchLabelKeys"}),
};

static const stw_form volcano_group_spec = {
    .read = FIELDS({"minMember"}, {"minResources", &amounts}, {"minTaskMember"}, {"subGroupPolicy", &subgroup},
                   {"networkTopology"}),
    .unread = FIELDS({"queue"}, {"priorityClassName"}),
};

static const stw_form coscheduling_group_spec = {
    .read = FIELDS({"minMember"}, {"minResources", &amounts}),
    .unread = FIELDS({"scheduleTimeoutSeconds"}),
};

static const stw_form gang_policy = {
    .read = FIELDS({"minCount"}),
};

static const stw_form group_policy = {
    .read = FIELDS({"gang", &gang_policy}, {"basic"}),
};

static const stw_form group_constraints = {
    .read = FIELDS({"topology"}),
};

static const stw_form kubernetes_group_spec = {
    .read = FIELDS({"schedulingPolicy", &group_policy}, {"schedulingConstraints", &group_constraints},
                   {"parentCompositePodGroupName"}),
};

static const stw_form pod_set = {
    .read = FIELDS({"podTemplateRef"}, {"count"}),
};

static const stw_form provisioning_request_spec = {
    .read = FIELDS({"provisioningClassName"}, {"podSets", &pod_set}),
    .unread = FIELDS({"parameters"}),
};

static const stw_form named_pod_template = {
    .read = FIELDS({"apiVersion"}, {"kind"}, {"metadata", &metadata}, {"template", &pod_template}),
};

const stw_form stw_argo_rollout_form = OBJECT(argo_rollout_spec);

static const stw_form *const kinds[STW_KIND_COUNT] = {
    [STW_PODS] = &(const stw_form)OBJECT(stw_pod_spec_form),
    [STW_DEPLOYMENTS] = &(const stw_form)OBJECT(deployment_spec),
    [STW_REPLICA_SETS] = &(const stw_form)OBJECT(replica_set_spec),
    [STW_REPLICATION_CONTROLLERS] = &(const stw_form)OBJECT(replication_controller_spec),
    [STW_STATEFUL_SETS] = &(const stw_form)OBJECT(stateful_set_spec),
    [STW_DAEMON_SETS] = &(const stw_form)OBJECT(daemon_set_spec),
    [STW_JOBS] = &(const stw_form)OBJECT(job_spec),
    [STW_CRON_JOBS] = &(const stw_form)OBJECT(cron_job_spec),
    [STW_PDBS] = &(const stw_form)OBJECT(budget_spec),
    [STW_LIMIT_RANGES] = &(const stw_form)OBJECT(limit_range_spec),
    [STW_QUOTAS] = &(const stw_form)OBJECT(quota_spec),
    [STW_POD_SCALERS] = &(const stw_form)OBJECT(pod_scaler_spec),
    [STW_NODE_POOLS] = &(const stw_form)OBJECT(node_pool_spec),
    [STW_DEVICE_CLASSES] = &(const stw_form)OBJECT(device_class_spec),
    [STW_DEVICE_TAINT_RULES] = &(const stw_form)OBJECT(taint_rule_spec),
    [STW_RESOURCE_CLAIMS] = &(const stw_form)OBJECT(resource_claim_spec),
    [STW_CLAIM_TEMPLATES] = &(const stw_form)OBJECT(claim_template_spec),
    [STW_VOLCANO_GROUPS] = &(const stw_form)OBJECT(volcano_group_spec),
    [STW_COSCHEDULING_GROUPS] = &(const stw_form)OBJECT(coscheduling_group_spec),
    [STW_KUBERNETES_GROUPS] = &(const stw_form)OBJECT(kubernetes_group_spec),
    [STW_PROVISIONING_REQUESTS] = &(const stw_form)OBJECT(provisioning_request_spec),
    [STW_POD_TEMPLATES] = &named_pod_template,
    [STW_PVCS] = &claim,
    [STW_STORAGE_CLASSES] = &storage_class,
    [STW_RUNTIME_CLASSES] = &runtime_class,
    [STW_PRIORITY_CLASSES] = &priority_class,
};

const stw_form *stw_form_of(stw_kind kind)
{
    return kinds[kind];
}
