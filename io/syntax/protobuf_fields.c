/* A message has the fields that a decoder reads. Those that a pod template can hold have all of theirs, up to
 * Kubernetes 1.37. tests/protobuf.py reads this table, and tests/cli/live_protobuf_test.py holds it against an API
 * server. Alpha and beta kinds are left to JSON, since their numbers change between releases. */
#include "io/syntax/protobuf_fields.h"

#include "kernel/base/arena.h"

enum {
    TEXT = STW_PROTO_TEXT,
    NUMBER = STW_PROTO_NUMBER,
    BOOLEAN = STW_PROTO_BOOLEAN,
    TIME = STW_PROTO_TIME,
    QUANTITY = STW_PROTO_QUANTITY,
    PORTION = STW_PROTO_PORTION,
    MAP = STW_PROTO_MAP,
    INLINE = STW_PROTO_INLINE,
    TEMPLATE = STW_PROTO_TEMPLATE,
    OBJECT = STW_PROTO_OBJECT,
    REPEATED = STW_PROTO_REPEATED,
    KEYED = STW_PROTO_KEYED,
    EVEN_ZERO = STW_PROTO_EVEN_ZERO,
    UNREAD = STW_PROTO_UNREAD
};

#define F(number, text, ...) [number] = {text, sizeof(text) - 1, .form = __VA_ARGS__}
#define MESSAGE(name, ...)                                             \
    static const stw_proto_field name##_fields[] = {__VA_ARGS__};      \
    _Static_assert(STW_COUNT_OF(name##_fields) <= 64, "one bit each"); \
    static const stw_proto_message name = {name##_fields, STW_COUNT_OF(name##_fields)}

/* clang-format off */

/* What all kinds share. */

MESSAGE(owner_reference, F(1, "kind", TEXT), F(3, "name", TEXT), F(4, "uid", TEXT), F(5, "apiVersion", TEXT),
    F(6, "controller", BOOLEAN | EVEN_ZERO), F(7, "blockOwnerDeletion", BOOLEAN | EVEN_ZERO | UNREAD));
MESSAGE(object_meta, F(1, "name", TEXT), F(2, "generateName", TEXT), F(3, "namespace", TEXT),
    F(4, "selfLink", TEXT | UNREAD), F(5, "uid", TEXT), F(6, "resourceVersion", TEXT),
    F(7, "generation", NUMBER | UNREAD), F(8, "creationTimestamp", TIME), F(9, "deletionTimestamp", TIME),
    F(10, "deletionGracePeriodSeconds", NUMBER | EVEN_ZERO | UNREAD), F(11, "labels", TEXT | KEYED),
    F(12, "annotations", TEXT | KEYED), F(13, "ownerReferences", MAP | REPEATED, &owner_reference),
    F(14, "finalizers", TEXT | REPEATED | UNREAD));
MESSAGE(list_meta, F(2, "resourceVersion", TEXT), F(3, "continue", TEXT));
MESSAGE(requirement, F(1, "key", TEXT), F(2, "operator", TEXT), F(3, "values", TEXT | REPEATED));
MESSAGE(label_selector, F(1, "matchLabels", TEXT | KEYED), F(2, "matchExpressions", MAP | REPEATED, &requirement));
MESSAGE(status, F(2, "status", TEXT), F(3, "message", TEXT), F(4, "reason", TEXT), F(6, "code", NUMBER));
MESSAGE(list, F(1, "metadata", MAP, &list_meta));
MESSAGE(event, F(1, "type", TEXT), F(2, "object", OBJECT));

/* A pod's containers. */

MESSAGE(container_port, F(1, "name", TEXT | UNREAD), F(2, "hostPort", NUMBER),
    F(3, "containerPort", NUMBER | EVEN_ZERO), F(4, "protocol", TEXT), F(5, "hostIP", TEXT));
MESSAGE(object_field_selector, F(1, "apiVersion", TEXT), F(2, "fieldPath", TEXT));
MESSAGE(resource_field_selector, F(1, "containerName", TEXT), F(2, "resource", TEXT), F(3, "divisor", QUANTITY));
MESSAGE(named, F(1, "name", TEXT));
MESSAGE(key_selector, F(1, "", INLINE, &named), F(2, "key", TEXT), F(3, "optional", BOOLEAN | EVEN_ZERO));
MESSAGE(file_key_selector, F(1, "volumeName", TEXT), F(2, "path", TEXT), F(3, "key", TEXT),
    F(4, "optional", BOOLEAN | EVEN_ZERO));
MESSAGE(env_var_source, F(1, "fieldRef", MAP, &object_field_selector),
    F(2, "resourceFieldRef", MAP, &resource_field_selector), F(3, "configMapKeyRef", MAP, &key_selector),
    F(4, "secretKeyRef", MAP, &key_selector), F(5, "fileKeyRef", MAP, &file_key_selector));
MESSAGE(env_var, F(1, "name", TEXT), F(2, "value", TEXT), F(3, "valueFrom", MAP, &env_var_source));
MESSAGE(container_claim, F(1, "name", TEXT), F(2, "request", TEXT));
MESSAGE(resource_requirements, F(1, "limits", QUANTITY | KEYED), F(2, "requests", QUANTITY | KEYED),
    F(3, "claims", MAP | REPEATED | UNREAD, &container_claim));
MESSAGE(volume_mount, F(1, "name", TEXT), F(2, "readOnly", BOOLEAN), F(3, "mountPath", TEXT), F(4, "subPath", TEXT),
    F(5, "mountPropagation", TEXT | EVEN_ZERO), F(6, "subPathExpr", TEXT), F(7, "recursiveReadOnly", TEXT | EVEN_ZERO),
    F(8, "bindMountOptions", TEXT | REPEATED));
MESSAGE(exec_action, F(1, "command", TEXT | REPEATED));
MESSAGE(name_and_value, F(1, "name", TEXT), F(2, "value", TEXT));
MESSAGE(http_get_action, F(1, "path", TEXT), F(2, "port", PORTION), F(3, "host", TEXT), F(4, "scheme", TEXT),
    F(5, "httpHeaders", MAP | REPEATED, &name_and_value), F(6, "protocol", TEXT | EVEN_ZERO));
MESSAGE(tcp_socket_action, F(1, "port", PORTION), F(2, "host", TEXT));
MESSAGE(grpc_action, F(1, "port", NUMBER | EVEN_ZERO), F(2, "service", TEXT | EVEN_ZERO),
    F(3, "mode", TEXT | EVEN_ZERO));
MESSAGE(probe_handler, F(1, "exec", MAP, &exec_action), F(2, "httpGet", MAP, &http_get_action),
    F(3, "tcpSocket", MAP, &tcp_socket_action), F(4, "grpc", MAP, &grpc_action));
MESSAGE(probe, F(1, "", INLINE, &probe_handler), F(2, "initialDelaySeconds", NUMBER), F(3, "timeoutSeconds", NUMBER),
    F(4, "periodSeconds", NUMBER), F(5, "successThreshold", NUMBER), F(6, "failureThreshold", NUMBER),
    F(7, "terminationGracePeriodSeconds", NUMBER | EVEN_ZERO));
MESSAGE(sleep_action, F(1, "seconds", NUMBER | EVEN_ZERO));
MESSAGE(lifecycle_handler, F(1, "exec", MAP, &exec_action), F(2, "httpGet", MAP, &http_get_action),
    F(3, "tcpSocket", MAP, &tcp_socket_action), F(4, "sleep", MAP, &sleep_action));
MESSAGE(lifecycle, F(1, "postStart", MAP, &lifecycle_handler), F(2, "preStop", MAP, &lifecycle_handler),
    F(3, "stopSignal", TEXT | EVEN_ZERO));
MESSAGE(capabilities, F(1, "add", TEXT | REPEATED), F(2, "drop", TEXT | REPEATED));
MESSAGE(se_linux_options, F(1, "user", TEXT), F(2, "role", TEXT), F(3, "type", TEXT), F(4, "level", TEXT));
MESSAGE(windows_options, F(1, "gmsaCredentialSpecName", TEXT | EVEN_ZERO), F(2, "gmsaCredentialSpec", TEXT | EVEN_ZERO),
    F(3, "runAsUserName", TEXT | EVEN_ZERO), F(4, "hostProcess", BOOLEAN | EVEN_ZERO));
MESSAGE(security_profile, F(1, "type", TEXT), F(2, "localhostProfile", TEXT | EVEN_ZERO));
MESSAGE(security_context, F(1, "capabilities", MAP, &capabilities), F(2, "privileged", BOOLEAN | EVEN_ZERO),
    F(3, "seLinuxOptions", MAP, &se_linux_options), F(4, "runAsUser", NUMBER | EVEN_ZERO),
    F(5, "runAsNonRoot", BOOLEAN | EVEN_ZERO), F(6, "readOnlyRootFilesystem", BOOLEAN | EVEN_ZERO),
    F(7, "allowPrivilegeEscalation", BOOLEAN | EVEN_ZERO), F(8, "runAsGroup", NUMBER | EVEN_ZERO),
    F(9, "procMount", TEXT | EVEN_ZERO), F(10, "windowsOptions", MAP, &windows_options),
    F(11, "seccompProfile", MAP, &security_profile), F(12, "appArmorProfile", MAP, &security_profile));
MESSAGE(env_source, F(1, "", INLINE, &named), F(2, "optional", BOOLEAN | EVEN_ZERO));
MESSAGE(env_from_source, F(1, "prefix", TEXT), F(2, "configMapRef", MAP, &env_source),
    F(3, "secretRef", MAP, &env_source));
MESSAGE(volume_device, F(1, "name", TEXT), F(2, "devicePath", TEXT));
MESSAGE(container_resize_policy, F(1, "resourceName", TEXT), F(2, "restartPolicy", TEXT));
MESSAGE(exit_codes, F(1, "operator", TEXT), F(2, "values", NUMBER | REPEATED));
MESSAGE(container_restart_rule, F(1, "action", TEXT), F(2, "exitCodes", MAP | UNREAD, &exit_codes));
MESSAGE(container, F(1, "name", TEXT), F(2, "image", TEXT), F(3, "command", TEXT | REPEATED | UNREAD),
    F(4, "args", TEXT | REPEATED | UNREAD), F(5, "workingDir", TEXT | UNREAD),
    F(6, "ports", MAP | REPEATED, &container_port), F(7, "env", MAP | REPEATED | UNREAD, &env_var),
    F(8, "resources", MAP, &resource_requirements), F(9, "volumeMounts", MAP | REPEATED | UNREAD, &volume_mount),
    F(10, "livenessProbe", MAP | UNREAD, &probe), F(11, "readinessProbe", MAP | UNREAD, &probe),
    F(12, "lifecycle", MAP | UNREAD, &lifecycle), F(13, "terminationMessagePath", TEXT | UNREAD),
    F(14, "imagePullPolicy", TEXT | UNREAD), F(15, "securityContext", MAP | UNREAD, &security_context),
    F(16, "stdin", BOOLEAN | UNREAD), F(17, "stdinOnce", BOOLEAN | UNREAD), F(18, "tty", BOOLEAN | UNREAD),
    F(19, "envFrom", MAP | REPEATED | UNREAD, &env_from_source), F(20, "terminationMessagePolicy", TEXT | UNREAD),
    F(21, "volumeDevices", MAP | REPEATED | UNREAD, &volume_device), F(22, "startupProbe", MAP | UNREAD, &probe),
    F(23, "resizePolicy", MAP | REPEATED | UNREAD, &container_resize_policy), F(24, "restartPolicy", TEXT | EVEN_ZERO),
    F(25, "restartPolicyRules", MAP | REPEATED, &container_restart_rule));

/* A pod's volumes. */

MESSAGE(host_path_source, F(1, "path", TEXT), F(2, "type", TEXT | EVEN_ZERO));
MESSAGE(empty_dir_source, F(1, "medium", TEXT), F(2, "sizeLimit", QUANTITY), F(3, "mode", NUMBER | EVEN_ZERO));
MESSAGE(gce_source, F(1, "pdName", TEXT), F(2, "fsType", TEXT), F(3, "partition", NUMBER), F(4, "readOnly", BOOLEAN));
MESSAGE(ebs_source, F(1, "volumeID", TEXT), F(2, "fsType", TEXT), F(3, "partition", NUMBER), F(4, "readOnly", BOOLEAN));
MESSAGE(git_repo_source, F(1, "repository", TEXT), F(2, "revision", TEXT), F(3, "directory", TEXT));
MESSAGE(key_to_path, F(1, "key", TEXT), F(2, "path", TEXT), F(3, "mode", NUMBER | EVEN_ZERO),
    F(4, "user", NUMBER | EVEN_ZERO));
MESSAGE(secret_source, F(1, "secretName", TEXT), F(2, "items", MAP | REPEATED, &key_to_path),
    F(3, "defaultMode", NUMBER | EVEN_ZERO), F(4, "optional", BOOLEAN | EVEN_ZERO),
    F(5, "defaultUser", NUMBER | EVEN_ZERO));
MESSAGE(nfs_source, F(1, "server", TEXT), F(2, "path", TEXT), F(3, "readOnly", BOOLEAN));
MESSAGE(iscsi_source, F(1, "targetPortal", TEXT), F(2, "iqn", TEXT), F(3, "lun", NUMBER | EVEN_ZERO),
    F(4, "iscsiInterface", TEXT), F(5, "fsType", TEXT), F(6, "readOnly", BOOLEAN), F(7, "portals", TEXT | REPEATED),
    F(8, "chapAuthDiscovery", BOOLEAN), F(10, "secretRef", MAP, &named), F(11, "chapAuthSession", BOOLEAN),
    F(12, "initiatorName", TEXT | EVEN_ZERO));
MESSAGE(glusterfs_source, F(1, "endpoints", TEXT), F(2, "path", TEXT), F(3, "readOnly", BOOLEAN));
MESSAGE(pvc_source, F(1, "claimName", TEXT), F(2, "readOnly", BOOLEAN));
MESSAGE(rbd_source, F(1, "monitors", TEXT | REPEATED), F(2, "image", TEXT), F(3, "fsType", TEXT), F(4, "pool", TEXT),
    F(5, "user", TEXT), F(6, "keyring", TEXT), F(7, "secretRef", MAP, &named), F(8, "readOnly", BOOLEAN));
MESSAGE(flex_source, F(1, "driver", TEXT), F(2, "fsType", TEXT), F(3, "secretRef", MAP, &named),
    F(4, "readOnly", BOOLEAN), F(5, "options", TEXT | KEYED));
MESSAGE(cinder_source, F(1, "volumeID", TEXT), F(2, "fsType", TEXT), F(3, "readOnly", BOOLEAN),
    F(4, "secretRef", MAP, &named));
MESSAGE(cephfs_source, F(1, "monitors", TEXT | REPEATED), F(2, "path", TEXT), F(3, "user", TEXT),
    F(4, "secretFile", TEXT), F(5, "secretRef", MAP, &named), F(6, "readOnly", BOOLEAN));
MESSAGE(flocker_source, F(1, "datasetName", TEXT), F(2, "datasetUUID", TEXT));
MESSAGE(downward_api_volume_file, F(1, "path", TEXT), F(2, "fieldRef", MAP, &object_field_selector),
    F(3, "resourceFieldRef", MAP, &resource_field_selector), F(4, "mode", NUMBER | EVEN_ZERO),
    F(5, "user", NUMBER | EVEN_ZERO));
MESSAGE(downward_api_source, F(1, "items", MAP | REPEATED, &downward_api_volume_file),
    F(2, "defaultMode", NUMBER | EVEN_ZERO), F(3, "defaultUser", NUMBER | EVEN_ZERO));
MESSAGE(fc_source, F(1, "targetWWNs", TEXT | REPEATED), F(2, "lun", NUMBER | EVEN_ZERO), F(3, "fsType", TEXT),
    F(4, "readOnly", BOOLEAN), F(5, "wwids", TEXT | REPEATED));
MESSAGE(azure_file_source, F(1, "secretName", TEXT), F(2, "shareName", TEXT), F(3, "readOnly", BOOLEAN));
MESSAGE(config_map_source, F(1, "", INLINE, &named), F(2, "items", MAP | REPEATED, &key_to_path),
    F(3, "defaultMode", NUMBER | EVEN_ZERO), F(4, "optional", BOOLEAN | EVEN_ZERO),
    F(5, "defaultUser", NUMBER | EVEN_ZERO));
MESSAGE(vsphere_source, F(1, "volumePath", TEXT), F(2, "fsType", TEXT), F(3, "storagePolicyName", TEXT),
    F(4, "storagePolicyID", TEXT));
MESSAGE(quobyte_source, F(1, "registry", TEXT), F(2, "volume", TEXT), F(3, "readOnly", BOOLEAN), F(4, "user", TEXT),
    F(5, "group", TEXT), F(6, "tenant", TEXT));
MESSAGE(azure_disk_source, F(1, "diskName", TEXT), F(2, "diskURI", TEXT), F(3, "cachingMode", TEXT | EVEN_ZERO),
    F(4, "fsType", TEXT | EVEN_ZERO), F(5, "readOnly", BOOLEAN | EVEN_ZERO), F(6, "kind", TEXT | EVEN_ZERO));
MESSAGE(photon_source, F(1, "pdID", TEXT), F(2, "fsType", TEXT));
MESSAGE(portworx_source, F(1, "volumeID", TEXT), F(2, "fsType", TEXT), F(3, "readOnly", BOOLEAN));
MESSAGE(scaleio_source, F(1, "gateway", TEXT), F(2, "system", TEXT), F(3, "secretRef", MAP, &named),
    F(4, "sslEnabled", BOOLEAN), F(5, "protectionDomain", TEXT), F(6, "storagePool", TEXT), F(7, "storageMode", TEXT),
    F(8, "volumeName", TEXT), F(9, "fsType", TEXT), F(10, "readOnly", BOOLEAN));
MESSAGE(projection, F(1, "", INLINE, &named), F(2, "items", MAP | REPEATED, &key_to_path),
    F(4, "optional", BOOLEAN | EVEN_ZERO));
MESSAGE(downward_api_projection, F(1, "items", MAP | REPEATED, &downward_api_volume_file));
MESSAGE(service_account_token_projection, F(1, "audience", TEXT), F(2, "expirationSeconds", NUMBER | EVEN_ZERO),
    F(3, "path", TEXT), F(4, "user", NUMBER | EVEN_ZERO));
MESSAGE(cluster_trust_bundle_projection, F(1, "name", TEXT | EVEN_ZERO), F(2, "signerName", TEXT | EVEN_ZERO),
    F(3, "labelSelector", MAP, &label_selector), F(4, "path", TEXT), F(5, "optional", BOOLEAN | EVEN_ZERO),
    F(6, "user", NUMBER | EVEN_ZERO));
MESSAGE(pod_certificate_projection, F(1, "signerName", TEXT), F(2, "keyType", TEXT),
    F(3, "maxExpirationSeconds", NUMBER | EVEN_ZERO), F(4, "credentialBundlePath", TEXT), F(5, "keyPath", TEXT),
    F(6, "certificateChainPath", TEXT), F(7, "userAnnotations", TEXT | KEYED), F(8, "user", NUMBER | EVEN_ZERO));
MESSAGE(volume_projection, F(1, "secret", MAP, &projection), F(2, "downwardAPI", MAP, &downward_api_projection),
    F(3, "configMap", MAP, &projection), F(4, "serviceAccountToken", MAP, &service_account_token_projection),
    F(5, "clusterTrustBundle", MAP, &cluster_trust_bundle_projection),
    F(6, "podCertificate", MAP, &pod_certificate_projection));
MESSAGE(projected_source, F(1, "sources", MAP | REPEATED, &volume_projection), F(2, "defaultMode", NUMBER | EVEN_ZERO),
    F(3, "defaultUser", NUMBER | EVEN_ZERO));
MESSAGE(storageos_source, F(1, "volumeName", TEXT), F(2, "volumeNamespace", TEXT), F(3, "fsType", TEXT),
    F(4, "readOnly", BOOLEAN), F(5, "secretRef", MAP, &named));
MESSAGE(csi_source, F(1, "driver", TEXT), F(2, "readOnly", BOOLEAN | EVEN_ZERO), F(3, "fsType", TEXT | EVEN_ZERO),
    F(4, "volumeAttributes", TEXT | KEYED), F(5, "nodePublishSecretRef", MAP, &named));
MESSAGE(volume_resource_requirements, F(1, "limits", QUANTITY | KEYED), F(2, "requests", QUANTITY | KEYED));
MESSAGE(typed_local_object_reference, F(1, "apiGroup", TEXT | EVEN_ZERO), F(2, "kind", TEXT), F(3, "name", TEXT));
MESSAGE(typed_object_reference, F(1, "apiGroup", TEXT | EVEN_ZERO), F(2, "kind", TEXT), F(3, "name", TEXT),
    F(4, "namespace", TEXT | EVEN_ZERO));
MESSAGE(pvc_spec, F(1, "accessModes", TEXT | REPEATED), F(2, "resources", MAP, &volume_resource_requirements),
    F(3, "volumeName", TEXT), F(4, "selector", MAP, &label_selector), F(5, "storageClassName", TEXT | EVEN_ZERO),
    F(6, "volumeMode", TEXT | EVEN_ZERO), F(7, "dataSource", MAP | UNREAD, &typed_local_object_reference),
    F(8, "dataSourceRef", MAP | UNREAD, &typed_object_reference), F(9, "volumeAttributesClassName", TEXT | EVEN_ZERO));
MESSAGE(pvc_template, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &pvc_spec));
MESSAGE(ephemeral_source, F(1, "volumeClaimTemplate", MAP, &pvc_template));
MESSAGE(image_source, F(1, "reference", TEXT), F(2, "pullPolicy", TEXT));
MESSAGE(volume_source, F(1, "hostPath", MAP, &host_path_source), F(2, "emptyDir", MAP, &empty_dir_source),
    F(3, "gcePersistentDisk", MAP, &gce_source), F(4, "awsElasticBlockStore", MAP, &ebs_source),
    F(5, "gitRepo", MAP | UNREAD, &git_repo_source), F(6, "secret", MAP | UNREAD, &secret_source),
    F(7, "nfs", MAP | UNREAD, &nfs_source), F(8, "iscsi", MAP, &iscsi_source),
    F(9, "glusterfs", MAP | UNREAD, &glusterfs_source), F(10, "persistentVolumeClaim", MAP, &pvc_source),
    F(11, "rbd", MAP, &rbd_source), F(12, "flexVolume", MAP | UNREAD, &flex_source),
    F(13, "cinder", MAP, &cinder_source), F(14, "cephfs", MAP | UNREAD, &cephfs_source),
    F(15, "flocker", MAP | UNREAD, &flocker_source), F(16, "downwardAPI", MAP | UNREAD, &downward_api_source),
    F(17, "fc", MAP | UNREAD, &fc_source), F(18, "azureFile", MAP | UNREAD, &azure_file_source),
    F(19, "configMap", MAP | UNREAD, &config_map_source), F(20, "vsphereVolume", MAP | UNREAD, &vsphere_source),
    F(21, "quobyte", MAP | UNREAD, &quobyte_source), F(22, "azureDisk", MAP, &azure_disk_source),
    F(23, "photonPersistentDisk", MAP | UNREAD, &photon_source), F(24, "portworxVolume", MAP, &portworx_source),
    F(25, "scaleIO", MAP | UNREAD, &scaleio_source), F(26, "projected", MAP | UNREAD, &projected_source),
    F(27, "storageos", MAP | UNREAD, &storageos_source), F(28, "csi", MAP | UNREAD, &csi_source),
    F(29, "ephemeral", MAP, &ephemeral_source), F(30, "image", MAP, &image_source));
MESSAGE(volume, F(1, "name", TEXT), F(2, "", INLINE, &volume_source));

/* Where a pod may run. */

MESSAGE(node_selector_term, F(1, "matchExpressions", MAP | REPEATED, &requirement),
    F(2, "matchFields", MAP | REPEATED, &requirement));
MESSAGE(node_selector, F(1, "nodeSelectorTerms", MAP | REPEATED, &node_selector_term));
MESSAGE(preferred_scheduling_term, F(1, "weight", NUMBER | EVEN_ZERO), F(2, "preference", MAP, &node_selector_term));
MESSAGE(node_affinity, F(1, "requiredDuringSchedulingIgnoredDuringExecution", MAP, &node_selector),
    F(2, "preferredDuringSchedulingIgnoredDuringExecution", MAP | REPEATED, &preferred_scheduling_term));
MESSAGE(pod_affinity_term, F(1, "labelSelector", MAP, &label_selector), F(2, "namespaces", TEXT | REPEATED),
    F(3, "topologyKey", TEXT), F(4, "namespaceSelector", MAP, &label_selector), F(5, "matchLabelKeys", TEXT | REPEATED),
    F(6, "mismatchLabelKeys", TEXT | REPEATED));
MESSAGE(weighted_pod_affinity_term, F(1, "weight", NUMBER | EVEN_ZERO),
    F(2, "podAffinityTerm", MAP, &pod_affinity_term));
MESSAGE(pod_affinity, F(1, "requiredDuringSchedulingIgnoredDuringExecution", MAP | REPEATED, &pod_affinity_term),
    F(2, "preferredDuringSchedulingIgnoredDuringExecution", MAP | REPEATED, &weighted_pod_affinity_term));
MESSAGE(affinity, F(1, "nodeAffinity", MAP, &node_affinity), F(2, "podAffinity", MAP, &pod_affinity),
    F(3, "podAntiAffinity", MAP, &pod_affinity));
MESSAGE(toleration, F(1, "key", TEXT), F(2, "operator", TEXT), F(3, "value", TEXT), F(4, "effect", TEXT),
    F(5, "tolerationSeconds", NUMBER | EVEN_ZERO));
MESSAGE(topology_spread_constraint, F(1, "maxSkew", NUMBER | EVEN_ZERO), F(2, "topologyKey", TEXT),
    F(3, "whenUnsatisfiable", TEXT), F(4, "labelSelector", MAP, &label_selector),
    F(5, "minDomains", NUMBER | EVEN_ZERO), F(6, "nodeAffinityPolicy", TEXT | EVEN_ZERO),
    F(7, "nodeTaintsPolicy", TEXT | EVEN_ZERO), F(8, "matchLabelKeys", TEXT | REPEATED));

/* Pods. */

MESSAGE(pod_security_context, F(1, "seLinuxOptions", MAP, &se_linux_options), F(2, "runAsUser", NUMBER | EVEN_ZERO),
    F(3, "runAsNonRoot", BOOLEAN | EVEN_ZERO), F(4, "supplementalGroups", NUMBER | REPEATED),
    F(5, "fsGroup", NUMBER | EVEN_ZERO), F(6, "runAsGroup", NUMBER | EVEN_ZERO),
    F(7, "sysctls", MAP | REPEATED, &name_and_value), F(8, "windowsOptions", MAP, &windows_options),
    F(9, "fsGroupChangePolicy", TEXT | EVEN_ZERO), F(10, "seccompProfile", MAP, &security_profile),
    F(11, "appArmorProfile", MAP, &security_profile), F(12, "supplementalGroupsPolicy", TEXT | EVEN_ZERO),
    F(13, "seLinuxChangePolicy", TEXT | EVEN_ZERO));
MESSAGE(host_alias, F(1, "ip", TEXT), F(2, "hostnames", TEXT | REPEATED));
MESSAGE(pod_dns_config_option, F(1, "name", TEXT), F(2, "value", TEXT | EVEN_ZERO));
MESSAGE(pod_dns_config, F(1, "nameservers", TEXT | REPEATED), F(2, "searches", TEXT | REPEATED),
    F(3, "options", MAP | REPEATED, &pod_dns_config_option));
MESSAGE(pod_readiness_gate, F(1, "conditionType", TEXT));
MESSAGE(claim_source, F(1, "resourceClaimName", TEXT | EVEN_ZERO), F(2, "resourceClaimTemplateName", TEXT | EVEN_ZERO));
MESSAGE(pod_resource_claim, F(1, "name", TEXT), F(2, "source", MAP, &claim_source),
    F(3, "resourceClaimName", TEXT | EVEN_ZERO), F(4, "resourceClaimTemplateName", TEXT | EVEN_ZERO));
MESSAGE(workload_reference, F(1, "name", TEXT), F(2, "podGroup", TEXT), F(3, "podGroupReplicaKey", TEXT));
MESSAGE(pod_scheduling_group, F(1, "podGroupName", TEXT | EVEN_ZERO));
MESSAGE(eviction_responder, F(1, "name", TEXT), F(2, "priority", NUMBER | EVEN_ZERO));
MESSAGE(pod_spec, F(1, "volumes", MAP | REPEATED, &volume), F(2, "containers", MAP | REPEATED, &container),
    F(3, "restartPolicy", TEXT | UNREAD), F(4, "terminationGracePeriodSeconds", NUMBER | EVEN_ZERO),
    F(5, "activeDeadlineSeconds", NUMBER | EVEN_ZERO), F(6, "dnsPolicy", TEXT | UNREAD),
    F(7, "nodeSelector", TEXT | KEYED), F(8, "serviceAccountName", TEXT | UNREAD),
    F(9, "serviceAccount", TEXT | UNREAD), F(10, "nodeName", TEXT), F(11, "hostNetwork", BOOLEAN),
    F(12, "hostPID", BOOLEAN | UNREAD), F(13, "hostIPC", BOOLEAN | UNREAD),
    F(14, "securityContext", MAP | UNREAD, &pod_security_context),
    F(15, "imagePullSecrets", MAP | REPEATED | UNREAD, &named), F(16, "hostname", TEXT | UNREAD),
    F(17, "subdomain", TEXT | UNREAD), F(18, "affinity", MAP, &affinity), F(19, "schedulerName", TEXT),
    F(20, "initContainers", MAP | REPEATED, &container),
    F(21, "automountServiceAccountToken", BOOLEAN | EVEN_ZERO | UNREAD),
    F(22, "tolerations", MAP | REPEATED, &toleration), F(23, "hostAliases", MAP | REPEATED | UNREAD, &host_alias),
    F(24, "priorityClassName", TEXT), F(25, "priority", NUMBER | EVEN_ZERO),
    F(26, "dnsConfig", MAP | UNREAD, &pod_dns_config), F(27, "shareProcessNamespace", BOOLEAN | EVEN_ZERO | UNREAD),
    F(28, "readinessGates", MAP | REPEATED | UNREAD, &pod_readiness_gate), F(29, "runtimeClassName", TEXT | EVEN_ZERO),
    F(30, "enableServiceLinks", BOOLEAN | EVEN_ZERO | UNREAD), F(31, "preemptionPolicy", TEXT | EVEN_ZERO),
    F(32, "overhead", QUANTITY | KEYED),
    F(33, "topologySpreadConstraints", MAP | REPEATED, &topology_spread_constraint),
    F(35, "setHostnameAsFQDN", BOOLEAN | EVEN_ZERO | UNREAD), F(36, "os", MAP | UNREAD, &named),
    F(37, "hostUsers", BOOLEAN | EVEN_ZERO), F(38, "schedulingGates", MAP | REPEATED, &named),
    F(39, "resourceClaims", MAP | REPEATED, &pod_resource_claim), F(40, "resources", MAP, &resource_requirements),
    F(41, "hostnameOverride", TEXT | EVEN_ZERO | UNREAD), F(42, "workloadRef", MAP, &workload_reference),
    F(43, "schedulingGroup", MAP, &pod_scheduling_group),
    F(44, "evictionResponders", MAP | REPEATED | UNREAD, &eviction_responder));
MESSAGE(pod_condition, F(1, "type", TEXT), F(2, "status", TEXT), F(4, "lastTransitionTime", TIME),
    F(5, "reason", TEXT));
MESSAGE(container_status, F(1, "name", TEXT), F(10, "allocatedResources", QUANTITY | KEYED),
    F(11, "resources", MAP, &resource_requirements));
MESSAGE(pod_resource_claim_status, F(1, "name", TEXT), F(2, "resourceClaimName", TEXT | EVEN_ZERO));
MESSAGE(pod_extended_resource_claim_status, F(2, "resourceClaimName", TEXT));
MESSAGE(pod_status, F(1, "phase", TEXT), F(2, "conditions", MAP | REPEATED, &pod_condition), F(7, "startTime", TIME),
    F(8, "containerStatuses", MAP | REPEATED, &container_status),
    F(10, "initContainerStatuses", MAP | REPEATED, &container_status), F(11, "nominatedNodeName", TEXT),
    F(15, "resourceClaimStatuses", MAP | REPEATED, &pod_resource_claim_status),
    F(18, "extendedResourceClaimStatus", MAP, &pod_extended_resource_claim_status),
    F(19, "allocatedResources", QUANTITY | KEYED), F(20, "resources", MAP, &resource_requirements));
MESSAGE(pod, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &pod_spec), F(3, "status", MAP, &pod_status));
MESSAGE(pod_template_spec, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &pod_spec));

