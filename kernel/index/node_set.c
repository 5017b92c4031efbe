#include "kernel/index/node_set.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static void draft_word(stw_set_maker *maker, uint32_t word, uint64_t bits)
{
    if (!bits)
        return;
    maker->draft[word] |= bits;
    maker->draft_first = maker->draft_end ? STW_MIN(maker->draft_first, word) : word;
    maker->draft_end = STW_MAX(maker->draft_end, word + 1);
}

void stw_draft_add(stw_set_maker *maker, stw_model_id model)
{
    draft_word(maker, model / 64, stw_bit(model));
}

void stw_draft_add_set(stw_set_maker *maker, const stw_node_set *set)
{
    for (uint32_t word = set->first; word < set->end; word++)
        draft_word(maker, word, stw_set_word(set, word));
}

const stw_node_set *stw_draft_finish(stw_set_maker *maker)
{
    uint32_t first = maker->draft_first, end = maker->draft_end;
    uint64_t *words = &maker->draft[first];
    size_t size = (end - first) * sizeof *words;
    const stw_node_set *set = NULL;

    for (uint64_t hash = XXH3_64bits(words, size); !set; hash++) {
        stw_map_value *known = STW_MAP_AT(maker->arena, &maker->by_content, (uint64_t)first << 32 | end, hash);

        if (!known->pointer) {
            stw_node_set *made = stw_allocate(maker->arena, 1, sizeof *made + size);

            *made = (stw_node_set){first, end, 0};
            for (size_t word = 0; word < end - first; word++)
                made->size += stw_count_bits(made->words[word] = words[word]);
            known->pointer = made;
        }
        if (memcmp(((const stw_node_set *)known->pointer)->words, words, size) == 0)
            set = known->pointer;
    }
    memset(words, 0, size);
    maker->draft_first = maker->draft_end = 0;
    return set;
}

void stw_set_maker_start(stw_set_maker *maker, stw_arena *arena, size_t model_count)
{
    *maker = (stw_set_maker){.arena = arena, .draft = STW_NEW(arena, uint64_t, stw_words_for(model_count))};
    maker->none = stw_draft_finish(maker);
    for (stw_model_id model = 0; model < model_count; model++)
        stw_draft_add(maker, model);
    maker->all = stw_draft_finish(maker);
}

const stw_node_set *stw_intersect(stw_set_maker *maker, const stw_node_set *one, const stw_node_set *other)
{
    if (one == maker->all || other == maker->all || one == other)
        return one == maker->all ? other : one;

    stw_map_value *known = STW_MAP_AT(maker->arena, &maker->intersections, one, other);

    if (!known->constant) {
        for (uint32_t word = STW_MAX(one->first, other->first); word < STW_MIN(one->end, other->end); word++)
            draft_word(maker, word, stw_set_word(one, word) & stw_set_word(other, word));
        known->constant = stw_draft_finish(maker);
    }
    return known->constant;
}

const stw_node_set *stw_unite(stw_set_maker *maker, const stw_node_set *one, const stw_node_set *other)
{
    if (one == maker->none || other == maker->none || one == other)
        return one == maker->none ? other : one;

    stw_map_value *known = STW_MAP_AT(maker->arena, &maker->unions, one, other);

    if (!known->constant) {
        stw_draft_add_set(maker, one);
        stw_draft_add_set(maker, other);
        known->constant = stw_draft_finish(maker);
    }
    return known->constant;
}

const stw_node_set *stw_complement(stw_set_maker *maker, const stw_node_set *set)
{
    for (uint32_t word = maker->all->first; word < maker->all->end; word++)
        draft_word(maker, word, stw_set_word(maker->all, word) & ~stw_set_word(set, word));
    return stw_draft_finish(maker);
}
