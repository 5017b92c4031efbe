#include "planners/down/tranches.h"

#include "planners/down/evacuate.h"
#include "planners/down/waves.h"
#include "planners/tuning.h"

#define LOOKAHEAD 8

/* One account, as it is shared out. The arrays are by tranche. */
typedef struct {
    double wanted, dealt; /* by the pods of all tranches, and of the hosts' room so far */
    double weight;
    double shares[STW_MOST_TRANCHES]; /* of what is wanted */
    double owed[STW_MOST_TRANCHES];   /* its share of what is dealt, less what it has got */
} allotment;

typedef struct {
    stw_accounts *book;
    stw_arena *arena;
    const stw_candidate **leavers; /* by node; null for one that stays */
    size_t moves;
    stw_tranches tranches;
    allotment *allotments; /* by account */
    uint64_t *sought;      /* the models that some narrow reach has */
    stw_map narrow;        /* those reaches */
    stw_postings postings; /* scratch */
} cutting;

static void list_leavers(cutting *it, const stw_candidates *ranked, const stw_node_ids *removals)
{
    size_t next = 0;

    it->leavers = STW_NEW(it->arena, const stw_candidate *, it->book->sim->node_count);
    STW_EACH (candidate, ranked->list) {
        if (next < removals->count && removals->items[next] == candidate->node) {
            it->leavers[removals->items[next++]] = candidate;
            it->moves += candidate->moves;
        }
    }
}

static void start_tranches(cutting *it, size_t count)
{
    it->tranches = (stw_tranches){STW_NEW(it->arena, stw_tranche, count), count, count};
    it->sought = STW_NEW(it->arena, uint64_t, stw_words_for(it->book->sim->snapshot->model_count));
    it->allotments = STW_NEW(it->arena, allotment, it->book->account_count);
}

static bool is_too_few(const cutting *it, size_t nodes)
{
    return nodes < it->tranches.count * STW_LEAST_NODES_TO_SHARE;
}

/* Whether any of the postings is for room that is wanted, and that few nodes have. */
static bool has_scarce_room(const cutting *it, bool is_wanted)
{
    STW_EACH (posting, it->postings)
        if (is_too_few(it, it->book->holders[posting->account]) &&
            (is_wanted || it->allotments[posting->account].wanted))
            return true;
    return false;
}

/* Not every reach has accounts. */
static bool seek_narrow_reaches(cutting *it, const stw_freight *freight)
{
    bool has_one = false;

    for (; freight; freight = freight->next) {
        const stw_node_set *reach = freight->reach;

        if (!is_too_few(it, reach->size))
            continue;
        has_one = true;
        if (!STW_MAP_AT(it->arena, &it->narrow, reach, 0)->number++)
            for (size_t word = reach->first; word < reach->end; word++)
                it->sought[word] |= stw_set_word(reach, word);
    }
    return has_one;
}

static void add_leaver(cutting *it, const stw_candidate *leaver, size_t number)
{
    STW_PUSH(it->arena, it->tranches.items[number].drained, leaver->node);
    it->tranches.items[number].moves += leaver->moves;
    it->postings.count = 0;
    stw_post_freight(it->book, leaver, &it->postings);
    if (seek_narrow_reaches(it, leaver->freight) || has_scarce_room(it, true))
        number = 0;
    STW_PUSH(it->arena, it->tranches.items[number].packed, leaver->node);
    STW_EACH (posting, it->postings) {
        allotment *account = &it->allotments[posting->account];

        account->wanted += posting->amount;
        account->shares[number] += posting->amount;
    }
}

/* Orders the nodes for few waves, and cuts them into stretches with about as many moves each. */
static void cut(cutting *it, const stw_node_ids *removals)
{
    stw_wave_ledger *ledger = stw_open_wave_ledger(it->arena, it->book->mover->course->scene);
    stw_ranking by_wave = {0};
    size_t moves = 0;

    STW_RESERVE(it->arena, by_wave, 2 * removals->count);
    STW_EACH (node, *removals) {
        if (node + LOOKAHEAD < removals->items + removals->count)
            stw_prefetch_candidate(it->leavers[node[LOOKAHEAD]]);
        STW_PUSH(it->arena, by_wave, (stw_ranked){stw_book_first_wave(ledger, &it->leavers[*node]->budgets), *node});
    }
    stw_rank(it->arena, &by_wave);
    STW_EACH (each, by_wave) {
        if (each + LOOKAHEAD < by_wave.items + by_wave.count)
            stw_prefetch_candidate(it->leavers[each[LOOKAHEAD].id]);
        add_leaver(it, it->leavers[each->id], moves * it->tranches.count / (it->moves + 1));
        moves += it->leavers[each->id]->moves;
    }
}

