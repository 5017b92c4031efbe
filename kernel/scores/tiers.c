#include "kernel/scores/tiers.h"

/* Past this, all the tiers that are kept are forgotten. Those that are still read come back. */
#define MOST_KEPT_BYTES (32 << 20)

/* Looking up one count takes as long as clearing so many words. */
#define WORDS_A_LOOKUP 4

typedef struct {
    stw_tiers tiers;
    bool is_kept;
    size_t lookups; /* that keeping it would have spared */
} ledger;

typedef struct stw_tier_store {
    stw_map ledgers; /* by counter */
    STW_LIST(ledger *) kept;
    STW_LIST(uint64_t *) blanks; /* masks of no place */
    size_t masks;                /* those and all in use */
    stw_tiers passing;           /* of a counter that is not kept */
    stw_places passing_span;     /* no other word of theirs has a place */
} stw_tier_store;

static void file_place(stw_board *board, stw_tiers *tiers, size_t place, int32_t count)
{
    stw_tier_store *store = board->tier_store;
    size_t index = 0;

    if (!count)
        return;
    while (index < tiers->count && tiers->items[index].count != count)
        index++;
    if (index == tiers->count) {
        store->masks += !store->blanks.count;

        uint64_t *blank = store->blanks.count ? store->blanks.items[--store->blanks.count] : stw_new_mask(board);

        STW_PUSH(board->arena, *tiers, (stw_tier){blank, count, 0});
    }
    tiers->items[index].size += !stw_has_bit(tiers->items[index].places, place);
    stw_set_bit(tiers->items[index].places, place);
}

static void unfile_place(stw_board *board, stw_tiers *tiers, size_t place)
{
    STW_EACH (tier, *tiers) {
        tier->size -= stw_has_bit(tier->places, place);
        stw_clear_bit(tier->places, place);
        if (!tier->size) {
            STW_PUSH(board->arena, board->tier_store->blanks, tier->places);
            *tier = tiers->items[--tiers->count];
            return;
        }
    }
}

/* Empties tiers whose places are all in this span. */
static void empty(stw_board *board, stw_tiers *tiers, stw_places span)
{
    STW_EACH (tier, *tiers) {
        memset(&tier->places[span.first], 0, (span.end - span.first) * sizeof *tier->places);
        STW_PUSH(board->arena, board->tier_store->blanks, tier->places);
    }
    tiers->count = 0;
}

/* The place of each domain, where none has two nodes. */
static const uint32_t *places_by_domain(stw_board *board, const stw_topology *topology)
{
    if (!topology)
        return board->places;

    stw_map_value *known = STW_MAP_AT(board->arena, &board->domain_places, topology, 0);

    if (!known->pointer) {
        uint32_t *places = known->pointer = stw_new_ids(board->arena, topology->domain_count + board->sim->node_count);

        for (uint32_t place = 0; place < board->count; place++)
            if (stw_domain_of(board->sim, topology, board->nodes[place]) != STW_NONE)
                places[stw_domain_of(board->sim, topology, board->nodes[place])] = place;
    }
    return known->pointer;
}

/* The three ways to file those of some places that have a count: by the counter's roll, by its pods, and by asking each
 * place. */
static void file_roll(stw_board *board, const stw_counter *counter, stw_places among, stw_tiers *tiers)
{
    const stw_counts *counts = &board->sim->counts;
    const uint32_t *places = places_by_domain(board, counter->topology), *roll = &counts->rolls[counter->offset];

    for (const uint32_t *entry = roll; entry < roll + counter->most_pods; entry++)
        if (*entry && stw_has_place(among, places[*entry - 1]))
            file_place(board, tiers, places[*entry - 1], stw_count_on_roll(counts, counter, *entry - 1));
}

static void file_pods(stw_board *board, stw_counter_id id, stw_places among, stw_tiers *tiers)
{
    const stw_simulation *sim = board->sim;
    stw_members *members = stw_listed(board->members, sim->snapshot);

    STW_EACH_MEMBER (class, members->classes, id) {
        STW_EACH_MEMBER (pod, members->pods, *class) {
            stw_node_id node = sim->nodes[*pod];

            if (node != STW_NONE && stw_has_place(among, board->places[node]))
                file_place(board, tiers, board->places[node], stw_count_at(sim, id, node));
        }
    }
}

