/* A provider is a pod that another's required affinity asks for. */
#pragma once

#include "planners/course/batches.h"

/* Moves each batch that provides for an earlier one to just before it. The others keep their order, and a cycle is cut
 * where it closes. */
void stw_put_providers_first(stw_arena *arena, stw_batches *batches);
