/* ResourceClaims, their templates, and what pods say of them. */
#include "io/objects/device_claims.h"

#include "io/objects/constraints.h"
#include "io/objects/devices.h"
#include "io/objects/kinds.h"
#include "io/objects/selectors.h"

typedef STW_LIST(stw_device_request) request_list;

static const stw_measure *measures_of(stw_decoder *decoder, stw_value map)
{
    stw_entries entries = stw_collect_entries(decoder, map);
    stw_measure *measures = STW_SCRATCH(decoder, stw_measure, entries.count);

    for (size_t index = 0; index < entries.count; index++)
        measures[index] = (stw_measure){entries.items[index].key, stw_device_quantity_of(entries.items[index].value)};
    return STW_INTERN_LIST(decoder->interner, measures, entries.count);
}

static int64_t count_of(const stw_fields *request)
{
    stw_value mode = stw_field(request, "allocationMode");
    int32_t count = stw_count_of(stw_field(request, "count"), 0);

    STW_EACH_ITEM (selector, stw_field(request, "selectors"))
        if (!stw_present(stw_get(selector, "cel")))
            return 0;
    if (stw_equals(mode, "All") && count)
        stw_reject(stw_field(request, "count"), "a request for All has no count");
    if (stw_equals(mode, "All"))
        return STW_ALL_DEVICES;
    return !stw_text_of(mode).size || stw_equals(mode, "ExactCount") ? STW_MAX(count, 1) : 0;
}

static void add_request(stw_decoder *decoder, request_list *requests, stw_value map, stw_str name, stw_str alternative)
{
    stw_device_request request = {name, alternative, .device_class = stw_need_name(decoder, map, "deviceClassName")};
    stw_fields fields;

    if (requests->count == STW_LONGEST_SEARCHED_LIST)
        stw_reject(map, "the claim has more requests than the limit of %d", STW_LONGEST_SEARCHED_LIST);
    stw_index_fields(&fields, map);
    request.selectors = stw_decode_device_selectors(decoder, stw_field(&fields, "selectors"));
    request.tolerations = stw_decode_tolerations(decoder, stw_field(&fields, "tolerations"));
    request.capacity = measures_of(decoder, stw_get(stw_field(&fields, "capacity"), "requests"));
    request.count = count_of(&fields);
    request.has_admin_access = !alternative && stw_boolean_of(stw_field(&fields, "adminAccess"));
    STW_SCRATCH_PUSH(decoder, *requests, request);
}

/* v1beta1 has the fields of `exactly` in the request itself. The items of a list may not say their version. */
static bool may_be_flat(const stw_object *object)
{
    stw_value version = stw_field(&object->whole, "apiVersion");

    return !stw_present(version) || stw_equals(version, "resource.k8s.io/v1beta1");
}

/* To pass over one that has slipped out of its `exactly` would be to ask for less. */
static void refuse_flat_fields(stw_value request)
{
    static const char *const fields[] = {"deviceClassName", "selectors", "allocationMode", "count",
                                         "adminAccess",     "capacity",  "tolerations",    NULL};

    STW_EACH_KEY (key, request) {
        stw_value value = stw_value_at(key);
        bool is_empty =
            !stw_present(value) || (stw_is_string(value) && !stw_text_of(value).size); /* as v1beta1 serves */

        if (!is_empty && stw_is_one_of(stw_text_of(key), fields))
            stw_reject(value, "it belongs in \"exactly\", or in an item of \"firstAvailable\"");
    }
}

static const stw_device_request *requests_of(stw_decoder *decoder, const stw_object *object, stw_value list)
{
    request_list requests = {0};

    stw_refuse_repeated(list, "name");
    STW_EACH_ITEM (item, list) {
        stw_value exactly = stw_get(item, "exactly"), alternatives = stw_get(item, "firstAvailable");
        stw_str name = stw_need_name(decoder, item, "name");

        if (!stw_present(exactly) && stw_text_of(stw_get(item, "deviceClassName")).size && may_be_flat(object))
            exactly = item;
        else
            refuse_flat_fields(item);
        if (stw_present(exactly) == stw_has_items(alternatives))
            stw_reject(item, "it needs either \"exactly\" (in v1beta1, \"deviceClassName\") or \"firstAvailable\"");
        if (stw_present(exactly))
            add_request(decoder, &requests, exactly, name, NULL);
        stw_refuse_repeated(alternatives, "name");
        STW_EACH_ITEM (alternative, alternatives)
            add_request(decoder, &requests, alternative, name, stw_need_name(decoder, alternative, "name"));
    }
    return STW_INTERN_LIST(decoder->interner, requests.items, requests.count);
}