/* An account weighs far more if it has little to spare. */
static void weigh_accounts(cutting *it)
{
    for (size_t index = 0; index < it->book->account_count; index++) {
        allotment *account = &it->allotments[index];

        if (!account->wanted)
            continue;

        double room = account->wanted + STW_MAX(it->book->spare[index], 0), fill = account->wanted / room;

        account->weight = (fill * fill / room) * (fill * fill / room);
        for (size_t number = 0; number < it->tranches.count; number++)
            account->shares[number] /= account->wanted;
    }
}

/* Owes each tranche its share of the room in the postings. Returns the one that is then owed the most of such room. */
static size_t find_neediest(const cutting *it, size_t in_a_tie)
{
    size_t count = it->tranches.count, best = in_a_tie;
    double needs[STW_MOST_TRANCHES] = {0};

    STW_EACH (posting, it->postings) {
        allotment *account = &it->allotments[posting->account];
        double amount = posting->amount, weight = account->weight * amount;

        account->dealt += amount;
        for (size_t number = 0; number < count; number++)
            needs[number] += weight * (account->owed[number] += account->shares[number] * amount);
    }
    for (size_t number = 0; number < count; number++)
        best = needs[number] > needs[best] ? number : best;
    return best;
}

static void deal_host(cutting *it, stw_node_id host)
{
    it->postings.count = 0;
    stw_post_room(it->book, host, &it->postings);

    size_t number = find_neediest(it, host % it->tranches.count);

    if (stw_has_bit(it->sought, it->book->sim->models[host]) || has_scarce_room(it, false))
        number = 0;
    STW_PUSH(it->arena, it->tranches.items[number].hosts, host);
    STW_EACH (posting, it->postings)
        it->allotments[posting->account].owed[number] -= posting->amount;
}

/* In a scrambled order: by name, the hosts that come last would all have one shape, and could right no balance. */
static void deal_hosts(cutting *it)
{
    stw_node_ids hosts = stw_list_hosts(it->book->mover);
    stw_ranking order = {0};

    STW_RESERVE(it->arena, order, 2 * hosts.count);
    STW_EACH (host, hosts)
        if (!it->leavers[*host])
            STW_PUSH(it->arena, order, (stw_ranked){(uint8_t)stw_scramble(0, *host), *host});
    stw_rank(it->arena, &order);
    STW_EACH (host, order)
        deal_host(it, host->id);
}

/* Whether the tranches have got nearly all the room that their pods want, in every account. */
static bool is_well_shared(const cutting *it)
{
    for (const allotment *account = it->allotments; account < it->allotments + it->book->account_count; account++) {
        double lacking = 0;

        for (size_t number = 0; account->wanted && number < it->tranches.count; number++)
            lacking += STW_MAX(account->owed[number] - account->shares[number] * (account->dealt - account->wanted), 0);
        if (lacking > STW_MOST_ROOM_MISDEALT * account->wanted)
            return false;
    }
    return true;
}

stw_tranches stw_cut_into_tranches(stw_accounts *book, const stw_candidates *ranked, const stw_node_ids *removals)
{
    cutting it = {book, .arena = book->mover->course->arena};

    list_leavers(&it, ranked, removals);
    if (it.moves < STW_LEAST_TRANCHES * STW_MOVES_A_TRANCHE)
        return (stw_tranches){0};
    start_tranches(&it, STW_MIN(it.moves / STW_MOVES_A_TRANCHE, STW_MOST_TRANCHES));
    cut(&it, removals);
    weigh_accounts(&it);
    deal_hosts(&it);
    return is_well_shared(&it) ? it.tranches : (stw_tranches){0};
}
