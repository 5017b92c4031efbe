#include "kernel/scores/sheets.h"

#include <math.h>

#include "kernel/filters/filter.h"
#include "kernel/scores/scorer.h"

/* A board has room for so many sheets, or for half as many again and again until they have at most so many places. */
#define MOST_SHEETS 256
#define LEAST_SHEETS 8
#define MOST_PLACES_ON_SHEETS (64 << 20)

/* Whether the vector loops can score by these. */
static bool are_cpu_and_memory(const stw_board *board, const stw_scored_resources *resources)
{
    const stw_scored_resource *two = resources->items;

    return board->is_plain && resources->count == 2 && two[0].column < STW_POD_SLOTS && two[1].column < STW_POD_SLOTS &&
           two[0].column != two[1].column;
}

static void rate_room(const stw_board *board, const stw_class *class, stw_sheet *sheet)
{
    stw_pressure *pressures = sheet->rating.pressures;

    pressures[STW_CPU].for_room = pressures[STW_MEMORY].for_room = -INFINITY;
    STW_EACH (need, class->asks->needs)
        if (need->resource < STW_POD_SLOTS && board->is_plain)
            pressures[need->resource].for_room = (double)need->amount;
}

static void rate_fit(const stw_board *board, const stw_class *class, stw_sheet *sheet)
{
    const stw_scored_resources *resources = &class->preferences->fit;
    stw_rating *rating = &sheet->rating;

    if (class->profile->fit_strategy == STW_BY_RATIO || !are_cpu_and_memory(board, resources)) {
        sheet->unrated |= 1U << STW_BY_FIT;
        return;
    }
    STW_EACH (resource, *resources) {
        rating->pressures[resource->column].for_fit = (double)resource->request;
        rating->pressures[resource->column].weight = resource->weight;
    }
    rating->per_weight = 1 / (rating->pressures[STW_CPU].weight + rating->pressures[STW_MEMORY].weight);
    rating->prefers_full = class->profile->fit_strategy == STW_MOST_ALLOCATED;
    rating->weight_of_fit = class->profile->weights[STW_BY_FIT];
}

static void rate_balance(const stw_board *board, const stw_class *class, stw_sheet *sheet)
{
    const stw_scored_resources *resources = &class->preferences->balance;

    if (!are_cpu_and_memory(board, resources)) {
        sheet->unrated |= 1U << STW_BY_BALANCE;
        return;
    }
    STW_EACH (resource, *resources)
        sheet->rating.pressures[resource->column].for_balance = (double)resource->request;
    sheet->rating.weight_of_balance = class->profile->weights[STW_BY_BALANCE];
}

static void start_afresh(stw_board *board, const stw_class *class, stw_sheet *sheet)
{
    sheet->request = class->preferences->request;
    sheet->rating = (stw_rating){.ignores_balance_before = board->ignores_balance_before};
    sheet->unrated = 0;
    rate_room(board, class, sheet);
    if (class->preferences->fit.count && stw_has_light_weights(class->profile))
        rate_fit(board, class, sheet);
    if (class->preferences->balance.count && stw_has_light_weights(class->profile))
        rate_balance(board, class, sheet);
    sheet->needs_more =
        !board->is_plain || sheet->unrated || class->asks->others.count || stw_wants_local_devices(class);
    memset(sheet->versions, 0, board->words * sizeof *sheet->versions);
    sheet->searched = 0;
}

static stw_sheet *new_sheet(stw_board *board)
{
    stw_sheet *sheet = STW_NEW(board->arena, stw_sheet, 1);

    sheet->versions = STW_NEW(board->arena, uint32_t, board->words);
    sheet->room = stw_new_mask(board);
    sheet->sums = stw_new_lines(board, 64 * board->words * sizeof *sheet->sums);
    return sheet;
}