static void file_each(stw_board *board, stw_counter_id id, stw_places among, stw_tiers *tiers)
{
    STW_EACH_PLACE (place, among)
        file_place(board, tiers, place, stw_count_at(board->sim, id, board->nodes[place]));
}

/* Takes the shortest way for so many places. */
static void file_places(stw_board *board, stw_counter_id id, stw_places among, size_t count, stw_tiers *tiers)
{
    const stw_counter *counter = &board->sim->snapshot->counters.items[id];

    if (!board->sim->counts.occupied[id])
        return;
    if (!stw_has_a_domain_a_node(counter) || counter->most_pods > count)
        file_each(board, id, among, tiers);
    else if (counter->counting == STW_COUNTED_BY_ROLL)
        file_roll(board, counter, among, tiers);
    else
        file_pods(board, id, among, tiers);
}

static void forget_all(stw_board *board)
{
    STW_EACH (each, board->tier_store->kept) {
        empty(board, &(*each)->tiers, board->all);
        **each = (ledger){.tiers = (*each)->tiers};
    }
    board->tier_store->kept.count = 0;
}

static stw_tier_store *store_of(stw_board *board)
{
    if (!board->tier_store)
        board->tier_store = STW_NEW(board->arena, stw_tier_store, 1);
    return board->tier_store;
}

static ledger *ledger_of(stw_board *board, stw_counter_id id)
{
    stw_map_value *known = STW_MAP_AT(board->arena, &store_of(board)->ledgers, id, 0);

    if (!known->pointer)
        known->pointer = STW_NEW(board->arena, ledger, 1);
    return known->pointer;
}

const stw_tiers *stw_keep_tiers(stw_board *board, stw_counter_id id)
{
    ledger *own = ledger_of(board, id);
    stw_tier_store *store = board->tier_store;

    if (own->is_kept)
        return &own->tiers;
    if ((store->masks - store->blanks.count) * board->words * sizeof(uint64_t) > MOST_KEPT_BYTES)
        forget_all(board);
    STW_PUSH(board->arena, store->kept, own);
    own->is_kept = true;
    file_places(board, id, board->all, board->count, &own->tiers);
    return &own->tiers;
}

static const stw_tiers *passing_tiers(stw_board *board, stw_counter_id id)
{
    stw_tier_store *store = store_of(board);

    empty(board, &store->passing, store->passing_span);
    store->passing_span = board->candidates;
    file_places(board, id, board->candidates, board->candidate_count, &store->passing);
    return &store->passing;
}

/* A counter by node is kept once reading it afresh has cost more than that would. */
const stw_tiers *stw_tiers_of(stw_board *board, stw_counter_id id)
{
    const stw_counter *counter = &board->sim->snapshot->counters.items[id];

    if (board->jury_tiers || !stw_has_a_domain_a_node(counter))
        return board->jury_tiers ? board->jury_tiers : passing_tiers(board, id);

    ledger *own = ledger_of(board, id);

    if (own->is_kept)
        return &own->tiers;
    own->lookups += STW_MIN(counter->most_pods, board->candidate_count);
    if (own->lookups < STW_MIN(counter->most_pods, board->count) + board->words / WORDS_A_LOOKUP)
        return passing_tiers(board, id);
    return stw_keep_tiers(board, id);
}

void stw_update_tiers(stw_board *board, const stw_class *class, uint32_t place)
{
    if (!board->tier_store)
        return;
    STW_EACH (id, class->counted_in) {
        ledger *own = STW_MAP_GET(&board->tier_store->ledgers, *id, 0).pointer;

        if (own && own->is_kept) {
            unfile_place(board, &own->tiers, place);
            file_place(board, &own->tiers, place, stw_count_at(board->sim, *id, board->nodes[place]));
        }
    }
}
