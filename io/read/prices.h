/* The CSV file of --prices. */
#pragma once

#include "planners/policy.h"

/* Adds the file's rows to `policy->prices`, in the arena. The path "-" is standard input. */
void stw_read_prices(stw_arena *arena, const char *path, stw_policy *policy);
void stw_read_prices_bytes(stw_arena *arena, const void *bytes, size_t size, const char *name, stw_policy *policy);
