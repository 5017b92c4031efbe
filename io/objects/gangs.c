/* The three kinds of PodGroup, ProvisioningRequests, and how pods name them. */
#include "io/objects/gangs.h"

#include "io/objects/amounts.h"
#include "io/objects/kinds.h"

#define KUEUE "kueue.x-k8s.io/"

/* Volcano writes what a quota would count. Only requests can be weighed against those of the members. */
static const stw_amount *min_resources_of(stw_decoder *decoder, stw_value map)
{
    stw_tally written = {0}, requests = {0};

    stw_tally_read(decoder, &written, map);
    STW_EACH (entry, written) {
        stw_tally_entry request = *entry;

        if (stw_text_starts(request.resource, "requests."))
            request.resource = stw_text_from(request.resource, strlen("requests."));
        if (!stw_text_is(request.resource, "pods") && !stw_text_starts(request.resource, "count/") &&
            !stw_text_starts(request.resource, "limits."))
            stw_tally_raise(decoder, &requests, &(stw_tally){&request, 1, 1});
    }
    return stw_tally_amounts(decoder, &requests, map);
}

void stw_decode_coscheduling_group(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_pod_group *group = row;

    group->minimum = stw_count_of(stw_field(&object->spec, "minMember"), 0);
    group->min_resources = min_resources_of(decoder, stw_field(&object->spec, "minResources"));
}

static bool has_hard_topology(stw_value spec)
{
    stw_value topology = stw_get(spec, "networkTopology");

    return stw_present(topology) && !stw_is_chosen(stw_get(topology, "mode"), "soft", "hard");
}

void stw_decode_volcano_group(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_pod_group *group = row;

    stw_decode_coscheduling_group(decoder, object, row);
    if (has_hard_topology(object->spec.map))
        group->flags |= STW_GANG_HAS_TOPOLOGY;
    STW_EACH_KEY (task, stw_field(&object->spec, "minTaskMember"))
        if (stw_count_of(stw_value_at(task), 0))
            group->flags |= STW_GANG_HAS_ROLES;
    STW_EACH_ITEM (subgroup, stw_field(&object->spec, "subGroupPolicy"))
        group->flags |= STW_GANG_HAS_ROLES | (has_hard_topology(subgroup) ? STW_GANG_HAS_TOPOLOGY : 0);
}

void stw_decode_kubernetes_group(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_pod_group *group = row;
    stw_value policy = stw_need(stw_need(object->whole.map, "spec"), "schedulingPolicy");
    stw_value gang = stw_get(policy, "gang");

    (void)decoder;
    if (stw_present(gang) == stw_present(stw_get(policy, "basic")))
        stw_reject(policy, "it needs either \"gang\" or \"basic\"");
    if (stw_present(gang))
        group->minimum = stw_count_of(stw_need(gang, "minCount"), 0);
    if (stw_has_items(stw_get(stw_field(&object->spec, "schedulingConstraints"), "topology")) ||
        stw_text_of(stw_field(&object->spec, "parentCompositePodGroupName")).size)
        group->flags |= STW_GANG_HAS_TOPOLOGY;
}

static uint64_t request_flags(const stw_object *request)
{
    static const char *const atomic_classes[] = {"best-effort-atomic-scale-up.autoscaling.x-k8s.io",
                                                 "atomic-scale-up.kubernetes.io", "queued-provisioning.gke.io", NULL};
    static const char *const endings[] = {"Failed", "BookingExpired", "CapacityRevoked", NULL};
    stw_text class = stw_text_of(stw_need(request->spec.map, "provisioningClassName"));
    uint64_t flags = stw_flag_if(stw_is_one_of(class, atomic_classes), STW_REQUEST_IS_ATOMIC);

    STW_EACH_ITEM (condition, stw_field(&request->status, "conditions")) {
        stw_text type = stw_text_of(stw_get(condition, "type"));

        if (stw_condition_is(condition, "True"))
            flags |= stw_flag_if(stw_text_is(type, "Provisioned"), STW_REQUEST_PROVISIONED) |
                     stw_flag_if(stw_is_one_of(type, endings), STW_REQUEST_IS_OVER);
    }
    return flags | stw_flag_if(stw_is_being_deleted(request), STW_REQUEST_IS_OVER);
}

