#include "planners/binpack/axes.h"

#include "kernel/base/rank.h"

stw_axes stw_choose_axes(stw_arena *arena, const stw_snapshot *snapshot, const stw_batches *batches)
{
    size_t *wanting = STW_NEW(arena, size_t, snapshot->resources.count), most = 0;
    stw_axes axes = {.other = STW_NONE};

    STW_EACH (batch, *batches)
        STW_EACH (need, batch->class->holds->needs)
            wanting[need->resource] += batch->count;
    for (uint32_t resource = STW_FIRST_OTHER_RESOURCE; resource < snapshot->resources.count; resource++) {
        if (wanting[resource] > most) {
            most = wanting[resource];
            axes.other = resource;
        }
    }
    for (int axis = 0; axis < STW_AXES; axis++) {
        uint32_t column = stw_column_of_axis(&axes, axis);
        int64_t largest = 1;

        for (size_t model = 0; column != STW_NONE && model < snapshot->model_count; model++)
            largest = STW_MAX(largest, snapshot->allocatable[column][model]);
        axes.unit[axis] = (double)largest;
        axes.per_unit[axis] = 1 / (double)largest;
    }
    return axes;
}

stw_extent stw_extent_of(const stw_axes *axes, const stw_demand *demand)
{
    return (stw_extent){{stw_in_units(axes, STW_CPU, demand->cpu), stw_in_units(axes, STW_MEMORY, demand->memory),
                         stw_in_units(axes, STW_POD_SLOTS, 1),
                         stw_in_units(axes, STW_FIRST_OTHER_RESOURCE, stw_demand_for(demand, axes->other))}};
}

uint64_t stw_cell_of(const stw_extent *size, int precision)
{
    /* A float's leading bits are its logarithm. */
    int shift = 23 - precision;

    return (uint64_t)(stw_rising(size->on[STW_FIRST_OTHER_RESOURCE]) >> shift) << 24 |
           (uint64_t)(stw_rising(size->on[STW_CPU]) >> shift) << 12 | stw_rising(size->on[STW_MEMORY]) >> shift;
}
