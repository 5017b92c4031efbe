/* What follows a round of runs: which mending, and how far it goes. */
#pragma once

#include "planners/repair/rounds.h"

/* For the worst run of a round. */
void stw_mend(stw_draft *draft, stw_run *worst);

/* A round, and whatever change it calls for. */
void stw_take_turn(stw_draft *draft, stw_effort *spent);
