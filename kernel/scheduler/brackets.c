#include "kernel/scheduler/brackets.h"

/* Each takes about 3 bytes a node. */
#define MOST_BRACKETS 32

/* A pod takes a bracket as long as a search through so many words, and so does each word that it must play again. */
#define WORDS_A_POD 48
#define WORDS_A_REPLAY 16

static stw_bracket *bracket_serving(const stw_board *board, const stw_class *class)
{
    STW_EACH (each, board->brackets)
        if ((*each)->class == class)
            return *each;
    return NULL;
}

static size_t changes_missed(const stw_bracket *bracket)
{
    return (uint32_t)(bracket->board->stamps[1] - bracket->matches[1].stamp);
}

static size_t nodes_counted(const stw_board *board, const stw_criteria *criteria)
{
    return criteria->by_node == STW_NONE ? 0 : board->sim->counts.occupied[criteria->by_node];
}

/* About the words that the bracket would play again for the class. */
static size_t replays_for(const stw_bracket *bracket, const stw_class *class, const stw_criteria *criteria)
{
    const stw_board *board = bracket->board;
    size_t replays = changes_missed(bracket);

    if (!stw_is_akin(bracket, class, criteria))
        return board->words;
    if (bracket->criteria.by_node != criteria->by_node)
        replays += nodes_counted(board, &bracket->criteria) + nodes_counted(board, criteria);
    return STW_MIN(replays, board->words - 1);
}

/* Whether the class that it serves could do without it. One with no counter by node shares it with those akin. */
static bool is_spare(const stw_scheduler *scheduler, const stw_bracket *bracket, const stw_class *class,
                     const stw_criteria *criteria)
{
    return !bracket->class || !scheduler->backlog[bracket->class->id] ||
           (bracket->criteria.by_node == criteria->by_node && stw_is_akin(bracket, class, criteria));
}

/* The spare one that is cheapest to take over, and else the one that has been idle for longest. It may be null. */
static stw_bracket *best_spare(const stw_scheduler *scheduler, const stw_class *class, const stw_criteria *criteria)
{
    stw_bracket *best = NULL;
    size_t fewest = SIZE_MAX;

    STW_EACH (each, scheduler->board->brackets) {
        size_t replays = is_spare(scheduler, *each, class, criteria) ? replays_for(*each, class, criteria) : SIZE_MAX;

        if (replays < fewest || (best && replays == fewest && changes_missed(*each) > changes_missed(best))) {
            best = *each;
            fewest = replays;
        }
    }
    return best;
}

/* Returns null unless that costs no more than so many words. */
static stw_bracket *take_bracket(stw_scheduler *scheduler, const stw_class *class, size_t worth)
{
    stw_board *board = scheduler->board;
    stw_criteria criteria;

    if (!stw_find_criteria(board, class, &criteria))
        return NULL;

    stw_bracket *bracket = best_spare(scheduler, class, &criteria);
    size_t replays = bracket ? replays_for(bracket, class, &criteria) : board->words;

    if (WORDS_A_REPLAY * replays > worth)
        return NULL;
    if (replays == board->words && board->brackets.count < MOST_BRACKETS) {
        bracket = stw_new_bracket(board);
        STW_PUSH(board->arena, board->brackets, bracket);
    }
    if (!bracket || stw_hand_over(bracket, class, &criteria))
        return bracket;
    scheduler->backlog[class->id] = 0;
    return NULL;
}

/* A bracket catches up once the searches for its request have cost as much as that would. A class that has none also
 * counts on the searches that its further pods would need. */
const stw_bracket *stw_bracket_for(stw_scheduler *scheduler, const stw_class *class, size_t words)
{
    uint32_t *backlog = &scheduler->backlog[class->id];

    if (!*backlog)
        return NULL;
    --*backlog;
    if (words < WORDS_A_POD || class->filters || scheduler->nominees.count || !stw_has_light_weights(class->profile))
        return NULL;

    stw_sheet *sheet = stw_sheet_for(scheduler->board, class);
    stw_bracket *bracket = bracket_serving(scheduler->board, class);

    sheet->searched += words;
    if (!bracket)
        bracket = take_bracket(scheduler, class, sheet->searched + *backlog * words);
    else if (WORDS_A_REPLAY * replays_for(bracket, class, &bracket->criteria) > sheet->searched)
        bracket = NULL;
    if (bracket) {
        sheet->searched = 0;
        stw_play_bracket(bracket);
    }
    return bracket;
}
