#include "kernel/scores/heats.h"

#include "kernel/scores/scorer.h"

static bool add_set(const stw_board *board, stw_criteria *criteria, const stw_node_set *set)
{
    size_t index = 0;

    if (stw_is_everywhere(board, set))
        return true;
    while (index < STW_MOST_CRITERIA && criteria->sets[index] && criteria->sets[index] != set)
        index++;
    if (index < STW_MOST_CRITERIA)
        criteria->sets[index] = set;
    return index < STW_MOST_CRITERIA;
}

static bool add_credits(const stw_board *board, stw_criteria *criteria, const stw_node_credits *credits)
{
    STW_EACH (credit, *credits)
        if (!add_set(board, criteria, credit->nodes))
            return false;
    return true;
}

static bool add_counter(const stw_board *board, stw_criteria *criteria, stw_counter_id id, const stw_node_set *labelled)
{
    const stw_counter *counter = &board->sim->snapshot->counters.items[id];

    if (counter->counting == STW_COUNTED_DENSELY) {
        for (uint32_t domain = 0; domain < counter->topology->domain_count; domain++)
            if (!add_set(board, criteria, counter->topology->sets[domain]))
                return false;
    } else if (stw_has_a_domain_a_node(counter) && (criteria->by_node == STW_NONE || criteria->by_node == id)) {
        criteria->by_node = id;
    } else {
        return false;
    }
    return add_set(board, criteria, labelled);
}

/* The jury cannot count the candidates that have every key, nor the domains of a topology that has many. */
static bool can_be_sized(const stw_board *board, const stw_preferences *preferences, const stw_soft_spread *spread)
{
    return (!preferences->needs_every_key || stw_is_everywhere(board, spread->labelled)) &&
           (spread->topology->is_hostname || spread->topology->sets);
}

bool stw_find_criteria(const stw_board *board, const stw_class *class, stw_criteria *criteria)
{
    const stw_preferences *preferences = class->preferences;

    *criteria = (stw_criteria){{class->reach}, STW_NONE};
    STW_EACH (spread, preferences->spreads)
        if (!can_be_sized(board, preferences, spread) || !add_counter(board, criteria, spread->pods, spread->labelled))
            return false;
    STW_EACH (credit, preferences->neighbours)
        if (!add_counter(board, criteria, credit->pods, credit->labelled))
            return false;
    return add_credits(board, criteria, &preferences->taints) &&
           add_credits(board, criteria, &preferences->preferred_nodes) &&
           add_credits(board, criteria, &preferences->images);
}

/* Leaves the divisions as the board's cohorts. */
static bool split_by(stw_board *board, const stw_criteria *criteria)
{
    stw_find_open_in(board, criteria->sets[0]);
    stw_start_cohorts(board);
    for (size_t index = 1; index < STW_MOST_CRITERIA && criteria->sets[index]; index++) {
        stw_credit_nodes(board, criteria->sets[index], 1);
        if (board->cohort_count > STW_OUTSIDERS)
            return false;
    }
    return board->candidate_count > 0;
}

/* Each heat's place has some node of its division. */
static stw_board *seat_jury(const stw_board *board)
{
    size_t divisions = board->cohort_count;
    stw_node_ids nodes = {0};
    stw_tiers *tiers = STW_NEW(board->arena, stw_tiers, 1);

    for (int32_t count = 0; nodes.count + divisions <= STW_OUTSIDERS; count++) {
        uint64_t places[1 + STW_WORDS_A_STRIDE] = {(stw_bit(divisions) - 1) << nodes.count};

        if (count)
            STW_PUSH(board->arena, *tiers,
                     (stw_tier){STW_COPY(board->arena, places, STW_COUNT_OF(places)), count, (uint32_t)divisions});
        STW_EACH_COHORT (cohort, board)
            STW_PUSH(board->arena, nodes, board->nodes[board->loops->nth(cohort->places, 0)]);
    }
    return stw_jury_create(board, nodes, tiers);
}

bool stw_divide(stw_board *board, const stw_criteria *criteria, stw_heats *heats)
{
    if (!split_by(board, criteria))
        return false;
    heats->divisions = board->cohort_count;
    heats->places.count = 0;
    STW_RESERVE(board->arena, heats->places, board->words * heats->divisions);
    for (size_t word = 0; word < board->words; word++)
        STW_EACH_COHORT (cohort, board)
            heats->places.items[heats->places.count++] = cohort->places[word];
    heats->jury = seat_jury(board);
    return true;
}

/* Of places with one count, whose first heat this is. */
static unsigned sort_by_division(const stw_heats *heats, size_t word, uint64_t places, size_t first, uint64_t *by_heat)
{
    unsigned present = 0;

    for (size_t division = 0; division < heats->divisions; division++) {
        by_heat[first + division] = places & heats->places.items[word * heats->divisions + division];
        present |= (unsigned)(by_heat[first + division] != 0) << (first + division);
    }
    return present;
}

unsigned stw_sort_into_heats(const stw_heats *heats, const stw_tiers *tiers, size_t word, uint64_t places,
                             uint64_t *by_heat)
{
    unsigned present = 0;

    by_heat[STW_OUTSIDERS] = 0;
    STW_EACH (tier, *tiers) {
        uint64_t counted = places & tier->places[word];
        size_t first = (size_t)tier->count * heats->divisions;

        if (first >= heats->jury->count)
            by_heat[STW_OUTSIDERS] |= counted;
        else if (counted)
            present |= sort_by_division(heats, word, counted, first, by_heat);
        places &= ~counted;
    }
    return present | sort_by_division(heats, word, places, 0, by_heat) |
           (unsigned)(by_heat[STW_OUTSIDERS] != 0) << STW_OUTSIDERS;
}

void stw_score_heats(const stw_heats *heats, const stw_class *class, unsigned present, size_t candidates,
                     int32_t *totals)
{
    stw_board *jury = heats->jury;

    jury->candidates.bits[0] = present;
    jury->candidate_count = candidates;
    stw_score(jury, class);
    STW_EACH_COHORT (cohort, jury)
        STW_EACH_BIT (heat, cohort->places[0], 0)
            totals[heat] = cohort->total;
}
