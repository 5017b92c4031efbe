#include "planners/savings/twins.h"

#include <math.h>

#include "kernel/state/matching.h"
#include "planners/scene/node_traits.h"
#include "planners/tuning.h"

#define TWIN_LABEL "stowage/group"

static const char *const sized_by[] = {"cpu", "memory", "pods"};

enum {
    SIZES = STW_COUNT_OF(sized_by)
};

/* A group, and what its nodes must hold. */
typedef struct {
    stw_arena *arena;
    const stw_scene *scene;
    const stw_group *group;
    const stw_template *template;
    double total[SIZES], daemons[SIZES];
} original;

typedef struct {
    const stw_instance_type *type;
    double price, estimate;
} candidate;

bool stw_has_accelerators(const stw_scene *scene, const stw_group *group)
{
    STW_EACH (member, group->members)
        if (stw_gpus_of(scene->census->nodes[*member]) ||
            scene->census->nodes[*member]->flags & STW_NODE_HAS_ACCELERATORS)
            return true;
    return false;
}

bool stw_tells_types_apart(const stw_state *state, stw_str key)
{
    key = stw_stable_key(state->interner, key);
    if (stw_is(key, STW_INSTANCE_TYPE_LABEL))
        return true;
    if (strstr(key, "kubernetes.io/") || stw_starts_with(key, STW_KARPENTER))
        return false;
    STW_EACH_ROW (stw_instance_type, type, state, STW_INSTANCE_TYPES)
        if (stw_label_value(type->labels, key))
            return true;
    return stw_starts_with(key, "karpenter.") && (strstr(key, "/instance-") || strstr(key, "/sku-"));
}

static void add_pod(double *sums, const stw_pod *pod)
{
    for (size_t index = 0; index < SIZES; index++)
        sums[index] += index == SIZES - 1 ? 1 : (double)stw_amount_named(stw_held_by(pod), sized_by[index]);
}

static original measure(stw_arena *arena, const stw_scene *scene, const stw_group *group)
{
    original own = {arena, scene, group, .template = stw_template_of_offering(scene, group->usual)};

    STW_EACH (pod, own.template->pods)
        add_pod(own.daemons, pod);
    STW_EACH (member, group->members)
        STW_EACH_RESIDENT (pod, scene->census, *member)
            if (!stw_pod_has(scene->census->pods[pod], STW_POD_DAEMON | STW_POD_MIRROR))
                add_pod(own.total, scene->census->pods[pod]);
    return own;
}

/* With half a node to spare, since no packing is perfect. */
static double estimate(const original *own, const stw_amount *allocatable, double price)
{
    double nodes = 0;

    for (size_t index = 0; index < SIZES; index++) {
        double room = (double)stw_amount_named(allocatable, sized_by[index]) - own->daemons[index];

        nodes = room > 0 ? fmax(nodes, own->total[index] / room) : INFINITY;
    }
    return price * fmax(nodes + 0.5, 1);
}

/* In the group's zone and at its capacity type; for a group with no zone, the dearest. NAN if it is not sold so. */
static double price_beside(const original *own, const stw_instance_type *type)
{
    const char *capacity_type = stw_capacity_type_of(&own->template->node);
    stw_str zone = stw_zone_of(&own->template->node);
    double dearest = NAN;

    STW_EACH_OF (listing, type->listings)
        if (stw_is(listing->capacity_type, capacity_type) && (!zone || !listing->zone || listing->zone == zone))
            dearest = fmax(dearest, listing->price >= 0 ? listing->price
                                                        : stw_listed_price(own->scene->policy, type->key, capacity_type,
                                                                           listing->zone));
    return dearest;
}

/* A node that names no architecture or system is taken to be of the usual ones. */
static bool runs_the_same_images(const original *own, const stw_instance_type *type)
{
    static const char *const usual[][2] = {{"kubernetes.io/arch", "amd64"}, {"kubernetes.io/os", "linux"}};

    for (size_t index = 0; index < STW_COUNT_OF(usual); index++) {
        stw_str key = stw_intern_text(own->scene->state->interner, usual[index][0]);
        stw_str ours = stw_label_value(own->template->node.labels, key), its = stw_label_value(type->labels, key);

        if (its && !stw_is(its, ours ? ours : usual[index][1]))
            return false;
    }
    return true;
}

