#include "kernel/scores/winners.h"

static void add_match(stw_winners *winners, size_t number)
{
    const stw_standing *standing = &winners->bracket->standings[number];

    stw_prefetch(standing);
    STW_PUSH(winners->bracket->board->arena, winners->pieces, (stw_piece){number, UINT64_MAX, standing});
}

static void add_part_of_word(stw_winners *winners, size_t word, uint64_t among)
{
    stw_standing *standing = &winners->partial[winners->partial_count++];

    *standing = stw_standing_among(winners->bracket, word, among);
    STW_PUSH(winners->bracket->board->arena, winners->pieces,
             (stw_piece){winners->bracket->board->leaves + word, among, standing});
}

/* Each match is the highest with a standing that starts at the next word and does not pass the end. */
static void add_words(stw_winners *winners, size_t first, size_t end)
{
    size_t leaves = winners->bracket->board->leaves;

    while (first < end) {
        int rounds = STW_MIN(__builtin_ctzll(first | STW_MOST_WORDS_A_STANDING), 63 - __builtin_clzll(end - first));

        add_match(winners, (leaves + first) >> rounds);
        first += (size_t)1 << rounds;
    }
}

static void cut_into_pieces(stw_winners *winners, size_t first, size_t end)
{
    size_t first_word = first / 64, last_word = (end - 1) / 64;
    uint64_t from_first = ~stw_bits_before(first, first_word), to_end = stw_bits_before(end, last_word);

    winners->pieces.count = winners->partial_count = 0;
    if (end <= first) {
        add_words(winners, 0, last_word);
        add_part_of_word(winners, last_word, to_end);
        add_part_of_word(winners, first_word, from_first);
        add_words(winners, first_word + 1, winners->bracket->board->words);
    } else if (first_word < last_word) {
        add_part_of_word(winners, first_word, from_first);
        add_words(winners, first_word + 1, last_word);
        add_part_of_word(winners, last_word, to_end);
    } else {
        add_part_of_word(winners, first_word, from_first & to_end);
    }
}

/* For the standing of some part of the stretch. */
static size_t winners_in(const stw_winners *winners, const stw_standing *standing)
{
    size_t count = 0;

    STW_EACH_BIT (heat, winners->heats, 0)
        count += (standing->best[heat] == winners->best[heat]) * standing->ties[heat];
    return count;
}

static unsigned best_heats(const stw_winners *winners, unsigned present, size_t feasible)
{
    int32_t totals[STW_HEATS], greatest = INT32_MIN;
    unsigned best = 0;

    stw_score_heats(&winners->bracket->heats, winners->bracket->class, present, feasible, totals);
    STW_EACH_BIT (heat, present, 0)
        greatest = STW_MAX(greatest, totals[heat] + winners->best[heat]);
    STW_EACH_BIT (heat, present, 0)
        best |= (unsigned)(totals[heat] + winners->best[heat] == greatest) << heat;
    return best;
}

/* Sets the best sum of each heat. Returns a bit for each that has a place. */
static unsigned survey_pieces(stw_winners *winners)
{
    stw_standing all = {{0}, {0}}; /* its ties say only whether there are any */
    unsigned present = 0;

    STW_EACH (piece, winners->pieces) {
#pragma omp simd
        for (size_t heat = 0; heat < STW_HEATS; heat++) {
            all.best[heat] = (int16_t)STW_MAX(all.best[heat], piece->standing->best[heat]);
            all.ties[heat] |= piece->standing->ties[heat];
        }
    }
    for (size_t heat = 0; heat < STW_HEATS; heat++)
        present |= (unsigned)(all.ties[heat] != 0) << heat;
    memcpy(winners->best, all.best, sizeof all.best);
    return present;
}

const stw_winners *stw_find_winners(const stw_bracket *bracket, size_t first, size_t end, size_t feasible)
{
    stw_board *board = bracket->board;
    stw_winners *winners = board->winners = board->winners ? board->winners : STW_NEW(board->arena, stw_winners, 1);

    winners->bracket = bracket;
    cut_into_pieces(winners, first, end);

    unsigned present = survey_pieces(winners);

    if (present & 1U << STW_OUTSIDERS)
        return NULL;
    winners->heats = best_heats(winners, present, feasible);
    winners->count = 0;
    STW_EACH (piece, winners->pieces)
        winners->count += winners_in(winners, piece->standing);
    return winners;
}

static size_t nth_in_word(const stw_winners *winners, size_t word, uint64_t among, size_t before)
{
    const stw_bracket *bracket = winners->bracket;
    const stw_score_loops *loops = bracket->board->loops;
    uint64_t by_heat[STW_HEATS], tied = 0;

    stw_prefetch_sheet(bracket->board, bracket->sheet, word);
    stw_prefetch_bytes(&bracket->board->nodes[64 * word], 64 * sizeof(stw_node_id));
    STW_EACH_BIT (heat, stw_heats_among(bracket, word, among, by_heat) & winners->heats, 0)
        loops->add_equal(&by_heat[heat], 1, &bracket->sheet->sums[64 * word], winners->best[heat], &tied);
    return 64 * word + loops->nth(&tied, before);
}

size_t stw_nth_winner(const stw_winners *winners, size_t before)
{
    const stw_bracket *bracket = winners->bracket;
    const stw_piece *piece = winners->pieces.items;

    for (; winners_in(winners, piece->standing) <= before; piece++)
        before -= winners_in(winners, piece->standing);

    size_t number = piece->number, leaves = bracket->board->leaves;

    while (number < leaves) {
        /* The matches two rounds down are side by side, and one of them is read next. */
        if (4 * number < 2 * leaves)
            stw_prefetch_bytes(&bracket->standings[4 * number], 4 * sizeof *bracket->standings);

        size_t on_left = winners_in(winners, &bracket->standings[2 * number]);
        bool is_right = on_left <= before;

        before -= is_right * on_left;
        number = 2 * number + is_right;
    }
    return nth_in_word(winners, number - leaves, piece->among, before);
}