void stw_decode_provisioning_request(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_provisioning_request *request = row;
    stw_value listed = stw_need(stw_need(object->whole.map, "spec"), "podSets");
    stw_pod_set *sets = STW_SCRATCH(decoder, stw_pod_set, stw_count_searched(listed));
    size_t count = 0;

    STW_EACH_ITEM (item, listed) {
        stw_str name = stw_need_name(decoder, stw_need(item, "podTemplateRef"), "name");
        stw_pod_set *set = &sets[count++];

        set->pod_template = stw_join(decoder, stw_interned_text(object->namespace_name), '/', stw_interned_text(name));
        set->count = stw_integer_of(stw_need(item, "count"), 0, 1, INT32_MAX);
    }
    request->namespace_name = object->namespace_name;
    request->pod_sets = STW_INTERN_LIST(decoder->interner, sets, count);
    request->created = stw_time_of(stw_field(&object->metadata, "creationTimestamp"));
    request->flags = request_flags(object);
}

static stw_str either(stw_decoder *decoder, stw_value usual, stw_value other)
{
    stw_str name = stw_present(usual) ? stw_label_text_of(decoder, usual) : NULL;

    return stw_size(name) || !stw_present(other) ? name : stw_label_text_of(decoder, other);
}

static stw_str coscheduling_group_in(stw_label_set labels)
{
    stw_str older = NULL;

    STW_EACH (label, labels) {
        if (stw_is(label->key, "scheduling.x-k8s.io/pod-group") && stw_size(label->value))
            return label->value;
        if (stw_is(label->key, "pod-group.scheduling.sigs.k8s.io"))
            older = label->value;
    }
    return older;
}

/* The Workload of Kubernetes 1.35 is not read. No PodGroup has a slash in its name, so this one's object is missing. */
static stw_str workload_group_of(stw_decoder *decoder, stw_value reference)
{
    stw_text workload = stw_clean_text_of(stw_need(reference, "name"));
    stw_str group = stw_join(decoder, workload, '/', stw_clean_text_of(stw_need(reference, "podGroup")));
    stw_str replica = stw_label_text_of(decoder, stw_get(reference, "podGroupReplicaKey"));

    return stw_size(replica) ? stw_join(decoder, stw_interned_text(group), '/', stw_interned_text(replica)) : group;
}

static stw_str kubernetes_group_of(stw_decoder *decoder, const stw_fields *spec)
{
    stw_value group = stw_field(spec, "schedulingGroup"), reference = stw_field(spec, "workloadRef");

    if (stw_present(group))
        return stw_need_name(decoder, group, "podGroupName");
    return stw_present(reference) ? workload_group_of(decoder, reference) : NULL;
}

const stw_gang_name *stw_decode_gang_name(stw_decoder *decoder, const stw_object *pod, stw_label_set labels,
                                          const stw_fields *annotations)
{
    stw_str names[STW_GANG_SOURCE_COUNT];

    names[STW_VOLCANO_GANG] = either(decoder, stw_field(annotations, "scheduling.k8s.io/group-name"),
                                     stw_field(annotations, "scheduling.volcano.sh/group-name"));
    names[STW_COSCHEDULING_GANG] = coscheduling_group_in(labels);
    names[STW_KUBERNETES_GANG] = kubernetes_group_of(decoder, &pod->spec);
    names[STW_PROVISIONING_GANG] =
        either(decoder, stw_field(annotations, "autoscaling.x-k8s.io/consume-provisioning-request"),
               stw_field(annotations, STW_AUTOSCALER "consume-provisioning-request"));
    for (stw_gang_source source = 0; source < STW_GANG_SOURCE_COUNT; source++) {
        if (!stw_size(names[source]))
            continue;

        stw_str key = stw_join(decoder, stw_interned_text(pod->namespace_name), '/', stw_interned_text(names[source]));

        return stw_intern(decoder->interner, &(stw_gang_name){key, source}, sizeof(stw_gang_name));
    }
    return NULL;
}

const stw_gang_name *stw_decode_implied_gang(stw_decoder *decoder, const stw_object *workload)
{
    stw_value minimum =
        stw_get(stw_field(&workload->metadata, "annotations"), "scheduling.volcano.sh/group-min-member");

    if (!stw_present(minimum) || stw_annotation_is(minimum, "0") || stw_annotation_is(minimum, "1"))
        return NULL;

    stw_str key = stw_join(decoder, stw_interned_text(workload->key), '/', stw_literal(stw_kind_name(workload->kind)));

    return stw_intern(decoder->interner, &(stw_gang_name){key, STW_VOLCANO_GANG}, sizeof(stw_gang_name));
}

stw_str stw_decode_kueue_queue(stw_decoder *decoder, const stw_object *pod)
{
    STW_EACH_ITEM (gate, stw_field(&pod->spec, "schedulingGates")) {
        if (!stw_text_starts(stw_text_of(stw_get(gate, "name")), KUEUE))
            continue;

        stw_str queue = stw_label_text_of(decoder, stw_get(stw_field(&pod->metadata, "labels"), KUEUE "queue-name"));

        return stw_join(decoder, stw_interned_text(pod->namespace_name), '/', stw_interned_text(queue));
    }
    return NULL;
}
