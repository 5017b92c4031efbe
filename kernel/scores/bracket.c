#include "kernel/scores/bracket.h"

#include "kernel/scores/scorer.h"

/* What a match reads is fetched while so many others are played. */
#define MATCHES_AHEAD 6

void stw_stamp_matches(stw_board *board, size_t word)
{
    for (size_t number = board->leaves + word; number; number /= 2)
        board->stamps[number]++;
}

static void start_stamps(stw_board *board)
{
    for (board->leaves = 1; board->leaves < board->words;)
        board->leaves *= 2;
    board->stamps = STW_NEW(board->arena, uint32_t, 2 * board->leaves);
    board->stale_matches = STW_NEW(board->arena, uint32_t, 2 * board->leaves + 1);
    for (size_t word = 0; word < board->words; word++)
        stw_stamp_matches(board, word);
}

stw_bracket *stw_new_bracket(stw_board *board)
{
    stw_bracket *bracket = STW_NEW(board->arena, stw_bracket, 1);

    if (!board->stamps)
        start_stamps(board);
    bracket->board = board;
    bracket->matches = STW_NEW(board->arena, stw_match, 2 * board->leaves);
    bracket->standings = stw_new_lines(board, 2 * board->leaves * sizeof *bracket->standings);
    bracket->first_standing = STW_MAX(board->leaves / STW_MOST_WORDS_A_STANDING, 1);
    return bracket;
}

bool stw_is_akin(const stw_bracket *bracket, const stw_class *class, const stw_criteria *criteria)
{
    return bracket->class && bracket->class->preferences->request == class->preferences->request &&
           memcmp(bracket->criteria.sets, criteria->sets, sizeof criteria->sets) == 0;
}

static const stw_tiers *tiers_for(const stw_bracket *bracket)
{
    static const stw_tiers none;

    return bracket->criteria.by_node == STW_NONE ? &none : stw_keep_tiers(bracket->board, bracket->criteria.by_node);
}

/* Has the words played again where a place has some count. */
static void annul_counted(stw_bracket *bracket)
{
    const stw_tiers *tiers = tiers_for(bracket);

    STW_EACH (tier, *tiers)
        STW_EACH_WORD (word, bracket->board->all)
            for (size_t number = tier->places[word] ? bracket->board->leaves + word : 0; number; number /= 2)
                bracket->matches[number].stamp = 0;
}

bool stw_hand_over(stw_bracket *bracket, const stw_class *class, const stw_criteria *criteria)
{
    bool is_akin = stw_is_akin(bracket, class, criteria);
    bool is_recounted = is_akin && bracket->criteria.by_node != criteria->by_node;

    if (is_recounted)
        annul_counted(bracket);
    bracket->class = class;
    bracket->criteria = *criteria;
    if (is_recounted)
        annul_counted(bracket);
    if (!is_akin) {
        memset(bracket->matches, 0, 2 * bracket->board->leaves * sizeof *bracket->matches);
        bracket->class = stw_divide(bracket->board, criteria, &bracket->heats) ? class : NULL;
    }
    return bracket->class != NULL;
}

static uint64_t feasible_in(const stw_bracket *bracket, size_t word)
{
    const stw_heats *heats = &bracket->heats;
    uint64_t places = 0;

    for (size_t division = 0; division < heats->divisions; division++)
        places |= heats->places.items[word * heats->divisions + division];
    return stw_roomy_among(bracket->board, bracket->class, bracket->sheet, word, places);
}

unsigned stw_heats_among(const stw_bracket *bracket, size_t word, uint64_t among, uint64_t *by_heat)
{
    return stw_sort_into_heats(&bracket->heats, bracket->tiers, word, feasible_in(bracket, word) & among, by_heat);
}

