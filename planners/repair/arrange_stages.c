#include "kernel/base/parallel.h"
#include "planners/rehearse/rehearse.h"
#include "planners/repair/arrange.h"
#include "planners/tuning.h"

#define RUNS STW_ORDER_SORTS
#define STEPS_TO_PACK_A_POD 16

/* Runs that go through the stages together, as those are chosen. */
typedef struct {
    stw_draft *draft;
    stw_studio *studios;
    stw_arena **scratches; /* for one packing */
    stw_run *runs[RUNS];
    const stw_course *packed[RUNS]; /* for the pods that still wait */
    size_t packed_pods[RUNS];
} ensemble;

static stw_pod_ids waiting_pods(const stw_draft *draft, const stw_run *run, bool are_bulky)
{
    stw_pod_ids owed = {0}, wanted = {0};

    stw_list_owed(run->arena, &draft->itinerary, &run->queue.waiting, &owed);
    STW_EACH (pod, owed)
        if (stw_is_bulky(draft, *pod) == are_bulky)
            STW_PUSH(run->arena, wanted, *pod);
    return wanted;
}

static void advance(void *context, size_t index, int worker)
{
    ensemble *all = context;

    (void)worker;
    if (!all->runs[index])
        all->runs[index] = stw_take_up(&all->studios[index], &all->draft->itinerary, all->draft->seeds[index]);
    stw_run_stages(all->runs[index]);

    stw_pod_ids wanted = waiting_pods(all->draft, all->runs[index], false);

    all->packed[index] = stw_pack_after(all->scratches[index], all->draft, all->runs[index], &wanted);
    all->packed_pods[index] += wanted.count;
}

/* Adds this share of the nodes that the runs want, on average. */
static void add_stage(ensemble *all, int stage, double share)
{
    stw_draft *draft = all->draft;
    int64_t *wanted = STW_NEW(draft->arena, int64_t, stw_offering_count(draft->scene));
    double due = 0.5;

    stw_parallel_for(stw_threads_for_runs(&draft->itinerary), RUNS, advance, all);
    for (size_t index = 0; index < RUNS; index++)
        STW_EACH_OFFERING (id, draft->scene)
            wanted[id.index] +=
                all->packed[index]->usage.offerings[id.index].opened - draft->usage.offerings[id.index].opened;
    STW_EACH_OFFERING (id, draft->scene) {
        due += share * (double)wanted[id.index] / RUNS;
        while (due >= 1) {
            stw_add_arrival(draft, id, stage);
            due--;
        }
    }
}

/* They seldom find a node before the last stage, so one run speaks for all. */
static void add_bulky_stage(stw_draft *draft, const stw_run *run)
{
    stw_pod_ids bulky = waiting_pods(draft, run, true);
    const stw_course *packed = stw_pack_after(draft->scratch, draft, run, &bulky);

    for (size_t node = run->sim->node_count; node < packed->sim->node_count; node++)
        stw_add_arrival(draft, stw_offering_in(packed, (stw_node_id)node), STW_MOST_STAGES);
}

static uint64_t arrange(stw_draft *draft, stw_studio *studios, int stages)
{
    ensemble all = {draft, studios, .scratches = stw_arena_children(draft->arena, RUNS)};
    uint64_t steps = 0;

    for (int stage = 1; stage <= stages; stage++)
        add_stage(&all, stage, stage == stages ? 1 : STW_STAGE_SHARE);
    add_bulky_stage(draft, all.runs[0]);
    for (size_t index = 0; index < RUNS; index++) {
        steps += stw_steps_taken(&studios[index]) + all.packed_pods[index] * STEPS_TO_PACK_A_POD;
        stw_arena_release(all.scratches[index]);
    }
    return steps;
}

uint64_t stw_arrange_one_stage(stw_draft *draft, stw_studio *studios)
{
    draft->mending_stage = 2;
    return arrange(draft, studios, 1);
}

/* The last stage is left to the bulky pods. */
uint64_t stw_arrange_many_stages(stw_draft *draft, stw_studio *studios)
{
    draft->mending_stage = STW_MOST_STAGES - 1;
    return arrange(draft, studios, draft->mending_stage);
}
