#include "io/objects/constraints.h"
#include "io/objects/device_claims.h"
#include "io/objects/disks.h"
#include "io/objects/gangs.h"
#include "io/objects/images.h"
#include "io/objects/kinds.h"
#include "io/objects/recipes.h"
#include "io/objects/requests.h"

/* A pod as it is put together. */
typedef struct {
    stw_decoder *decoder;
    const stw_object *object;
    const stw_fields *annotations;
    stw_shape shape;
    stw_pod_details details;
    stw_name_list images;
    bool resize_is_infeasible;
} draft;

typedef STW_LIST(stw_host_port) port_list;

static void read_labels(draft *pod, stw_label_set labels)
{
    STW_LIST(stw_label) shared = {0}, own = {0};

    STW_EACH (label, labels) {
        if (stw_is_replica_label(label->key))
            STW_SCRATCH_PUSH(pod->decoder, own, *label);
        else
            STW_SCRATCH_PUSH(pod->decoder, shared, *label);
    }
    pod->shape.labels = STW_INTERN_LIST(pod->decoder->interner, shared.items, shared.count);
    pod->details.replica_labels = STW_INTERN_LIST(pod->decoder->interner, own.items, own.count);
}

static uint64_t eviction_flag(const stw_fields *annotations)
{
    stw_value safe = stw_field(annotations, STW_AUTOSCALER "safe-to-evict");

    if (stw_annotation_is(stw_field(annotations, "karpenter.sh/do-not-disrupt"), "true") ||
        stw_annotation_is(safe, "false"))
        return STW_POD_NOT_SAFE_TO_EVICT;
    if (stw_annotation_is(safe, "true"))
        return STW_POD_SAFE_TO_EVICT;
    return stw_flag_if(stw_annotation_is(safe, "on-completion"), STW_POD_EVICT_ON_COMPLETION);
}

/* The autoscalers pass over what is no positive duration, so that gives 0. */
static stw_duration duration_in(const draft *pod, stw_value annotation)
{
    stw_duration duration = 0;

    if (!stw_present(annotation) || !stw_parse_duration(stw_label_text_of(pod->decoder, annotation), &duration))
        return 0;
    return STW_MAX(STW_MIN(duration, STW_FOR_LIFE), 0);
}

static void read_annotations(draft *pod)
{
    stw_value undisrupted = stw_field(pod->annotations, "karpenter.sh/do-not-disrupt");

    pod->details.undisrupted = stw_annotation_is(undisrupted, "true") ? STW_FOR_LIFE : duration_in(pod, undisrupted);
    pod->details.scale_up_delay = duration_in(pod, stw_field(pod->annotations, STW_AUTOSCALER "pod-scale-up-delay"));
    pod->details.flags |= eviction_flag(pod->annotations);
    if (stw_annotation_is(stw_field(pod->annotations, STW_AUTOSCALER "daemonset-pod"), "true"))
        pod->details.flags |= STW_POD_DAEMON;
    if (stw_present(stw_field(pod->annotations, "kubernetes.io/config.mirror")))
        pod->details.flags |= STW_POD_MIRROR;
}

static void read_scheduling_fields(draft *pod)
{
    const stw_fields *spec = &pod->object->spec;
    stw_value priority = stw_field(spec, "priority"), host_users = stw_field(spec, "hostUsers");
    bool host_network = stw_boolean_of(stw_field(spec, "hostNetwork"));
    uint64_t *flags = &pod->details.flags;

    pod->shape.scheduler_name = stw_scheduler_name_of(pod->decoder, stw_field(spec, "schedulerName"));
    *flags |= stw_flag_if(host_network, STW_POD_HOST_NETWORK);
    *flags |= stw_flag_if(stw_present(priority), STW_POD_HAS_PRIORITY);
    *flags |= stw_flag_if(stw_has_items(stw_field(spec, "schedulingGates")), STW_POD_GATED);
    *flags |= stw_flag_if(stw_equals(stw_field(spec, "preemptionPolicy"), "Never"), STW_POD_NEVER_PREEMPTS);
    *flags |= stw_flag_if(pod->shape.scheduler_name != NULL, STW_POD_OTHER_SCHEDULER);
    *flags |= stw_flag_if(stw_present(stw_field(spec, "activeDeadlineSeconds")), STW_POD_HAS_DEADLINE);
    pod->details.priority_class = stw_string_or(pod->decoder, stw_field(spec, "priorityClassName"), NULL);
    pod->shape.priority = stw_int32_of(priority);
    if (*flags & STW_POD_GATED)
        pod->details.kueue_queue = stw_decode_kueue_queue(pod->decoder, pod->object);
    if (stw_present(host_users) && !stw_boolean_of(host_users) && host_network)
        pod->shape.features |= STW_HOST_NETWORK_USER_NAMESPACES;
}