/* Nodes, and the small kinds. */

MESSAGE(taint, F(1, "key", TEXT), F(2, "value", TEXT), F(3, "effect", TEXT), F(4, "timeAdded", TIME));
MESSAGE(node_spec, F(3, "providerID", TEXT), F(4, "unschedulable", BOOLEAN), F(5, "taints", MAP | REPEATED, &taint));
MESSAGE(node_condition, F(1, "type", TEXT), F(2, "status", TEXT), F(4, "lastTransitionTime", TIME));
MESSAGE(container_image, F(1, "names", TEXT | REPEATED), F(2, "sizeBytes", NUMBER));
MESSAGE(node_status, F(1, "capacity", QUANTITY | KEYED), F(2, "allocatable", QUANTITY | KEYED),
    F(4, "conditions", MAP | REPEATED, &node_condition), F(8, "images", MAP | REPEATED, &container_image),
    F(14, "declaredFeatures", TEXT | REPEATED));
MESSAGE(node, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &node_spec), F(3, "status", MAP, &node_status));
MESSAGE(namespace, F(1, "metadata", MAP, &object_meta));
MESSAGE(service_spec, F(2, "selector", TEXT | KEYED));
MESSAGE(service, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &service_spec));
MESSAGE(config_map, F(1, "metadata", MAP, &object_meta), F(2, "data", TEXT | KEYED));
MESSAGE(limit_range_item, F(1, "type", TEXT), F(2, "max", QUANTITY | KEYED), F(3, "min", QUANTITY | KEYED),
    F(4, "default", QUANTITY | KEYED), F(5, "defaultRequest", QUANTITY | KEYED),
    F(6, "maxLimitRequestRatio", QUANTITY | KEYED));
