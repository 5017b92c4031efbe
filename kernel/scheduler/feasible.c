#include "kernel/scheduler/feasible.h"

#include "kernel/filters/filter.h"
#include "kernel/scores/tiers.h"

/* A search for devices takes as long as so many tests of other filters. */
#define TESTS_A_SEARCH 4

/* The places of one word that have room for a demand, and the devices if those are each node's own. */
typedef struct {
    uint64_t places;
    uint32_t version;
} room;

/* By word; null if the board keeps no more. */
static room *rooms_for(stw_board *board, const stw_class *class)
{
    const stw_node_set *searched = stw_wants_local_devices(class) ? class->reach : NULL;
    room *rooms = STW_MAP_GET(&board->rooms, class->asks, searched).pointer;

    if (!rooms && stw_may_keep(board, board->words * sizeof *rooms)) {
        rooms = STW_NEW(board->arena, room, board->words);
        STW_MAP_AT(board->arena, &board->rooms, class->asks, searched)->pointer = rooms;
    }
    return rooms;
}

static room measure_room(stw_board *board, const stw_class *class, size_t word)
{
    const stw_demand *demand = class->asks;
    const stw_vectors *vectors = board->sim->snapshot->options.vectors;
    uint64_t places = demand->needs.count ? board->with_slots[word] : UINT64_MAX;

    STW_EACH (need, demand->needs)
        if (places && need->resource != STW_POD_SLOTS)
            places &= vectors->at_least(&board->free[need->resource][64 * word], need->amount);
    if (!places || !stw_wants_local_devices(class))
        return (room){places, board->versions[word]};
    places &= stw_places_in(board, class->reach)[word];
    STW_EACH_BIT (place, class->counted_on ? places & ~stw_places_in(board, class->counted_on)[word] : places,
                  64 * word)
        if (stw_dynamic_resources.test(board->sim, class, board->nodes[place]))
            places &= ~stw_bit(place);
    return (room){places, board->versions[word]};
}

static void keep_roomy(stw_board *board, const stw_class *class)
{
    const uint64_t *reach = stw_places_in(board, class->reach);
    room *rooms = rooms_for(board, class), unkept = {0};
    stw_places *candidates = &board->candidates;

    candidates->first = candidates->end = 0;
    for (size_t word = 0; word < board->words; word++) {
        uint64_t places = board->open[word] & reach[word];
        room *known = rooms ? &rooms[word] : &unkept;

        if (places && (!rooms || known->version != board->versions[word]))
            *known = measure_room(board, class, word);
        if (!(candidates->bits[word] = places & known->places))
            continue;
        candidates->first = candidates->end ? candidates->first : word;
        candidates->end = word + 1;
    }
}

static void drop(stw_board *board, const uint64_t *places)
{
    STW_EACH_WORD (word, board->candidates)
        board->candidates.bits[word] &= ~places[word];
}

static void drop_conflicting(stw_board *board, stw_counter_id counter)
{
    const stw_simulation *sim = board->sim;
    const stw_topology *topology = sim->snapshot->counters.items[counter].topology;

    if (topology && topology->sets) {
        for (uint32_t domain = 0; domain < topology->domain_count; domain++)
            if (stw_count_in_domain(&sim->counts, sim->snapshot, counter, domain))
                drop(board, stw_places_in(board, topology->sets[domain]));
        return;
    }

    const stw_tiers *tiers = stw_tiers_of(board, counter);

    STW_EACH (tier, *tiers)
        if (*tier)
            drop(board, *tier);
}

/* Returns false if the rule has too many domains to take one at a time. */
static bool keep_unskewed(stw_board *board, const stw_spread_rule *rule)
{
    const stw_topology *topology = board->sim->snapshot->counters.items[rule->pods].topology;

    if (!topology->sets)
        return false;
    STW_EACH_WORD (word, board->candidates)
        board->spare[word] = 0;
    for (uint32_t domain = 0; domain < topology->domain_count; domain++) {
        if (stw_is_too_skewed(board->sim, rule, domain))
            continue;

        const uint64_t *places = stw_places_in(board, topology->sets[domain]);

        STW_EACH_WORD (word, board->candidates)
            board->spare[word] |= places[word];
    }
    STW_EACH_WORD (word, board->candidates)
        board->candidates.bits[word] &= board->spare[word];
    return true;
}

/* The filters that have nothing to add to the class's reach, its room and its conflicts. */
static stw_filter_set settled_filters(const stw_class *class)
{
    const stw_constraints *constraints = class->constraints;
    stw_filter_set settled = stw_bit(STW_NODE_PORTS) | stw_bit(STW_VOLUME_RESTRICTIONS);

    if (!constraints->affinity_counters.count)
        settled |= stw_bit(STW_POD_AFFINITY);
    if (!constraints->waiting_pvcs.count)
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
    stw_filter_set untested = class->filters & ~settled_filters(class);
    bool are_spreads_settled = class->constraints->spreads.count > 0;

    keep_roomy(board, class);
    board->candidate_count = stw_count_places(board->candidates);
    if (!class->filters || !board->candidate_count)
        return 0;
    STW_EACH (conflict, class->constraints->conflicts)
        if (board->sim->counts.occupied[conflict->counter])
            drop_conflicting(board, conflict->counter);
    STW_EACH (rule, class->constraints->spreads)
        are_spreads_settled &= keep_unskewed(board, rule);
    untested &= ~(are_spreads_settled ? stw_bit(STW_TOPOLOGY_SPREAD) : 0);

    size_t tested = untested ? stw_count_places(board->candidates) : 0;

    if (tested)
        test_each(board, class, untested);
    board->candidate_count = stw_count_places(board->candidates);
    if (stw_wants_local_devices(class) && !class->counted_on) /* the word where the last pod landed is searched again */
        return tested + TESTS_A_SEARCH * STW_MIN(board->count, 64);
    return untested & stw_bit(STW_DYNAMIC_RESOURCES) ? TESTS_A_SEARCH * tested : tested;
}
