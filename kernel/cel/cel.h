/* The part of the Common Expression Language that device selectors use. */
#pragma once

#include "kernel/state/devices.h"

/* A parsed expression. It is read-only, so threads may share it. */
typedef struct stw_cel_program stw_cel_program;

/* Returns null, and says why, if the expression is malformed, too large, or outside what we know of the language. */
const stw_cel_program *stw_cel_compile(stw_arena *arena, stw_str expression, const char **why_not);

/* False only if the verdict cannot depend on any attribute of this name, in any domain. */
bool stw_cel_may_read(const stw_cel_program *program, stw_str attribute_name);

typedef enum {
    STW_CEL_FALSE,
    STW_CEL_TRUE,
    STW_CEL_ERROR,  /* as in Kubernetes: it has no value, or one that is no boolean */
    STW_CEL_UNKNOWN /* we cannot tell: it takes too many steps, or meets a value that we do not model */
} stw_cel_verdict;

/* Reads only the device's attributes, its capacities' names and quantities, and whether it is shareable. For the last
 * two verdicts it says why, in the arena. */
stw_cel_verdict stw_cel_judge(stw_arena *arena, const stw_cel_program *program, stw_str driver,
                              const stw_device *device, const char **why);
