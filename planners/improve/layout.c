#include "planners/improve/layout.h"

#include "kernel/filters/filter.h"

struct stw_edit {
    enum {
        SHIFTED,
        PAID,
        REFITTED,
        ADDED
    } kind;
    stw_node_id node;
    int32_t change;
    stw_offering_id offering; /* that was paid for, or that the node had before */
    stw_peers *peers;
};

static void note(stw_layout *layout, stw_edit edit)
{
    STW_PUSH(layout->arena, layout->edits, edit);
}

/* ---- Counters ---- */

/* The node's domain, or STW_NONE if it takes no part in the count. */
static uint32_t counted_domain(const stw_layout *layout, stw_counter_id id, stw_node_id node)
{
    const stw_counter *counter = &layout->scene->snapshot->counters.items[id];

    return !counter->scope || stw_set_has(counter->scope, layout->view.models[node])
               ? stw_domain_of(&layout->view, counter->topology, node)
               : STW_NONE;
}

static void tally(stw_layout *layout, stw_counter_id id, stw_node_id node, int32_t change)
{
    const stw_snapshot *snapshot = layout->scene->snapshot;
    stw_counter_use *use = &layout->cargo.uses[id];
    uint32_t domain = use->is_read ? counted_domain(layout, id, node) : STW_NONE;

    if (domain == STW_NONE)
        return;
    if (use->floor) {
        int32_t before = stw_count_in_domain(&layout->view.counts, snapshot, id, domain);

        use->spare += STW_MAX(before, use->floor) - STW_MAX(before + change, use->floor);
    }
    for (int32_t step = change > 0 ? 1 : -1; change; change -= step) {
        stw_counts_change(layout->arena, &layout->view.counts, snapshot, id, node, domain, step);
        layout->steps += STW_STEPS_A_COUNT;
    }
}

static void tally_peers(stw_layout *layout, const stw_peers *peers, stw_node_id node, int32_t change)
{
    STW_EACH (counter, peers->counted_in)
        tally(layout, *counter, node, change);
}

/* Counts a new node, with all its pods. */
static void tally_host(stw_layout *layout, stw_node_id node, int32_t sign)
{
    const stw_snapshot *snapshot = layout->scene->snapshot;
    size_t template = stw_template_of(&layout->view, node);

    STW_EACH (counter, snapshot->node_counters_of[layout->view.models[node]])
        tally(layout, *counter, node, sign);
    for (size_t pod = 0; pod < snapshot->templates.items[template].pods.count; pod++)
        STW_EACH (counter, snapshot->classes.items[snapshot->template_class_ids[template][pod]].counted_in)
            tally(layout, *counter, node, sign);
    STW_EACH (share, layout->hosts[node].shares)
        tally_peers(layout, share->peers, node, sign * (int32_t)share->count);
}

static bool is_within_window(const stw_layout *layout, stw_counter_id id, stw_node_id node)
{
    const stw_counter_use *use = &layout->cargo.uses[id];

    if (!use->has_window || use->is_crowded)
        return true;

    uint32_t domain = counted_domain(layout, id, node);
    int32_t count = stw_count_in_domain(&layout->view.counts, layout->scene->snapshot, id, domain);

    if (domain == STW_NONE)
        return !use->floor;
    return count < use->floor || (count < use->ceiling && (!use->floor || use->spare > 0));
}

/* A crowded spread over zones needs no test, since its pods keep their zones. */
static bool keeps_spread(const stw_layout *layout, const stw_spread_rule *rule, stw_node_id node)
{
    const stw_snapshot *snapshot = layout->scene->snapshot;
    uint32_t domain = stw_domain_of(&layout->view, snapshot->counters.items[rule->pods].topology, node);

    return domain != STW_NONE && !(layout->cargo.uses[rule->pods].is_crowded && stw_is_by_node(snapshot, rule->pods) &&
                                   stw_is_too_skewed(&layout->view, rule, domain));
}

