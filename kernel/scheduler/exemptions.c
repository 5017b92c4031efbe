#include "kernel/scheduler/exemptions.h"

#include "kernel/scores/tiers.h"

static void drop_unless_spared(stw_board *board, const uint64_t *places)
{
    STW_EACH_WORD (word, board->candidates)
        board->candidates.bits[word] &= ~places[word] | board->spare[word];
}

/* Spares those of these candidates whose pods are all exempt. */
static void spare_exempt(stw_board *board, const stw_conflict *conflict, const uint64_t *places)
{
    STW_EACH_WORD (word, board->candidates)
        STW_EACH_BIT (place, board->candidates.bits[word] & places[word], 64 * word)
            if (!stw_conflicts_at(board->sim, conflict, board->nodes[place]))
                stw_set_bit(board->spare, place);
}

void stw_drop_unless_exempt(stw_board *board, const stw_conflict *conflict)
{
    const stw_simulation *sim = board->sim;
    const stw_topology *topology = sim->snapshot->counters.items[conflict->counter].topology;
    const stw_tiers *tiers;

    STW_EACH_WORD (word, board->candidates)
        board->spare[word] = 0;
    if (topology->sets) {
        for (uint32_t domain = 0; domain < topology->domain_count; domain++)
            if (stw_conflicts_in_domain(&sim->counts, sim->snapshot, conflict, domain))
                drop_unless_spared(board, stw_places_in(board, topology->sets[domain]));
        return;
    }
    STW_EACH_EXEMPT (part, conflict) {
        tiers = stw_tiers_of(board, *part);
        STW_EACH (tier, *tiers)
            spare_exempt(board, conflict, tier->places);
    }
    tiers = stw_tiers_of(board, conflict->counter);
    STW_EACH (tier, *tiers)
        drop_unless_spared(board, tier->places);
}
