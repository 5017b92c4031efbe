/* Changing a draft so that a run which stranded pods would no longer. Each may change the run. */
#pragma once

#include "planners/repair/draft.h"

/* For the pods that had no node once the stages were over: keeps the leavers that would take them, and adds nodes.
 * Returns false if it can do neither. The plan then need not answer for those pods: excuse them. */
bool stw_mend_stages(stw_draft *draft, stw_run *run);
void stw_excuse_unplaced(stw_draft *draft, const stw_run *run);

/* For such pods, if no node in particular helps: keeps some of the leavers in their reach, so that every node has more
 * room. Returns false if there is none. */
bool stw_keep_for_unplaced(stw_draft *draft, const stw_run *run, bool is_last_resort);

/* For the pods that a wave stranded: arranges the waves or, if that has been done, adds nodes where the draft may.
 * Returns false if it can do neither. The nodes that those pods came from must then stay. */
bool stw_mend_waves(stw_draft *draft, const stw_run *run);
void stw_keep_homes(stw_draft *draft, const stw_run *run);

/* Adds a few more nodes like those that the draft adds, or keeps a few more. Returns false if that comes to none. */
bool stw_pad(stw_draft *draft);

/* Goes on as the draft has been mended since it was `before`: it adds or keeps more nodes of the same offerings, so
 * many times their weight, or times a padding's if that is more. */
void stw_pad_alike(stw_draft *draft, const stw_itinerary *before, double times);

/* By template: how many nodes of the last stage every one of these runs has left empty. */
size_t *stw_count_idle(const stw_draft *draft, stw_run *const *runs, size_t count);
