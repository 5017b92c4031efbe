#include "kernel/scheduler/feasible.h"

#include "kernel/filters/filter.h"
#include "kernel/scheduler/exemptions.h"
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

void stw_find_in_reach(stw_board *board, const stw_class *class)
{
    const uint64_t *reach = stw_places_in(board, class->reach);

    board->candidates.first = 0;
    board->candidates.end = board->words;
    STW_EACH_WORD (word, board->candidates)
        board->candidates.bits[word] = board->open[word] & reach[word];
    board->candidate_count = stw_count_places(board->candidates);
}

void stw_find_roomy(stw_board *board, const stw_class *class)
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
        if (*tier)
            add_to_spare(board, *tier);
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

    for (size_t count = tiers->count; count; count--) {
        const uint64_t *tier = tiers->items[count - 1];
        stw_node_id node = tier ? first_candidate_in(board, tier) : STW_NONE;

        if (node == STW_NONE)
            continue;
        if (!stw_is_too_skewed(board->sim, rule, stw_domain_of(board->sim, topology, node)))
            return;
        drop(board, tier);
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
    stw_filter_set untested = class->filters & ~settled_filters(class);

    stw_find_roomy(board, class);
    board->candidate_count = stw_count_places(board->candidates);
    if (!class->filters || !board->candidate_count)
        return 0;
    stw_keep_by_counters(board, class);

    size_t tested = untested ? stw_count_places(board->candidates) : 0;

    if (tested)
        test_each(board, class, untested);
    board->candidate_count = stw_count_places(board->candidates);
    if (stw_wants_local_devices(class) && !class->counted_on) /* the word where the last pod landed is searched again */
        return tested + TESTS_A_SEARCH * STW_MIN(board->count, 64);
    return untested & stw_bit(STW_DYNAMIC_RESOURCES) ? TESTS_A_SEARCH * tested : tested;
}