MESSAGE(limit_range_spec, F(1, "limits", MAP | REPEATED, &limit_range_item));
MESSAGE(limit_range, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &limit_range_spec));
MESSAGE(scope_requirement, F(1, "scopeName", TEXT), F(2, "operator", TEXT), F(3, "values", TEXT | REPEATED));
MESSAGE(scope_selector, F(1, "matchExpressions", MAP | REPEATED, &scope_requirement));
MESSAGE(resource_quota_spec, F(1, "hard", QUANTITY | KEYED), F(2, "scopes", TEXT | REPEATED),
    F(3, "scopeSelector", MAP, &scope_selector));
MESSAGE(resource_quota_status, F(2, "used", QUANTITY | KEYED));
MESSAGE(resource_quota, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &resource_quota_spec),
    F(3, "status", MAP, &resource_quota_status));
MESSAGE(overhead, F(1, "podFixed", QUANTITY | KEYED));
MESSAGE(scheduling, F(1, "nodeSelector", TEXT | KEYED), F(2, "tolerations", MAP | REPEATED, &toleration));
MESSAGE(runtime_class, F(1, "metadata", MAP, &object_meta), F(3, "overhead", MAP, &overhead),
    F(4, "scheduling", MAP, &scheduling));
MESSAGE(priority_class, F(1, "metadata", MAP, &object_meta), F(2, "value", NUMBER | EVEN_ZERO),
    F(3, "globalDefault", BOOLEAN), F(5, "preemptionPolicy", TEXT | EVEN_ZERO));
