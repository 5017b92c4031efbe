#include "planners/documents/diff.h"

int stw_by_rank_and_subject(const stw_fact *one, const stw_fact *other)
{
    return one->rank != other->rank ? STW_ORDER(one->rank, other->rank) : strcmp(one->subject, other->subject);
}

stw_diff stw_compare_facts(stw_arena *arena, const stw_facts *before, const stw_facts *after)
{
    uint64_t silent = before->silent_ranks | after->silent_ranks;
    stw_diff diff = {0};

    for (size_t left = 0, right = 0; left < before->list.count || right < after->list.count;) {
        int order = left == before->list.count ? 1
                    : right == after->list.count
                        ? -1
                        : stw_by_rank_and_subject(&before->list.items[left], &after->list.items[right]);
        const stw_fact *either = order <= 0 ? &before->list.items[left] : &after->list.items[right];
        const char *old = order <= 0 ? before->list.items[left++].words : NULL;
        const char *new = order >= 0 ? after->list.items[right++].words : NULL;

        if (!(silent >> either->rank & 1) && (order || strcmp(old, new) != 0))
            STW_PUSH(arena, diff.list, (stw_difference){either->topic, either->subject, old, new});
    }
    return diff;
}
