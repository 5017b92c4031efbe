/* What a request takes of a device's capacities. */
#pragma once

#include "kernel/state/devices.h"

/* The quantity of this name, or STW_NO_QUANTITY. */
int64_t stw_measure_of(const stw_measure *measures, stw_str name);

/* What was asked, as the capacity's policy rounds it up. STW_NO_QUANTITY if the policy allows nothing so large. */
int64_t stw_share_of(const stw_device_capacity *capacity, const stw_measure *asked);

/* Whether the device would have enough of each capacity, if none were taken. */
bool stw_has_capacity_for(const stw_device *device, const stw_measure *asked);