bool stw_names_a_request(stw_text reference, const stw_device_request *requests)
{
    stw_text name = stw_take_until(&reference, '/');

    STW_EACH_OF (request, requests)
        if (stw_same_text(name, stw_interned_text(request->name)) &&
            (!reference.bytes ||
             (request->alternative && stw_same_text(reference, stw_interned_text(request->alternative)))))
            return true;
    return false;
}

static stw_device_constraint constraint_of(stw_decoder *decoder, stw_value map, const stw_device_request *requests)
{
    stw_value match = stw_get(map, "matchAttribute"), distinct = stw_get(map, "distinctAttribute");
    stw_value attribute = stw_present(match) ? match : distinct, named = stw_get(map, "requests");
    stw_device_constraint constraint = {stw_decode_strings(decoder, named), .is_distinct = stw_present(distinct)};

    stw_count_searched(named);
    STW_EACH_ITEM (item, named)
        if (!stw_names_a_request(stw_text_of(item), requests))
            stw_reject_type(item, "the name of one of the claim's requests");
    if (stw_present(match) && stw_present(distinct))
        stw_reject(map, "it may have only one of matchAttribute and distinctAttribute");
    if (!stw_present(attribute))
        return constraint;

    stw_text name = stw_clean_text_of(attribute), domain = stw_take_until(&name, '/');

    if (!domain.size || !name.size)
        stw_reject_type(attribute, "a name with its domain, such as example.com/numa");
    constraint.domain = stw_intern(decoder->interner, domain.bytes, domain.size);
    constraint.name = stw_intern(decoder->interner, name.bytes, name.size);
    return constraint;
}

static const stw_device_claim *asks_of(stw_decoder *decoder, const stw_object *object, stw_value spec)
{
    stw_value devices = stw_get(spec, "devices"), listed = stw_get(devices, "constraints");
    stw_device_claim asks = {.requests = requests_of(decoder, object, stw_get(devices, "requests"))};
    stw_device_constraint *constraints = STW_SCRATCH(decoder, stw_device_constraint, stw_count_searched(listed));
    size_t count = 0;

    STW_EACH_ITEM (item, listed)
        constraints[count++] = constraint_of(decoder, item, asks.requests);
    asks.constraints = STW_INTERN_LIST(decoder->interner, constraints, count);
    return stw_intern(decoder->interner, &asks, sizeof asks);
}

static bool agree_on(stw_value one, stw_value other, const char *field)
{
    return stw_same_text(stw_text_of(stw_get(one, field)), stw_text_of(stw_get(other, field)));
}

/* What the driver reports of a result, in status.devices. */
static stw_value conditions_of(stw_value result, stw_value statuses)
{
    stw_count_searched(statuses);
    STW_EACH_ITEM (status, statuses)
        if (agree_on(result, status, "device") && agree_on(result, status, "pool") &&
            agree_on(result, status, "driver") &&
            (!stw_present(stw_get(status, "shareID")) || agree_on(result, status, "shareID")))
            return stw_get(status, "conditions");
    return stw_absent(result.tape);
}

static uint64_t binding_flags(stw_value result, stw_value statuses)
{
    stw_value needed = stw_get(result, "bindingConditions"), fatal = stw_get(result, "bindingFailureConditions");

    if (!stw_count_searched(needed) && !stw_count_searched(fatal))
        return 0;

    stw_value conditions = conditions_of(result, statuses);
    uint64_t flags = 0;

    STW_EACH_ITEM (type, needed)
        flags |= stw_flag_if(!stw_has_true_condition(conditions, stw_text_of(type)), STW_DEVICE_CLAIM_BINDING_UNMET);
    STW_EACH_ITEM (type, fatal)
        flags |= stw_flag_if(stw_has_true_condition(conditions, stw_text_of(type)), STW_DEVICE_CLAIM_BINDING_FAILED);
    return flags;
}

static stw_device_result result_of(stw_decoder *decoder, stw_value map)
{
    stw_device_result result = {.driver = stw_need_name(decoder, map, "driver")};

    result.pool = stw_need_name(decoder, map, "pool");
    result.device = stw_need_name(decoder, map, "device");
    result.consumed = measures_of(decoder, stw_get(map, "consumedCapacity"));
    result.flags = stw_flag_if(stw_boolean_of(stw_get(map, "adminAccess")), STW_RESULT_HAS_ADMIN_ACCESS);
    result.flags |= stw_flag_if(stw_text_of(stw_get(map, "shareID")).size > 0, STW_RESULT_IS_SHARE);
    return result;
}

