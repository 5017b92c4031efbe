#include "kernel/scheduler/feasible.h"

#include "kernel/filters/filter.h"
#include "kernel/scheduler/exemptions.h"
#include "kernel/scores/sheets.h"
#include "kernel/scores/tiers.h"

/* A search for devices takes as long as so many tests of other filters. */
#define TESTS_A_SEARCH 4

/* A search that may stop early first looks as far as it would have to if each word had so many feasible places. */
#define HOPED_FOR_A_WORD 48

/* Sets the candidates' bits in all of these words. */
static void find_roomy_between(stw_board *board, const stw_class *class, size_t first, size_t end)
{
    const uint64_t *reach = stw_places_in(board, class->reach), *open = board->open;
    stw_sheet *sheet = stw_sheet_for(board, class);
    stw_places roomy = {board->candidates.bits, first, end};

    STW_EACH_WORD (word, roomy)
        roomy.bits[word] = stw_roomy_among(board, class, sheet, word, open[word] & reach[word]);
    stw_trim_places(&roomy);
    stw_set_span(board, roomy.first, roomy.end);
    board->candidate_count = stw_count_places(board, roomy);
}

void stw_find_roomy(stw_board *board, const stw_class *class)
{
    find_roomy_between(board, class, 0, board->words);
}

static void drop(stw_board *board, const uint64_t *places)
{
    STW_EACH_WORD (word, board->candidates)
        board->candidates.bits[word] &= ~places[word];
}

static void keep(stw_board *board, const uint64_t *places)
{
    STW_EACH_WORD (word, board->candidates)
        board->candidates.bits[word] &= places[word];
}

static void clear_spare(stw_board *board)
{
    STW_EACH_WORD (word, board->candidates)
        board->spare[word] = 0;
}

static void add_to_spare(stw_board *board, const uint64_t *places)
{
    STW_EACH_WORD (word, board->candidates)
        board->spare[word] |= places[word];
}

/* The places in whose domain the counter is not zero. They are right for the candidates, until the next call. */
static const uint64_t *occupied_places(stw_board *board, stw_counter_id counter)
{
    const stw_simulation *sim = board->sim;
    const stw_topology *topology = sim->snapshot->counters.items[counter].topology;

    clear_spare(board);
    if (topology && topology->sets) {
        for (uint32_t domain = 0; domain < topology->domain_count; domain++)
            if (stw_count_in_domain(&sim->counts, sim->snapshot, counter, domain))
                add_to_spare(board, stw_places_in(board, topology->sets[domain]));
        return board->spare;
    }

    const stw_tiers *tiers = stw_tiers_of(board, counter);

    STW_EACH (tier, *tiers)
        add_to_spare(board, tier->places);
    return board->spare;
}

static void keep_attractive(stw_board *board, const stw_constraints *constraints)
{
    bool is_first_of_its_kind = constraints->matches_own_affinity;

    STW_EACH (counter, constraints->affinity_counters)
        is_first_of_its_kind &= !board->sim->counts.occupied[*counter];
    STW_EACH (counter, constraints->affinity_counters)
        keep(board, is_first_of_its_kind
                        ? stw_places_with_key(board, board->sim->snapshot->counters.items[*counter].topology)
                        : occupied_places(board, *counter));
}

/* The first candidate among these places, or STW_NONE. */
static stw_node_id first_candidate_in(const stw_board *board, const uint64_t *places)
{
    STW_EACH_WORD (word, board->candidates)
        STW_EACH_BIT (place, board->candidates.bits[word] & places[word], 64 * word)
            return board->nodes[place];
    return STW_NONE;
}

/* Domains with one count fare alike, and an empty one is never too skewed. */
static void drop_skewed_tiers(stw_board *board, const stw_spread_rule *rule, const stw_topology *topology)
{
    const stw_tiers *tiers = stw_tiers_of(board, rule->pods);

    STW_EACH (tier, *tiers) {
        stw_node_id node = first_candidate_in(board, tier->places);

        if (node != STW_NONE && stw_is_too_skewed(board->sim, rule, stw_domain_of(board->sim, topology, node)))
            drop(board, tier->places);
    }
}

static void keep_unskewed(stw_board *board, const stw_spread_rule *rule)
{
    const stw_topology *topology = board->sim->snapshot->counters.items[rule->pods].topology;

    if (!topology->sets) {
        keep(board, stw_places_with_key(board, topology));
        drop_skewed_tiers(board, rule, topology);
        return;
    }
    clear_spare(board);
    for (uint32_t domain = 0; domain < topology->domain_count; domain++)
        if (!stw_is_too_skewed(board->sim, rule, domain))
            add_to_spare(board, stw_places_in(board, topology->sets[domain]));
    keep(board, board->spare);
}

