#include "kernel/scores/board.h"

#include <math.h>

#include "kernel/scores/bracket.h"
#include "kernel/scores/tiers.h"
#include "kernel/state/matching.h"

/* What tells apart the masks that are kept under one topology. */
enum {
    WITH_KEY,
    BY_DOMAIN
};

static int64_t padding_on(const stw_simulation *sim, stw_node_id node, uint32_t resource)
{
    const stw_snapshot *snapshot = sim->snapshot;
    stw_str name = snapshot->resources.items[resource];
    __int128 padding = 0;

    STW_EACH_POD_ON (pod, sim, node)
        padding += stw_amount_of(stw_class_of(snapshot, pod)->shape->padding, name);
    if (node >= snapshot->node_count)
        STW_EACH (pod, snapshot->templates.items[stw_template_of(sim, node)].pods)
            padding += stw_amount_of(pod->shape->padding, name);
    return (int64_t)STW_MIN(padding, STW_GREATEST_AMOUNT);
}

/* The first resource whose room the tiles and `with_slots` do not tell. */
static size_t first_column(const stw_board *board)
{
    return board->is_plain ? STW_FIRST_OTHER_RESOURCE : 0;
}

static void read_place(stw_board *board, uint32_t place)
{
    const stw_simulation *sim = board->sim;
    stw_node_id node = board->nodes[place];
    stw_tile *tile = &board->tiles[place / STW_TILE];
    size_t word = place / 64, lane = place % STW_TILE;
    double shares[STW_POD_SLOTS];

    for (size_t resource = first_column(board); resource < sim->snapshot->resources.count; resource++)
        board->free[resource][place] = sim->free[resource][node];
    for (uint32_t resource = 0; resource < STW_POD_SLOTS; resource++) {
        stw_usage *usage = &tile->usage[resource];

        usage->padded[lane] = usage->held[lane] = usage->allocatable[lane] - (double)sim->free[resource][node];
        if (sim->snapshot->has_padding)
            usage->padded[lane] += (double)(board->padding[resource][place] = padding_on(sim, node, resource));
        shares[resource] = STW_MIN(usage->held[lane] / usage->allocatable[lane], 1);
    }
    tile->balance[lane] = (int32_t)((1 - fabs(shares[STW_CPU] - shares[STW_MEMORY]) / 2) * 100);
    (sim->free[STW_POD_SLOTS][node] > 0 ? stw_set_bit : stw_clear_bit)(board->with_slots, place);
    board->changed_in[place] = ++board->versions[word];
    board->histories[word] = board->histories[word] << 8 | stw_bit(place % 64 / STW_TILE);
}

static void read_allocatable(stw_board *board)
{
    const stw_simulation *sim = board->sim;

    board->tiles = stw_new_lines(board, STW_TILES_A_WORD * board->words * sizeof *board->tiles);
    board->is_plain = true;
    for (size_t place = 0; place < 64 * board->words; place++) {
        for (uint32_t resource = 0; resource < STW_POD_SLOTS; resource++) {
            stw_usage *usage = &board->tiles[place / STW_TILE].usage[resource];
            int64_t amount =
                place < board->count ? sim->snapshot->allocatable[resource][sim->models[board->nodes[place]]] : 1;

            board->is_plain &= amount > 0 && amount <= STW_GREATEST_PLAIN_AMOUNT;
            usage->allocatable[place % STW_TILE] = (double)STW_MAX(amount, 1);
            usage->reciprocal[place % STW_TILE] = 1 / usage->allocatable[place % STW_TILE];
        }
    }
}

static void allocate_columns(stw_board *board)
{
    const stw_snapshot *snapshot = board->sim->snapshot;
    stw_arena *arena = board->arena;

    board->places = stw_new_ids(arena, board->sim->node_count);
    board->all = (stw_places){stw_new_mask(board), 0, board->words};
    board->open = stw_new_mask(board);
    board->versions = STW_NEW(arena, uint32_t, board->words);
    board->histories = STW_NEW(arena, uint64_t, board->words);
    board->changed_in = STW_NEW(arena, uint32_t, board->count);
    board->free = STW_NEW(arena, int64_t *, snapshot->resources.count);
    for (size_t resource = first_column(board); resource < snapshot->resources.count; resource++)
        board->free[resource] = STW_NEW(arena, int64_t, 64 * board->words);
    for (size_t resource = 0; snapshot->has_padding && resource < STW_POD_SLOTS; resource++)
        board->padding[resource] = STW_NEW(arena, int64_t, board->count);
    board->with_slots = stw_new_mask(board);
    board->candidates.bits = stw_new_mask(board);
    board->spare = stw_new_mask(board);
}

stw_board *stw_board_create(stw_arena *arena, const stw_simulation *sim, stw_members *members, stw_node_ids nodes,
                            size_t registered)
{
    stw_board *board = STW_NEW(arena, stw_board, 1);

    *board = (stw_board){sim,
                         arena,
                         sim->snapshot->options.vectors->scoring,
                         members,
                         nodes.count,
                         stw_words_for(nodes.count),
                         registered,
                         .nodes = nodes.items};
    read_allocatable(board);
    allocate_columns(board);
    for (uint32_t place = 0; place < board->count; place++) {
        board->places[board->nodes[place]] = place;
        stw_set_bit(board->all.bits, place);
        stw_set_bit(board->open, place);
        read_place(board, place);
    }
    return board;
}

