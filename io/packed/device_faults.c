/* The faults of devices, of their claims and of gangs. */
#include "io/objects/device_claims.h"
#include "io/packed/faults.h"

const char *stw_attributes_fault(const void *entry)
{
    const stw_attribute *attributes = entry;

    STW_EACH_OF (each, attributes) {
        bool is_text = each->type == STW_STRING_ATTRIBUTE || each->type == STW_VERSION_ATTRIBUTE;
        bool may_have_number =
            each->type == STW_INT_ATTRIBUTE || (each->type == STW_BOOL_ATTRIBUTE && each->number == 1);

        if (is_text != (each->text != NULL) || (each->number && !may_have_number))
            return "a value is not of its type";
        if (each > attributes && stw_compare_attributes(each - 1, each) >= 0)
            return "a list is not sorted";
    }
    return NULL;
}

const char *stw_valid_values_fault(const void *entry)
{
    const stw_valid_value *values = entry;

    for (size_t index = 1; index < STW_LENGTH(values); index++)
        if (values[index].quantity <= values[index - 1].quantity)
            return "the quantity does not rise";
    return NULL;
}

const char *stw_capacities_fault(const void *entry)
{
    const stw_device_capacity *capacities = entry;

    STW_EACH_OF (each, capacities) {
        if (!each->step)
            return "a step is 0";
        if (each->min == STW_NO_QUANTITY && (each->max != STW_NO_QUANTITY || each->step != STW_NO_QUANTITY))
            return "a range has no min";
    }
    return NULL;
}

const char *stw_counters_fault(const void *entry)
{
    const stw_device_counter *counters = entry;

    for (size_t index = 1; index < STW_LENGTH(counters); index++)
        if (stw_by_set_and_name(&counters[index - 1], &counters[index]) >= 0)
            return "a list is not sorted";
    return NULL;
}

static const char *taints_fault(const stw_taint *taints)
{
    STW_EACH_OF (taint, taints)
        if (taint->effect != STW_NO_SCHEDULE && taint->effect != STW_NO_EXECUTE)
            return "a taint's effect must be NoSchedule or NoExecute";
    return NULL;
}

const char *stw_devices_fault(const void *entry)
{
    const stw_device *devices = entry;

    STW_EACH_OF (device, devices) {
        if (stw_ways_of_access(&device->access) > 1)
            return "a device chooses its nodes in several ways";
        if (taints_fault(device->taints))
            return taints_fault(device->taints);
    }
    return NULL;
}

const char *stw_slice_fault(const void *entry)
{
    const stw_resource_slice *slice = entry;
    int ways = stw_ways_of_access(&slice->access);

    STW_EACH_OF (device, slice->devices)
        if (ways && stw_ways_of_access(&device->access))
            return "both it and a device choose nodes";
    return ways > 1 ? "it chooses its nodes in several ways" : NULL;
}

const char *stw_taint_rule_fault(const void *entry)
{
    const stw_device_taint_rule *rule = entry;

    return STW_LENGTH(rule->taints) > 1 ? "it has several taints" : taints_fault(rule->taints);
}

static bool are_fellow_alternatives(const stw_device_request *earlier, const stw_device_request *later)
{
    return earlier->alternative && later->alternative && earlier->alternative != later->alternative &&
           later[-1].name == later->name;
}

const char *stw_device_requests_fault(const void *entry)
{
    const stw_device_request *requests = entry;

    if (STW_LENGTH(requests) > STW_LONGEST_SEARCHED_LIST)
        return "a list is too long";
    STW_EACH_OF (request, requests) {
        if (request->alternative && request->has_admin_access)
            return "an alternative has admin access";
        for (const stw_device_request *earlier = requests; earlier < request; earlier++)
            if (earlier->name == request->name && !are_fellow_alternatives(earlier, request))
                return "a name comes twice";
    }
    return NULL;
}

