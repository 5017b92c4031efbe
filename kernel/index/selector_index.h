/* Finds, among thousands of pod selectors, the few that may take a pod. */
#pragma once

#include "kernel/base/list.h"
#include "kernel/base/map.h"
#include "kernel/state/values.h"

typedef STW_LIST(uint32_t) stw_numbers;

/* All zeros is an empty index. */
typedef struct {
    stw_map shelves;
    bool spans_namespaces, reads_namespace_labels, has_key_shelves;
} stw_selector_index;

/* Files a number under a selector. A null namespace stands for any. */
void stw_selector_index_add(stw_arena *arena, stw_selector_index *index, stw_str namespace_name,
                            const stw_requirement *selector, uint32_t number);

/* Sets `found` to the numbers, rising and each once, of every selector that takes such a pod. It may add some that do
 * not, so the caller tests each. */
void stw_selector_index_find(stw_arena *arena, const stw_selector_index *index, stw_str namespace_name,
                             const stw_label *labels, stw_numbers *found);

/* The same two, for a selector that holds in the namespaces which another selects by their labels. */
void stw_selector_index_add_across(stw_arena *arena, stw_selector_index *index,
                                   const stw_requirement *namespace_selector, const stw_requirement *selector,
                                   uint32_t number);
void stw_selector_index_find_across(stw_arena *arena, const stw_selector_index *index, stw_str namespace_name,
                                    const stw_label *namespace_labels, const stw_label *labels, stw_numbers *found);
