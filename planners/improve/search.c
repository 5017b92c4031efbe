#include "planners/improve/search.h"

#include <math.h>

#include "kernel/base/rank.h"
#include "planners/improve/cover.h"
#include "planners/improve/top_up.h"

/* Nodes that are offered the loose pods in turn. */
typedef struct {
    stw_node_ids nodes;
    size_t next;
} rota;

typedef struct {
    stw_layout *layout;
    rota old, bought;
    stw_node_ids victims, refunded; /* of this try: the nodes taken apart, and those of them that keep some pods */
    uint64_t draws;
    size_t most_steps;
} search;

/* A number below this one, from a sequence that is always the same. */
static size_t draw(search *it, size_t below)
{
    return (size_t)((uint64_t)stw_scramble(1, it->draws++) * below >> 32);
}

/* A number doubled fewer than so many times, so that tries of every scale are made. */
static size_t draw_scale(search *it, size_t least, size_t scales)
{
    return least << draw(it, scales);
}

static void enrol(search *it, rota *turns, stw_node_id node)
{
    STW_PUSH(it->layout->arena, turns->nodes, node);

    stw_node_id *other = &turns->nodes.items[draw(it, turns->nodes.count)];

    turns->nodes.items[turns->nodes.count - 1] = *other;
    *other = node;
}

static bool is_victim(const search *it, stw_node_id node)
{
    STW_EACH (victim, it->victims)
        if (*victim == node)
            return true;
    return false;
}

/* What doing without the node would save. */
static float price_of(const stw_layout *layout, stw_node_id node)
{
    stw_offering_id offering = layout->hosts[node].offering;
    const stw_offering_usage *usage = &layout->usage.offerings[offering.index];

    return usage->opened > usage->prepaid ? (float)stw_offering_at(layout->scene, offering)->weight : 0;
}

/* Adds to the victims the most wasteful of so many nodes. */
static void choose_victim(search *it, size_t rivals)
{
    stw_node_id worst = STW_NONE;
    float most = -INFINITY;

    for (rivals = STW_MIN(rivals, it->bought.nodes.count); rivals; rivals--) {
        stw_node_id node = it->bought.nodes.items[draw(it, it->bought.nodes.count)];
        float price = price_of(it->layout, node);

        /* Between the waste's sum, which blames large nodes, and its share, which blames small ones. */
        float waste = price > 0 ? (price - stw_value_on(&it->layout->hosts[node])) / sqrtf(price) : -INFINITY;

        it->layout->steps += 1 + it->layout->hosts[node].shares.count / 4;
        if (waste > most && !is_victim(it, node)) {
            most = waste;
            worst = node;
        }
    }
    if (worst != STW_NONE)
        STW_PUSH(it->layout->arena, it->victims, worst);
}

/* Prices say nothing of a pod's rules. If such pods are found on a node that costs more than its pods are worth, their
 * worth rises, and else it falls. No pod may be loose. */
static void correct_worth(stw_layout *layout, stw_node_id node)
{
    const stw_host *host = &layout->hosts[node];
    float ratio = (1 + STW_SIZE_PREMIUM) * price_of(layout, node) / stw_worth_on(host);
    float factor = 1 + STW_WORTH_CORRECTION * (STW_MIN(ratio, STW_GREATEST_WASTE_RATIO) - 1);

    STW_EACH (share, host->shares)
        if (share->peers->has_rules)
            share->peers->worth = STW_MAX(factor * share->peers->worth, STW_RULES_PREMIUM * share->peers->value);
}

/* Anchored pods leave in every other try, unless a pinned one keeps the node in any case. */
static void take_apart(search *it, stw_node_id node)
{
    stw_layout *layout = it->layout;
    const stw_host *host = &layout->hosts[node];
    stw_mobility leaving = draw(it, 2) ? STW_ANCHORED : STW_ROAMS;

    STW_EACH (share, host->shares)
        if (share->peers->mobility == STW_PINNED)
            leaving = STW_ROAMS;
    for (size_t index = host->shares.count; index--;)
        if (host->shares.items[index].peers->mobility <= leaving)
            stw_lift(layout, node, host->shares.items[index].peers, host->shares.items[index].count);
    stw_stop_paying(layout, node);
    if (host->shares.count)
        STW_PUSH(layout->arena, it->refunded, node);
    else
        stw_give_up(layout, node);
}

