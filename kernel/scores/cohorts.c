#include "kernel/scores/cohorts.h"

#include <math.h>

#include "kernel/scores/tiers.h"

/* The one past the last, whose mask is free to use. */
static stw_cohort *next_cohort(stw_board *board)
{
    if (board->cohort_count == board->cohorts.count)
        STW_PUSH(board->arena, board->cohorts, (stw_cohort){.places = stw_new_mask(board)});
    return &board->cohorts.items[board->cohort_count];
}

static void find_laps(stw_board *board)
{
    stw_places span = board->candidates, gap = board->gap;

    board->laps[0] = (stw_lap){0, stw_words_of(span)};
    board->lap_count = 1;
    if (span.first < gap.first && gap.first + STW_WORDS_A_STRIDE <= gap.end && gap.end < span.end) {
        board->laps[0].words = gap.first - span.first;
        board->laps[board->lap_count++] = (stw_lap){gap.end - span.first, span.end - gap.end};
    }
}

void stw_start_cohorts(stw_board *board)
{
    const uint64_t *candidates = &board->candidates.bits[board->candidates.first];

    board->cohort_count = 0;

    stw_cohort *all = next_cohort(board);

    *all = (stw_cohort){.places = all->places};
    find_laps(board);
    STW_EACH_LAP (lap, board) {
        memcpy(&all->places[lap->first], &candidates[lap->first], lap->words * sizeof *candidates);
        memset(&all->places[lap->first + lap->words], 0, STW_WORDS_A_STRIDE * sizeof *candidates);
    }
    board->cohort_count = 1;
}

/* Takes the cohort's places that are in both masks for a new cohort, unless that is all or none. */
static inline void credit_cohort(stw_board *board, size_t index, const uint64_t *mask, const uint64_t *other,
                                 double amount)
{
    stw_cohort *part = next_cohort(board), *whole = &board->cohorts.items[index];
    uint64_t *inside = part->places, *outside = whole->places;
    bool has_taken = false, has_left = false;

    STW_EACH_LAP (lap, board) {
        size_t word = board->candidates.first + lap->first;
        stw_split_result result =
            board->loops->split(&outside[lap->first], lap->words, &mask[word], &other[word], &inside[lap->first]);

        has_taken |= result.has_taken;
        has_left |= result.has_left;
    }
    if (!has_left) {
        whole->places = inside;
        whole->raw += amount;
        part->places = outside;
        return;
    }
    *part = *whole;
    part->places = inside;
    part->raw += amount;
    board->cohort_count += has_taken;
}

/* Credits only the first so many cohorts. Where masks are disjoint, those that one has split off need no look. */
static void credit_first(stw_board *board, size_t cohorts, const uint64_t *mask, const uint64_t *other, double amount)
{
    for (size_t index = 0; amount != 0 && index < cohorts; index++)
        credit_cohort(board, index, mask, other, amount);
}

void stw_credit(stw_board *board, const uint64_t *mask, const uint64_t *other, double amount)
{
    credit_first(board, board->cohort_count, mask, other, amount);
}

void stw_credit_nodes(stw_board *board, const stw_node_set *nodes, double amount)
{
    if (stw_is_everywhere(board, nodes)) {
        STW_EACH_COHORT (cohort, board)
            cohort->raw += amount;
        return;
    }

    const uint64_t *places = stw_places_in(board, nodes);

    stw_credit(board, places, places, amount);
}

/* What all domains have in common splits no cohort. */
static void credit_few_domains(stw_board *board, const stw_counter *counter, const stw_node_set *labelled,
                               double factor, double amount)
{
    const stw_topology *topology = counter->topology;
    const int32_t *counts = &board->sim->counts.dense[counter->offset];
    int32_t least = topology->domain_count ? counts[0] : 0;

    for (uint32_t domain = 1; domain < topology->domain_count; domain++)
        least = STW_MIN(least, counts[domain]);
    stw_credit_nodes(board, labelled, least * factor + amount);

    const uint64_t *const *places = stw_places_by_domain(board, topology);

    for (size_t domain = 0, cohorts = board->cohort_count; domain < topology->domain_count; domain++)
        credit_first(board, cohorts, places[domain], places[domain], (counts[domain] - least) * factor);
}

void stw_credit_counted(stw_board *board, stw_counter_id id, const stw_node_set *labelled, double factor, double amount)
{
    const stw_counter *counter = &board->sim->snapshot->counters.items[id];

    if (counter->counting == STW_COUNTED_DENSELY) {
        credit_few_domains(board, counter, labelled, factor, amount);
        return;
    }
    stw_credit_nodes(board, labelled, amount);
    if (!board->sim->counts.occupied[id])
        return;

    const stw_tiers *tiers = stw_tiers_of(board, id);
    const uint64_t *where = stw_places_in(board, labelled);
    size_t cohorts = board->cohort_count;

    STW_EACH (tier, *tiers)
        credit_first(board, cohorts, tier->places, where, tier->count * factor);
}

stw_extremes stw_extremes_of(const stw_board *board)
{
    stw_extremes found = {INFINITY, -INFINITY};

    STW_EACH_COHORT (cohort, board)
        if (cohort->raw > -INFINITY)
            found = (stw_extremes){STW_MIN(found.least, cohort->raw), STW_MAX(found.greatest, cohort->raw)};
    return found;
}
