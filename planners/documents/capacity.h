/* The answer of `capacity`. */
#pragma once

#include "planners/documents/explanation.h"

typedef struct {
    stw_str node;
    size_t copies;
} stw_node_copies;

typedef struct {
    stw_workload_name of;
    size_t copies;
    STW_LIST(stw_node_copies) nodes; /* those that take any, by name */
    const stw_refusal_details *next; /* what stops one more */
    stw_warnings warnings;
} stw_capacity;