stw_board *stw_jury_create(const stw_board *board, stw_node_ids nodes, const stw_tiers *tiers)
{
    stw_board *jury = STW_NEW(board->arena, stw_board, 1);

    *jury = (stw_board){board->sim,        board->arena, board->loops,       NULL, nodes.count, 1,
                        board->registered, nodes.items,  .jury_tiers = tiers};
    jury->all = (stw_places){stw_new_mask(jury), 0, 1};
    jury->all.bits[0] = stw_bit(nodes.count) - 1;
    jury->candidates = (stw_places){stw_new_mask(jury), 0, 1};
    jury->spare = stw_new_mask(jury);
    return jury;
}

void stw_board_update(stw_board *board, const stw_class *class, stw_node_id node)
{
    uint32_t place = board->places[node];

    if (place == STW_NONE)
        return;
    read_place(board, place);
    stw_update_tiers(board, class, place);
    if (board->stamps)
        stw_stamp_matches(board, place / 64);
}

static void mark_by_place(const stw_board *board, const stw_node_set *set, uint64_t *mask)
{
    for (size_t place = 0; place < board->count; place++)
        if (stw_set_has(set, board->sim->models[board->nodes[place]]))
            stw_set_bit(mask, place);
}

static void mark_by_model(const stw_board *board, const stw_node_set *set, uint64_t *mask)
{
    const stw_simulation *sim = board->sim;
    size_t existing = sim->snapshot->node_count;

    for (size_t word = set->first; word < set->end; word++)
        STW_EACH_BIT (model, stw_set_word(set, word), 64 * word)
            if (model < existing && board->places[model] != STW_NONE)
                stw_set_bit(mask, board->places[model]);
    for (size_t node = existing; node < sim->node_count; node++)
        if (board->places[node] != STW_NONE && stw_set_has(set, sim->models[node]))
            stw_set_bit(mask, board->places[node]);
}

const uint64_t *stw_places_in(stw_board *board, const stw_node_set *set)
{
    if (stw_is_everywhere(board, set))
        return board->all.bits;

    uint64_t *mask = STW_MAP_GET(&board->masks, set, 0).pointer;

    if (!mask) {
        mask = stw_new_mask(board);
        STW_MAP_AT(board->arena, &board->masks, set, 0)->pointer = mask;
        (board->jury_tiers || board->count <= set->size ? mark_by_place : mark_by_model)(board, set, mask);
    }
    return mask;
}

void stw_find_open_in(stw_board *board, const stw_node_set *set)
{
    const uint64_t *inside = stw_places_in(board, set);

    stw_set_span(board, 0, board->words);
    STW_EACH_WORD (word, board->candidates)
        board->candidates.bits[word] = board->open[word] & inside[word];
    board->candidate_count = stw_count_places(board, board->candidates);
}

const uint64_t *const *stw_places_by_domain(stw_board *board, const stw_topology *topology)
{
    const uint64_t **masks = STW_MAP_GET(&board->masks, topology, BY_DOMAIN).pointer;

    if (!masks) {
        masks = STW_NEW(board->arena, const uint64_t *, topology->domain_count);
        for (uint32_t domain = 0; domain < topology->domain_count; domain++)
            masks[domain] = stw_places_in(board, topology->sets[domain]);
        STW_MAP_AT(board->arena, &board->masks, topology, BY_DOMAIN)->pointer = masks;
    }
    return masks;
}

const uint64_t *stw_places_with_key(stw_board *board, const stw_topology *topology)
{
    stw_map_value *known = STW_MAP_AT(board->arena, &board->masks, topology, WITH_KEY);

    if (!known->pointer) {
        known->pointer = stw_new_mask(board);
        for (size_t place = 0; place < board->count; place++)
            if (stw_domain_of(board->sim, topology, board->nodes[place]) != STW_NONE)
                stw_set_bit(known->pointer, place);
    }
    return known->pointer;
}

const uint64_t *stw_places_large_enough(stw_board *board, const stw_demand *demand)
{
    const stw_simulation *sim = board->sim;
    stw_map_value *known = STW_MAP_AT(board->arena, &board->masks, demand, 0);

    if (!known->pointer) {
        known->pointer = stw_new_mask(board);
        for (size_t place = 0; place < board->count; place++) {
            stw_set_bit(known->pointer, place);
            STW_EACH (need, demand->needs)
                if (need->resource != STW_POD_SLOTS &&
                    need->amount > sim->snapshot->allocatable[need->resource][sim->models[board->nodes[place]]])
                    stw_clear_bit(known->pointer, place);
        }
    }
    return known->pointer;
}

void *stw_new_lines(const stw_board *board, size_t bytes)
{
    return stw_next_line(STW_NEW(board->arena, char, bytes + STW_CACHE_LINE));
}
