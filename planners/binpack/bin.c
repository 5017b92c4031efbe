#include "planners/binpack/bin.h"

#include "kernel/filters/filter.h"
#include "planners/scene/limits.h"
#include "planners/tuning.h"

stw_bin stw_bin_create(stw_stock *stock, const stw_scene *scene, const stw_simulation *sim)
{
    return (stw_bin){stock, scene, sim, .other_room = STW_NEW(stock->arena, int64_t, sim->snapshot->resources.count),
                     .counts = STW_NEW(stock->arena, uint32_t, sim->snapshot->counters.count)};
}

static void count_class(stw_bin *bin, const stw_class *class, int change)
{
    STW_EACH (counter, class->counted_in)
        bin->counts[*counter] += (uint32_t)change;
}

static void count_starting_pods(stw_bin *bin, int change)
{
    const stw_snapshot *snapshot = bin->sim->snapshot;
    size_t template = bin->model - snapshot->node_count;

    for (size_t pod = 0; bin->node == STW_NONE && pod < snapshot->templates.items[template].pods.count; pod++)
        count_class(bin, &snapshot->classes.items[snapshot->template_class_ids[template][pod]], change);
}

static void start(stw_bin *bin, stw_node_id node, stw_model_id model)
{
    bin->node = node;
    bin->model = model;
    bin->loads.count = 0;
    bin->value = 0;
    for (int axis = 0; axis < STW_AXES; axis++) {
        uint32_t column = stw_column_of_axis(&bin->stock->axes, axis);

        bin->room[axis] = column == STW_NONE ? 0 : STW_MAX(bin->other_room[column], 0);
    }
    bin->blocks = stw_blocks_for(bin->stock, model);
    count_starting_pods(bin, 1);
}

void stw_bin_open_node(stw_bin *bin, stw_node_id node)
{
    for (uint32_t resource = 0; resource < bin->sim->snapshot->resources.count; resource++)
        bin->other_room[resource] = bin->sim->free[resource][node];
    start(bin, node, bin->sim->models[node]);
}

void stw_bin_open_new(stw_bin *bin, stw_offering_id offering)
{
    for (uint32_t resource = 0; resource < bin->sim->snapshot->resources.count; resource++)
        bin->other_room[resource] = stw_fresh_room(bin->scene, offering, resource);
    start(bin, STW_NONE, stw_model_of_offering(bin->scene, offering));
}

static bool is_in_conflict(const stw_bin *bin, const stw_conflict *conflict)
{
    uint32_t count = bin->counts[conflict->counter];

    STW_EACH_EXEMPT (part, conflict)
        count -= bin->counts[*part];
    return count || (bin->node != STW_NONE && stw_conflicts_at(bin->sim, conflict, bin->node));
}

/* A node that joins later may have none of the pods, so a new one counts on no other's. */
static bool is_too_skewed(const stw_bin *bin, const stw_spread_rule *rule, uint32_t more)
{
    int64_t before_last = (int64_t)bin->counts[rule->pods] + more - rule->counts_itself;

    if (bin->node == STW_NONE)
        return before_last + rule->counts_itself > rule->max_skew;
    before_last += stw_count_at(bin->sim, rule->pods, bin->node);
    return before_last + rule->counts_itself > rule->max_skew && before_last > stw_most_before_skew(bin->sim, rule);
}

static bool passes_counters(const stw_bin *bin, const stw_class *class, uint32_t count)
{
    const stw_snapshot *snapshot = bin->sim->snapshot;

    STW_EACH (conflict, class->constraints->conflicts)
        if (stw_is_by_node(snapshot, conflict->counter) && is_in_conflict(bin, conflict))
            return false;
    STW_EACH (rule, class->constraints->spreads)
        if (stw_is_by_node(snapshot, rule->pods) &&
            is_too_skewed(bin, rule, count * stw_times_counted(class, rule->pods)))
            return false;
    return true;
}

static bool may_join(const stw_bin *bin, const stw_item *item, uint32_t count)
{
    const stw_class *class = item->lot->class;

    for (int axis = 0; axis < STW_AXES; axis++)
        if ((stw_total)item->needs[axis] * count > bin->room[axis])
            return false;
    if (item->has_other_needs)
        STW_EACH (need, class->holds->needs)
            if ((stw_total)need->amount * count > bin->other_room[need->resource])
                return false;
    return !item->has_conflicts || passes_counters(bin, class, count);
}

