#include "planners/repair/mend.h"
#include "planners/tuning.h"

/* Of each sort about its share. Bulky pods have their own stage, and need none. */
static bool add_more(stw_draft *draft)
{
    stw_arrivals arrivals = draft->itinerary.arrivals;
    double due = 0;

    STW_COPY_LIST(draft->arena, arrivals);
    STW_EACH (arrival, arrivals) {
        stw_offering_id offering = draft->scene->offering_of_template[arrival->template];
        double weight = stw_offering_at(draft->scene, offering)->weight;

        due += STW_PADDING_SHARE * weight;
        if (due >= weight && weight > 0 && arrival->stage < STW_MOST_STAGES &&
            stw_add_arrival(draft, offering, draft->mending_stage))
            due -= weight;
    }
    return draft->itinerary.arrivals.count > arrivals.count;
}

static double weight_of(const stw_draft *draft, const stw_leaver *leaver)
{
    return stw_offering_of(draft->scene, leaver->node)->weight;
}

static double kept_padding(const stw_draft *draft)
{
    double weight = 0;

    STW_EACH (leaver, draft->itinerary.leavers)
        weight += STW_KEPT_PADDING_SHARE * weight_of(draft, leaver);
    return weight;
}

/* The last to go, whose pods would meet the fullest cluster. */
static bool keep_more(stw_draft *draft)
{
    stw_leavers *leavers = &draft->itinerary.leavers;
    size_t before = leavers->count;
    double due = kept_padding(draft);

    while (leavers->count && (due -= weight_of(draft, &leavers->items[leavers->count - 1])) > 0)
        stw_keep_node(draft, leavers->items[leavers->count - 1].node, STW_NONE);
    return leavers->count < before;
}

bool stw_pad(stw_draft *draft)
{
    if (!draft->has_tiers || draft->order->adds_for_moves)
        return add_more(draft);
    return !draft->order->is_drain && keep_more(draft);
}

/* Adds the weight of the nodes that come, less that of those that go, to each offering's sum. */
static void sum_weights(const stw_draft *draft, const stw_itinerary *itinerary, double sign, double *sums)
{
    STW_EACH (arrival, itinerary->arrivals) {
        stw_offering_id offering = draft->scene->offering_of_template[arrival->template];

        sums[offering.index] += sign * stw_offering_at(draft->scene, offering)->weight;
    }
    STW_EACH (leaver, itinerary->leavers)
        sums[stw_offering_of_model(draft->scene, leaver->node).index] -= sign * weight_of(draft, leaver);
}

/* Whether a node of this weight is due, to the nearest. If so, it no longer is. */
static bool take_due(double *due, double weight)
{
    if (weight <= 0 || 2 * *due < weight)
        return false;
    *due -= weight;
    return true;
}

static void keep_due(stw_draft *draft, double *due)
{
    for (size_t index = draft->itinerary.leavers.count; index--;) {
        const stw_leaver *leaver = &draft->itinerary.leavers.items[index];

        if (take_due(&due[stw_offering_of_model(draft->scene, leaver->node).index], weight_of(draft, leaver)))
            stw_keep_node(draft, leaver->node, STW_NONE);
    }
}

static void add_due(stw_draft *draft, double *due)
{
    STW_EACH_OFFERING (id, draft->scene)
        while (take_due(&due[id.index], stw_offering_at(draft->scene, id)->weight))
            stw_add_arrival(draft, id, stw_last_stage(&draft->itinerary));
}

void stw_pad_alike(stw_draft *draft, const stw_itinerary *before, double times)
{
    double *due = STW_NEW(draft->arena, double, stw_offering_count(draft->scene)), mended = 0;
    double padding = kept_padding(draft);

    sum_weights(draft, &draft->itinerary, 1, due);
    sum_weights(draft, before, -1, due);
    STW_EACH_OFFERING (id, draft->scene)
        mended += due[id.index];
    if (mended < STW_LEAST_WEIGHT)
        return;
    STW_EACH_OFFERING (id, draft->scene)
        due[id.index] *= times * STW_MAX(1, padding / mended);
    (draft->itinerary.arrivals.count > before->arrivals.count ? add_due : keep_due)(draft, due);
}