static void make_slots(stw_board *board)
{
    board->sheet_slots = MOST_SHEETS;
    while (board->sheet_slots > LEAST_SHEETS && board->sheet_slots * board->count > MOST_PLACES_ON_SHEETS)
        board->sheet_slots /= 2;
    board->sheets = STW_NEW(board->arena, stw_sheet *, board->sheet_slots);
}

/* A request has one slot for each release of kube-scheduler, and takes it from any other. */
stw_sheet *stw_sheet_for(stw_board *board, const stw_class *class)
{
    if (!board->sheets)
        make_slots(board);

    uint32_t request = class->preferences->request;
    stw_sheet **slot = &board->sheets[(board->ignores_balance_before ? ~request : request) & (board->sheet_slots - 1)];

    if (!*slot)
        *slot = new_sheet(board);
    if ((*slot)->request != request || (*slot)->rating.ignores_balance_before != board->ignores_balance_before)
        start_afresh(board, class, *slot);
    return *slot;
}

/* All the places of these tiles. */
static uint64_t places_of(unsigned tiles)
{
    uint64_t one_a_byte = tiles * 0x0101010101010101U & 0x8040201008040201U;

    return ((one_a_byte + 0x7f7f7f7f7f7f7f7fU) >> 7 & 0x0101010101010101U) * 0xff;
}

static uint64_t with_other_resources(const stw_board *board, const stw_class *class, size_t word, uint64_t places)
{
    const stw_vectors *vectors = board->sim->snapshot->options.vectors;

    STW_EACH (need, class->asks->needs)
        if (places && (need->resource > STW_POD_SLOTS || (need->resource < STW_POD_SLOTS && !board->is_plain)))
            places &= vectors->at_least(&board->free[need->resource][64 * word], need->amount);
    return places;
}

static uint64_t with_devices(stw_board *board, const stw_class *class, size_t word, uint64_t places)
{
    places &= stw_places_in(board, class->reach)[word];
    STW_EACH_BIT (place, class->counted_on ? places & ~stw_places_in(board, class->counted_on)[word] : places,
                  64 * word)
        if (stw_dynamic_resources.test(board->sim, class, board->nodes[place]))
            places &= ~stw_bit(place);
    return places;
}

/* Does for places that the rating has passed what it could not. Returns those that still have room. */
static uint64_t finish_rating(stw_board *board, const stw_class *class, stw_sheet *sheet, size_t word, uint64_t places)
{
    if (64 * word + 64 > board->count)
        places &= stw_bit(board->count) - 1;
    places = with_other_resources(board, class, word, places);
    if (places && stw_wants_local_devices(class))
        places = with_devices(board, class, word, places);
    STW_EACH_BIT (id, sheet->unrated, 0)
        STW_EACH_BIT (place, places, 64 * word)
            sheet->sums[place] += stw_scorers[id]->score_place(board, class, place) * class->profile->weights[id];
    return places;
}

void stw_catch_up(stw_board *board, const stw_class *class, stw_sheet *sheet, size_t word)
{
    unsigned tiles = stw_tiles_changed_since(board, word, sheet->versions[word]);
    uint64_t room =
        board->loops->rate(&board->tiles[STW_TILES_A_WORD * word], tiles, &sheet->rating, &sheet->sums[64 * word]);

    if (class->asks->needs.count)
        room &= board->with_slots[word];
    if (sheet->needs_more)
        room = finish_rating(board, class, sheet, word, room);
    sheet->room[word] = (sheet->room[word] & ~places_of(tiles)) | room;
    sheet->versions[word] = board->versions[word];
}

void stw_prefetch_sheet(const stw_board *board, const stw_sheet *sheet, size_t word)
{
    stw_prefetch(&sheet->room[word]);
    stw_prefetch_bytes(&sheet->sums[64 * word], 64 * sizeof *sheet->sums);
    if (sheet->versions[word] != board->versions[word])
        STW_EACH_BIT (tile, stw_tiles_changed_since(board, word, sheet->versions[word]), STW_TILES_A_WORD * word)
            stw_prefetch_bytes(&board->tiles[tile], sizeof *board->tiles);
}
