/* The tables of devices and of gangs. */
#include "io/packed/columns.h"
#include "io/packed/faults.h"

#define QUANTITY(label, row, member) INTEGER(label, row, member, 0, STW_GREATEST_AMOUNT)
#define MAYBE_QUANTITY(label, row, member) INTEGER(label, row, member, STW_NO_QUANTITY, STW_GREATEST_AMOUNT)

#define ACCESS(row)                                                                                                 \
    OPTIONAL("node", row, access.node, STRINGS), MAYBE_EMPTY("nodeSelector", row, access.selector, NODE_SELECTORS), \
        BOOLEAN("allNodes", row, access.all_nodes)

static const stw_packed_column attributes[] = {
    REQUIRED("domain", stw_attribute, domain, STRINGS),
    REQUIRED("name", stw_attribute, name, STRINGS),
    OPTIONAL("text", stw_attribute, text, STRINGS),
    INTEGER("number", stw_attribute, number, INT64_MIN, INT64_MAX),
    INTEGER("type", stw_attribute, type, STW_INT_ATTRIBUTE, STW_OTHER_ATTRIBUTE),
};

static const stw_packed_column measures[] = {
    REQUIRED("name", stw_measure, name, STRINGS),
    QUANTITY("quantity", stw_measure, quantity),
};

static const stw_packed_column valid_values[] = {QUANTITY("quantity", stw_valid_value, quantity)};

static const stw_packed_column capacities[] = {
    REQUIRED("name", stw_device_capacity, name, STRINGS),
    QUANTITY("quantity", stw_device_capacity, quantity),
    MAYBE_QUANTITY("default", stw_device_capacity, default_request),
    OPTIONAL("validValues", stw_device_capacity, valid_values, VALID_VALUES),
    MAYBE_QUANTITY("min", stw_device_capacity, min),
    MAYBE_QUANTITY("max", stw_device_capacity, max),
    MAYBE_QUANTITY("step", stw_device_capacity, step),
};

static const stw_packed_column counters[] = {
    REQUIRED("set", stw_device_counter, set, STRINGS),
    REQUIRED("name", stw_device_counter, name, STRINGS),
    QUANTITY("quantity", stw_device_counter, quantity),
};

static const stw_packed_column devices[] = {
    REQUIRED("name", stw_device, name, STRINGS),
    OPTIONAL("attributes", stw_device, attributes, ATTRIBUTES),
    OPTIONAL("capacities", stw_device, capacities, DEVICE_CAPACITIES),
    OPTIONAL("consumes", stw_device, consumes, DEVICE_COUNTERS),
    OPTIONAL("taints", stw_device, taints, TAINTS),
    ACCESS(stw_device),
    FLAGS("flags", stw_device, flags, STW_DEVICE_HAS_BINDING_CONDITIONS),
};

static const stw_packed_column requests[] = {
    REQUIRED("name", stw_device_request, name, STRINGS),
    OPTIONAL("alternative", stw_device_request, alternative, STRINGS),
    REQUIRED("class", stw_device_request, device_class, STRINGS),
    OPTIONAL("selectors", stw_device_request, selectors, STRING_LISTS),
    OPTIONAL("tolerations", stw_device_request, tolerations, TOLERATIONS),
    OPTIONAL("capacity", stw_device_request, capacity, MEASURES),
    INTEGER("count", stw_device_request, count, STW_ALL_DEVICES, INT32_MAX),
    BOOLEAN("hasAdminAccess", stw_device_request, has_admin_access),
};

static const stw_packed_column constraints[] = {
    OPTIONAL("requests", stw_device_constraint, requests, STRING_LISTS),
    OPTIONAL("domain", stw_device_constraint, domain, STRINGS),
    OPTIONAL("name", stw_device_constraint, name, STRINGS),
    BOOLEAN("isDistinct", stw_device_constraint, is_distinct),
};

static const stw_packed_column device_claims[] = {
    OPTIONAL("requests", stw_device_claim, requests, DEVICE_REQUESTS),
    OPTIONAL("constraints", stw_device_claim, constraints, DEVICE_CONSTRAINTS),
};

