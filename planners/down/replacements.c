#include "planners/down/replacements.h"

#include <math.h>

#include "planners/binpack/packer.h"
#include "planners/down/evacuate.h"

/* The first candidates of each offering, while its `surplus` is a whole node. */
static stw_node_ids take_surplus(const stw_course *course, const stw_candidates *ranked, double *surplus)
{
    stw_node_ids replaced = {0};
    size_t moves = 0;

    STW_EACH (candidate, ranked->list) {
        double *left = &surplus[stw_offering_in(course, candidate->node).index];

        if (*left >= 1 && moves + candidate->moves <= ranked->max_moves) {
            --*left;
            moves += candidate->moves;
            STW_PUSH(course->arena, replaced, candidate->node);
        }
    }
    return replaced;
}

stw_node_ids stw_replace_as_traded(const stw_course *course, const stw_candidates *ranked, const stw_trades *trades,
                                   double rounding)
{
    double *surplus = STW_NEW(course->arena, double, stw_offering_count(course->scene));
    stw_candidates by_share = {.max_moves = ranked->max_moves};
    stw_ranking ranking = {0};

    STW_EACH_OFFERING (offering, course->scene)
        surplus[offering.index] = 1 - rounding;
    for (uint32_t index = 0; index < ranked->list.count; index++) {
        stw_node_id node = ranked->list.items[index].node;

        surplus[stw_offering_in(course, node).index] += trades->shares[node];
        STW_PUSH(course->arena, ranking, (stw_ranked){stw_falling(trades->shares[node]), index});
    }
    stw_rank(course->arena, &ranking);
    STW_EACH (each, ranking)
        STW_PUSH(course->arena, by_share.list, ranked->list.items[each->id]);
    return take_surplus(course, &by_share, surplus);
}

/* By offering: its nodes, were every candidate replaced. */
static size_t *learn_mix(stw_course *course, const stw_candidates *candidates)
{
    stw_mover mover = stw_mover_start(course);
    stw_node_ids nodes = {0};
    size_t *mix = STW_NEW(course->arena, size_t, stw_offering_count(course->scene));

    STW_EACH (candidate, candidates->list) {
        STW_PUSH(course->arena, nodes, candidate->node);
        stw_clear_bit(mover.hosts, candidate->node);
    }

    stw_pod_ids left_out = {0};
    stw_pack_order order = {course,           stw_lots_on(&mover, &nodes), stw_list_hosts(&mover),
                            .may_open = true, .for_moves = true,           .ignores_limits = true,
                            .rounds = 1};
    stw_proposal proposal = stw_pack_lots(&order, &left_out);

    STW_EACH (offering, proposal.new_offerings)
        mix[offering->index]++;
    return mix;
}

stw_node_ids stw_replace_toward_mix(stw_course *course, const stw_candidates *ranked, double kept_share)
{
    const size_t *mix = learn_mix(course, ranked);
    double *surplus = STW_NEW(course->arena, double, stw_offering_count(course->scene));

    STW_EACH_OFFERING (offering, course->scene)
        surplus[offering.index] = -ceil(kept_share * (double)mix[offering.index]);
    STW_EACH (candidate, ranked->list)
        surplus[stw_offering_in(course, candidate->node).index]++;
    return take_surplus(course, ranked, surplus);
}