static void read_allocation(stw_decoder *decoder, const stw_fields *status, stw_resource_claim *claim)
{
    stw_value allocation = stw_field(status, "allocation"), listed = stw_get(stw_get(allocation, "devices"), "results");
    stw_device_result *results = STW_SCRATCH(decoder, stw_device_result, stw_count_searched(listed));
    size_t count = 0;

    STW_EACH_ITEM (item, listed) {
        results[count++] = result_of(decoder, item);
        claim->flags |= binding_flags(item, stw_field(status, "devices"));
    }
    claim->results = STW_INTERN_LIST(decoder->interner, results, count);
    claim->node_selector = stw_decode_node_selector(decoder, stw_get(allocation, "nodeSelector"));
    claim->allocated_at = stw_time_of(stw_get(allocation, "allocationTimestamp"));
    claim->flags |= stw_flag_if(stw_present(allocation), STW_DEVICE_CLAIM_ALLOCATED);
}

static void read_consumers(stw_decoder *decoder, const stw_object *object, stw_resource_claim *claim)
{
    stw_name_list pods = {0};

    STW_EACH_ITEM (consumer, stw_field(&object->status, "reservedFor")) {
        if (stw_equals(stw_get(consumer, "resource"), "pods") && !stw_text_of(stw_get(consumer, "apiGroup")).size)
            STW_SCRATCH_PUSH(decoder, pods, stw_key_beside(decoder, object, stw_need(consumer, "name")));
        else
            claim->flags |= STW_DEVICE_CLAIM_RESERVED_FOR_OTHERS;
    }
    claim->reserved_for = stw_finish_names(decoder, pods);
}

void stw_decode_resource_claim(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_resource_claim *claim = row;
    const stw_owner *owner = stw_decode_controller(decoder, object);

    claim->owner_uid = owner ? owner->uid : NULL;
    claim->asks = asks_of(decoder, object, object->spec.map);
    claim->flags = stw_flag_if(stw_is_being_deleted(object), STW_DEVICE_CLAIM_TERMINATING);
    read_allocation(decoder, &object->status, claim);
    read_consumers(decoder, object, claim);
}

void stw_decode_claim_template(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_claim_template *claim_template = row;

    claim_template->asks = asks_of(decoder, object, stw_need(stw_need(object->whole.map, "spec"), "spec"));
}

/* Returns false if the pod's status says that the entry needs no claim. */
static bool read_generated_claim(stw_decoder *decoder, const stw_object *pod, stw_claim_use *use)
{
    stw_value statuses = stw_field(&pod->status, "resourceClaimStatuses");

    use->origin = STW_GENERATED_CLAIM;
    use->owner_uid = stw_string_or(decoder, stw_field(&pod->metadata, "uid"), "");
    stw_count_searched(statuses);
    STW_EACH_ITEM (status, statuses) {
        if (stw_same_text(stw_text_of(stw_get(status, "name")), stw_interned_text(use->entry))) {
            use->claim = stw_key_beside(decoder, pod, stw_get(status, "resourceClaimName"));
            return use->claim != NULL;
        }
    }
    return true;
}

static stw_claim_use use_as_written(stw_decoder *decoder, const stw_object *pod, stw_value entry)
{
    stw_value source = stw_present(stw_get(entry, "source")) ? stw_get(entry, "source") : entry; /* before 1.31 */
    stw_claim_use use = {.entry = stw_need_name(decoder, entry, "name")};

    use.claim = stw_key_beside(decoder, pod, stw_get(source, "resourceClaimName"));
    use.claim_template = stw_key_beside(decoder, pod, stw_get(source, "resourceClaimTemplateName"));
    use.origin = use.claim_template ? STW_FUTURE_CLAIM : STW_NAMED_CLAIM;
    if (use.claim && use.claim_template)
        stw_reject(entry, "it has both \"resourceClaimName\" and \"resourceClaimTemplateName\"");
    if (!use.claim && !use.claim_template) /* a source that we do not know: no claim has this name */
        use.claim = stw_join(decoder, stw_interned_text(pod->namespace_name), '/', stw_literal("?"));
    return use;
}

const stw_claim_use *stw_decode_claim_uses(stw_decoder *decoder, const stw_object *pod)
{
    stw_value entries = stw_field(&pod->spec, "resourceClaims");
    stw_value extended = stw_field(&pod->status, "extendedResourceClaimStatus");
    bool exists = !decoder->is_in_template && !decoder->manifests_namespace;
    STW_LIST(stw_claim_use) uses = {0};

    if (!stw_present(entries) && !stw_present(extended))
        return NULL;
    stw_refuse_repeated(entries, "name");
    STW_EACH_ITEM (entry, entries) {
        stw_claim_use use = use_as_written(decoder, pod, entry);

        if (use.claim || !exists || read_generated_claim(decoder, pod, &use))
            STW_SCRATCH_PUSH(decoder, uses, use);
    }

    stw_str made = exists ? stw_key_beside(decoder, pod, stw_get(extended, "resourceClaimName")) : NULL;

    if (made)
        STW_SCRATCH_PUSH(decoder, uses, (stw_claim_use){.claim = made, .origin = STW_EXTENDED_CLAIM});
    return STW_INTERN_LIST(decoder->interner, uses.items, uses.count);
}
