#include "planners/scene/karpenter/launches.h"

#include "kernel/state/matching.h"

/* The API allows no greater minValues. */
#define MOST_VALUES 50

typedef struct {
    const stw_scene *scene;
    const stw_pool *pool;
    const stw_label *labels; /* of the offering that is launched */
    const stw_total *held;
    const stw_party *first, *end;
    size_t skipped_terms;                       /* see term_of */
    stw_total basics[STW_FIRST_OTHER_RESOURCE]; /* what they and the daemons need of these */
} lading;

static stw_total need_of(const lading *pods, uint32_t resource)
{
    stw_total need = stw_amount_of(pods->pool->overhead, pods->scene->snapshot->resources.items[resource]);

    for (const stw_party *party = pods->first; party < pods->end; party++)
        need += (stw_total)stw_demand_for(party->class->asks, resource) * party->count;
    return need;
}

static bool could_hold(const lading *pods, const stw_instance_type *type)
{
    const stw_str *resources = pods->scene->snapshot->resources.items;
    const stw_pool_total *limits = pods->pool->limits.items;

    for (uint32_t resource = 0; resource < STW_FIRST_OTHER_RESOURCE; resource++)
        if (pods->basics[resource] > stw_amount_of(type->allocatable, resources[resource]))
            return false;
    for (const stw_party *party = pods->first; party < pods->end; party++)
        STW_EACH (other, party->class->asks->others)
            if (need_of(pods, other->resource) > stw_amount_of(type->allocatable, resources[other->resource]))
                return false;
    for (size_t index = 0; pods->held && index < pods->pool->limits.count; index++)
        if (pods->held[index] + stw_share_of_limit(&limits[index], type->capacity) > limits[index].most)
            return false;
    return true;
}

/* Karpenter holds a pod to one term of its node affinity. This is the one that the launched node meets, after so many
 * others that it meets are skipped, or else the last. */
static const stw_requirement *term_of(const lading *pods, const stw_class *class)
{
    const stw_requirement *met = NULL;
    size_t count = 0;

    STW_EACH_OF (term, class->shape->node_affinity)
        if (count <= pods->skipped_terms && stw_selects(term->labels, pods->labels) && ++count)
            met = term->labels;
    return met;
}

static bool all_reach(const lading *pods, stw_offering_id offering)
{
    for (const stw_party *party = pods->first; party < pods->end; party++)
        if (!stw_set_has(party->class->reach, stw_model_of_offering(pods->scene, offering)) ||
            (STW_LENGTH(party->class->shape->node_affinity) > 1 &&
             !stw_selects(term_of(pods, party->class), stw_template_of_offering(pods->scene, offering)->node.labels)))
            return false;
    return true;
}

typedef struct {
    stw_str values[MOST_VALUES];
    int64_t count;
} showing;

static void show(showing *shown, stw_str value)
{
    for (int64_t index = 0; index < shown->count; index++)
        if (shown->values[index] == value)
            return;
    if (value && shown->count < MOST_VALUES)
        shown->values[shown->count++] = value;
}

static void show_type(showing *shown, const stw_instance_type *type, stw_str key)
{
    bool is_zone = stw_is(key, STW_ZONE_LABEL);

    if (!is_zone && !stw_is(key, STW_CAPACITY_TYPE_LABEL))
        show(shown, stw_is(key, STW_INSTANCE_TYPE_LABEL) ? type->key : stw_label_value(type->labels, key));
    else
        STW_EACH_OF (listing, type->listings)
            show(shown, is_zone ? listing->zone : listing->capacity_type);
}

static bool meets(const lading *pods, const stw_min_values *wanted)
{
    showing shown = {.count = 0};

    STW_EACH (family, pods->pool->families) {
        if (!all_reach(pods, family->offering))
            continue;
        STW_EACH (type, family->types) {
            if (could_hold(pods, *type))
                show_type(&shown, *type, wanted->key);
            if (shown.count >= wanted->least)
                return true;
        }
    }
    return false;
}

static stw_str first_missed(const lading *pods)
{
    STW_EACH_OF (wanted, pods->pool->row->min_values)
        if (!meets(pods, wanted))
            return wanted->key;
    return NULL;
}

