/* What the decoders guarantee of an entry, beyond the range of each cell. A packed stream passes through no decoder. */
#pragma once

#include "io/bytes/text.h"
#include "kernel/base/interner.h"

/* Says what is wrong with an interned value or an object's row, or returns null. */
typedef const char *stw_fault_finder(const void *entry);

stw_fault_finder stw_shape_fault, stw_ratio_fault, stw_profiles_fault, stw_service_fault, stw_configuration_fault;
stw_fault_finder stw_listings_fault, stw_node_pool_fault, stw_node_claim_fault;
stw_fault_finder stw_group_sizes_fault, stw_machine_set_fault;
stw_fault_finder stw_attributes_fault, stw_valid_values_fault, stw_capacities_fault, stw_counters_fault;
stw_fault_finder stw_devices_fault, stw_slice_fault, stw_taint_rule_fault, stw_device_requests_fault;
stw_fault_finder stw_device_claim_fault, stw_resource_claim_fault, stw_claim_uses_fault;
stw_fault_finder stw_provisioning_request_fault, stw_pod_fault, stw_workload_fault;

/* Whether they rise, so that none comes twice. */
bool stw_are_sorted(const stw_str *names);

static inline bool stw_is_in_namespace(stw_text key, stw_text namespace_name)
{
    size_t size = namespace_name.size;

    return key.size > size && key.bytes[size] == '/' && memcmp(key.bytes, namespace_name.bytes, size) == 0;
}
