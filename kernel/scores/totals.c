/* A candidate's total is its cohort's scores, and its own two for its resources. */
#include "kernel/scores/scorer.h"
#include "kernel/scores/sheets.h"

int32_t stw_scores_at(const stw_board *board, const stw_class *class, size_t place, int32_t *by_plugin)
{
    stw_cohort own = {0};
    int32_t total = 0;

    STW_EACH_COHORT (cohort, board)
        if (stw_has_place(board->candidates, place) &&
            stw_has_bit(cohort->places, place - 64 * board->candidates.first))
            own = *cohort;
    for (stw_scorer_id id = 0; id < STW_SCORER_COUNT; id++) {
        const stw_scorer *scorer = stw_scorers[id];
        int32_t score = class->preferences->varying & 1U << id ? own.scores[id] : scorer->usual;

        by_plugin[id] =
            (scorer->score_place ? scorer->score_place(board, class, place) : score) * class->profile->weights[id];
        total += by_plugin[id];
    }
    return total;
}

/* For weights that are too great for the vector loops. */
static void find_best_one_by_one(stw_board *board, const stw_class *class, stw_places best)
{
    int32_t greatest = 0, by_plugin[STW_SCORER_COUNT];

    STW_EACH_PLACE (place, board->candidates) {
        int32_t total = stw_scores_at(board, class, place, by_plugin);

        greatest = STW_MAX(greatest, total);
    }
    STW_EACH_PLACE (place, board->candidates)
        if (stw_scores_at(board, class, place, by_plugin) == greatest)
            stw_set_bit(best.bits, place);
}

/* Both start at the candidates' first word. */
static int32_t greatest_sum(const stw_board *board, const uint64_t *places, const uint16_t *sums)
{
    int32_t greatest = 0;

    STW_EACH_LAP (lap, board) {
        int32_t sum = board->loops->greatest(&places[lap->first], lap->words, &sums[64 * lap->first]);

        greatest = STW_MAX(greatest, sum);
    }
    return greatest;
}

/* Sets each cohort's `best`, or a bound on it where it cannot win. Returns the highest. */
static int32_t rank_cohorts(stw_board *board, const uint16_t *sums)
{
    stw_cohort *leader = board->cohorts.items;

    STW_EACH_COHORT (cohort, board)
        leader = cohort->total > leader->total ? cohort : leader;

    int32_t greatest = leader->best = leader->total + greatest_sum(board, leader->places, sums);

    if (board->cohort_count == 1)
        return greatest;

    int32_t ceiling = greatest_sum(board, &board->candidates.bits[board->candidates.first], sums);

    STW_EACH_COHORT (cohort, board) {
        if (cohort == leader)
            continue;
        cohort->best = cohort->total + ceiling;
        if (cohort->best >= greatest)
            cohort->best = cohort->total + greatest_sum(board, cohort->places, sums);
        greatest = STW_MAX(greatest, cohort->best);
    }
    return greatest;
}

static void find_best(stw_board *board, const stw_class *class, stw_places best)
{
    const uint16_t *sums = &stw_sheet_for(board, class)->sums[64 * best.first];
    int32_t greatest = rank_cohorts(board, sums);

    STW_EACH_COHORT (cohort, board)
        if (cohort->best == greatest)
            STW_EACH_LAP (lap, board)
                board->loops->add_equal(&cohort->places[lap->first], lap->words, &sums[64 * lap->first],
                                        greatest - cohort->total, &best.bits[best.first + lap->first]);
}

stw_places stw_best_places(stw_board *board, const stw_class *class)
{
    stw_places best = stw_beside_candidates(board, board->spare);

    STW_EACH_WORD (word, best)
        best.bits[word] = 0;
    (stw_has_light_weights(class->profile) ? find_best : find_best_one_by_one)(board, class, best);
    return best;
}
