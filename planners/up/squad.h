/* Placing one gang's pods: enough of them to make it whole, or none. */
#pragma once

#include "kernel/simulation/shortfall.h"
#include "planners/up/finder.h"

/* Places so many of the squad's pods that its gang is whole, and adds the nodes that they need. If it finds no way, it
 * returns false, with the course as it was. */
bool stw_place_squad(stw_finder *finder, const stw_squad *squad);

/* Places what it can of such a squad, in the way that comes nearest. The caller takes that back. */
void stw_place_most_of_squad(stw_finder *finder, const stw_squad *squad);