bool stw_rules_allow(const stw_layout *layout, stw_node_id node, const stw_peers *peers)
{
    const stw_constraints *constraints = peers->class->constraints;
    const int64_t *further_room = layout->hosts[node].further_room;

    STW_EACH (conflict, constraints->conflicts)
        if (stw_conflicts_at(&layout->view, conflict, node))
            return false;
    STW_EACH (counter, peers->counted_in)
        if (!is_within_window(layout, *counter, node))
            return false;
    STW_EACH (rule, constraints->spreads)
        if (!keeps_spread(layout, rule, node))
            return false;
    STW_EACH (counter, constraints->affinity_counters)
        if (stw_is_by_node(layout->scene->snapshot, *counter) && !stw_count_at(&layout->view, *counter, node))
            return false;
    STW_EACH (need, peers->class->asks->others)
        if (need->resource != layout->cargo.axes.other && need->amount > further_room[need->resource])
            return false;
    return true;
}

/* ---- Pods ---- */

static void take_room(stw_host *host, const stw_peers *peers, int32_t count)
{
    host->room = stw_plus(host->room, (float)-count, &peers->size);
    if (host->further_room)
        STW_EACH (need, peers->class->asks->others)
            host->further_room[need->resource] -= count * need->amount;
}

static stw_share *share_of(stw_layout *layout, stw_host *host, stw_peers *peers)
{
    STW_EACH (share, host->shares)
        if (share->peers == peers)
            return share;
    STW_PUSH(layout->arena, host->shares, (stw_share){peers, 0});
    return &host->shares.items[host->shares.count - 1];
}

/* Puts so many loose pods on the node, or lifts them if that is negative. */
static void shift(stw_layout *layout, stw_node_id node, stw_peers *peers, int32_t change)
{
    stw_host *host = &layout->hosts[node];
    stw_share *share = share_of(layout, host, peers);

    share->count += (uint32_t)change;
    if (!share->count)
        *share = host->shares.items[--host->shares.count];
    take_room(host, peers, change);
    stw_change_loose(layout->arena, &layout->loose, peers, -change);
    tally_peers(layout, peers, node, change);
    layout->steps += STW_STEPS_AN_EDIT;
}

static void shift_and_note(stw_layout *layout, stw_node_id node, stw_peers *peers, int32_t change)
{
    note(layout, (stw_edit){SHIFTED, node, change, .peers = peers});
    shift(layout, node, peers, change);
}

void stw_lift(stw_layout *layout, stw_node_id node, stw_peers *peers, uint32_t count)
{
    shift_and_note(layout, node, peers, -(int32_t)count);
}

uint32_t stw_put(stw_layout *layout, stw_node_id node, stw_peers *peers, uint32_t most)
{
    const stw_extent *room = &layout->hosts[node].room;
    float times = stw_times_within(peers, room);
    uint32_t count = times < 1 ? 0 : (uint32_t)STW_MIN(times, (float)STW_MIN(most, peers->loose)), put = 0;
    stw_extent size = stw_plus((stw_extent){0}, (float)count, &peers->size);

    count -= count && !stw_is_within(&size, room);
    if (!peers->has_rules && count)
        shift_and_note(layout, node, peers, (int32_t)(put = count));
    for (; put < count && stw_rules_allow(layout, node, peers); put++)
        shift_and_note(layout, node, peers, 1);
    return put;
}

/* ---- Nodes ---- */

static void pay(stw_layout *layout, stw_offering_id offering, int32_t change)
{
    int64_t added = layout->usage.offerings[offering.index].added;

    stw_usage_open(&layout->usage, offering, change);
    layout->cost += (double)(layout->usage.offerings[offering.index].added - added) *
                    stw_offering_at(layout->scene, offering)->weight;
}

static int64_t *new_further_room(const stw_layout *layout)
{
    size_t resources = layout->scene->snapshot->resources.count;

    return resources > STW_FIRST_OTHER_RESOURCE + (layout->cargo.axes.other != STW_NONE)
               ? STW_NEW(layout->arena, int64_t, resources)
               : NULL;
}

static void refit(stw_layout *layout, stw_node_id node, stw_offering_id offering)
{
    stw_host *host = &layout->hosts[node];

    layout->steps += STW_STEPS_AN_EDIT;
    if (stw_is_offering(host->offering))
        tally_host(layout, node, -1);
    host->offering = offering;
    if (!stw_is_offering(offering))
        return;
    layout->view.models[node] = stw_model_of_offering(layout->scene, offering);
    host->room = layout->fresh_room[offering.index];
    for (uint32_t resource = 0; host->further_room && resource < layout->scene->snapshot->resources.count; resource++)
        host->further_room[resource] = stw_fresh_room(layout->scene, offering, resource);
    STW_EACH (share, host->shares)
        take_room(host, share->peers, (int32_t)share->count);
    tally_host(layout, node, 1);
}