void stw_keep_by_counters(stw_board *board, const stw_class *class)
{
    if (class->filters & stw_bit(STW_POD_AFFINITY))
        keep_attractive(board, class->constraints);
    stw_trim_places(&board->candidates);
    STW_EACH (conflict, class->constraints->conflicts)
        if (conflict->exempt)
            stw_drop_unless_exempt(board, conflict);
        else if (board->sim->counts.occupied[conflict->counter])
            drop(board, occupied_places(board, conflict->counter));
    STW_EACH (rule, class->constraints->spreads)
        keep_unskewed(board, rule);
}

/* The filters that have nothing to add to the class's reach, its room and its counters. */
static stw_filter_set settled_filters(const stw_class *class)
{
    stw_filter_set settled = STW_COUNTING_FILTERS | stw_bit(STW_VOLUME_RESTRICTIONS);

    if (!class->constraints->waiting_pvcs.count)
        settled |= stw_bit(STW_VOLUME_BINDING) | stw_bit(STW_VOLUME_ZONE);
    return stw_wants_local_devices(class) ? settled | stw_bit(STW_DYNAMIC_RESOURCES) : settled;
}

static void test_each(stw_board *board, const stw_class *class, stw_filter_set filters)
{
    STW_EACH_PLACE (place, board->candidates) {
        STW_EACH_BIT (filter, filters, 0) {
            if (stw_filters[filter]->test(board->sim, class, board->nodes[place])) {
                stw_clear_bit(board->candidates.bits, place);
                break;
            }
        }
    }
}

size_t stw_find_feasible(stw_board *board, const stw_class *class)
{
    stw_find_roomy(board, class);
    board->breadth = stw_words_of(board->candidates);
    if (!class->filters || !board->candidate_count)
        return 0;
    stw_keep_by_counters(board, class);
    board->breadth = stw_words_of(board->candidates);

    stw_filter_set untested = class->filters & ~settled_filters(class);
    size_t tested = untested ? stw_count_places(board, board->candidates) : 0;

    if (tested)
        test_each(board, class, untested);
    board->candidate_count = stw_count_places(board, board->candidates);
    if (stw_wants_local_devices(class) && !class->counted_on) /* the word where the last pod landed is searched again */
        return tested + TESTS_A_SEARCH * STW_MIN(board->count, 64);
    return untested & stw_bit(STW_DYNAMIC_RESOURCES) ? TESTS_A_SEARCH * tested : tested;
}

bool stw_may_stop_early(const stw_class *class)
{
    return !(class->filters & ~settled_filters(class)) && !stw_wants_local_devices(class) &&
           !class->constraints->affinity_counters.count;
}

static size_t count_feasible_between(stw_board *board, const stw_class *class, size_t first, size_t end)
{
    find_roomy_between(board, class, first, end);
    if (!class->filters || !board->candidate_count)
        return board->candidate_count;
    stw_keep_by_counters(board, class);
    return stw_count_places(board, board->candidates);
}

static size_t breadth_of_room(stw_board *board, const stw_class *class)
{
    const uint64_t *reach = stw_places_in(board, class->reach), *open = board->open;
    stw_sheet *sheet = stw_sheet_for(board, class);
    size_t first = 0, last = board->words - 1;

    while (!stw_roomy_among(board, class, sheet, first, open[first] & reach[first]))
        first++;
    while (!stw_roomy_among(board, class, sheet, last, open[last] & reach[last]))
        last--;
    return last - first + 1;
}

void stw_find_enough(stw_board *board, const stw_class *class, size_t start, size_t wanted)
{
    size_t first = start / 64, searched = 0, found = 0;

    wanted += start % 64; /* so many of those found may come before the start */
    while (found < wanted && searched < board->words) {
        size_t next = (first + searched) % board->words, left = board->words - STW_MAX(searched, next);
        size_t likely = searched ? (wanted - found) * searched / (found + 1) : wanted / HOPED_FOR_A_WORD;
        size_t words = STW_MIN(likely + likely / 8 + 1, left);

        found += count_feasible_between(board, class, next, next + words);
        searched += words;
    }
    stw_set_span(board, first, first + searched);
    if (first + searched > board->words) {
        memset(&board->candidates.bits[first + searched - board->words], 0,
               (board->words - searched) * sizeof(uint64_t));
        stw_set_span(board, 0, board->words);
    }
    board->candidate_count = found;
    board->breadth = found ? breadth_of_room(board, class) : 0;
}