static const stw_label *labels_of_twin(const original *own, const stw_instance_type *type, const stw_label *selector)
{
    const stw_state *state = own->scene->state;
    stw_label named = {stw_intern_text(state->interner, STW_INSTANCE_TYPE_LABEL), type->key};
    STW_LIST(stw_label) kept = {0};

    STW_EACH_OF (label, own->template->node.labels)
        if (!stw_is(label->key, STW_HOSTNAME_LABEL) && !stw_tells_types_apart(state, label->key))
            STW_PUSH(own->arena, kept, *label);

    const stw_label *layers[] = {STW_INTERN_LIST(state->interner, kept.items, kept.count),
                                 STW_INTERN_LIST(state->interner, &named, 1), selector};
    const stw_label *labels = type->labels;

    for (size_t index = 0; index < STW_COUNT_OF(layers); index++)
        labels = stw_merge_labels(state->interner, own->arena, labels, layers[index]);
    return labels;
}

/* A declared template starts with the pods of the input's DaemonSets alone, so the others come off its room. */
static const stw_amount *room_of_twin(const original *own, const stw_instance_type *type)
{
    const stw_state *state = own->scene->state;
    STW_LIST(stw_amount) room = {0};

    STW_EACH_OF (amount, type->allocatable) {
        int64_t left = amount->amount;

        STW_EACH (pod, own->template->pods)
            if (!stw_state_controller(state, STW_DAEMON_SETS, pod->shape, own->arena))
                left -= STW_MIN(
                    left, stw_is(amount->resource, "pods") ? 1 : stw_amount_of(stw_held_by(pod), amount->resource));
        if (left)
            STW_PUSH(own->arena, room, (stw_amount){amount->resource, left});
    }
    return STW_INTERN_LIST(state->interner, room.items, room.count);
}

static stw_twin twin_of(const original *own, const candidate *chosen)
{
    stw_interner *interner = own->scene->state->interner;
    const char *lead = own->group->declared ? "0-" : ""; /* both selectors take its nodes, and the first by name wins */
    stw_str name =
        stw_intern_text(interner, stw_format(own->arena, "%s%s-%s", lead, own->group->name, chosen->type->key));
    stw_label mark = {stw_intern_text(interner, TWIN_LABEL), name};
    const stw_label *selector = STW_INTERN_LIST(interner, &mark, 1);
    stw_node node = {.labels = labels_of_twin(own, chosen->type, selector),
                     .taints = own->template->node.taints,
                     .allocatable = room_of_twin(own, chosen->type),
                     .capacity = chosen->type->capacity,
                     .created = STW_NO_TIME,
                     .readiness_changed = STW_NO_TIME,
                     .newest = STW_NO_TIME};

    return (stw_twin){{.key = name,
                       .node_selector = selector,
                       .template_node = stw_intern(interner, &node, sizeof node),
                       .mismatch_since = STW_NO_TIME,
                       .price = chosen->price,
                       .max_size = STW_UNLIMITED,
                       .priority = (int32_t)own->group->priority,
                       .target_size = -1},
                      own->group->name,
                      chosen->type->key};
}

static int cheapest_first(const void *one, const void *other)
{
    const candidate *first = one, *second = other;

    return first->estimate != second->estimate ? STW_ORDER(first->estimate, second->estimate)
                                               : stw_by_name(first->type, second->type);
}

static void propose_for(const original *own, stw_twins *twins)
{
    double present =
        estimate(own, own->template->node.allocatable, stw_offering_at(own->scene, own->group->usual)->price);
    STW_LIST(candidate) candidates = {0};

    STW_EACH_ROW (stw_instance_type, type, own->scene->state, STW_INSTANCE_TYPES) {
        candidate each = {type, .price = price_beside(own, type)};

        each.estimate = estimate(own, type->allocatable, each.price);
        if (each.estimate < present && type->key != stw_instance_type_of(&own->template->node) &&
            runs_the_same_images(own, type) &&
            !stw_gpus_of(&(stw_node){.labels = type->labels, .allocatable = type->allocatable}))
            STW_PUSH(own->arena, candidates, each);
    }
    STW_SORT(candidates, cheapest_first);
    candidates.count = STW_MIN(candidates.count, STW_TYPES_FOR_A_GROUP);
    STW_EACH (each, candidates) {
        stw_twin twin = twin_of(own, each);

        if (stw_group_named(own->scene, twin.group.key) == STW_NONE)
            STW_PUSH(own->arena, *twins, twin);
    }
}

stw_twins stw_propose_twins(stw_arena *arena, const stw_scene *scene)
{
    stw_twins twins = {0};

    STW_EACH (group, scene->groups.list) {
        if (group->pool || !group->members.count || !stw_offering_at(scene, group->usual)->has_template ||
            stw_has_accelerators(scene, group))
            continue;

        original own = measure(arena, scene, group);

        propose_for(&own, &twins);
    }
    return twins;
}