static void collect_ports(draft *pod, stw_value container, port_list *ports)
{
    STW_EACH_ITEM (item, stw_get(container, "ports")) {
        stw_host_port port = {.port = stw_int32_of(stw_get(item, "hostPort"))};
        stw_value address = stw_get(item, "hostIP");

        if (!port.port && pod->details.flags & STW_POD_HOST_NETWORK)
            port.port = stw_int32_of(stw_get(item, "containerPort"));
        if (port.port <= 0)
            continue;
        port.address = stw_equals(address, "0.0.0.0") ? NULL : stw_string_or(pod->decoder, address, NULL);
        port.protocol = stw_string_or(pod->decoder, stw_get(item, "protocol"), "TCP");
        STW_SCRATCH_PUSH(pod->decoder, *ports, port);
    }
}

static void read_container(draft *pod, stw_value container)
{
    pod->shape.containers++;
    stw_collect_image(pod->decoder, &pod->images, stw_get(container, "image"));
    STW_EACH_ITEM (rule, stw_get(container, "restartPolicyRules"))
        if (stw_equals(stw_get(rule, "action"), "RestartAllContainers"))
            pod->shape.features |= STW_RESTART_ALL_CONTAINERS;
}

static void read_containers(draft *pod)
{
    port_list ports = {0};

    STW_EACH_ITEM (container, stw_field(&pod->object->spec, "initContainers")) {
        read_container(pod, container);
        if (stw_is_sidecar(container))
            collect_ports(pod, container, &ports);
    }
    STW_EACH_ITEM (container, stw_field(&pod->object->spec, "containers")) {
        read_container(pod, container);
        collect_ports(pod, container, &ports);
    }
    pod->shape.ports = STW_INTERN_LIST(pod->decoder->interner, ports.items, ports.count);

    stw_requests requests = stw_decode_requests(pod->decoder, pod->object, pod->resize_is_infeasible);

    pod->shape.requests = requests.asked;
    pod->shape.scored_requests = requests.scored;
    pod->shape.padding = requests.padding;
    pod->details.limits = stw_decode_limits(pod->decoder, &pod->object->spec);
    if (pod->decoder->is_in_template || pod->decoder->manifests_namespace)
        pod->details.recipe = stw_decode_recipe(pod->decoder, &pod->object->spec);
    if (requests.held != requests.asked) {
        pod->details.held = requests.held;
        pod->details.flags |= STW_POD_RESIZING;
    }
}

static bool is_in_comma_list(stw_text list, stw_text name)
{
    for (size_t start = 0, end = 0; list.bytes && end <= list.size; end++) {
        if (end < list.size && list.bytes[end] != ',')
            continue;
        if (stw_same_text((stw_text){list.bytes + start, end - start}, name))
            return true;
        start = end + 1;
    }
    return false;
}

static bool is_unexcused_local_storage(const draft *pod, const stw_fields *volume)
{
    stw_value empty_dir = stw_field(volume, "emptyDir");
    stw_spelling room;

    if (!stw_present(stw_field(volume, "hostPath")) &&
        (!stw_present(empty_dir) || stw_equals(stw_get(empty_dir, "medium"), "Memory")))
        return false;

    stw_text excused = stw_scalar_of(stw_field(pod->annotations, STW_AUTOSCALER "safe-to-evict-local-volumes"), &room);

    return !is_in_comma_list(excused, stw_text_of(stw_field(volume, "name")));
}

/* Its claim is null for a volume that has none, or has none until a pod is made from the template. */
static stw_pvc_use claim_use_of(const draft *pod, const stw_fields *volume)
{
    const stw_object *object = pod->object;
    stw_value named = stw_field(volume, "persistentVolumeClaim");
    stw_pvc_use use = {0};

    if (stw_present(named)) {
        stw_text name = stw_clean_text_of(stw_need(named, "claimName"));

        use.claim = stw_join(pod->decoder, stw_interned_text(object->namespace_name), '/', name);
    } else if (object->key && stw_present(stw_field(volume, "ephemeral"))) {
        stw_text name = stw_clean_text_of(stw_need(volume->map, "name"));

        use.claim = stw_join(pod->decoder, stw_interned_text(object->key), '-', name);
        use.owner_uid = stw_string_or(pod->decoder, stw_field(&object->metadata, "uid"), "");
    }
    return use;
}

static void read_volumes(draft *pod)
{
    stw_value volumes = stw_field(&pod->object->spec, "volumes");
    STW_LIST(stw_pvc_use) pvcs = {0};
    stw_disk_list disks = {0};
    stw_name_list local = {0};

    stw_count_searched(volumes);
    STW_EACH_ITEM (item, volumes) {
        stw_fields volume;

        stw_index_fields(&volume, item);

        stw_pvc_use use = claim_use_of(pod, &volume);

        if (use.claim)
            STW_SCRATCH_PUSH(pod->decoder, pvcs, use);
        if (is_unexcused_local_storage(pod, &volume))
            STW_SCRATCH_PUSH(pod->decoder, local, stw_string_or(pod->decoder, stw_field(&volume, "name"), ""));
        stw_collect_disks(pod->decoder, &disks, &volume);
        stw_collect_image(pod->decoder, &pod->images, stw_get(stw_field(&volume, "image"), "reference"));
    }
    pod->details.flags |= stw_flag_if(local.count, STW_POD_LOCAL_STORAGE);
    pod->details.local_volumes = stw_finish_names(pod->decoder, local);
    pod->details.pvcs = STW_INTERN_LIST(pod->decoder->interner, pvcs.items, pvcs.count);
    pod->shape.disks = STW_INTERN_LIST(pod->decoder->interner, disks.items, disks.count);
}

