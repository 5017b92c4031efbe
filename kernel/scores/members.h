/* The pods that each counter may count. A simulation cannot list the nodes where a counter has some, and these can. */
#pragma once

#include "kernel/snapshot/snapshot.h"

/* The members of one owner after those of another. */
typedef struct {
    uint32_t *starts; /* by owner, and one more */
    uint32_t *members;
} stw_roster;

/* Set the arena. The rest starts as zeros. */
typedef struct {
    stw_arena *arena;
    stw_roster classes; /* by counter */
    stw_roster pods;    /* by class; not those that a new node starts with, which have no ids */
} stw_members;

/* Fills the rosters on first use. */
stw_members *stw_listed(stw_members *members, const stw_snapshot *snapshot);

/* Runs with `member` pointing to each of the owner's. */
#define STW_EACH_MEMBER(member, roster, owner)                                           \
    for (const uint32_t *member = &(roster).members[(roster).starts[owner]],             \
                        *member##_end = &(roster).members[(roster).starts[(owner) + 1]]; \
         member < member##_end; member++)
