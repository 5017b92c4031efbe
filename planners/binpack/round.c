#include "planners/binpack/round.h"

void stw_fill_bin(stw_packer *it)
{
    stw_seat_crowds(&it->crowds, &it->bin);
    stw_bin_fill(&it->bin);
}

void stw_keep_bin(stw_packer *it, stw_node_id node, float price)
{
    STW_EACH (load, it->bin.loads)
        if (load->count)
            STW_PUSH(it->arena, it->now.loads, (stw_stowed){*load, node, (float)(price / it->bin.value)});
    stw_bin_keep(&it->bin);
    it->crowds.lasts -= it->crowds.lasts > 0;
}

void stw_keep_new_bin(stw_packer *it, stw_offering_id offering)
{
    float price = stw_is_next_prepaid(&it->usage, offering) ? 0 : it->tariffs[offering.index].price;

    stw_keep_bin(it, (stw_node_id)(it->order->course->sim->node_count + it->now.new_offerings.count), price);
    STW_PUSH(it->arena, it->now.new_offerings, offering);
    stw_usage_open(&it->usage, offering, 1);
    it->now.cost += price;
}
