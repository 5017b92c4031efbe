/* Two ways to choose the candidates that a consolidation evacuates. Both keep within --max-moves. */
#pragma once

#include "planners/down/trades.h"

/* Of each offering, as many nodes as their shares in the trades add up to, rounded up from the fraction `rounding`. It
 * keeps the most nodes that are there, but knows only sums of room. */
stw_node_ids stw_replace_as_traded(const stw_course *course, const stw_candidates *ranked, const stw_trades *trades,
                                   double rounding);

/* Packs all the pods onto imagined new nodes. Each offering keeps its last few candidates, which are its fullest: up to
 * `kept_share` of its count in that mix. This knows of large pods, and of pods that must be apart. */
stw_node_ids stw_replace_toward_mix(stw_course *course, const stw_candidates *ranked, double kept_share);
