/* The devices of a snapshot, and the claims on them. */
#pragma once

#include "kernel/devices/allocator.h"

typedef struct {
    stw_claim_register claims;
    stw_inventory inventory;
    stw_device_sorter sorter;
    stw_holdings holdings; /* as the input has them, with what each template's daemons take */

    /* By resource: the models on which only the search for devices can say whether there is enough; or null. */
    const stw_node_set **delegating;
    stw_str daemon_with_remote_devices; /* the first pod of a template that would take some, or null */
} stw_devices;