static const stw_packed_column results[] = {
    REQUIRED("driver", stw_device_result, driver, STRINGS),
    REQUIRED("pool", stw_device_result, pool, STRINGS),
    REQUIRED("device", stw_device_result, device, STRINGS),
    OPTIONAL("consumed", stw_device_result, consumed, MEASURES),
    FLAGS("flags", stw_device_result, flags, STW_RESULT_IS_SHARE),
};

static const stw_packed_column claim_uses[] = {
    OPTIONAL("entry", stw_claim_use, entry, STRINGS),
    OPTIONAL("claim", stw_claim_use, claim, STRINGS),
    OPTIONAL("template", stw_claim_use, claim_template, STRINGS),
    OPTIONAL("ownerUID", stw_claim_use, owner_uid, STRINGS),
    INTEGER("origin", stw_claim_use, origin, STW_NAMED_CLAIM, STW_EXTENDED_CLAIM),
};

static const stw_packed_column slices[] = {
    KEY(stw_resource_slice),
    REQUIRED("driver", stw_resource_slice, driver, STRINGS),
    REQUIRED("pool", stw_resource_slice, pool, STRINGS),
    INTEGER("generation", stw_resource_slice, generation, 0, INT64_MAX),
    INTEGER("sliceCount", stw_resource_slice, slice_count, 1, INT64_MAX),
    ACCESS(stw_resource_slice),
    OPTIONAL("devices", stw_resource_slice, devices, DEVICES),
    OPTIONAL("counters", stw_resource_slice, counters, DEVICE_COUNTERS),
};

static const stw_packed_column device_classes[] = {
    KEY(stw_device_class),
    OPTIONAL("selectors", stw_device_class, selectors, STRING_LISTS),
    OPTIONAL("extendedResource", stw_device_class, extended_resource, STRINGS),
    TIME("created", stw_device_class, created),
};

static const stw_packed_column taint_rules[] = {
    KEY(stw_device_taint_rule),
    OPTIONAL("driver", stw_device_taint_rule, driver, STRINGS),
    OPTIONAL("pool", stw_device_taint_rule, pool, STRINGS),
    OPTIONAL("device", stw_device_taint_rule, device, STRINGS),
    OPTIONAL("taints", stw_device_taint_rule, taints, TAINTS),
    BOOLEAN("selectsFewer", stw_device_taint_rule, selects_fewer),
};

static const stw_packed_column resource_claims[] = {
    KEY(stw_resource_claim),
    OPTIONAL("ownerUID", stw_resource_claim, owner_uid, STRINGS),
    REQUIRED("asks", stw_resource_claim, asks, DEVICE_CLAIMS),
    OPTIONAL("results", stw_resource_claim, results, DEVICE_RESULTS),
    MAYBE_EMPTY("nodeSelector", stw_resource_claim, node_selector, NODE_SELECTORS),
    OPTIONAL("reservedFor", stw_resource_claim, reserved_for, STRING_LISTS),
    TIME("allocated", stw_resource_claim, allocated_at),
    FLAGS("flags", stw_resource_claim, flags, STW_DEVICE_CLAIM_BINDING_UNMET),
};

static const stw_packed_column claim_templates[] = {
    KEY(stw_claim_template),
    REQUIRED("asks", stw_claim_template, asks, DEVICE_CLAIMS),
};

static const stw_packed_column gang_names[] = {
    REQUIRED("name", stw_gang_name, key, STRINGS),
    INTEGER("source", stw_gang_name, source, 0, STW_GANG_SOURCE_COUNT - 1),
};

static const stw_packed_column pod_sets[] = {
    REQUIRED("template", stw_pod_set, pod_template, STRINGS),
    INTEGER("count", stw_pod_set, count, 1, INT32_MAX),
};

static const stw_packed_column pod_groups[] = {
    KEY(stw_pod_group),
    OPTIONAL("minResources", stw_pod_group, min_resources, AMOUNTS),
    COUNT("minimum", stw_pod_group, minimum),
    FLAGS("flags", stw_pod_group, flags, STW_GANG_HAS_TOPOLOGY),
};

