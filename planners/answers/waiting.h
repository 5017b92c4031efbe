/* The demand that Kueue holds back, for which no plan keeps or adds room. */
#pragma once

#include "kernel/index/census.h"
#include "planners/documents/gangs.h"

/* By queue. */
stw_waiting_queues stw_list_waiting(stw_arena *arena, const stw_census *census);
