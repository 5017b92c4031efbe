/* The program is solved by Chambolle and Pock's primal-dual method, with their diagonal steps. In each round, a trade
 * grows if it pays at the present prices of room, and the price of an account rises if it is overdrawn. */
#include "planners/down/trades.h"

#include "planners/down/accounts.h"
#include "planners/down/move_cost.h"
#include "planners/tuning.h"

typedef struct {
    size_t first, end;  /* its postings */
    double gain;        /* of one node less */
    double least, most; /* of `nodes` */
    double pace;        /* how many nodes it stands for, when steps are sized */
    double step;
    double nodes; /* so many fewer, which is negative for a purchase */
} trade;

typedef struct {
    double unit; /* the weight that its nodes have for each unit of room; 0 if it is not weighed */
    double spare, step, price, drawn;
    size_t postings;
} account;

typedef struct {
    stw_course *course;
    stw_accounts book;
    stw_postings postings;
    STW_LIST(trade) trades;
    account *accounts;
} market;

#define EACH_POSTING(posting, it, of_trade)                               \
    for (stw_posting *posting = (it)->postings.items + (of_trade)->first; \
         posting < (it)->postings.items + (of_trade)->end; posting++)

/* It also sums, in the accounts, what the removals weigh and would draw. */
static void list_removals(market *it, const stw_candidates *candidates)
{
    STW_EACH (candidate, candidates->list) {
        size_t first = it->postings.count;
        double gain = candidate->weight - stw_weight_of_moves(it->course->scene, candidate->node, candidate->moves);

        stw_post_removal(&it->book, candidate, &it->postings);
        for (const stw_posting *posting = &it->postings.items[first]; posting < &it->postings.items[it->postings.count];
             posting++) {
            it->accounts[posting->account].unit += candidate->weight;
            it->accounts[posting->account].drawn += posting->amount;
        }
        STW_PUSH(it->course->arena, it->trades,
                 (trade){first, it->postings.count, gain,
                         .most = !stw_why_not_remove(&it->course->usage, candidate->node), .pace = 1});
    }
}

static void list_purchases(market *it)
{
    const stw_scene *scene = it->course->scene;
    double pace = (double)it->trades.count / (double)stw_offering_count(scene);

    STW_EACH_OFFERING (id, scene) {
        const stw_offering *offering = stw_offering_at(scene, id);
        const stw_group *group = &scene->groups.list.items[offering->group];
        size_t first = it->postings.count;

        if (stw_why_not_open(&it->course->usage, id) || stw_takes_no_moves(scene, stw_model_of_offering(scene, id)))
            continue;

        double most =
            (double)group->max_size - (double)(group->size + stw_added_to(&it->course->usage, offering->group));

        stw_post_purchase(&it->book, id, &it->postings);
        STW_PUSH(it->course->arena, it->trades,
                 (trade){first, it->postings.count, STW_PURCHASE_PREMIUM * offering->weight, .least = -STW_MAX(most, 1),
                         .pace = pace});
    }
}

/* Measures each account in the weight of the candidates that draw on it, so that all prices are of one order. One that
 * cannot be overdrawn is not weighed, nor are the last where very many regions overlap. */
static void choose_units(market *it)
{
    size_t affordable = STW_ACCOUNTS_PER_TRADE * it->trades.count;

    STW_EACH (posting, it->postings)
        it->accounts[posting->account].postings++;
    for (size_t index = 0; index < it->book.account_count; index++) {
        account *each = &it->accounts[index];
        bool is_weighed = each->drawn > it->book.spare[index] + 0.5 && each->postings <= affordable;
        double unit = is_weighed ? each->unit / each->drawn : 0;

        affordable -= is_weighed ? each->postings : 0;
        *each = (account){unit, .spare = unit * it->book.spare[index]};
    }
}

/* Drops the postings to accounts that are not weighed. */
static void convert_to_units(market *it)
{
    size_t kept = 0;

    STW_EACH (each, it->trades) {
        size_t first = kept;

        EACH_POSTING (posting, it, each)
            if (it->accounts[posting->account].unit)
                it->postings.items[kept++] =
                    (stw_posting){posting->account, posting->amount * it->accounts[posting->account].unit};
        each->first = first;
        each->end = kept;
    }
    it->postings.count = kept;
}

static void choose_steps(market *it)
{
    STW_EACH (each, it->trades) {
        double sum = STW_LEAST_WEIGHT;

        EACH_POSTING (posting, it, each) {
            sum += posting->amount;
            it->accounts[posting->account].step += each->pace * posting->amount;
        }
        each->step = STW_TRADE_BOLDNESS * each->pace / sum;
    }
    for (account *each = it->accounts; each < it->accounts + it->book.account_count; each++)
        each->step = each->unit ? 1 / (STW_TRADE_BOLDNESS * each->step) : 0;
}

static void run_round(market *it)
{
    STW_EACH (each, it->trades) {
        double profit = each->gain, before = each->nodes;

        EACH_POSTING (posting, it, each)
            profit -= posting->amount * it->accounts[posting->account].price;
        each->nodes = STW_MIN(STW_MAX(before + each->step * profit, each->least), each->most);

        /* The prices answer to where the trade is heading, or they would swing for ever. */
        double foreseen = 2 * each->nodes - before;

        if (foreseen)
            EACH_POSTING (posting, it, each)
                it->accounts[posting->account].drawn += foreseen * posting->amount;
    }
    for (account *each = it->accounts; each < it->accounts + it->book.account_count; each++) {
        each->price = STW_MAX(each->price + each->step * (each->drawn - each->spare), 0);
        each->drawn = 0;
    }
}

stw_trades stw_weigh_trades(stw_course *course, const stw_candidates *candidates)
{
    stw_mover mover = stw_mover_start(course);
    market it = {course, .book = stw_open_accounts(&mover, candidates, STW_WASTE_MARGIN)};
    stw_trades found = {.shares = STW_NEW(course->arena, double, course->scene->census->node_count)};

    it.accounts = STW_NEW(course->arena, account, it.book.account_count);
    STW_RESERVE(course->arena, it.postings, it.book.measures * candidates->list.count + 1);
    list_removals(&it, candidates);
    list_purchases(&it);
    choose_units(&it);
    convert_to_units(&it);
    choose_steps(&it);
    for (int round = 0; round < STW_TRADE_ROUNDS; round++)
        run_round(&it);
    STW_EACH (each, it.trades) {
        size_t index = (size_t)(each - it.trades.items);

        if (index < candidates->list.count)
            found.shares[candidates->list.items[index].node] = each->nodes;
        found.gain += each->gain * each->nodes;
    }
    return found;
}