stw_standing stw_standing_among(const stw_bracket *bracket, size_t word, uint64_t among)
{
    const stw_score_loops *loops = bracket->board->loops;
    const uint16_t *sums = &bracket->sheet->sums[64 * word];
    stw_standing standing = {{0}, {0}};
    uint64_t by_heat[STW_HEATS];

    STW_EACH_BIT (heat, stw_heats_among(bracket, word, among, by_heat), 0) {
        uint64_t tied = 0;

        standing.best[heat] = (int16_t)loops->greatest(&by_heat[heat], 1, sums);
        loops->add_equal(&by_heat[heat], 1, sums, standing.best[heat], &tied);
        standing.ties[heat] = (uint16_t)stw_count_bits(tied);
    }
    return standing;
}

static void join(const stw_standing *one, const stw_standing *other, stw_standing *both)
{
#pragma omp simd
    for (size_t heat = 0; heat < STW_HEATS; heat++) {
        both->best[heat] = (int16_t)STW_MAX(one->best[heat], other->best[heat]);
        both->ties[heat] = (one->ties[heat] & -(one->best[heat] >= other->best[heat])) +
                           (other->ties[heat] & -(other->best[heat] >= one->best[heat]));
    }
}

static void play(stw_bracket *bracket, size_t number)
{
    const stw_board *board = bracket->board;
    stw_match *matches = bracket->matches;
    stw_standing *standings = bracket->standings;

    matches[number].stamp = board->stamps[number];
    if (number >= board->leaves) {
        matches[number].feasible = (uint32_t)stw_count_bits(feasible_in(bracket, number - board->leaves));
        standings[number] = stw_standing_among(bracket, number - board->leaves, UINT64_MAX);
        return;
    }
    matches[number].feasible = matches[2 * number].feasible + matches[2 * number + 1].feasible;
    if (number >= bracket->first_standing)
        join(&standings[2 * number], &standings[2 * number + 1], &standings[number]);
}

static void prefetch_match(const stw_bracket *bracket, size_t number)
{
    const stw_board *board = bracket->board;
    size_t word = number - board->leaves;

    stw_prefetch(&bracket->standings[number]);
    if (number < board->leaves) {
        stw_prefetch_bytes(&bracket->standings[2 * number], 2 * sizeof *bracket->standings);
        return;
    }
    stw_prefetch(&bracket->heats.places.items[word * bracket->heats.divisions]);
    STW_EACH (tier, *bracket->tiers)
        stw_prefetch(&tier->places[word]);
    stw_prefetch_sheet(board, bracket->sheet, word);
}

/* Each comes after the one that it leads to. */
static size_t list_stale(const stw_bracket *bracket, uint32_t *stale)
{
    const stw_board *board = bracket->board;
    size_t count = 1;

    stale[0] = 1;
    for (size_t index = 0; index < count && stale[index] < board->leaves; index++) {
        for (uint32_t side = 2 * stale[index]; side <= 2 * stale[index] + 1; side++) {
            stale[count] = side;
            count += bracket->matches[side].stamp != board->stamps[side];
        }
    }
    return count;
}

void stw_play_bracket(stw_bracket *bracket)
{
    uint32_t *stale = bracket->board->stale_matches;

    bracket->sheet = stw_sheet_for(bracket->board, bracket->class);
    bracket->tiers = tiers_for(bracket);
    for (size_t left = list_stale(bracket, stale); left--;) {
        if (left >= MATCHES_AHEAD)
            prefetch_match(bracket, stale[left - MATCHES_AHEAD]);
        play(bracket, stale[left]);
    }
}

size_t stw_feasible_before(const stw_bracket *bracket, size_t place)
{
    size_t count = stw_count_bits(feasible_in(bracket, place / 64) & (stw_bit(place) - 1));

    for (size_t number = bracket->board->leaves + place / 64; number > 1; number /= 2)
        count += number % 2 * bracket->matches[number ^ 1].feasible;
    return count;
}

size_t stw_nth_feasible(const stw_bracket *bracket, size_t before)
{
    size_t number = 1, leaves = bracket->board->leaves;

    while (number < leaves) {
        size_t on_left = bracket->matches[2 * number].feasible;
        bool is_right = on_left <= before;

        before -= is_right * on_left;
        number = 2 * number + is_right;
    }

    uint64_t places = feasible_in(bracket, number - leaves);

    return 64 * (number - leaves) + bracket->board->loops->nth(&places, before);
}
