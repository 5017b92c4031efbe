/* Chooses the nodes to remove by sums of room alone. */
#include "planners/down/accounts.h"

#define LOOKAHEAD 8

/* Takes the postings out of what is spare, if there is that much. */
static bool afford(stw_accounts *book, const stw_postings *postings)
{
    STW_EACH (posting, *postings)
        if (posting->amount > book->spare[posting->account] + 0.5)
            return false;
    STW_EACH (posting, *postings)
        book->spare[posting->account] -= posting->amount;
    return true;
}

stw_node_ids stw_choose_removals(stw_accounts *book, const stw_candidates *ranked)
{
    const stw_course *course = book->mover->course;
    stw_limit_usage usage = stw_usage_copy(course->arena, &course->usage);
    stw_node_ids removals = {0};
    stw_postings postings = {0};
    size_t moves = course->moves.count;

    STW_EACH (candidate, ranked->list) {
        if (candidate + LOOKAHEAD < ranked->list.items + ranked->list.count)
            stw_prefetch_candidate(candidate + LOOKAHEAD);
        if (moves + candidate->moves > ranked->max_moves || stw_why_not_remove(&usage, candidate->node))
            continue;
        postings.count = 0;
        stw_post_removal(book, candidate, &postings);
        if (!afford(book, &postings))
            continue;
        moves += candidate->moves;
        stw_usage_remove(&usage, candidate->node, 1);
        STW_PUSH(course->arena, removals, candidate->node);
    }
    return removals;
}