MESSAGE(pdb_spec, F(1, "minAvailable", PORTION), F(2, "selector", MAP, &label_selector),
    F(3, "maxUnavailable", PORTION), F(4, "unhealthyPodEvictionPolicy", TEXT | EVEN_ZERO));
MESSAGE(pdb_status, F(2, "disruptedPods", TIME | KEYED), F(3, "disruptionsAllowed", NUMBER | EVEN_ZERO),
    F(4, "currentHealthy", NUMBER | EVEN_ZERO), F(5, "desiredHealthy", NUMBER | EVEN_ZERO));
MESSAGE(pdb, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &pdb_spec), F(3, "status", MAP, &pdb_status));
MESSAGE(scale_target, F(1, "kind", TEXT), F(2, "name", TEXT));
MESSAGE(hpa_spec, F(1, "scaleTargetRef", MAP, &scale_target), F(2, "minReplicas", NUMBER | EVEN_ZERO),
    F(3, "maxReplicas", NUMBER | EVEN_ZERO));
MESSAGE(hpa, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &hpa_spec));

/* Storage. */

MESSAGE(phase, F(1, "phase", TEXT));
MESSAGE(pvc, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &pvc_spec), F(3, "status", MAP, &phase));
MESSAGE(rbd_pv_source, F(1, "monitors", TEXT | REPEATED), F(2, "image", TEXT), F(4, "pool", TEXT),
    F(8, "readOnly", BOOLEAN));
