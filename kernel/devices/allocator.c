#include "kernel/devices/allocator.h"

#include "kernel/devices/capacity.h"
#include "kernel/state/matching.h"

static const stw_device_record *device_at(const stw_device_search *search, stw_device_id id)
{
    return &search->holdings->inventory->devices.items[id];
}

stw_device_id stw_next_device(const stw_device_search *search, const stw_selection *selection,
                              stw_device_cursor *cursor)
{
    const stw_device_ids *local = &search->holdings->inventory->sites[search->model].devices,
                         *remote = &selection->remote;

    while (cursor->local < local->count &&
           selection->verdicts[search->sorts[local->items[cursor->local]]] == STW_CEL_FALSE)
        cursor->local++;
    while (cursor->remote < remote->count &&
           !stw_set_has(device_at(search, remote->items[cursor->remote])->reach, search->model))
        cursor->remote++;
    if (cursor->remote == remote->count)
        return cursor->local == local->count ? STW_NONE : local->items[cursor->local++];
    return cursor->local < local->count &&
                   device_at(search, local->items[cursor->local])->original < remote->items[cursor->remote]
               ? local->items[cursor->local++]
               : remote->items[cursor->remote++];
}

#define EACH_CHOICE(choice, search) \
    for (const stw_choice *choice = (search)->choices; choice < (search)->choices + (search)->choice_count; choice++)

/* By a choice for this claim or, with STW_NONE, for any. */
static bool is_chosen(const stw_device_search *search, stw_device_id id, uint32_t claim)
{
    EACH_CHOICE (choice, search)
        if (choice->pick.device == id && (claim == STW_NONE || choice->claim == claim))
            return true;
    return false;
}

/* Beside what is held, and the first so many choices. */
static bool has_capacity_left(const stw_device_search *search, const stw_device_request *request, stw_device_id id,
                              size_t choices)
{
    const stw_device_record *device = device_at(search, id);
    const int64_t *taken = &stw_cells_of(search->holdings, device, search->node)[STW_FIRST_CAPACITY_CELL];

    STW_EACH_OF (capacity, device->row->capacities) {
        __int128 total = (__int128)*taken++ + stw_share_of(capacity, request->capacity);

        for (const stw_choice *choice = search->choices; choice < search->choices + choices; choice++)
            total += choice->pick.device == id ? stw_consumed_by(&choice->pick, capacity) : 0;
        if (total > capacity->quantity)
            return false;
    }
    return true;
}

/* A shareable device consumes its counters once, however many share it. */
static bool has_consumed(const stw_device_search *search, stw_device_id id, const stw_choice *before)
{
    if (!stw_is_shareable(device_at(search, id)))
        return false;
    for (const stw_choice *choice = search->choices; choice < before; choice++)
        if (choice->pick.device == id)
            return true;
    return stw_is_in_use(search->holdings, device_at(search, id), search->node);
}

static __int128 consumed_by_choices(const stw_device_search *search, const stw_pool_record *pool, uint32_t counter)
{
    __int128 total = 0;

    EACH_CHOICE (choice, search) {
        const stw_device_record *device = device_at(search, choice->pick.device);

        if (device->pool != pool || has_consumed(search, choice->pick.device, choice))
            continue;
        for (size_t index = 0; index < STW_LENGTH(device->row->consumes); index++)
            total += device->counters[index] == counter ? device->row->consumes[index].quantity : 0;
    }
    return total;
}

static bool has_counters_left(const stw_device_search *search, stw_device_id id)
{
    const stw_device_record *device = device_at(search, id);

    if (!device->counters || has_consumed(search, id, search->choices + search->choice_count))
        return true;

    const stw_holdings *holdings = search->holdings;
    const int64_t *cells = &holdings->cells.items[device->pool->cell + stw_shift_of(holdings, device, search->node)];

    for (size_t index = 0; index < STW_LENGTH(device->row->consumes); index++) {
        uint32_t counter = device->counters[index];

        if (consumed_by_choices(search, device->pool, counter) + cells[STW_FIRST_COUNTER_CELL + counter] +
                device->row->consumes[index].quantity >
            device->pool->counters.items[counter].quantity)
            return false;
    }
    return !cells[STW_OVERDRAWN_CELL];
}

static bool is_failing(const stw_device_search *search, const stw_wanted_request *request, stw_device_id id)
{
    return request->selection->verdicts[search->sorts[id]] != STW_CEL_TRUE;
}

static bool is_taken(const stw_device_search *search, uint32_t claim, const stw_device_request *request,
                     stw_device_id id)
{
    const stw_device_record *device = device_at(search, id);

    if (!request->has_admin_access && stw_cells_of(search->holdings, device, search->node)[STW_HOLDERS_CELL])
        return true;
    return !stw_is_shareable(device) && is_chosen(search, id, request->has_admin_access ? claim : STW_NONE);
}