static void read_conditions(draft *pod, stw_pod *row)
{
    STW_EACH_ITEM (condition, stw_field(&pod->object->status, "conditions")) {
        stw_text type = stw_text_of(stw_get(condition, "type"));
        stw_time changed = stw_time_of(stw_get(condition, "lastTransitionTime"));

        row->newest = stw_later(row->newest, changed);
        if (stw_text_is(type, "Ready") && stw_condition_is(condition, "True"))
            pod->details.flags |= STW_POD_READY;
        if (stw_text_is(type, "Ready") && stw_condition_is(condition, "False"))
            pod->details.flags |= STW_POD_UNREADY;
        if (row->started == STW_NO_TIME && stw_text_is(type, "PodScheduled") && stw_condition_is(condition, "True"))
            row->started = changed;
        if (stw_text_is(type, "PodResizePending") && stw_equals(stw_get(condition, "reason"), "Infeasible"))
            pod->resize_is_infeasible = true;
        if (stw_text_is(type, "DisruptionTarget") && stw_condition_is(condition, "True") &&
            stw_equals(stw_get(condition, "reason"), "PreemptionByScheduler"))
            pod->details.flags |= STW_POD_PREEMPTED;
    }
}

static stw_duration grace_of(const stw_fields *spec)
{
    int64_t seconds = stw_integer_of(stw_field(spec, "terminationGracePeriodSeconds"), 30, INT64_MIN, INT64_MAX);

    return STW_MAX(STW_MIN(seconds, STW_LONGEST_SECONDS), -STW_LONGEST_SECONDS) * STW_SECOND;
}

/* Reads what only a real pod has, and a pod template lacks. */
static void read_life(draft *pod, stw_pod *row)
{
    const stw_object *object = pod->object;
    stw_text phase = stw_text_of(stw_field(&object->status, "phase"));

    pod->shape.owner = stw_decode_controller(pod->decoder, object);
    if (pod->shape.owner && stw_is(pod->shape.owner->kind, "DaemonSet"))
        pod->details.flags |= STW_POD_DAEMON;
    pod->details.flags |=
        stw_flag_if(stw_text_is(phase, "Succeeded") || stw_text_is(phase, "Failed"), STW_POD_TERMINAL);
    pod->details.flags |= stw_flag_if(stw_text_is(phase, "Pending"), STW_POD_PHASE_PENDING);
    pod->details.nominated_node = stw_string_or(pod->decoder, stw_field(&object->status, "nominatedNodeName"), NULL);
    pod->details.deleted = stw_time_of(stw_field(&object->metadata, "deletionTimestamp"));
    if (pod->details.deleted != STW_NO_TIME)
        pod->details.grace = grace_of(&object->spec);
    row->newest = row->created = stw_time_of(stw_field(&object->metadata, "creationTimestamp"));
    row->started = stw_time_of(stw_field(&object->status, "startTime"));
    pod->details.flags |= stw_flag_if(row->started != STW_NO_TIME, STW_POD_HAS_START_TIME);
    read_conditions(pod, row);
    if (row->started == STW_NO_TIME)
        row->started = row->created;
}

void stw_decode_pod(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_pod *pod = row;
    stw_fields annotations;
    draft parts = {.decoder = decoder,
                   .object = object,
                   .annotations = &annotations,
                   .shape.namespace_name = object->namespace_name,
                   .details.deleted = STW_NO_TIME};
    stw_label_set labels = stw_collect_labels(decoder, stw_field(&object->metadata, "labels"));

    stw_index_fields(&annotations, stw_field(&object->metadata, "annotations"));
    if (object->key)
        read_life(&parts, pod);
    read_labels(&parts, labels);
    read_annotations(&parts);
    read_scheduling_fields(&parts);
    read_containers(&parts);
    read_volumes(&parts);
    parts.details.device_claims = stw_decode_claim_uses(decoder, object);
    parts.shape.has_resource_claims = stw_lists_resource_claims(&parts.details);
    parts.shape.gang = stw_decode_gang_name(decoder, object, labels, &annotations);
    parts.shape.images = STW_INTERN_LIST(decoder->interner, parts.images.items, parts.images.count);
    pod->pin = stw_decode_constraints(decoder, &object->spec, labels, &parts.shape);
    pod->node = stw_string_or(decoder, stw_field(&object->spec, "nodeName"), NULL);
    pod->shape = stw_intern(decoder->interner, &parts.shape, sizeof parts.shape);
    pod->details = stw_intern(decoder->interner, &parts.details, sizeof parts.details);
}