MESSAGE(iscsi_pv_source, F(2, "iqn", TEXT), F(6, "readOnly", BOOLEAN));
MESSAGE(cinder_pv_source, F(1, "volumeID", TEXT), F(3, "readOnly", BOOLEAN));
MESSAGE(csi_pv_source, F(1, "driver", TEXT), F(2, "volumeHandle", TEXT));
MESSAGE(pv_source, F(1, "gcePersistentDisk", MAP, &gce_source), F(2, "awsElasticBlockStore", MAP, &ebs_source),
    F(6, "rbd", MAP, &rbd_pv_source), F(7, "iscsi", MAP, &iscsi_pv_source), F(8, "cinder", MAP, &cinder_pv_source),
    F(16, "azureDisk", MAP, &azure_disk_source), F(18, "portworxVolume", MAP, &portworx_source),
    F(22, "csi", MAP, &csi_pv_source));
MESSAGE(object_reference, F(1, "kind", TEXT), F(2, "namespace", TEXT), F(3, "name", TEXT), F(4, "uid", TEXT));
MESSAGE(volume_node_affinity, F(1, "required", MAP, &node_selector));
MESSAGE(persistent_volume_spec, F(1, "capacity", QUANTITY | KEYED), F(2, "", INLINE, &pv_source),
    F(3, "accessModes", TEXT | REPEATED), F(4, "claimRef", MAP, &object_reference), F(6, "storageClassName", TEXT),
    F(8, "volumeMode", TEXT | EVEN_ZERO), F(9, "nodeAffinity", MAP, &volume_node_affinity),
    F(10, "volumeAttributesClassName", TEXT | EVEN_ZERO));
