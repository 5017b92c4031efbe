/* NoSchedule and NoExecute taints. Each distinct list of taints is filed under its rarest, and is judged only for the
 * lists of tolerations that name that one. */
#include "kernel/filters/filter.h"
#include "kernel/state/matching.h"

typedef struct {
    const stw_topology *lists; /* of taints */
    const stw_node_set *open_to_all;
    stw_map by_key, by_value; /* the domains that are filed under a taint */
} taint_index;

static bool keeps_pods_off(const stw_taint *taint)
{
    return taint->effect == STW_NO_SCHEDULE || taint->effect == STW_NO_EXECUTE;
}

/* Null if none keeps pods off. */
static const stw_taint *rarest(const stw_map *tallies, const stw_taint *taints)
{
    const stw_taint *best = NULL;
    size_t least = SIZE_MAX;

    STW_EACH_OF (taint, taints) {
        size_t tally = STW_MAP_GET(tallies, taint->key, taint->value).number;

        if (keeps_pods_off(taint) && tally < least) {
            least = tally;
            best = taint;
        }
    }
    return best;
}

static void file_domain(stw_arena *arena, stw_map_value *shelf, uint32_t domain)
{
    stw_numbers *domains = shelf->pointer = shelf->pointer ? shelf->pointer : STW_NEW(arena, stw_numbers, 1);

    STW_PUSH(arena, *domains, domain);
}

static taint_index index_taints(stw_builder *builder)
{
    stw_arena *arena = builder->arena;
    const stw_topology *lists = stw_taints_topology(&builder->index);
    taint_index index = {.lists = lists};
    stw_map tallies = {0};

    for (uint32_t domain = 0; domain < lists->domain_count; domain++)
        STW_EACH_OF (taint, (const stw_taint *)lists->values[domain])
            STW_MAP_AT(arena, &tallies, taint->key, taint->value)->number++;
    for (uint32_t domain = 0; domain < lists->domain_count; domain++) {
        const stw_taint *taint = rarest(&tallies, lists->values[domain]);

        if (!taint)
            continue;
        file_domain(arena, STW_MAP_AT(arena, &index.by_value, taint->key, taint->value), domain);
        file_domain(arena, STW_MAP_AT(arena, &index.by_key, taint->key, 0), domain);
        stw_draft_add_domain(&builder->index, lists, domain);
    }
    index.open_to_all = stw_complement(&builder->index.sets, stw_draft_finish(&builder->index.sets));
    return index;
}

static const taint_index *taint_index_of(stw_builder *builder)
{
    static const char topic;
    stw_map_value *known = STW_MEMO(builder, &topic, 0);

    if (!known->constant) {
        taint_index index = index_taints(builder);

        known->constant = STW_COPY(builder->arena, &index, 1);
    }
    return known->constant;
}

static void draft_if_tolerated(stw_builder *builder, const taint_index *index, const stw_toleration *tolerations,
                               uint32_t domain)
{
    if (stw_tolerates_all(tolerations, index->lists->values[domain]))
        stw_draft_add_domain(&builder->index, index->lists, domain);
}

/* Drafts the models that the tolerations allow, of those whose rarest taint this one may tolerate. */
static void draft_opened_by(stw_builder *builder, const taint_index *index, const stw_toleration *tolerations,
                            const stw_toleration *one)
{
    const stw_numbers *domains = one->operation == STW_EXISTS
                                     ? STW_MAP_GET(&index->by_key, one->key, 0).pointer
                                     : STW_MAP_GET(&index->by_value, one->key, one->value).pointer;

    if (!one->key)
        for (uint32_t domain = 0; domain < index->lists->domain_count; domain++)
            draft_if_tolerated(builder, index, tolerations, domain);
    else if (domains)
        STW_EACH (domain, *domains)
            draft_if_tolerated(builder, index, tolerations, *domain);
}

static const stw_node_set *admit(stw_builder *builder, const stw_class *class)
{
    const taint_index *index = taint_index_of(builder);
    const stw_toleration *tolerations = class->shape->tolerations;
    stw_map_value *known = STW_MEMO(builder, &stw_taint_toleration, tolerations);

    if (!known->constant) {
        stw_draft_add_set(&builder->index.sets, index->open_to_all);
        STW_EACH_OF (toleration, tolerations)
            draft_opened_by(builder, index, tolerations, toleration);
        known->constant = stw_draft_finish(&builder->index.sets);
    }
    return known->constant;
}

static uintptr_t key(stw_builder *builder, const stw_class *class)
{
    (void)builder;
    return (uintptr_t) class->shape->tolerations;
}

const stw_filter stw_taint_toleration = {"TaintToleration", .key = key, .admit = admit,
                                         .refusal = STW_UNTOLERATED_TAINT};
