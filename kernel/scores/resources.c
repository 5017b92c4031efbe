/* What the two scores of resources share. */
#include "kernel/scores/scorer.h"
#include "kernel/state/matching.h"

stw_scored_resources stw_resources_scored(stw_builder *builder, const stw_weighted_resource *listed,
                                          const stw_amount *requests)
{
    const stw_snapshot *snapshot = builder->snapshot;
    stw_scored_resources scored = {STW_NEW(builder->arena, stw_scored_resource, STW_LENGTH(listed)), 0,
                                   STW_LENGTH(listed)};

    STW_EACH_OF (each, listed) {
        stw_scored_resource resource = {each->resource, STW_NONE, (int32_t)each->weight,
                                        stw_amount_of(requests, each->resource)};

        for (uint32_t column = 0; column < snapshot->resources.count; column++)
            if (snapshot->resources.items[column] == each->resource)
                resource.column = column;
        if (resource.column < STW_POD_SLOTS || stw_is(each->resource, "ephemeral-storage") ||
            (resource.request && resource.column != STW_POD_SLOTS))
            scored.items[scored.count++] = resource;
    }
    return scored;
}