MESSAGE(persistent_volume, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &persistent_volume_spec),
    F(3, "status", MAP, &phase));
MESSAGE(topology_requirement, F(1, "key", TEXT), F(2, "values", TEXT | REPEATED));
MESSAGE(topology_selector_term, F(1, "matchLabelExpressions", MAP | REPEATED, &topology_requirement));
MESSAGE(storage_class, F(1, "metadata", MAP, &object_meta), F(2, "provisioner", TEXT),
    F(7, "volumeBindingMode", TEXT | EVEN_ZERO), F(8, "allowedTopologies", MAP | REPEATED, &topology_selector_term));
MESSAGE(volume_node_resources, F(1, "count", NUMBER | EVEN_ZERO));
MESSAGE(csi_node_driver, F(1, "name", TEXT), F(4, "allocatable", MAP, &volume_node_resources));
MESSAGE(csi_node_spec, F(1, "drivers", MAP | REPEATED, &csi_node_driver));
MESSAGE(csi_node, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &csi_node_spec));
MESSAGE(csi_driver_spec, F(4, "storageCapacity", BOOLEAN | EVEN_ZERO));
MESSAGE(csi_driver, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &csi_driver_spec));
MESSAGE(csi_storage_capacity, F(1, "metadata", MAP, &object_meta), F(2, "nodeTopology", MAP, &label_selector),
    F(3, "storageClassName", TEXT), F(4, "capacity", QUANTITY), F(5, "maximumVolumeSize", QUANTITY));