stw_node_id stw_add_host(stw_layout *layout)
{
    stw_simulation *view = &layout->view;
    stw_node_id node = (stw_node_id)view->node_count++;

    if (node == view->node_capacity) {
        stw_host *hosts = STW_NEW(layout->arena, stw_host, view->node_capacity *= 2);

        layout->hosts = memcpy(hosts, layout->hosts, node * sizeof *hosts);
        view->models = memcpy(STW_NEW(layout->arena, stw_model_id, view->node_capacity), view->models,
                              node * sizeof *view->models);
    }
    layout->hosts[node].offering = STW_NO_OFFERING;
    if (!layout->hosts[node].further_room)
        layout->hosts[node].further_room = new_further_room(layout);
    note(layout, (stw_edit){.kind = ADDED, node});
    return node;
}

void stw_stop_paying(stw_layout *layout, stw_node_id node)
{
    note(layout, (stw_edit){PAID, node, -1, .offering = layout->hosts[node].offering});
    pay(layout, layout->hosts[node].offering, -1);
}

void stw_give_up(stw_layout *layout, stw_node_id node)
{
    note(layout, (stw_edit){REFITTED, node, .offering = layout->hosts[node].offering});
    refit(layout, node, STW_NO_OFFERING);
}

void stw_buy(stw_layout *layout, stw_node_id node, stw_offering_id offering)
{
    note(layout, (stw_edit){PAID, node, 1, .offering = offering});
    pay(layout, offering, 1);
    note(layout, (stw_edit){REFITTED, node, .offering = layout->hosts[node].offering});
    refit(layout, node, offering);
}

void stw_undo_edits(stw_layout *layout, size_t count)
{
    while (layout->edits.count > count) {
        stw_edit edit = layout->edits.items[--layout->edits.count];

        switch (edit.kind) {
        case SHIFTED:
            shift(layout, edit.node, edit.peers, -edit.change);
            break;
        case PAID:
            pay(layout, edit.offering, -edit.change);
            break;
        case REFITTED:
            refit(layout, edit.node, edit.offering);
            break;
        case ADDED:
            layout->view.node_count--;
            break;
        }
    }
}

static bool may_stay(const stw_layout *layout, const stw_peers *peers, stw_node_id node, stw_model_id model)
{
    STW_EACH (counter, peers->counted_in)
        if (!stw_keeps_domain(&layout->view, *counter, node, model))
            return false;
    STW_EACH (conflict, peers->class->constraints->conflicts)
        if (!stw_keeps_domain(&layout->view, conflict->counter, node, model))
            return false;
    return stw_may_run_on(peers, model) &&
           (peers->mobility != STW_PINNED || stw_is_same_on_model(layout->best, peers->class, node, model));
}

bool stw_keeps_its_pods(const stw_layout *layout, stw_node_id node, stw_offering_id offering)
{
    const stw_host *host = &layout->hosts[node];
    stw_extent size = {0};

    if (offering.index == host->offering.index)
        return true;
    STW_EACH (share, host->shares) {
        size = stw_plus(size, (float)share->count, &share->peers->size);
        if (!stw_is_within(&size, &layout->fresh_room[offering.index]) ||
            !may_stay(layout, share->peers, node, stw_model_of_offering(layout->scene, offering)))
            return false;
    }
    for (uint32_t resource = STW_FIRST_OTHER_RESOURCE;
         host->further_room && host->shares.count && resource < layout->scene->snapshot->resources.count; resource++)
        if (stw_fresh_room(layout->scene, host->offering, resource) - host->further_room[resource] >
            STW_MAX(stw_fresh_room(layout->scene, offering, resource), 0))
            return false;
    return true;
}

