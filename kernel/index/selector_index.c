#include "kernel/index/selector_index.h"

#include "kernel/index/census.h"

typedef struct shelved {
    const struct shelved *below;
    uint32_t number, height;
} shelved;

/* A selector stands on the shelf of each value of one of its In requirements, or on the shelf of no label. Two labels
 * that share a shelf only cost a needless candidate. */
static uintptr_t shelf_name(stw_str namespace_name, stw_str key)
{
    return (uintptr_t)key + 31 * (uintptr_t)namespace_name;
}

/* The shelf's newest entry, which leads to the others; null for an empty shelf. */
static const shelved *shelf_of(const stw_selector_index *index, stw_str namespace_name, stw_label label)
{
    return STW_MAP_GET(&index->shelves, label.value, shelf_name(namespace_name, label.key)).constant;
}

static void shelve(stw_arena *arena, stw_selector_index *index, stw_str namespace_name, stw_label label,
                   uint32_t number)
{
    stw_map_value *known = STW_MAP_AT(arena, &index->shelves, label.value, shelf_name(namespace_name, label.key));
    const shelved *below = known->constant;
    shelved *entry = known->pointer = STW_NEW(arena, shelved, 1);

    *entry = (shelved){below, number, below ? below->height + 1 : 1};
}

/* The In requirement whose shelves are the emptiest, so that a label which many selectors share is passed over. */
static const stw_requirement *rarest(const stw_selector_index *index, stw_str namespace_name,
                                     const stw_requirement *selector)
{
    const stw_requirement *best = NULL;
    size_t least = SIZE_MAX;

    STW_EACH_OF (requirement, selector) {
        size_t crowd = 0;

        if (requirement->operation != STW_IN)
            continue;
        if (STW_LENGTH(selector) == 1)
            return requirement;
        STW_EACH_OF (value, requirement->values) {
            const shelved *shelf = shelf_of(index, namespace_name, (stw_label){requirement->key, *value});

            crowd += shelf ? shelf->height : 0;
        }
        if (crowd < least) {
            least = crowd;
            best = requirement;
        }
    }
    return best;
}

void stw_selector_index_add(stw_arena *arena, stw_selector_index *index, stw_str namespace_name,
                            const stw_requirement *selector, uint32_t number)
{
    const stw_requirement *requirement = rarest(index, namespace_name, selector);

    index->spans_namespaces |= !namespace_name;
    if (requirement)
        STW_EACH_OF (value, requirement->values)
            shelve(arena, index, namespace_name, (stw_label){requirement->key, *value}, number);
    else if (selector)
        shelve(arena, index, namespace_name, (stw_label){0}, number);
}

static void take_shelf(stw_arena *arena, const shelved *entry, stw_numbers *found)
{
    if (!entry)
        return;
    STW_RESERVE(arena, *found, entry->height);

    uint32_t *numbers = &found->items[found->count];

    for (found->count += entry->height; entry; entry = entry->below)
        numbers[entry->height - 1] = entry->number;
}

static void take_shelves(stw_arena *arena, const stw_selector_index *index, stw_str namespace_name,
                         const stw_label *labels, stw_numbers *found)
{
    take_shelf(arena, shelf_of(index, namespace_name, (stw_label){0}), found);
    STW_EACH_OF (label, labels)
        take_shelf(arena, shelf_of(index, namespace_name, *label), found);
}

void stw_selector_index_find(stw_arena *arena, const stw_selector_index *index, stw_str namespace_name,
                             const stw_label *labels, stw_numbers *found)
{
    size_t kept = 0;

    found->count = 0;
    if (!index->shelves.count)
        return;
    if (namespace_name)
        take_shelves(arena, index, namespace_name, labels, found);
    if (index->spans_namespaces)
        take_shelves(arena, index, NULL, labels, found);
    STW_SORT(*found, stw_by_id);
    STW_EACH (number, *found)
        if (!kept || *number != found->items[kept - 1])
            found->items[kept++] = *number;
    found->count = kept;
}