MESSAGE(volume_attachment_source, F(1, "persistentVolumeName", TEXT | EVEN_ZERO));
MESSAGE(volume_attachment_spec, F(1, "attacher", TEXT), F(2, "source", MAP, &volume_attachment_source),
    F(3, "nodeName", TEXT));
MESSAGE(volume_attachment, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &volume_attachment_spec));

/* Workloads. */

MESSAGE(pod_template, F(1, "metadata", MAP, &object_meta), F(2, "template", TEMPLATE, &pod_template_spec));
MESSAGE(replication_controller_spec, F(1, "replicas", NUMBER | EVEN_ZERO), F(2, "selector", TEXT | KEYED),
    F(3, "template", TEMPLATE, &pod_template_spec));
MESSAGE(replication_controller, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &replication_controller_spec));
MESSAGE(rolling_update, F(1, "maxUnavailable", PORTION), F(2, "maxSurge", PORTION));
MESSAGE(update_strategy, F(1, "type", TEXT), F(2, "rollingUpdate", MAP, &rolling_update));
MESSAGE(deployment_spec, F(1, "replicas", NUMBER | EVEN_ZERO), F(2, "selector", MAP, &label_selector),
    F(3, "template", TEMPLATE, &pod_template_spec), F(4, "strategy", MAP, &update_strategy), F(7, "paused", BOOLEAN));
MESSAGE(deployment, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &deployment_spec));
MESSAGE(replica_set_spec, F(1, "replicas", NUMBER | EVEN_ZERO), F(2, "selector", MAP, &label_selector),
    F(3, "template", TEMPLATE, &pod_template_spec));
MESSAGE(replica_set, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &replica_set_spec));
MESSAGE(daemon_set_spec, F(2, "template", TEMPLATE, &pod_template_spec), F(3, "updateStrategy", MAP, &update_strategy));
MESSAGE(daemon_set, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &daemon_set_spec));
MESSAGE(partitioned_update, F(1, "partition", NUMBER | EVEN_ZERO), F(2, "maxUnavailable", PORTION));
MESSAGE(stateful_set_update_strategy, F(1, "type", TEXT), F(2, "rollingUpdate", MAP, &partitioned_update));
MESSAGE(stateful_set_ordinals, F(1, "start", NUMBER | EVEN_ZERO));
MESSAGE(stateful_set_spec, F(1, "replicas", NUMBER | EVEN_ZERO), F(2, "selector", MAP, &label_selector),
    F(3, "template", TEMPLATE, &pod_template_spec), F(4, "volumeClaimTemplates", MAP | REPEATED, &pvc),
    F(6, "podManagementPolicy", TEXT), F(7, "updateStrategy", MAP, &stateful_set_update_strategy),
    F(11, "ordinals", MAP, &stateful_set_ordinals));
MESSAGE(stateful_set_status, F(7, "updateRevision", TEXT));
MESSAGE(stateful_set, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &stateful_set_spec),
    F(3, "status", MAP, &stateful_set_status));
MESSAGE(failure_condition, F(1, "type", TEXT));
MESSAGE(failure_rule, F(1, "action", TEXT), F(3, "onPodConditions", MAP | REPEATED, &failure_condition));
MESSAGE(failure_policy, F(1, "rules", MAP | REPEATED, &failure_rule));
MESSAGE(job_spec, F(1, "parallelism", NUMBER | EVEN_ZERO), F(2, "completions", NUMBER | EVEN_ZERO),
    F(6, "template", TEMPLATE, &pod_template_spec), F(7, "backoffLimit", NUMBER | EVEN_ZERO),
    F(9, "completionMode", TEXT | EVEN_ZERO), F(10, "suspend", BOOLEAN | EVEN_ZERO),
    F(11, "podFailurePolicy", MAP, &failure_policy), F(12, "backoffLimitPerIndex", NUMBER | EVEN_ZERO),
    F(14, "podReplacementPolicy", TEXT | EVEN_ZERO));
MESSAGE(condition, F(1, "type", TEXT), F(2, "status", TEXT));
MESSAGE(job_status, F(1, "conditions", MAP | REPEATED, &condition), F(5, "succeeded", NUMBER), F(6, "failed", NUMBER));
MESSAGE(job, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &job_spec), F(3, "status", MAP, &job_status));
MESSAGE(job_template_spec, F(2, "spec", MAP, &job_spec));
MESSAGE(cron_job_spec, F(4, "suspend", BOOLEAN | EVEN_ZERO), F(5, "jobTemplate", MAP, &job_template_spec));
MESSAGE(cron_job, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &cron_job_spec));

/* Devices. */

MESSAGE(resource_pool, F(1, "name", TEXT), F(2, "generation", NUMBER | EVEN_ZERO),
    F(3, "resourceSliceCount", NUMBER | EVEN_ZERO));
MESSAGE(device_attribute, F(2, "int", NUMBER | EVEN_ZERO), F(3, "bool", BOOLEAN | EVEN_ZERO),
    F(4, "string", TEXT | EVEN_ZERO), F(5, "version", TEXT | EVEN_ZERO));
MESSAGE(capacity_request_policy_range, F(1, "min", QUANTITY), F(2, "max", QUANTITY), F(3, "step", QUANTITY));
MESSAGE(capacity_request_policy, F(1, "default", QUANTITY), F(3, "validValues", QUANTITY | REPEATED),
    F(4, "validRange", MAP, &capacity_request_policy_range));
MESSAGE(device_capacity, F(1, "value", QUANTITY), F(2, "requestPolicy", MAP, &capacity_request_policy));
MESSAGE(counter, F(1, "value", QUANTITY));
MESSAGE(device_counter_consumption, F(1, "counterSet", TEXT), F(2, "counters", MAP | KEYED, &counter));
MESSAGE(device, F(1, "name", TEXT), F(2, "attributes", MAP | KEYED, &device_attribute),
    F(3, "capacity", MAP | KEYED, &device_capacity),
    F(4, "consumesCounters", MAP | REPEATED, &device_counter_consumption), F(5, "nodeName", TEXT | EVEN_ZERO),
    F(6, "nodeSelector", MAP, &node_selector), F(7, "allNodes", BOOLEAN | EVEN_ZERO),
    F(8, "taints", MAP | REPEATED, &taint), F(9, "bindsToNode", BOOLEAN | EVEN_ZERO),
    F(10, "bindingConditions", TEXT | REPEATED), F(12, "allowMultipleAllocations", BOOLEAN | EVEN_ZERO));
MESSAGE(counter_set, F(1, "name", TEXT), F(2, "counters", MAP | KEYED, &counter));
MESSAGE(resource_slice_spec, F(1, "driver", TEXT), F(2, "pool", MAP, &resource_pool),
    F(3, "nodeName", TEXT | EVEN_ZERO), F(4, "nodeSelector", MAP, &node_selector),
    F(5, "allNodes", BOOLEAN | EVEN_ZERO), F(6, "devices", MAP | REPEATED, &device),
    F(7, "perDeviceNodeSelection", BOOLEAN | EVEN_ZERO), F(8, "sharedCounters", MAP | REPEATED, &counter_set));
