#include "kernel/scheduler/preemption.h"

#include "kernel/scheduler/feasible.h"
#include "kernel/scheduler/tolls.h"

/* kube-scheduler stops at so many nodes that would do, or at this share of those that might. */
#define LEAST_OPTIONS 100
#define OPTIONS_PERCENT 10

#define STEPS_FOR_A_HOPE 2
#define TOLLS_COMPARED_A_STEP 4

typedef struct {
    stw_hunt hunt;
    stw_toll_word *tolls; /* may be null */
    stw_places hopeful;
    stw_places worth_trying; /* no other hopeful place has victims that would do */
    size_t options, wanted;
    stw_node_id best;
    stw_toll best_toll;
    stw_pod_ids *best_victims;
} search;

/* Whether the victims of its last preemption are still leaving the node that it was promised. */
static bool awaits_its_victims(const stw_hunt *hunt)
{
    stw_node_id node = stw_nomination_of(&hunt->scheduler->nominees, hunt->pod);

    if (node == STW_NONE || !stw_has_hope(hunt, node))
        return false;
    STW_EACH_POD_ON (other, hunt->sim, node) {
        const stw_pod *row = hunt->sim->snapshot->census->pods[other];

        if (row->shape->priority < hunt->class->shape->priority && stw_is_terminating(row) &&
            stw_pod_has(row, STW_POD_PREEMPTED))
            return true;
    }
    return false;
}

/* The board's candidates, for keeping. */
static stw_places copy_candidates(stw_hunt *hunt)
{
    const stw_board *board = hunt->scheduler->board;
    stw_places copy = {STW_NEW(&hunt->scratch, uint64_t, board->words), 0, board->words};

    STW_EACH_WORD (word, board->candidates)
        copy.bits[word] = board->candidates.bits[word];
    return copy;
}

/* Returns false if there is none. */
static bool find_worth_trying(search *it)
{
    stw_board *board = it->hunt.scheduler->board;

    stw_find_open_in(board, it->hunt.class->reach);
    if (it->tolls)
        stw_keep_by_counters(board, it->hunt.class);
    it->worth_trying = copy_candidates(&it->hunt);
    STW_EACH_WORD (word, it->worth_trying)
        if (it->tolls && it->worth_trying.bits[word])
            it->worth_trying.bits[word] &= ~stw_barren_places(board, it->tolls, word);
    return stw_count_places(board, it->worth_trying) > 0;
}

/* Sets the places that masks show to be hopeful. Returns those of which they cannot tell. */
static stw_places find_surely_hopeful(search *it)
{
    stw_board *board = it->hunt.scheduler->board;
    const stw_class *class = it->hunt.class;

    if (it->hunt.scheduler->nominees.count || class->static_verdicts->refuse_after_resources ||
        class->filters & ~STW_COUNTING_FILTERS || class->constraints->pvcs.count)
        return (stw_places){board->open, 0, board->words};

    const uint64_t *reach = stw_places_in(board, class->reach), *large = stw_places_large_enough(board, class->asks);
    bool has_ports = class->filters & stw_bit(STW_NODE_PORTS); /* that refusal comes before any other */

    stw_find_roomy(board, class);

    stw_places unsure = copy_candidates(&it->hunt);

    STW_EACH_WORD (word, unsure) {
        uint64_t possible = board->open[word] & reach[word], keyed = UINT64_MAX;

        STW_EACH (rule, class->constraints->spreads)
            keyed &= stw_places_with_key(board, board->sim->snapshot->counters.items[rule->pods].topology)[word];
        unsure.bits[word] &= class->constraints->affinity_counters.count ? UINT64_MAX : ~keyed;
        it->hopeful.bits[word] = possible & large[word] & ~unsure.bits[word];
        unsure.bits[word] |= has_ports ? possible & ~large[word] : 0;
    }
    return unsure;
}

static void find_hopeful(search *it)
{
    stw_scheduler *scheduler = it->hunt.scheduler;
    const stw_board *board = scheduler->board;

    it->hopeful = (stw_places){STW_NEW(&it->hunt.scratch, uint64_t, board->words), 0, board->words};

    stw_places unsure = find_surely_hopeful(it);

    STW_EACH_PLACE (place, unsure)
        if (stw_has_hope(&it->hunt, board->nodes[place]))
            stw_set_bit(it->hopeful.bits, place);
    scheduler->steps += board->words + STEPS_FOR_A_HOPE * stw_count_places(board, unsure);
}

static bool has_enough(const search *it)
{
    return it->options >= it->wanted && !it->best_toll.violations;
}

static void try_places(search *it, size_t word, uint64_t among)
{
    const stw_node_id *nodes = it->hunt.scheduler->board->nodes;

    STW_EACH_BIT (place, among & it->hopeful.bits[word] & it->worth_trying.bits[word], 64 * word) {
        if (has_enough(it))
            return;

        stw_toll toll =
            it->tolls ? stw_toll_at(&it->hunt, it->tolls, place) : stw_find_victims(&it->hunt, nodes[place]);

        if (!toll.victims)
            continue;
        if (!it->options++ || stw_is_lighter(toll, it->best_toll)) {
            it->best = nodes[place];
            it->best_toll = toll;
        }
    }
}

/* From a seeded one of the hopeful places on, wrapping round. */
static void find_best(search *it)
{
    stw_scheduler *scheduler = it->hunt.scheduler;
    size_t hopeful = stw_count_places(scheduler->board, it->hopeful), words = scheduler->board->words;

    if (!hopeful)
        return;

    size_t start =
        stw_nth_place(scheduler->board, it->hopeful, scheduler->tries_every_node ? 0 : stw_draw(scheduler, hopeful));
    uint64_t before = stw_bit(start) - 1;

    it->wanted = scheduler->tries_every_node ? SIZE_MAX : STW_MAX(hopeful * OPTIONS_PERCENT / 100, LEAST_OPTIONS);
    for (size_t turn = 0; turn <= words && !has_enough(it); turn++)
        try_places(it, (start / 64 + turn) % words, !turn ? ~before : turn == words ? before : UINT64_MAX);
    scheduler->steps += it->options / TOLLS_COMPARED_A_STEP;
}

static void run_search(void *context)
{
    search *it = context;
    stw_scheduler *scheduler = it->hunt.scheduler;

    if (awaits_its_victims(&it->hunt))
        return;
    scheduler->steps += scheduler->board->words;
    it->tolls = stw_tolls_for(&it->hunt);
    it->hunt.only_room_decides = it->tolls != NULL;
    if (!find_worth_trying(it))
        return;
    find_hopeful(it);
    find_best(it);
    if (it->best == STW_NONE)
        return;
    stw_find_victims(&it->hunt, it->best);
    STW_EACH (victim, it->hunt.victims)
        STW_PUSH(scheduler->arena, *it->best_victims, *victim);
}

stw_node_id stw_find_preemption(stw_scheduler *scheduler, stw_pod_id pod, stw_pod_ids *victims)
{
    stw_simulation *sim = scheduler->sim;
    const stw_class *class = stw_class_of(sim->snapshot, pod);

    victims->count = 0;
    if (class->shape->priority <= sim->snapshot->lowest_priority || !stw_may_preempt(class) ||
        class->constraints->prefilter_refusal)
        return STW_NONE;

    search it = {{scheduler, sim, pod, .class = class}, .best = STW_NONE, .best_victims = victims};

    stw_with_scratch(&it.hunt.scratch, run_search, &it);
    scheduler->board->candidates.end = scheduler->board->candidates.first;
    return it.best;
}