static bool may_have(const stw_device_search *search, uint32_t claim, const stw_device_request *request,
                     stw_device_id id)
{
    const stw_device_record *device = device_at(search, id);

    if (is_taken(search, claim, request, id) ||
        (stw_is_shareable(device) && !has_capacity_left(search, request, id, search->choice_count)))
        return false;
    return (!device->taints || stw_tolerates_all(request->tolerations, device->taints)) &&
           has_counters_left(search, id);
}

bool stw_is_available(const stw_device_search *search, const stw_wanted_request *request, stw_device_id id)
{
    return may_have(search, 0, request->row, id);
}

static const stw_attribute *attribute_of(const stw_device_record *device, const stw_device_constraint *constraint)
{
    STW_EACH_OF (attribute, device->row->attributes)
        if (attribute->name == constraint->name && attribute->domain == constraint->domain)
            return attribute->type == STW_OTHER_ATTRIBUTE ? NULL : attribute;
    return NULL;
}

static bool meets_constraints(const stw_device_search *search, uint32_t claim, const stw_wanted_request *request,
                              stw_device_id id)
{
    STW_EACH_BIT (number, request->constraints, 0) {
        const stw_device_constraint *constraint = &search->claims[claim]->claim->constraints[number];
        const stw_attribute *own = attribute_of(device_at(search, id), constraint);

        if (!own)
            return false;
        EACH_CHOICE (choice, search) {
            if (choice->claim != claim || !(choice->request->constraints & stw_bit(number)))
                continue;

            const stw_attribute *other = attribute_of(device_at(search, choice->pick.device), constraint);
            bool is_equal = own->type == other->type && own->text == other->text && own->number == other->number;

            if (is_equal == (constraint->is_distinct != 0))
                return false;
        }
    }
    return true;
}

/* Whether any solution with one of these free devices is a solution with the other in its place. */
static bool are_interchangeable(const stw_device_search *search, stw_device_id one, stw_device_id other)
{
    const stw_device_record *first = device_at(search, one), *second = device_at(search, other);

    return search->sorts[one] == search->sorts[other] && first->taints == second->taints && !first->counters &&
           !second->counters && !stw_is_shareable(first);
}

static void choose(stw_device_search *search, uint32_t claim, const stw_wanted_request *request, stw_device_id id)
{
    stw_hold hold = request->row->has_admin_access            ? STW_HOLDS_NOTHING
                    : stw_is_shareable(device_at(search, id)) ? STW_HOLDS_ASKED_SHARE
                                                              : STW_HOLDS_WHOLE;

    search->choices[search->choice_count++] = (stw_choice){{id, hold, request->row->capacity}, request, claim};
}

/* `All` leaves out a shareable device that has too little left. */
static stw_device_id next_of_all(const stw_device_search *search, const stw_wanted_request *request,
                                 stw_device_cursor *cursor)
{
    stw_device_id id;

    do
        id = stw_next_device(search, request->selection, cursor);
    while (id != STW_NONE && stw_is_shareable(device_at(search, id)) &&
           !has_capacity_left(search, request->row, id, 0));
    return id;
}

static int64_t count_of(const stw_device_search *search, const stw_wanted_request *request)
{
    stw_device_cursor cursor = {0};
    int64_t count = 0;

    if (!stw_asks_for_all(request))
        return request->row->count;
    while (next_of_all(search, request, &cursor) != STW_NONE)
        count++;
    return count;
}

static bool is_out_of_steps(const stw_device_search *search)
{
    return search->steps > STW_MOST_SEARCH_STEPS + search->holdings->inventory->remote.count;
}

static stw_allocation_outcome serve_from(stw_device_search *search, uint32_t claim, uint32_t first_request);

static stw_allocation_outcome choose_all(stw_device_search *search, uint32_t claim, const stw_wanted_request *request)
{
    stw_device_cursor cursor = {0};

    for (stw_device_id id; (id = next_of_all(search, request, &cursor)) != STW_NONE; search->steps++) {
        if (!may_have(search, claim, request->row, id))
            return STW_NO_ALLOCATION;
        if (!meets_constraints(search, claim, request, id))
            return STW_ALLOCATION_ERROR;
        choose(search, claim, request, id);
    }
    return serve_from(search, claim, request->next);
}

static bool has_enough(const stw_device_search *search, uint32_t claim, const stw_wanted_request *request,
                       int64_t count, stw_device_cursor cursor)
{
    for (stw_device_id id; count && (id = stw_next_device(search, request->selection, &cursor)) != STW_NONE;)
        count -= may_have(search, claim, request->row, id);
    return !count;
}