MESSAGE(resource_slice, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &resource_slice_spec));
MESSAGE(cel_device_selector, F(1, "expression", TEXT));
MESSAGE(device_selector, F(1, "cel", MAP, &cel_device_selector));
MESSAGE(device_class_spec, F(1, "selectors", MAP | REPEATED, &device_selector),
    F(4, "extendedResourceName", TEXT | EVEN_ZERO));
MESSAGE(device_class, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &device_class_spec));
MESSAGE(capacity_requirements, F(1, "requests", QUANTITY | KEYED));
MESSAGE(exact_device_request, F(1, "deviceClassName", TEXT), F(2, "selectors", MAP | REPEATED, &device_selector),
    F(3, "allocationMode", TEXT), F(4, "count", NUMBER), F(5, "adminAccess", BOOLEAN | EVEN_ZERO),
    F(6, "tolerations", MAP | REPEATED, &toleration), F(7, "capacity", MAP, &capacity_requirements));
MESSAGE(device_sub_request, F(1, "name", TEXT), F(2, "deviceClassName", TEXT),
    F(3, "selectors", MAP | REPEATED, &device_selector), F(4, "allocationMode", TEXT), F(5, "count", NUMBER),
    F(6, "tolerations", MAP | REPEATED, &toleration), F(7, "capacity", MAP, &capacity_requirements));
MESSAGE(device_request, F(1, "name", TEXT), F(2, "exactly", MAP, &exact_device_request),
    F(3, "firstAvailable", MAP | REPEATED, &device_sub_request));
MESSAGE(device_constraint, F(1, "requests", TEXT | REPEATED), F(2, "matchAttribute", TEXT | EVEN_ZERO),
    F(3, "distinctAttribute", TEXT | EVEN_ZERO));
MESSAGE(device_claim, F(1, "requests", MAP | REPEATED, &device_request),
    F(2, "constraints", MAP | REPEATED, &device_constraint));
MESSAGE(resource_claim_spec, F(1, "devices", MAP, &device_claim));
MESSAGE(device_result, F(2, "driver", TEXT), F(3, "pool", TEXT), F(4, "device", TEXT),
    F(5, "adminAccess", BOOLEAN | EVEN_ZERO), F(7, "bindingConditions", TEXT | REPEATED),
    F(8, "bindingFailureConditions", TEXT | REPEATED), F(9, "shareID", TEXT | EVEN_ZERO),
    F(10, "consumedCapacity", QUANTITY | KEYED));
MESSAGE(device_allocation_result, F(1, "results", MAP | REPEATED, &device_result));
MESSAGE(allocation_result, F(1, "devices", MAP, &device_allocation_result), F(3, "nodeSelector", MAP, &node_selector),
    F(5, "allocationTimestamp", TIME));
MESSAGE(claim_consumer, F(1, "apiGroup", TEXT), F(3, "resource", TEXT), F(4, "name", TEXT));
MESSAGE(allocated_device_status, F(1, "driver", TEXT), F(2, "pool", TEXT), F(3, "device", TEXT),
    F(4, "conditions", MAP | REPEATED, &condition), F(7, "shareID", TEXT | EVEN_ZERO));
MESSAGE(resource_claim_status, F(1, "allocation", MAP, &allocation_result),
    F(2, "reservedFor", MAP | REPEATED, &claim_consumer), F(4, "devices", MAP | REPEATED, &allocated_device_status));
MESSAGE(resource_claim, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &resource_claim_spec),
    F(3, "status", MAP, &resource_claim_status));
MESSAGE(resource_claim_template_spec, F(2, "spec", MAP, &resource_claim_spec));
MESSAGE(resource_claim_template, F(1, "metadata", MAP, &object_meta), F(2, "spec", MAP, &resource_claim_template_spec));

/* clang-format on */

const stw_proto_message *const stw_proto_event = &event, *const stw_proto_list = &list;

static const struct {
    const char *api_version, *kind;
    const stw_proto_message *message;
} kinds[] = {
    {"v1", "Pod", &pod},
    {"v1", "Node", &node},
    {"v1", "Namespace", &namespace},
    {"v1", "Service", &service},
    {"v1", "ConfigMap", &config_map},
    {"v1", "LimitRange", &limit_range},
    {"v1", "ResourceQuota", &resource_quota},
    {"v1", "PersistentVolumeClaim", &pvc},
    {"v1", "PersistentVolume", &persistent_volume},
    {"v1", "PodTemplate", &pod_template},
    {"v1", "ReplicationController", &replication_controller},
    {"v1", "Status", &status},
    {"apps/v1", "Deployment", &deployment},
    {"apps/v1", "ReplicaSet", &replica_set},
    {"apps/v1", "DaemonSet", &daemon_set},
    {"apps/v1", "StatefulSet", &stateful_set},
    {"autoscaling/v1", "HorizontalPodAutoscaler", &hpa},
    {"autoscaling/v2", "HorizontalPodAutoscaler", &hpa},
    {"batch/v1", "Job", &job},
    {"batch/v1", "CronJob", &cron_job},
    {"node.k8s.io/v1", "RuntimeClass", &runtime_class},
    {"policy/v1", "PodDisruptionBudget", &pdb},
    {"resource.k8s.io/v1", "ResourceSlice", &resource_slice},
    {"resource.k8s.io/v1", "DeviceClass", &device_class},
    {"resource.k8s.io/v1", "ResourceClaim", &resource_claim},
    {"resource.k8s.io/v1", "ResourceClaimTemplate", &resource_claim_template},
    {"scheduling.k8s.io/v1", "PriorityClass", &priority_class},
    {"storage.k8s.io/v1", "StorageClass", &storage_class},
    {"storage.k8s.io/v1", "CSINode", &csi_node},
    {"storage.k8s.io/v1", "CSIDriver", &csi_driver},
    {"storage.k8s.io/v1", "CSIStorageCapacity", &csi_storage_capacity},
    {"storage.k8s.io/v1", "VolumeAttachment", &volume_attachment},
};

#define LIST "List"

bool stw_is_list_kind(stw_text kind)
{
    return kind.size >= strlen(LIST) && stw_text_is(stw_text_from(kind, kind.size - strlen(LIST)), LIST);
}

const stw_proto_message *stw_proto_message_of(stw_text api_version, stw_text kind)
{
    static const stw_proto_message unknown = {0};

    kind.size -= stw_is_list_kind(kind) ? strlen(LIST) : 0;
    for (size_t index = 0; index < STW_COUNT_OF(kinds); index++)
        if (stw_text_is(kind, kinds[index].kind) && stw_text_is(api_version, kinds[index].api_version))
            return kinds[index].message;
    return &unknown;
}
