#include "kernel/state/devices.h"

int stw_compare_attributes(const stw_attribute *one, const stw_attribute *other)
{
    int order = stw_compare_text(one->domain, other->domain);

    return order ? order : stw_compare_text(one->name, other->name);
}

int stw_by_set_and_name(const void *one_counter, const void *other_counter)
{
    const stw_device_counter *one = one_counter, *other = other_counter;
    int order = stw_compare_text(one->set, other->set);

    return order ? order : stw_compare_text(one->name, other->name);
}
