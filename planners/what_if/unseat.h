/* A pod loses its node, and its controller makes another in its place. */
#pragma once

#include "planners/admission/claims.h"

/* Puts it in the state as pending, under the same name, with new claims where the old ones go with a pod. */
void stw_unseat(stw_claim_desk *desk, stw_pod pod);
