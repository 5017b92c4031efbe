#include "planners/documents/savings.h"

#include <math.h>

#define NAME(constant, name) name,

const char *stw_lever_name(stw_lever lever)
{
    static const char *const names[] = {STW_LEVERS(NAME)};

    return names[lever];
}

stw_saving_row stw_sum_of_rows(const stw_savings *savings, stw_lever lever)
{
    stw_saving_row sum = {.lever = lever};
    bool has_any = false;

    STW_EACH (row, savings->rows) {
        if (row->lever != lever && lever != STW_LEVER_COUNT)
            continue;
        has_any = true;
        sum.saving.nodes += row->saving.nodes;
        sum.saving.cores += row->saving.cores;
        sum.saving.gib += row->saving.gib;
        sum.saving.per_hour += row->saving.per_hour;
        sum.saving.moves += row->saving.moves;
        sum.resized += row->resized;
    }
    if (!has_any && isnan(savings->cost))
        sum.saving.per_hour = NAN;
    return sum;
}
