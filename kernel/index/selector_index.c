#include "kernel/index/selector_index.h"

#include "kernel/index/census.h"

typedef struct shelved {
    const struct shelved *below;
    uint32_t number, height;
} shelved;

/* Shelves stand in aisles. An aisle is named by a namespace, by the key or the value of a namespace's label, or by null
 * for any namespace. A selector stands on the shelf of each value of one of its In requirements, on that of the key of
 * an Exists, or else on the shelf of no label. Two names that coincide only cost a needless candidate. */
static uintptr_t shelf_name(stw_str aisle, stw_str key)
{
    return (uintptr_t)key + 31 * (uintptr_t)aisle;
}

/* The shelf's newest entry, which leads to the others; null for an empty shelf. */
static const shelved *shelf_of(const stw_selector_index *index, stw_str aisle, stw_label label)
{
    return STW_MAP_GET(&index->shelves, label.value, shelf_name(aisle, label.key)).constant;
}

static void shelve(stw_arena *arena, stw_selector_index *index, stw_str aisle, stw_label label, uint32_t number)
{
    stw_map_value *known = STW_MAP_AT(arena, &index->shelves, label.value, shelf_name(aisle, label.key));
    const shelved *below = known->constant;
    shelved *entry = known->pointer = STW_NEW(arena, shelved, 1);

    *entry = (shelved){below, number, below ? below->height + 1 : 1};
}

static size_t height_of(const shelved *shelf)
{
    return shelf ? shelf->height : 0;
}

/* How crowded the shelves of a requirement are. A key counts as a little fuller than a value, since more pods have it.
 * SIZE_MAX for one that a pod may meet without the label. */
static size_t crowd_of(const stw_selector_index *index, stw_str aisle, const stw_requirement *requirement)
{
    size_t crowd = 0;

    if (requirement->operation == STW_EXISTS)
        return 1 + height_of(shelf_of(index, aisle, (stw_label){requirement->key, NULL}));
    if (requirement->operation != STW_IN)
        return SIZE_MAX;
    STW_EACH_OF (value, requirement->values)
        crowd += height_of(shelf_of(index, aisle, (stw_label){requirement->key, *value}));
    return crowd;
}

/* The requirement whose shelves are the emptiest, so that a label which many selectors share is passed over. */
static const stw_requirement *rarest(const stw_selector_index *index, stw_str aisle, const stw_requirement *selector)
{
    const stw_requirement *best = NULL;
    size_t least = SIZE_MAX;

    if (STW_LENGTH(selector) == 1 && selector->operation == STW_IN)
        return selector;
    STW_EACH_OF (requirement, selector) {
        size_t crowd = crowd_of(index, aisle, requirement);

        if (crowd < least) {
            least = crowd;
            best = requirement;
        }
    }
    return best;
}

static void shelve_under(stw_arena *arena, stw_selector_index *index, stw_str aisle, const stw_requirement *requirement,
                         uint32_t number)
{
    if (requirement->operation == STW_IN) {
        STW_EACH_OF (value, requirement->values)
            shelve(arena, index, aisle, (stw_label){requirement->key, *value}, number);
    } else {
        index->has_key_shelves = true;
        shelve(arena, index, aisle, (stw_label){requirement->key, NULL}, number);
    }
}

void stw_selector_index_add(stw_arena *arena, stw_selector_index *index, stw_str namespace_name,
                            const stw_requirement *selector, uint32_t number)
{
    const stw_requirement *requirement = rarest(index, namespace_name, selector);

    index->spans_namespaces |= !namespace_name;
    if (requirement)
        shelve_under(arena, index, namespace_name, requirement, number);
    else if (selector)
        shelve(arena, index, namespace_name, (stw_label){0}, number);
}

void stw_selector_index_add_across(stw_arena *arena, stw_selector_index *index,
                                   const stw_requirement *namespace_selector, const stw_requirement *selector,
                                   uint32_t number)
{
    static const char tally[] = ""; /* an aisle that no search enters, which tells how crowded the others are */
    const stw_requirement *requirement = rarest(index, tally, namespace_selector);

    if (!requirement) {
        stw_selector_index_add(arena, index, NULL, selector, number);
        return;
    }
    index->reads_namespace_labels = true;
    shelve_under(arena, index, tally, requirement, number);
    if (requirement->operation == STW_EXISTS)
        stw_selector_index_add(arena, index, requirement->key, selector, number);
    else
        STW_EACH_OF (value, requirement->values)
            stw_selector_index_add(arena, index, *value, selector, number);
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

static void take_aisle(stw_arena *arena, const stw_selector_index *index, stw_str aisle, const stw_label *labels,
                       stw_numbers *found)
{
    take_shelf(arena, shelf_of(index, aisle, (stw_label){0}), found);
    STW_EACH_OF (label, labels) {
        take_shelf(arena, shelf_of(index, aisle, *label), found);
        if (index->has_key_shelves)
            take_shelf(arena, shelf_of(index, aisle, (stw_label){label->key, NULL}), found);
    }
}

void stw_selector_index_find_across(stw_arena *arena, const stw_selector_index *index, stw_str namespace_name,
                                    const stw_label *namespace_labels, const stw_label *labels, stw_numbers *found)
{
    size_t kept = 0;

    found->count = 0;
    if (!index->shelves.count)
        return;
    if (namespace_name)
        take_aisle(arena, index, namespace_name, labels, found);
    if (index->spans_namespaces)
        take_aisle(arena, index, NULL, labels, found);
    STW_EACH_OF (label, namespace_labels) {
        take_aisle(arena, index, label->key, labels, found);
        take_aisle(arena, index, label->value, labels, found);
    }
    STW_SORT(*found, stw_by_id);
    STW_EACH (number, *found)
        if (!kept || *number != found->items[kept - 1])
            found->items[kept++] = *number;
    found->count = kept;
}

void stw_selector_index_find(stw_arena *arena, const stw_selector_index *index, stw_str namespace_name,
                             const stw_label *labels, stw_numbers *found)
{
    stw_selector_index_find_across(arena, index, namespace_name, NULL, labels, found);
}
