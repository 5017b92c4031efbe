/* The constants of the search for cheap plans, each with what it trades. None decides whether a plan is legal, but each
 * can change which plan is found. They were set on the benchmark workloads, with seeds 1 to 5. docs/packing.md
 * describes the steps that use them. */
#pragma once

#include "planners/tuning/packer.h"
#include "planners/tuning/rehearsals.h"
#include "planners/tuning/removals.h"
#include "planners/tuning/reports.h"
#include "planners/tuning/strategies.h"
