/* The four resources by which pods and nodes are measured when packing: cpu, memory, pod slots, and the other resource
 * that the most pods want. Any further ones are checked, but not weighed. */
#pragma once

#include "kernel/base/vector.h"
#include "planners/course/batches.h"

typedef struct {
    uint32_t other;            /* its column; STW_NONE where no pod wants one */
    double per_unit[STW_AXES]; /* its inverse */
    double unit[STW_AXES];     /* the most that any model has */
} stw_axes;

typedef struct {
    float on[STW_AXES]; /* in units */
} stw_extent;

stw_axes stw_choose_axes(stw_arena *arena, const stw_snapshot *snapshot, const stw_batches *batches);

static inline uint32_t stw_column_of_axis(const stw_axes *axes, int axis)
{
    return axis < STW_FIRST_OTHER_RESOURCE ? (uint32_t)axis : axes->other;
}

static inline float stw_in_units(const stw_axes *axes, int axis, int64_t amount)
{
    return (float)((double)amount * axes->per_unit[axis]);
}

stw_extent stw_extent_of(const stw_axes *axes, const stw_demand *demand);

#define STW_FINEST_PRECISION 4

/* A number that similar sizes share. On each axis, every doubling of size is cut into 2^precision cells. */
uint64_t stw_cell_of(const stw_extent *size, int precision);

static inline float stw_dot(const stw_extent *one, const stw_extent *other)
{
    return (one->on[0] * other->on[0] + one->on[1] * other->on[1]) +
           (one->on[2] * other->on[2] + one->on[3] * other->on[3]);
}

static inline bool stw_is_within(const stw_extent *size, const stw_extent *room)
{
    return size->on[0] <= room->on[0] && size->on[1] <= room->on[1] && size->on[2] <= room->on[2] &&
           size->on[3] <= room->on[3];
}
