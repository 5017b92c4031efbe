#include "kernel/selector_index.h"

#include "kernel/census.h"

/* A selector stands on the shelf of each value of one of its In requirements, or on the shelf of no label. Two labels
 * that share a shelf only cost a needless candidate. */
static uintptr_t shelf_name(stw_str namespace_name, stw_str key)
{
    return (uintptr_t)key + 31 * (uintptr_t)namespace_name;
}

static const stw_numbers *shelf_of(const stw_selector_index *index, stw_str namespace_name, stw_label label)
{
    return STW_MAP_GET(&index->shelves, label.value, shelf_name(namespace_name, label.key)).pointer;
}

static void shelve(stw_arena *arena, stw_selector_index *index, stw_str namespace_name, stw_label label,
                   uint32_t number)
{
    stw_map_value *known = STW_MAP_AT(arena, &index->shelves, label.value, shelf_name(namespace_name, label.key));

    if (!known->pointer)
        known->pointer = STW_NEW(arena, stw_numbers, 1);

    stw_numbers *shelf = known->pointer;

    STW_PUSH(arena, *shelf, number);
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
        STW_EACH_OF (value, requirement->values) {
            const stw_numbers *shelf = shelf_of(index, namespace_name, (stw_label){requirement->key, *value});

            crowd += shelf ? shelf->count : 0;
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

static void take_shelf(stw_arena *arena, const stw_numbers *shelf, stw_numbers *found)
{
    if (shelf)
        STW_EACH (number, *shelf)
            STW_PUSH(arena, *found, *number);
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
