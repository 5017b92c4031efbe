/* Plans and drains, in each of their formats. */
#pragma once

#include "api/request.h"

/* With its blockers. Call it after stw_prepare_for_plan. */
stw_plan *stw_plan_for(stw_request *request);

/* For text and HTML, finds what the first blockers' fixes save. Call it before stw_conclude. */
void stw_price_for_people(stw_request *request, stw_plan *plan);

/* Writes a plan or a drain as -o says. */
void stw_present_plan(stw_request *request, const stw_plan *plan);
