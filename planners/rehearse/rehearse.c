#include "planners/rehearse/rehearse.h"

#include "kernel/base/parallel.h"

/* With fewer pods than this in the cluster, a run ends before another thread has woken. */
#define PODS_WORTH_A_THREAD 200

/* So many runs' findings are held at once. */
#define RUNS_A_ROUND 256

int stw_threads_for_runs(const stw_itinerary *itinerary)
{
    return itinerary->scene->census->pod_count > PODS_WORTH_A_THREAD ? itinerary->scene->policy->threads : 1;
}

typedef struct {
    const stw_itinerary *itinerary;
    const uint64_t *seeds;
    stw_studio *studios;
    stw_run **runs;
} batch;

static void run_one(void *context, size_t index, int worker)
{
    const batch *all = context;
    uint64_t seed = all->seeds[index];

    (void)worker;
    all->runs[index] = stw_take_up(&all->studios[seed % STW_ORDER_SORTS], all->itinerary, seed);
    stw_run_stages(all->runs[index]);
    stw_run_waves(all->runs[index]);
}

void stw_run_each(stw_studio *studios, const stw_itinerary *itinerary, const uint64_t *seeds, size_t count,
                  stw_run **runs)
{
    stw_parallel_for(stw_threads_for_runs(itinerary), count, run_one, &(batch){itinerary, seeds, studios, runs});
}

static void count_stranded(stw_rehearsal *rehearsal, size_t stranded, stw_str example)
{
    rehearsal->runs++;
    rehearsal->clean += !stranded;
    if (stranded > rehearsal->most_stranded) {
        rehearsal->most_stranded = stranded;
        rehearsal->stranded_pod = example;
    }
}

void stw_count_run(stw_rehearsal *rehearsal, const stw_census *census, const stw_pod_ids *stranded)
{
    count_stranded(rehearsal, stranded->count, stranded->count ? census->pods[stranded->items[0]]->key : NULL);
}

typedef struct {
    const stw_itinerary *itinerary;
    bool each_alone;
    uint64_t first_seed;
    stw_arena **arenas;                   /* by worker */
    stw_rehearsal findings[RUNS_A_ROUND]; /* each of one run */
} round_of_runs;

/* The worst of the drains stands for the run. */
static void drain_each_alone(stw_arena *arena, const stw_itinerary *itinerary, uint64_t seed, stw_rehearsal *found)
{
    stw_itinerary open = *itinerary;

    open.closed = NULL;

    stw_run *run = stw_run_start(arena, &open, seed);

    STW_EACH (leaver, itinerary->leavers) {
        stw_run_alone(run, leaver->node, seed);
        stw_count_run(found, itinerary->scene->census, &run->stranded);
        stw_undo_alone(run, leaver->node);
    }
}

static void run_and_forget(void *context, size_t index, int worker)
{
    round_of_runs *all = context;

    all->findings[index] = (stw_rehearsal){0};
    if (all->each_alone) {
        drain_each_alone(all->arenas[worker], all->itinerary, all->first_seed + index, &all->findings[index]);
    } else {
        stw_run *run = stw_run_start(all->arenas[worker], all->itinerary, all->first_seed + index);

        stw_run_through(run);
        stw_count_run(&all->findings[index], all->itinerary->scene->census, &run->stranded);
    }
    stw_arena_rewind(all->arenas[worker]);
}

static stw_rehearsal rehearse(stw_arena *arena, round_of_runs *all, size_t runs)
{
    int threads = stw_threads_for_runs(all->itinerary);
    stw_rehearsal rehearsal = {0};

    all->arenas = stw_arena_children(arena, (size_t)threads);
    for (; rehearsal.runs < runs; all->first_seed += RUNS_A_ROUND) {
        size_t count = STW_MIN(runs - rehearsal.runs, RUNS_A_ROUND);

        stw_parallel_for(threads, count, run_and_forget, all);
        for (size_t index = 0; index < count; index++)
            count_stranded(&rehearsal, all->findings[index].most_stranded, all->findings[index].stranded_pod);
    }
    for (int worker = 0; worker < threads; worker++)
        stw_arena_release(all->arenas[worker]);
    return rehearsal;
}

stw_rehearsal stw_rehearse(stw_arena *arena, const stw_itinerary *itinerary, uint64_t first_seed, size_t runs)
{
    return rehearse(arena, &(round_of_runs){itinerary, .first_seed = first_seed}, runs);
}

stw_rehearsal stw_rehearse_each_alone(stw_arena *arena, const stw_itinerary *itinerary, uint64_t first_seed,
                                      size_t runs)
{
    return rehearse(arena, &(round_of_runs){itinerary, .each_alone = true, first_seed}, runs);
}