const char *stw_device_claim_fault(const void *entry)
{
    const stw_device_claim *claim = entry;

    if (STW_LENGTH(claim->constraints) > STW_LONGEST_SEARCHED_LIST)
        return "it has too many constraints";
    STW_EACH_OF (constraint, claim->constraints) {
        if (!constraint->domain != !constraint->name)
            return "an attribute needs both a domain and a name";
        if (STW_LENGTH(constraint->requests) > STW_LONGEST_SEARCHED_LIST)
            return "a constraint names too many requests";
        STW_EACH_OF (name, constraint->requests)
            if (!stw_names_a_request(stw_interned_text(*name), claim->requests))
                return "a constraint names a request that it lacks";
    }
    return NULL;
}

const char *stw_resource_claim_fault(const void *entry)
{
    const stw_resource_claim *claim = entry;
    stw_text key = stw_interned_text(claim->key), namespace_name = stw_take_until(&key, '/');
    bool has_allocation = claim->results || claim->node_selector || claim->allocated_at != STW_NO_TIME ||
                          claim->flags & (STW_DEVICE_CLAIM_BINDING_FAILED | STW_DEVICE_CLAIM_BINDING_UNMET);

    if (has_allocation && !(claim->flags & STW_DEVICE_CLAIM_ALLOCATED))
        return "it has a part of an allocation, and is not allocated";
    if (STW_LENGTH(claim->results) > STW_LONGEST_SEARCHED_LIST)
        return "it has too many results";
    STW_EACH_OF (pod, claim->reserved_for)
        if (!stw_is_in_namespace(stw_interned_text(*pod), namespace_name))
            return "it is reserved for a pod of another namespace";
    return stw_are_sorted(claim->reserved_for) ? NULL : "its pods are not sorted";
}

static bool suits_its_origin(const stw_claim_use *use)
{
    bool is_from_template = use->origin == STW_GENERATED_CLAIM || use->origin == STW_FUTURE_CLAIM;

    return (use->entry == NULL) == (use->origin == STW_EXTENDED_CLAIM) &&
           (use->claim_template != NULL) == is_from_template && (use->claim || is_from_template) &&
           (use->owner_uid != NULL) == (use->origin == STW_GENERATED_CLAIM) &&
           !(use->claim && use->origin == STW_FUTURE_CLAIM);
}

const char *stw_claim_uses_fault(const void *entry)
{
    const stw_claim_use *uses = entry;

    STW_EACH_OF (use, uses) {
        if (!suits_its_origin(use))
            return "a row does not have the columns of its origin";
        if (use->entry && use - uses >= STW_LONGEST_SEARCHED_LIST)
            return "a list is too long";
        for (const stw_claim_use *earlier = uses; earlier < use; earlier++)
            if (!earlier->entry || earlier->entry == use->entry)
                return "an entry comes twice, or after the extended claim";
    }
    return NULL;
}

const char *stw_provisioning_request_fault(const void *entry)
{
    const stw_provisioning_request *request = entry;

    STW_EACH_OF (set, request->pod_sets)
        if (!stw_is_in_namespace(stw_interned_text(set->pod_template), stw_interned_text(request->namespace_name)))
            return "it has a template of another namespace";
    return STW_LENGTH(request->pod_sets) > STW_LONGEST_SEARCHED_LIST ? "it has too many pod sets" : NULL;
}

static const char *claims_fault(const stw_shape *shape, const stw_pod_details *details)
{
    bool are_unrecorded = shape->containers == STW_UNRECORDED && !details->device_claims;

    if (shape->has_resource_claims != stw_lists_resource_claims(details) && !are_unrecorded)
        return "hasResourceClaims does not agree with its deviceClaims";
    return details->kueue_queue && !(details->flags & STW_POD_GATED) ? "it has a queue of Kueue's, and no gate" : NULL;
}

const char *stw_pod_fault(const void *entry)
{
    const stw_pod *pod = entry;

    return claims_fault(pod->shape, pod->details);
}

const char *stw_workload_fault(const void *entry)
{
    const stw_workload *workload = entry;

    STW_EACH_OF (use, workload->details->device_claims)
        if (use->origin != STW_NAMED_CLAIM && use->origin != STW_FUTURE_CLAIM)
            return "its template has a claim that only a pod can have";
    return claims_fault(workload->shape, workload->details);
}
