/* The zone and region labels of the volumes behind a pod's named claims. */
#include <ctype.h>

#include "kernel/filters/filter.h"

/* Each label that a volume may carry, and the one to read on a node that lacks it. */
static const struct {
    const char *key, *fallback;
} zone_labels[] = {
    {"failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"},
    {"failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"},
    {"topology.kubernetes.io/zone", "topology.kubernetes.io/zone"},
    {"topology.kubernetes.io/region", "topology.kubernetes.io/region"},
};

/* The parts of "a__b", or null if any is empty. */
static const stw_str *split_zones(stw_builder *builder, const char *text)
{
    STW_LIST(stw_str) zones = {0};

    for (const char *separator = text; separator; text = separator ? separator + 2 : text) {
        separator = strstr(text, "__");

        const char *end = separator ? separator : text + strlen(text);

        while (text < end && isspace((unsigned char)*text))
            text++;
        while (text < end && isspace((unsigned char)end[-1]))
            end--;
        if (text == end)
            return NULL;
        STW_PUSH(builder->arena, zones, stw_intern(builder->state->interner, text, (size_t)(end - text)));
    }
    return STW_INTERN_LIST(builder->state->interner, zones.items, zones.count);
}

static const stw_node_set *nodes_where(stw_builder *builder, const char *key, stw_operator operation,
                                       const stw_str *values)
{
    return stw_nodes_meeting(&builder->index,
                             &(stw_requirement){stw_intern_text(builder->state->interner, key), values, operation});
}

static const stw_node_set *nodes_in(stw_builder *builder, size_t row, stw_str value)
{
    stw_set_maker *sets = &builder->index.sets;
    const stw_str *zones = split_zones(builder, value);
    const stw_node_set *unlabelled = sets->all;

    if (!zones)
        return sets->all;
    for (size_t each = 0; each < STW_COUNT_OF(zone_labels); each++)
        unlabelled =
            stw_intersect(sets, unlabelled, nodes_where(builder, zone_labels[each].key, STW_DOES_NOT_EXIST, NULL));

    const stw_node_set *by_key = nodes_where(builder, zone_labels[row].key, STW_IN, zones);
    const stw_node_set *without_key = nodes_where(builder, zone_labels[row].key, STW_DOES_NOT_EXIST, NULL);
    const stw_node_set *by_fallback = nodes_where(builder, zone_labels[row].fallback, STW_IN, zones);

    return stw_unite(sets, stw_unite(sets, unlabelled, by_key), stw_intersect(sets, without_key, by_fallback));
}

const stw_node_set *stw_nodes_in_zones(stw_builder *builder, const stw_label *labels)
{
    stw_map_value *known = STW_MEMO(builder, &stw_volume_zone, labels);

    if (!known->constant) {
        known->constant = builder->index.sets.all;
        STW_EACH_OF (label, labels)
            for (size_t row = 0; row < STW_COUNT_OF(zone_labels); row++)
                if (stw_is(label->key, zone_labels[row].key))
                    known->constant =
                        stw_intersect(&builder->index.sets, known->constant, nodes_in(builder, row, label->value));
    }
    return known->constant;
}

static stw_traits prepare(stw_builder *builder, stw_class *class)
{
    bool may_refuse = false;

    STW_EACH_OF (use, class->details->pvcs) {
        const stw_pvc_record *claim = class->constraints->pvcs.items[use - class->details->pvcs];

        if (use->owner_uid || !claim)
            continue;
        if (claim->volume)
            class->reach = stw_intersect(&builder->index.sets, class->reach, claim->volume->zones);
        may_refuse |= !claim->volume || claim->volume->zones != builder->index.sets.all;
    }
    return may_refuse ? STW_ALL_TRAITS : STW_NEVER_REFUSES;
}

static stw_refusal test(const stw_simulation *sim, const stw_class *class, stw_node_id node)
{
    STW_EACH_OF (use, class->details->pvcs) {
        const stw_volume_record *volume =
            stw_volume_of(sim, class->constraints->pvcs.items[use - class->details->pvcs]);

        if (!use->owner_uid && volume && !stw_set_has(volume->zones, sim->models[node]))
            return STW_OUTSIDE_VOLUME_ZONE;
    }
    return STW_FITS;
}

const stw_filter stw_volume_zone = {"VolumeZone", .prepare = prepare, .test = test,
                                    .same_on_model = stw_same_on_any_model};
