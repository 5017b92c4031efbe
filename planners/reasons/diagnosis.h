/* The filters' refusals, counted and worded as kube-scheduler does. */
#pragma once

#include "kernel/search/search.h"
#include "planners/documents/diagnosis.h"

/* A survey with room for the simulation's nodes as they are now. */
stw_survey stw_new_survey(stw_arena *arena, const stw_simulation *sim);

/* Tries a pod of the class on every node. The survey then holds those that take it. */
stw_diagnosis stw_diagnose(stw_arena *arena, const stw_simulation *sim, const stw_class *class, stw_survey *survey);

/* Words a survey that has been made already. */
stw_diagnosis stw_word_survey(stw_arena *arena, const stw_snapshot *snapshot, const stw_class *class,
                              const stw_survey *survey);

/* The reasons of the first filter by which one node refuses a pod of the class, or null if it fits. */
const char *stw_why_refused(stw_arena *arena, const stw_simulation *sim, const stw_class *class, stw_node_id node);
