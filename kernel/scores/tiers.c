#include "kernel/scores/tiers.h"

/* A counter's tiers are kept once the candidates that it was asked for come to one place in so many. */
#define PLACES_PER_LOOKUP 8

static void file_place(stw_board *board, stw_tiers *tiers, size_t place, int32_t count)
{
    if (!count)
        return;
    while (tiers->count < (size_t)count)
        STW_PUSH(board->arena, *tiers, NULL);
    if (!tiers->items[count - 1])
        tiers->items[count - 1] = STW_NEW(board->arena, uint64_t, board->words);
    stw_set_bit(tiers->items[count - 1], place);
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

/* The same for the spare tiers, each of which is cleared as it comes into use. */
static void file_for_now(stw_board *board, size_t place, int32_t count)
{
    stw_tiers *tiers = &board->spare_tiers;

    while (tiers->count < (size_t)count) {
        if (tiers->count == board->spare_tiers_made) {
            STW_PUSH(board->arena, *tiers, STW_NEW(board->arena, uint64_t, board->words));
            board->spare_tiers_made++;
            continue;
        }
        memset(tiers->items[tiers->count++], 0, board->words * sizeof(uint64_t));
    }
    if (count)
        stw_set_bit(tiers->items[count - 1], place);
}

static void file_roll(stw_board *board, const stw_counter *counter)
{
    const stw_counts *counts = &board->sim->counts;
    const uint32_t *places = places_by_domain(board, counter->topology), *roll = &counts->rolls[counter->offset];

    for (const uint32_t *entry = roll; entry < roll + counter->most_pods; entry++)
        if (*entry && places[*entry - 1] != STW_NONE)
            file_for_now(board, places[*entry - 1], stw_count_on_roll(counts, counter, *entry - 1));
}

static bool is_worth_keeping(stw_board *board, stw_counter_id id)
{
    size_t asked = !board->sim->counts.occupied[id]
                       ? board->count
                       : (STW_MAP_AT(board->arena, &board->tiers, id, 1)->number += board->candidate_count);

    return asked * PLACES_PER_LOOKUP >= board->count && stw_may_keep(board, 2 * board->words * sizeof(uint64_t));
}

static const stw_tiers *keep_tiers(stw_board *board, stw_counter_id id)
{
    stw_tiers *tiers = STW_NEW(board->arena, stw_tiers, 1);

    STW_MAP_AT(board->arena, &board->tiers, id, 0)->pointer = tiers;
    for (size_t place = 0; board->sim->counts.occupied[id] && place < board->count; place++)
        file_place(board, tiers, place, stw_count_at(board->sim, id, board->nodes[place]));
    return tiers;
}

/* A roll is read afresh each time: there may be one for each class, and masks for all would be classes times nodes. */
const stw_tiers *stw_tiers_of(stw_board *board, stw_counter_id id)
{
    const stw_counter *counter = &board->sim->snapshot->counters.items[id];
    bool is_by_node = !counter->topology || (counter->topology->is_hostname && !counter->topology->is_shared);

    board->spare_tiers.count = 0;
    if (is_by_node && counter->counting == STW_COUNTED_BY_ROLL) {
        file_roll(board, counter);
        return &board->spare_tiers;
    }

    const stw_tiers *kept = STW_MAP_GET(&board->tiers, id, 0).pointer;

    if (kept || (is_by_node && is_worth_keeping(board, id)))
        return kept ? kept : keep_tiers(board, id);
    STW_EACH_PLACE (place, board->candidates)
        file_for_now(board, place, stw_count_at(board->sim, id, board->nodes[place]));
    return &board->spare_tiers;
}

void stw_update_tiers(stw_board *board, const stw_class *class, uint32_t place)
{
    STW_EACH (id, class->counted_in) {
        stw_tiers *tiers = STW_MAP_GET(&board->tiers, *id, 0).pointer;

        if (!tiers)
            continue;
        STW_EACH (tier, *tiers)
            if (*tier)
                stw_clear_bit(*tier, place);
        file_place(board, tiers, place, stw_count_at(board->sim, *id, board->nodes[place]));
    }
}