/* A negative count puts pods back. */
static void shift(stw_bin *bin, stw_item *item, int count)
{
    item->left -= (uint32_t)count;
    bin->value += (double)item->value * count;
    for (int axis = 0; axis < STW_AXES; axis++)
        bin->room[axis] -= item->needs[axis] * count;
    if (item->has_other_needs)
        STW_EACH (need, item->lot->class->holds->needs)
            bin->other_room[need->resource] -= need->amount * count;
    if (item->has_conflicts)
        count_class(bin, item->lot->class, count);
}

static void take(stw_bin *bin, stw_item *item, uint32_t count)
{
    shift(bin, item, (int)count);
    if (bin->loads.count && bin->loads.items[bin->loads.count - 1].item == item)
        bin->loads.items[bin->loads.count - 1].count += count;
    else
        STW_PUSH(bin->stock->arena, bin->loads, (stw_load){item, count});
    if (!item->left || item->ration.pods == 1)
        stw_pass_over(bin->stock, item);
}

bool stw_bin_try(stw_bin *bin, stw_item *item, uint32_t count)
{
    if (item->left < count || !stw_shelf_allows(stw_shelf_of(bin->stock, item), bin->model) ||
        !may_join(bin, item, count))
        return false;
    take(bin, item, count);
    return true;
}

static stw_extent room_of(const stw_bin *bin)
{
    stw_extent room;

    for (int axis = 0; axis < STW_AXES; axis++)
        room.on[axis] = stw_in_units(&bin->stock->axes, axis, bin->room[axis]);
    return room;
}

typedef stw_item *item_search(const stw_stock *stock, const stw_numbers *blocks, const stw_extent *room);

static stw_item *next_item(stw_bin *bin, const stw_extent *room, item_search *search)
{
    for (int refusals = 0; refusals < STW_MOST_CONFLICTS_PASSED; refusals++) {
        stw_item *item = search(bin->stock, bin->blocks, room);

        if (!item || may_join(bin, item, 1))
            return item;
        stw_pass_over(bin->stock, item);
    }
    return NULL;
}

/* How many of the item's pods to take at once: several if they are small, so as to need fewer searches. */
static uint32_t handful_of(const stw_item *item, const stw_extent *room)
{
    float count = item->ration.counter != STW_NONE || item->has_other_needs ? 1 : (float)item->left;

    for (int axis = 0; axis < STW_AXES; axis++)
        if (STW_HANDFULS_PER_ROOM * count * item->size.on[axis] > room->on[axis])
            count = room->on[axis] / (STW_HANDFULS_PER_ROOM * item->size.on[axis]);
    return STW_MAX(STW_MIN((uint32_t)count, item->left), 1);
}

static void fill_greedily(stw_bin *bin)
{
    stw_extent room = room_of(bin);

    for (stw_item *item; (item = next_item(bin, &room, stw_densest_item)); room = room_of(bin))
        take(bin, item, handful_of(item, &room));
}

static void try_swap(stw_bin *bin, size_t index)
{
    stw_item *taken = bin->loads.items[index].item;

    shift(bin, taken, -1);

    stw_extent room = room_of(bin);
    stw_item *better = next_item(bin, &room, stw_dearest_item);

    if (!better || better->value <= taken->value * STW_LEAST_SWAP_GAIN) {
        shift(bin, taken, 1);
        return;
    }
    bin->loads.items[index].count--;
    take(bin, better, 1);
    fill_greedily(bin);
}

void stw_bin_fill(stw_bin *bin)
{
    size_t given = bin->loads.count;

    fill_greedily(bin);
    for (size_t index = bin->loads.count, tried = 0; index > given && tried < STW_SWAPS; tried++)
        try_swap(bin, --index);
}

void stw_bin_keep(stw_bin *bin)
{
    STW_EACH (load, bin->loads) {
        if (load->item->has_conflicts)
            count_class(bin, load->item->lot->class, -(int)load->count);
        stw_write_off(bin->stock, load->item, load->count);
    }
    count_starting_pods(bin, -1);
    stw_tidy(bin->stock);
}

void stw_bin_discard(stw_bin *bin)
{
    double value = bin->value;

    STW_EACH (load, bin->loads)
        shift(bin, load->item, -(int)load->count);
    bin->value = value;
    count_starting_pods(bin, -1);
    stw_tidy(bin->stock);
}
