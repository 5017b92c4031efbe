/* CEL's grammar. */
#pragma once

#include "kernel/cel/tree.h"

/* Fails, and says why, if the expression is malformed or outside what we read. */
const stw_cel_node *stw_cel_parse(stw_cel_builder *builder, stw_str expression);