static void offer_around(search *it, rota *turns, size_t count)
{
    stw_layout *layout = it->layout;

    for (; count && layout->loose.list.count; count--) {
        turns->next = turns->next + 1 < turns->nodes.count ? turns->next + 1 : 0;
        if (layout->steps > it->most_steps)
            return;
        if (!is_victim(it, turns->nodes.items[turns->next]))
            stw_top_up(layout, turns->nodes.items[turns->next]);
    }
}

/* The bought nodes go first, since they give small pods for large ones, and only small ones fit the gaps of old nodes.
 * The more of those there are, the more it pays to ask widely. */
static void offer_to_others(search *it)
{
    double bought = (double)it->bought.nodes.count, old = (double)it->old.nodes.count;
    double offers = STW_OFFERS_A_VICTIM * (double)draw_scale(it, it->victims.count, STW_OFFER_SCALES);
    double share = STW_MIN(offers / bought * (1 + old / bought), 1);

    offer_around(it, &it->bought, (size_t)(share * bought));
    offer_around(it, &it->old, (size_t)ceil(share * old));
}

/* Brings the list of bought nodes up to date, after a try that is kept. */
static void relist(search *it, stw_node_id first_added)
{
    stw_node_ids *nodes = &it->bought.nodes;
    size_t kept = 0;

    STW_EACH (node, *nodes)
        if (!stw_is_given_up(it->layout, *node))
            nodes->items[kept++] = *node;
    nodes->count = kept;
    it->layout->steps += kept / 8;
    for (stw_node_id node = first_added; node < it->layout->view.node_count; node++)
        enrol(it, &it->bought, node);
}

/* A try that costs the same is kept too: it has moved worth to other nodes, and gathered the waste on a few. */
static void try_once(search *it)
{
    stw_layout *layout = it->layout;
    size_t before = layout->edits.count;
    stw_node_id first_added = (stw_node_id)layout->view.node_count;
    double limit = layout->cost + STW_LEAST_WEIGHT / 2;

    it->victims.count = it->refunded.count = 0;
    for (size_t count = 1 + draw(it, draw_scale(it, STW_FEW_VICTIMS, STW_VICTIM_SCALES)); count; count--)
        choose_victim(it, draw_scale(it, 1, STW_RIVAL_SCALES));
    STW_EACH (victim, it->victims)
        correct_worth(layout, *victim);
    STW_EACH (victim, it->victims)
        take_apart(it, *victim);

    offer_to_others(it);
    if (stw_cover(layout, it->refunded, limit, it->draws) && stw_would_all_be_launched(layout, before))
        relist(it, first_added);
    else
        stw_undo_edits(layout, before);
}

/* The work of the packer grows with the shares, and not with the replicas in each. So does this. */
static double first_allowance(const stw_layout *layout)
{
    size_t nodes = layout->view.node_count, shares = 0;
    double smallness = STW_MIN(STW_SMALL_CLUSTER / (double)(layout->scene->census->pod_count + nodes), 1);

    for (stw_node_id node = 0; node < nodes; node++)
        shares += layout->hosts[node].shares.count;

    size_t extra = STW_MIN(STW_SMALL_CLUSTER_STEPS, STW_SMALL_CLUSTER_STEPS_A_SHARE * shares);

    return (double)(STW_STEPS_A_SHARE * shares) + smallness * smallness * smallness * (double)extra;
}

void stw_seek_cheaper(stw_layout *layout, double weight)
{
    double allowance = first_allowance(layout), saved = 0;
    search it = {layout, .most_steps = (size_t)allowance};
    size_t edits = 0;

    for (stw_node_id node = 0; node < layout->view.node_count; node++)
        enrol(&it, node < layout->first_new ? &it.old : &it.bought, node);
    while (layout->steps < it.most_steps && it.bought.nodes.count) {
        try_once(&it);
        if (-layout->cost > saved + STW_LEAST_WEIGHT) {
            saved = -layout->cost;
            edits = layout->edits.count;
            it.most_steps =
                (size_t)(allowance * STW_MIN(1 + saved / weight / STW_SAVING_AN_ALLOWANCE, STW_MOST_ALLOWANCES));
        }
    }
    stw_undo_edits(layout, edits);
}