/* Chooses so many more devices, from the cursor on, and then serves the later requests. */
static stw_allocation_outcome choose_some(stw_device_search *search, uint32_t claim, const stw_wanted_request *request,
                                          int64_t count, stw_device_cursor cursor)
{
    size_t chosen = search->choice_count;
    stw_device_id failed = STW_NONE;

    if (!count)
        return serve_from(search, claim, request->next);
    for (stw_device_id id; (id = stw_next_device(search, request->selection, &cursor)) != STW_NONE;) {
        search->steps++;
        if (is_failing(search, request, id) && !is_taken(search, claim, request->row, id))
            return STW_ALLOCATION_ERROR;
        if ((failed != STW_NONE && are_interchangeable(search, failed, id)) ||
            !may_have(search, claim, request->row, id) || !meets_constraints(search, claim, request, id))
            continue;
        if (failed != STW_NONE && !request->selection->fault.selector &&
            !has_enough(search, claim, request, count - 1, cursor))
            break;
        choose(search, claim, request, id);

        stw_allocation_outcome outcome = choose_some(search, claim, request, count - 1, cursor);

        if (outcome != STW_NO_ALLOCATION)
            return outcome;
        if (is_out_of_steps(search))
            return STW_SEARCH_TOO_LONG;
        search->choice_count = chosen;
        failed = request->row->has_admin_access ? STW_NONE : id;
    }
    return STW_NO_ALLOCATION;
}

static int64_t count_chosen_for(const stw_device_search *search, uint32_t claim)
{
    int64_t count = 0;

    EACH_CHOICE (choice, search)
        count += choice->claim == claim;
    return count;
}

/* Serves this request and all that follow it, in this claim and the later ones. */
static stw_allocation_outcome serve_from(stw_device_search *search, uint32_t claim, uint32_t first_request)
{
    if (claim == search->claim_count)
        return STW_ALLOCATED;

    const stw_wanted_claim *wanted = search->claims[claim]->claim;
    size_t chosen = search->choice_count;

    if (first_request == wanted->requests.count)
        return serve_from(search, claim + 1, 0);
    STW_EACH_ALTERNATIVE (request, wanted, &wanted->requests.items[first_request]) {
        int64_t count = count_of(search, request);

        search->steps++;
        if (!count || count > STW_MOST_DEVICES_A_CLAIM - count_chosen_for(search, claim))
            continue;
        if (chosen + (size_t)count > STW_MOST_PICKS)
            return STW_SEARCH_TOO_LONG;

        stw_allocation_outcome outcome = stw_asks_for_all(request)
                                             ? choose_all(search, claim, request)
                                             : choose_some(search, claim, request, count, (stw_device_cursor){0});

        if (outcome != STW_NO_ALLOCATION)
            return outcome;
        if (is_out_of_steps(search))
            return STW_SEARCH_TOO_LONG;
        search->choice_count = chosen;
    }
    return STW_NO_ALLOCATION;
}

/* It is an error if `All` cannot know what all is, or if that is too much for a claim. */
static bool can_ask_for_all(const stw_device_search *search, const stw_wanted_claim *claim)
{
    int64_t total = 0;

    STW_EACH_REQUEST (first, claim) {
        int64_t least = INT32_MAX;

        STW_EACH_ALTERNATIVE (each, claim, first) {
            int64_t count = count_of(search, each);

            least = STW_MIN(least, count);
        }
        total += least;
    }
    return total <= STW_MOST_DEVICES_A_CLAIM &&
           !stw_set_has(search->holdings->inventory->near_unusable_pools, search->model);
}

static stw_allocation_outcome serve_claims(stw_device_search *search)
{
    bool is_new = search->model >= search->holdings->inventory->node_count;

    for (size_t index = 0; index < search->claim_count; index++) {
        const stw_wanted_claim *claim = search->claims[index]->claim;

        if (claim->fault)
            return STW_NO_ALLOCATION;
        /* `All` judges every device first. A new node must not bring an error for later pods. */
        STW_EACH (request, claim->requests)
            if ((stw_asks_for_all(request) || is_new) && stw_set_has(request->selection->faulty, search->model))
                return STW_ALLOCATION_ERROR;
        if (claim->asks_for_all && !can_ask_for_all(search, claim))
            return STW_ALLOCATION_ERROR;
    }
    return serve_from(search, 0, 0);
}

static stw_allocation_outcome blame(stw_device_search *search, const stw_want *want, stw_allocation_outcome outcome)
{
    search->claims[0] = want;
    search->claim_count = 1;
    return outcome;
}

stw_allocation_outcome stw_serve_wants(stw_device_search *search, const stw_wants *wants)
{
    const stw_holdings *holdings = search->holdings;

    STW_EACH (want, wants->list) {
        const stw_allocation *allocation = stw_shared_allocation(holdings, want);

        if (allocation && !stw_allocation_reaches(holdings, allocation, search->node, search->model))
            return blame(search, want, STW_ALLOCATED_ELSEWHERE);
        if (allocation && holdings->users.items[want->shared->number] >= STW_MOST_CLAIM_USERS)
            return blame(search, want, STW_CLAIM_HAS_MOST_USERS);
        if (!allocation && (!want->where || stw_set_has(want->where, search->model)))
            search->claims[search->claim_count++] = want;
    }
    return serve_claims(search);
}
