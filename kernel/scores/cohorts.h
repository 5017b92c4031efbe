/* Raw scores by cohort. A plugin credits sets of places, which splits the cohorts that are only partly in one, and then
 * scales each cohort's raw score. So its work grows with the kinds of node, and hardly with their number. */
#pragma once

#include "kernel/scores/board.h"

/* Makes the candidates one cohort. */
void stw_start_cohorts(stw_board *board);

/* Each adds to the raw score of some places: those in both masks; those of these models. */
void stw_credit(stw_board *board, const uint64_t *mask, const uint64_t *other, double amount);
void stw_credit_nodes(stw_board *board, const stw_node_set *nodes, double amount);

/* Adds the counter's count times a factor, plus an amount, to the places of the models that have its topology's key. */
void stw_credit_counted(stw_board *board, stw_counter_id id, const stw_node_set *labelled, double factor,
                        double amount);

typedef struct {
    double least, greatest;
} stw_extremes;

/* Of the raw scores, less those that are minus infinity. */
stw_extremes stw_extremes_of(const stw_board *board);

/* Runs with `cohort` pointing to each. */
#define STW_EACH_COHORT(cohort, board) \
    for (stw_cohort *cohort = (board)->cohorts.items; cohort < (board)->cohorts.items + (board)->cohort_count; cohort++)

/* Runs with `lap` pointing to each. */
#define STW_EACH_LAP(lap, board) \
    for (const stw_lap *lap = (board)->laps; lap < (board)->laps + (board)->lap_count; lap++)
