/* The answer of `fit`. */
#pragma once

#include "planners/documents/diagnosis.h"

typedef struct {
    stw_names pods, nodes; /* by name */
    stw_diagnosis diagnosis;
} stw_fit_class;

typedef struct {
    STW_LIST(stw_fit_class) classes; /* by their first pod */
    stw_warnings warnings;
} stw_fit;