static const stw_packed_column provisioning_requests[] = {
    KEY(stw_provisioning_request),
    REQUIRED("namespace", stw_provisioning_request, namespace_name, STRINGS),
    OPTIONAL("podSets", stw_provisioning_request, pod_sets, POD_SETS),
    TIME("created", stw_provisioning_request, created),
    FLAGS("flags", stw_provisioning_request, flags, STW_REQUEST_IS_OVER),
};

const stw_schema stw_device_tables[STW_TABLE_COUNT] = {
    [STW_TABLE_ATTRIBUTES] = {LISTS("attributes", stw_attribute, attributes), .fault_of = stw_attributes_fault},
    [STW_TABLE_MEASURES] = {LISTS("measures", stw_measure, measures), .is_sorted = true},
    [STW_TABLE_VALID_VALUES] = {LISTS("validValues", stw_valid_value, valid_values),
                                .fault_of = stw_valid_values_fault},
    [STW_TABLE_DEVICE_CAPACITIES] = {LISTS("deviceCapacities", stw_device_capacity, capacities), .is_sorted = true,
                                     .fault_of = stw_capacities_fault},
    [STW_TABLE_DEVICE_COUNTERS] = {LISTS("deviceCounters", stw_device_counter, counters),
                                   .fault_of = stw_counters_fault},
    [STW_TABLE_DEVICES] = {LISTS("devices", stw_device, devices), .fault_of = stw_devices_fault},
    [STW_TABLE_DEVICE_REQUESTS] = {LISTS("deviceRequests", stw_device_request, requests),
                                   .fault_of = stw_device_requests_fault},
    [STW_TABLE_DEVICE_CONSTRAINTS] = {LISTS("deviceConstraints", stw_device_constraint, constraints)},
    [STW_TABLE_DEVICE_CLAIMS] = {"deviceClaims", sizeof(stw_device_claim), COLUMNS(device_claims),
                                 .fault_of = stw_device_claim_fault},
    [STW_TABLE_DEVICE_RESULTS] = {LISTS("deviceResults", stw_device_result, results)},
    [STW_TABLE_CLAIM_USES] = {LISTS("deviceClaimUses", stw_claim_use, claim_uses), .fault_of = stw_claim_uses_fault},
    [STW_TABLE_GANG_NAMES] = {"gangs", sizeof(stw_gang_name), COLUMNS(gang_names)},
    [STW_TABLE_POD_SETS] = {LISTS("podSets", stw_pod_set, pod_sets)},
    [STW_VALUE_TABLE_COUNT + STW_RESOURCE_SLICES] = {COLUMNS(slices), .fault_of = stw_slice_fault},
    [STW_VALUE_TABLE_COUNT + STW_DEVICE_CLASSES] = {COLUMNS(device_classes)},
    [STW_VALUE_TABLE_COUNT + STW_DEVICE_TAINT_RULES] = {COLUMNS(taint_rules), .fault_of = stw_taint_rule_fault},
    [STW_VALUE_TABLE_COUNT + STW_RESOURCE_CLAIMS] = {COLUMNS(resource_claims), .fault_of = stw_resource_claim_fault},
    [STW_VALUE_TABLE_COUNT + STW_CLAIM_TEMPLATES] = {COLUMNS(claim_templates)},
    [STW_VALUE_TABLE_COUNT + STW_VOLCANO_GROUPS] = {COLUMNS(pod_groups)},
    [STW_VALUE_TABLE_COUNT + STW_COSCHEDULING_GROUPS] = {COLUMNS(pod_groups)},
    [STW_VALUE_TABLE_COUNT + STW_KUBERNETES_GROUPS] = {COLUMNS(pod_groups)},
    [STW_VALUE_TABLE_COUNT +
        STW_PROVISIONING_REQUESTS] = {COLUMNS(provisioning_requests), .fault_of = stw_provisioning_request_fault},
};
