#include "kernel/simulation/shortfall.h"

#include "kernel/state/matching.h"

int64_t stw_count_seated(const stw_simulation *sim, const stw_gang *gang, const uint64_t *closed)
{
    int64_t seated = 0;

    STW_EACH (pod, gang->members)
        seated += stw_is_seated(sim, *pod, closed);
    return seated;
}

/* The members that must yet land before those on nodes ask for this much. If they never do, that is all of them. */
static int64_t shortfall_in(const stw_simulation *sim, const stw_gang *gang, const uint64_t *closed, stw_amount wanted)
{
    const stw_pod *const *rows = sim->snapshot->census->pods;
    int64_t more = 0;

    STW_EACH (pod, gang->members)
        if (wanted.amount > 0 && stw_is_seated(sim, *pod, closed))
            wanted.amount -= stw_amount_of(rows[*pod]->shape->requests, wanted.resource);
    STW_EACH (pod, gang->members) {
        if (wanted.amount > 0 && !stw_is_seated(sim, *pod, closed)) {
            wanted.amount -= stw_amount_of(rows[*pod]->shape->requests, wanted.resource);
            more++;
        }
    }
    return more + (wanted.amount > 0 ? (int64_t)gang->absent : 0);
}

int64_t stw_shortfall(const stw_simulation *sim, const stw_gang *gang, const uint64_t *closed)
{
    int64_t most = STW_MAX(gang->minimum - stw_count_seated(sim, gang, closed), 0);

    STW_EACH_OF (wanted, gang->min_resources) {
        int64_t more = shortfall_in(sim, gang, closed, *wanted);

        most = STW_MAX(most, more);
    }
    return most;
}

int64_t stw_count_missing(const stw_simulation *sim, const stw_squad *squad, const uint64_t *closed)
{
    int64_t missing = squad->gang->minimum - stw_count_seated(sim, squad->gang, closed) - (int64_t)squad->pods.count;

    return STW_MAX(missing, 0);
}
