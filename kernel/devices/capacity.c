#include "kernel/devices/capacity.h"

int64_t stw_measure_of(const stw_measure *measures, stw_str name)
{
    STW_EACH_OF (measure, measures)
        if (measure->name == name)
            return measure->quantity;
    return STW_NO_QUANTITY;
}

static int64_t rounded_into_range(const stw_device_capacity *capacity, int64_t quantity)
{
    __int128 rounded = STW_MAX(quantity, capacity->min);

    if (capacity->step > 0)
        rounded += (capacity->step - (rounded - capacity->min) % capacity->step) % capacity->step;
    return rounded > (capacity->max == STW_NO_QUANTITY ? INT64_MAX : capacity->max) ? STW_NO_QUANTITY
                                                                                    : (int64_t)rounded;
}

int64_t stw_share_of(const stw_device_capacity *capacity, const stw_measure *asked)
{
    int64_t quantity = stw_measure_of(asked, capacity->name);

    if (quantity == STW_NO_QUANTITY)
        return capacity->default_request == STW_NO_QUANTITY ? capacity->quantity : capacity->default_request;
    if (capacity->min != STW_NO_QUANTITY)
        return rounded_into_range(capacity, quantity);
    STW_EACH_OF (valid, capacity->valid_values)
        if (valid->quantity >= quantity)
            return valid->quantity;
    return capacity->valid_values ? STW_NO_QUANTITY : quantity;
}

bool stw_has_capacity_for(const stw_device *device, const stw_measure *asked)
{
    size_t found = 0;

    STW_EACH_OF (capacity, device->capacities) {
        int64_t share = stw_share_of(capacity, asked);

        if (share == STW_NO_QUANTITY || share > capacity->quantity)
            return false;
        found += stw_measure_of(asked, capacity->name) != STW_NO_QUANTITY;
    }
    return found == STW_LENGTH(asked);
}
