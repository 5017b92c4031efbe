#include "planners/down/freight.h"

#include "planners/tuning.h"

static const double gib_per_core[] = {STW_PAIRED_RATIOS};

size_t stw_measure_count(const stw_snapshot *snapshot)
{
    return snapshot->resources.count + STW_COUNT_OF(gib_per_core);
}

void stw_add_pairings(const stw_snapshot *snapshot, double *amounts, double cpu, double memory)
{
    for (size_t index = 0; index < STW_COUNT_OF(gib_per_core); index++)
        amounts[snapshot->resources.count + index] += STW_MIN(cpu * (gib_per_core[index] * (1 << 30) / 1000), memory);
}

void stw_load_freight(stw_arena *arena, const stw_snapshot *snapshot, stw_freight **freight, const stw_class *class)
{
    while (*freight && (*freight)->reach != class->reach)
        freight = &(*freight)->next;
    if (!*freight) {
        *freight = stw_allocate(arena, 1, sizeof **freight + stw_measure_count(snapshot) * sizeof(double));
        (*freight)->reach = class->reach;
    }
    (*freight)->pods++;
    STW_EACH (need, class->holds->needs)
        (*freight)->amounts[need->resource] += (double)need->amount;
    stw_add_pairings(snapshot, (*freight)->amounts, (double)class->holds->cpu, (double)class->holds->memory);
}
