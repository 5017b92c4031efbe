/* Values as people write them. The text lives in the arena. */
#pragma once

#include "kernel/state/values.h"

/* "NoSchedule"; "" for no effect, and "Other" for one that we don't know. */
const char *stw_effect_name(stw_effect effect);

/* "key=value:NoSchedule" */
const char *stw_taint_text(stw_arena *arena, const stw_taint *taint);

/* As -l takes them: "pool=a", "app=web,tier in (a,b)". */
const char *stw_requirement_text(stw_arena *arena, const stw_requirement *requirement);
const char *stw_selector_text(stw_arena *arena, const stw_requirement *selector);

/* A quantity that reads back as the same amount: "7910m", "30Gi". */
const char *stw_exact_amount(stw_arena *arena, stw_str resource, int64_t amount);

/* One for the eye: "7.91", "29.5Gi". Bytes are rounded down to two decimals. */
const char *stw_rough_amount(stw_arena *arena, stw_str resource, int64_t amount);