stw_str stw_missed_min_values(const stw_scene *scene, stw_offering_id offering, const stw_total *held,
                              const stw_party *parties, size_t count)
{
    const stw_pool *pool = stw_group_of_offering(scene, offering)->pool;

    if (!pool->row->min_values)
        return NULL;

    lading pods = {scene, pool,    stw_template_of_offering(scene, offering)->node.labels,
                   held,  parties, .end = parties + count};
    size_t most_terms = 0;
    stw_str missed;

    for (uint32_t resource = 0; resource < STW_FIRST_OTHER_RESOURCE; resource++)
        pods.basics[resource] = need_of(&pods, resource);
    for (const stw_party *party = parties; party < pods.end; party++)
        most_terms = STW_MAX(most_terms, STW_LENGTH(party->class->shape->node_affinity));
    while ((missed = first_missed(&pods)) && ++pods.skipped_terms < most_terms)
        continue;
    return missed;
}

static bool misses_min_values(const stw_limit_usage *usage, stw_offering_id offering, const stw_class *class)
{
    const stw_pool *pool = stw_group_of_offering(usage->scene, offering)->pool;

    return stw_missed_min_values(usage->scene, offering, stw_held_in(usage, pool), &(stw_party){class, 1}, 1);
}

bool stw_is_outweighed(const stw_limit_usage *usage, const stw_pool *pool, const stw_class *class)
{
    const stw_scene *scene = usage->scene;

    if (!scene->pools.suitors)
        return false;
    STW_EACH (suitor, *scene->pools.suitors[class->id]) {
        const stw_pool *other = stw_group_of_offering(scene, *suitor)->pool;

        if (other->row->weight > pool->row->weight && !stw_pool_limit_against(usage, *suitor) &&
            !misses_min_values(usage, *suitor, class))
            return true;
    }
    return false;
}

const char *stw_why_no_launch(const stw_limit_usage *usage, stw_offering_id offering, const stw_class *class)
{
    if (stw_is_refused(usage->scene, class))
        return "Karpenter launches no node for a pod that names hosts, or a karpenter.sh label that it does not know";
    if (stw_is_outweighed(usage, stw_group_of_offering(usage->scene, offering)->pool, class))
        return "a NodePool of greater weight comes first";
    return misses_min_values(usage, offering, class)
               ? "too few instance types hold the pod for the NodePool's minValues"
               : NULL;
}

bool stw_some_pod_could_cause(const stw_limit_usage *usage, stw_offering_id offering)
{
    const stw_scene *scene = usage->scene;

    STW_EACH (class, scene->snapshot->classes)
        if (class->is_placeable && stw_could_take(scene, offering, class) && !stw_why_no_node_for(scene, class, true) &&
            !stw_is_refused(scene, class) && !stw_is_outweighed(usage, stw_seller_of(scene, offering), class) &&
            !stw_missed_min_values(scene, offering, NULL, &(stw_party){class, 1}, 1))
            return true;
    return false;
}

bool stw_all_launches_have_a_cause(const stw_limit_usage *usage)
{
    if (usage->scene->pools.overflow)
        STW_EACH_OFFERING (offering, usage->scene)
            if (usage->offerings[offering.index].added && stw_seller_of(usage->scene, offering) &&
                !stw_some_pod_could_cause(usage, offering))
                return false;
    return true;
}

stw_offering_id stw_nearest_offering(const stw_limit_usage *usage, const stw_group *group, const stw_class *class)
{
    const stw_scene *scene = usage->scene;
    stw_offering_id nearest = group->usual;
    int best = -1;

    STW_EACH (offering, group->pool ? group->pool->for_sale : (stw_offering_ids){0}) {
        stw_model_id model = stw_model_of_offering(scene, *offering);
        bool is_reached = stw_set_has(class->reach, model);
        int merit = stw_set_has(class->static_verdicts->by_filter[STW_NODE_AFFINITY], model) + is_reached;

        STW_EACH (need, class->asks->needs)
            merit += 2 * (is_reached && need->amount <= stw_fresh_room(scene, *offering, need->resource));
        merit += is_reached && !stw_pool_limit_against(usage, *offering);
        if (merit > best) {
            best = merit;
            nearest = *offering;
        }
    }
    return nearest;
}
