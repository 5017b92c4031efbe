/* A device with every sort of attribute and capacity, for selectors to read. */
#pragma once

#include "kernel/state/devices.h"

#define SAMPLE_DRIVER "gpu.example.com"

static inline stw_device sample_device(stw_interner *interner)
{
    stw_attribute attributes[] = {
        {SAMPLE_DRIVER, "bad", "1.0", 0, STW_VERSION_ATTRIBUTE},
        {SAMPLE_DRIVER, "bus", "0000:3b:00.0", 0, STW_STRING_ATTRIBUTE},
        {SAMPLE_DRIVER, "index", NULL, 3, STW_INT_ATTRIBUTE},
        {SAMPLE_DRIVER, "model", "Ampere A100", 0, STW_STRING_ATTRIBUTE},
        {SAMPLE_DRIVER, "rdma", NULL, 1, STW_BOOL_ATTRIBUTE},
        {SAMPLE_DRIVER, "version", "570.86.15", 0, STW_VERSION_ATTRIBUTE},
        {"list.example.com", "links", NULL, 0, STW_OTHER_ATTRIBUTE},
        {"resource.kubernetes.io", "pcieRoot", "pci0000:01", 0, STW_STRING_ATTRIBUTE},
    };
    stw_device_capacity capacities[] = {
        {.name = "cores", .quantity = 108000},
        {.name = SAMPLE_DRIVER "/share", .quantity = 500},
        {.name = "huge", .quantity = INT64_MAX},
        {.name = "memory", .quantity = 1000 * (INT64_C(40) << 30)},
        {.name = "net.example.com/lanes", .quantity = 0},
    };

    for (stw_attribute *each = attributes; each < attributes + STW_COUNT_OF(attributes); each++) {
        each->domain = stw_intern_text(interner, each->domain);
        each->name = stw_intern_text(interner, each->name);
        each->text = each->text ? stw_intern_text(interner, each->text) : NULL;
    }
    for (stw_device_capacity *each = capacities; each < capacities + STW_COUNT_OF(capacities); each++)
        each->name = stw_intern_text(interner, each->name);
    return (stw_device){.attributes = stw_intern(interner, attributes, sizeof attributes),
                        .capacities = stw_intern(interner, capacities, sizeof capacities)};
}
