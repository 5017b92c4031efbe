#include "planners/repair/shun.h"

#include <math.h>

#include "planners/course/batches.h"
#include "planners/tuning.h"

/* Pods with one reach and one demand, which the same offerings take. */
typedef struct {
    const stw_class *class;
    double count;
} kind;

typedef STW_LIST(kind) kinds;

/* The pods that an offering takes. */
typedef struct {
    uint64_t *kinds;
    double *wanted; /* by resource */
} clientele;

static kinds kinds_of(stw_arena *arena, const stw_snapshot *snapshot, const stw_pod_ids *pods)
{
    stw_batches batches = stw_gather(arena, snapshot, pods);
    stw_map numbers = {0};
    kinds found = {STW_NEW(arena, kind, batches.count), 0, batches.count};

    STW_EACH (batch, batches) {
        stw_map_value *known = STW_MAP_AT(arena, &numbers, batch->class->reach, batch->class->asks);

        if (!known->number) {
            found.items[found.count++].class = batch->class;
            known->number = found.count;
        }
        found.items[known->number - 1].count += batch->count;
    }
    return found;
}

static clientele clientele_of(stw_arena *arena, const stw_scene *scene, const kinds *all, stw_offering_id offering)
{
    clientele found = {STW_NEW(arena, uint64_t, stw_words_for(all->count)),
                       STW_NEW(arena, double, scene->snapshot->resources.count)};

    STW_EACH (each, *all) {
        if (!stw_offering_at(scene, offering)->is_for_sale || !stw_could_take(scene, offering, each->class))
            continue;
        stw_set_bit(found.kinds, (size_t)(each - all->items));
        STW_EACH (need, each->class->asks->needs)
            found.wanted[need->resource] += (double)need->amount * each->count;
    }
    return found;
}

/* Of nodes that would hold it all, evenly mixed. */
static double cost_of(const stw_scene *scene, const clientele *pods, stw_offering_id offering)
{
    double nodes = 0;

    for (uint32_t resource = 0; resource < scene->snapshot->resources.count; resource++)
        nodes = STW_MAX(nodes, pods->wanted[resource] / (double)STW_MAX(stw_fresh_room(scene, offering, resource), 1));
    return ceil(nodes) * stw_offering_at(scene, offering)->weight;
}

static bool includes(const clientele *one, const clientele *other, size_t kind_count)
{
    for (size_t word = 0; word < stw_words_for(kind_count); word++)
        if (other->kinds[word] & ~one->kinds[word])
            return false;
    return true;
}

/* Between NodePools, weight comes before price. */
static bool are_rivals(const stw_scene *scene, stw_offering_id one, stw_offering_id other)
{
    return !scene->pools.differ_in_weight || stw_offering_at(scene, one)->group == stw_offering_at(scene, other)->group;
}

const bool *stw_find_shunned(stw_arena *arena, const stw_scene *scene, const stw_pod_ids *pods)
{
    if (scene->policy->expanders.count)
        return NULL;

    kinds wanting = kinds_of(arena, scene->snapshot, pods);
    clientele *all = STW_NEW(arena, clientele, stw_offering_count(scene));
    bool *shunned = STW_NEW(arena, bool, stw_offering_count(scene));

    STW_EACH_OFFERING (offering, scene)
        all[offering.index] = clientele_of(arena, scene, &wanting, offering);
    STW_EACH_OFFERING (offering, scene) {
        const clientele *own = &all[offering.index];
        double enough = STW_SHUNNING_RATIO * cost_of(scene, own, offering);

        STW_EACH_OFFERING (other, scene)
            shunned[offering.index] =
                shunned[offering.index] || (are_rivals(scene, offering, other) && cost_of(scene, own, other) < enough &&
                                            includes(&all[other.index], own, wanting.count));
    }
    return shunned;
}
