/* The answer of `groups`. */
#pragma once

#include "kernel/state/objects.h"
#include "planners/documents/diagnosis.h"

typedef struct {
    stw_node_group object; /* as declared, or as it would have to be */
    size_t members;
} stw_group_entry;

typedef struct {
    STW_LIST(stw_group_entry) groups; /* by name */
    stw_warnings warnings;
} stw_group_list;