/* Its pool holds at most what it does now when the node is launched, so that is the strictest case for minValues. */
static bool would_be_launched(stw_layout *layout, stw_node_id node)
{
    const stw_host *host = &layout->hosts[node];
    const stw_pool *pool = stw_is_offering(host->offering) ? stw_seller_of(layout->scene, host->offering) : NULL;
    bool has_cause = false;

    if (!pool || !(pool->row->min_values || layout->scene->pools.differ_in_weight))
        return true;
    layout->parties.count = 0;
    layout->steps += STW_STEPS_A_LAUNCH;
    stw_usage_open(&layout->usage, host->offering, -1);
    STW_EACH (share, host->shares) {
        STW_PUSH(layout->arena, layout->parties, (stw_party){share->peers->class, share->count});
        has_cause = has_cause || !stw_is_outweighed(&layout->usage, pool, share->peers->class);
    }
    has_cause = has_cause && !stw_missed_min_values(layout->scene, host->offering, stw_held_in(&layout->usage, pool),
                                                    layout->parties.items, layout->parties.count);
    stw_usage_open(&layout->usage, host->offering, 1);
    return has_cause;
}

bool stw_would_all_be_launched(stw_layout *layout, size_t count)
{
    const stw_edit *edits = layout->edits.items;

    for (size_t index = count; layout->scene->pools.count && index < layout->edits.count; index++)
        if ((index == count || edits[index].node != edits[index - 1].node) &&
            !would_be_launched(layout, edits[index].node))
            return false;
    return true;
}

/* ---- The start ---- */

static stw_extent *list_fresh_room(const stw_layout *layout)
{
    stw_extent *rooms = STW_NEW(layout->arena, stw_extent, stw_offering_count(layout->scene));

    STW_EACH_OFFERING (offering, layout->scene) {
        int64_t free[STW_AXES] = {0};

        for (int axis = 0; axis < STW_AXES; axis++)
            if (stw_column_of_axis(&layout->cargo.axes, axis) != STW_NONE)
                free[axis] = stw_fresh_room(layout->scene, offering, stw_column_of_axis(&layout->cargo.axes, axis));
        rooms[offering.index] = stw_room_in_units(&layout->cargo.axes, free);
    }
    return rooms;
}

/* A node as it is before its pods land. */
static stw_host bare_host(const stw_layout *layout, const stw_course *start, const stw_course *best, stw_node_id node)
{
    bool is_new = node >= layout->first_new;
    stw_host host = {.further_room = new_further_room(layout),
                     .offering = is_new ? stw_offering_in(best, node) : STW_NO_OFFERING};
    int64_t free[STW_AXES] = {0};

    for (uint32_t resource = 0; resource < layout->scene->snapshot->resources.count; resource++) {
        int64_t amount =
            is_new ? stw_fresh_room(layout->scene, host.offering, resource) : start->sim->free[resource][node];

        if (host.further_room)
            host.further_room[resource] = amount;
        if (resource < STW_FIRST_OTHER_RESOURCE || resource == layout->cargo.axes.other)
            free[STW_MIN(resource, STW_FIRST_OTHER_RESOURCE)] = amount;
    }
    host.room = stw_room_in_units(&layout->cargo.axes, free);
    return host;
}

stw_layout stw_lay_out(stw_arena *arena, const stw_course *start, const stw_course *best, bool is_wary)
{
    const stw_snapshot *snapshot = best->scene->snapshot;
    size_t nodes = best->sim->node_count, capacity = nodes + nodes / 2 + 1;
    stw_layout layout = {
        arena,
        best->scene,
        best->sim,
        stw_sort_cargo(arena, start, best, is_wary),
        .hosts = STW_NEW(arena, stw_host, capacity),
        .first_new = (stw_node_id)start->sim->node_count,
        .view = {snapshot, arena, nodes, capacity, .models = STW_NEW(arena, stw_model_id, capacity),
                 .counts = stw_counts_copy(arena, &best->sim->counts, snapshot)},
        .usage = stw_usage_copy(arena, &best->usage),
    };

    layout.fresh_room = list_fresh_room(&layout);
    for (stw_node_id node = 0; node < nodes; node++) {
        layout.hosts[node] = bare_host(&layout, start, best, node);
        layout.view.models[node] = best->sim->models[node];
    }
    for (size_t index = start->placements.count; index < best->placements.count; index++) {
        stw_host *host = &layout.hosts[best->placements.items[index].node];
        stw_peers *peers = &layout.cargo.peers.items[layout.cargo.of_placement[index - start->placements.count]];

        share_of(&layout, host, peers)->count++;
        take_room(host, peers, 1);
    }
    return layout;
}
