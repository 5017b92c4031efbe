#include "io/packed/faults.h"

#include "io/objects/decode.h"
#include "io/objects/requests.h"

bool stw_are_sorted(const stw_str *names)
{
    for (size_t index = 1; index < STW_LENGTH(names); index++)
        if (stw_compare_text(names[index - 1], names[index]) >= 0)
            return false;
    return true;
}

static bool is_scheduler_name(stw_str name)
{
    return !name || (stw_size(name) && !stw_is(name, "default-scheduler"));
}

static bool has_part_of_version_2(const stw_shape *shape)
{
    return shape->gang || shape->scheduler_name || shape->preferred_nodes || shape->preferred_pods ||
           shape->soft_spreads || shape->images || shape->scored_requests || shape->padding;
}

const char *stw_shape_fault(const void *entry)
{
    const stw_shape *shape = entry;

    if (shape->containers == STW_UNRECORDED)
        return has_part_of_version_2(shape) ? "with containers at -1, the other columns of version 2 must be 0" : NULL;
    if (!is_scheduler_name(shape->scheduler_name))
        return "the default scheduler's name must be 0";
    if (STW_LENGTH(shape->images) > (size_t)shape->containers + STW_LONGEST_SEARCHED_LIST)
        return "it has more images than containers and volumes";
    STW_EACH_OF (preference, shape->preferred_pods)
        if (!preference->weight)
            return "a preferred term has no weight";
    STW_EACH_OF (spread, shape->soft_spreads)
        if (!spread->max_skew)
            return "a soft spread has a maxSkew of 0";
    STW_EACH_OF (pad, shape->padding)
        if ((!stw_is(pad->resource, "cpu") && !stw_is(pad->resource, "memory")) ||
            pad->amount > shape->containers * (stw_is(pad->resource, "cpu") ? STW_PADDED_MILLICORES : STW_PADDED_BYTES))
            return "its padding is more than its containers can have";
    return NULL;
}

const char *stw_ratio_fault(const void *entry)
{
    const stw_ratio_point *points = entry;

    for (size_t index = 1; index < STW_LENGTH(points); index++)
        if (points[index].utilization <= points[index - 1].utilization)
            return "the utilization does not rise";
    return NULL;
}

static bool are_default_spreads(const stw_spread *spreads)
{
    STW_EACH_OF (spread, spreads)
        if (spread->selector || !spread->max_skew)
            return false;
    return true;
}

static const char *profile_fault(const stw_profile *profile)
{
    if (!is_scheduler_name(profile->name))
        return "the default scheduler's name must be 0";
    if (!stw_are_sorted(profile->disabled_filters))
        return "its disabled filters are not sorted";
    if (STW_MAX(STW_LENGTH(profile->fit_resources), STW_LENGTH(profile->balance_resources)) > STW_LONGEST_SEARCHED_LIST)
        return "it scores too many resources";
    if ((profile->fit_strategy == STW_BY_RATIO) != (profile->ratio_shape != NULL))
        return "a ratio shape goes with RequestedToCapacityRatio, and with no other strategy";
    if (!are_default_spreads(profile->default_spreads) || !are_default_spreads(profile->default_soft_spreads))
        return "a default spread has a selector, or a maxSkew of 0";
    if (profile->has_system_spreads && profile->default_spreads)
        return "the system's default spreads are all soft";
    return NULL;
}

const char *stw_profiles_fault(const void *entry)
{
    const stw_profile *profiles = entry;

    if (STW_LENGTH(profiles) > STW_LONGEST_SEARCHED_LIST)
        return "a list is too long";
    STW_EACH_OF (profile, profiles) {
        const char *fault = profile_fault(profile);

        if (fault)
            return fault;
        for (const stw_profile *earlier = profiles; earlier < profile; earlier++)
            if (earlier->name == profile->name)
                return "a name comes twice";
    }
    return NULL;
}

const char *stw_service_fault(const void *entry)
{
    const stw_service *service = entry;

    STW_EACH_OF (requirement, service->selector)
        if (requirement->operation != STW_IN || STW_LENGTH(requirement->values) != 1)
            return "each requirement of its selector must be In, with one value";
    return NULL;
}

const char *stw_configuration_fault(const void *entry)
{
    const stw_scheduler_configuration *configuration = entry;

    if (!stw_is(configuration->key, STW_SCHEDULER_KEY))
        return "its key must be " STW_SCHEDULER_KEY;
    return stw_are_sorted(configuration->unmodelled) ? NULL : "its unmodelled settings are not sorted";
}

const char *stw_listings_fault(const void *entry)
{
    const stw_listing *listings = entry;

    for (size_t index = 1; index < STW_LENGTH(listings); index++)
        if (stw_by_zone_and_capacity_type(&listings[index - 1], &listings[index]) >= 0)
            return "a list is not sorted";
    return NULL;
}

static bool is_duration_or_never(stw_duration duration)
{
    return duration <= STW_FOR_LIFE || duration == STW_FOREVER;
}

const char *stw_node_pool_fault(const void *entry)
{
    const stw_node_pool *pool = entry;

    STW_EACH_OF (requirement, pool->requirements) {
        if (requirement->operation > STW_LESS)
            return "a requirement has an operator that no pool has";
        if (requirement->operation >= STW_GREATER && STW_LENGTH(requirement->values) != 1)
            return "a comparison needs one value";
    }
    return is_duration_or_never(pool->consolidate_after) ? NULL : "its consolidateAfter is too long";
}

const char *stw_node_claim_fault(const void *entry)
{
    const stw_node_claim *claim = entry;

    return is_duration_or_never(claim->expire_after) ? NULL : "its expireAfter is too long";
}

const char *stw_group_sizes_fault(const void *entry)
{
    const stw_group_size *groups = entry;

    STW_EACH_OF (group, groups)
        if (group->min_size > group->max_size)
            return "a minSize is above its maxSize";
    return NULL;
}

const char *stw_machine_set_fault(const void *entry)
{
    const stw_machine_set *set = entry;

    return set->min_size > set->max_size ? "its minSize is above its maxSize" : NULL;
}
