/* Packs pods onto old and new nodes as one problem. It only proposes: the filters have the last word. */
#pragma once

#include "planners/course/batches.h"
#include "planners/course/proposal.h"

typedef struct {
    const stw_course *course;
    stw_batches lots;
    stw_node_ids nodes; /* filled before any new one */
    bool may_open;
    bool for_moves; /* see stw_takes_no_moves */
    bool ignores_limits;
    bool counts_nodes;   /* seeks the fewest new nodes, not the cheapest */
    bool ignores_crowds; /* in choosing the size of a new node; see stw_useful_value */
    int size_bias;       /* large pods are preferred by value^(size_bias / 16) */
    int rounds;          /* each corrects the values by the last one's waste */
    uint64_t seed;       /* unless 0, the values are scaled at random by it */
} stw_pack_order;

static inline bool stw_can_open(const stw_pack_order *order, const stw_limit_usage *usage, stw_offering_id offering)
{
    const stw_scene *scene = usage->scene;

    if (order->for_moves && stw_takes_no_moves(scene, stw_model_of_offering(scene, offering)))
        return false;
    return order->ignores_limits ? stw_offering_at(scene, offering)->is_for_sale && !stw_is_shunned(usage, offering)
                                 : !stw_why_not_open(usage, offering);
}

/* The landings are in order of pod. Pods that get none, but for followers, are appended to `left_out`. */
stw_proposal stw_pack_lots(const stw_pack_order *order, stw_pod_ids *left_out);
