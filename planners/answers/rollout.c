/* `rollout`: many runs of a release, and for each workload the worst. */
#include "kernel/base/parallel.h"
#include "planners/answers/changes.h"
#include "planners/play/release_run.h"
#include "planners/reasons/warnings.h"
#include "planners/scene/spanned_zones.h"
#include "planners/tuning.h"

/* Runs on the seeds from 0, all under the same settings. */
typedef struct {
    const stw_production *production;
    const stw_settings_said *settings;
    size_t runs;
    stw_arena **arenas;     /* by worker */
    stw_progress *progress; /* by run and update */
    double *weights;        /* by run: of the nodes added */
    size_t *displaced;      /* by run: the other pods that it has preempted, and that have no node */
    uint64_t steps;         /* of the first run */
} series;

static stw_pod_ids displaced_by(const stw_release_run *run)
{
    const stw_sandbox *box = run->box;
    stw_map seen = {0};
    stw_pod_ids pods = {0};

    STW_EACH (troupe, run->troupes)
        STW_EACH (actor, troupe->actors)
            if (box->queue.victims.count && actor->id != STW_NONE)
                STW_MAP_AT(box->arena, &seen, actor->id, 0)->number++;
    STW_EACH (victim, box->queue.victims)
        if (box->sim->nodes[*victim] == STW_NONE && !stw_class_of(box->sim->snapshot, *victim)->is_expendable &&
            !STW_MAP_AT(box->arena, &seen, *victim, 0)->number++)
            STW_PUSH(box->arena, pods, *victim);
    return pods;
}

static void run_one(series *all, size_t seed, stw_arena *arena)
{
    stw_release_run run = stw_run_release(arena, all->production, all->settings, seed);

    for (size_t index = 0; index < run.troupes.count; index++)
        all->progress[seed * run.troupes.count + index] = stw_progress_of(&run.troupes.items[index]);
    all->weights[seed] = stw_list_growth(arena, run.box, &(stw_growths){0});
    all->displaced[seed] = displaced_by(&run).count;
    if (!seed)
        all->steps = run.box->scheduler.steps;
    stw_arena_rewind(arena);
}

static void run_next(void *context, size_t index, int worker)
{
    series *all = context;

    run_one(all, index + 1, all->arenas[worker]);
}

static series run_series(stw_arena *arena, const stw_production *production, const stw_settings_said *settings)
{
    int threads = stw_threads_for(production->outset.scene);
    stw_arena *scratch = stw_arena_child(arena);
    series all = {production,
                  settings,
                  .arenas = stw_arena_children(scratch, (size_t)threads),
                  .progress = STW_NEW(arena, stw_progress, STW_MOST_PLAYS * production->updates.count),
                  .weights = STW_NEW(arena, double, STW_MOST_PLAYS),
                  .displaced = STW_NEW(arena, size_t, STW_MOST_PLAYS)};

    run_one(&all, 0, all.arenas[0]);
    all.runs = STW_MIN(STW_MAX(STW_PLAY_STEPS / (all.steps + 1), STW_FEWEST_RELEASE_PLAYS), STW_MOST_PLAYS);
    stw_parallel_for(threads, all.runs - 1, run_next, &all);
    stw_arena_release(scratch);
    return all;
}

static stw_progress progress_in(const series *all, size_t seed, size_t update)
{
    return all->progress[seed * all->production->updates.count + update];
}

static size_t worst_seed_for(const series *all, size_t update)
{
    size_t worst = 0;

    for (size_t seed = 1; seed < all->runs; seed++) {
        stw_progress each = progress_in(all, seed, update), least = progress_in(all, worst, update);

        if (each.is_done != least.is_done ? least.is_done : each.updated < least.updated)
            worst = seed;
    }
    return worst;
}

static size_t stalls_of(const series *all, size_t update)
{
    size_t stalls = 0;

    for (size_t seed = 0; seed < all->runs; seed++)
        stalls += !progress_in(all, seed, update).is_done;
    return stalls;
}

/* Runs that seed again, for the words. */
static void explain_stalls(stw_arena *arena, const series *all, size_t seed, const size_t *worst_seeds,
                           stw_rollout *rollout)
{
    stw_arena *scratch = stw_arena_child(arena);
    stw_release_run run = stw_run_release(scratch, all->production, all->settings, seed);

    for (size_t index = 0; index < run.troupes.count; index++) {
        size_t stalls = stalls_of(all, index);

        if (worst_seeds[index] != seed || !stalls)
            continue;

        const char *why = stw_why_stalled(arena, &run.troupes.items[index]);

        rollout->workloads.items[index].cause =
            stalls == all->runs ? why : stw_format(arena, "in %zu of %zu runs, %s", stalls, all->runs, why);
    }
    stw_arena_release(scratch);
}

static void list_workloads(stw_arena *arena, const series *all, stw_rollout *rollout)
{
    size_t count = all->production->updates.count, *worst_seeds = STW_NEW(arena, size_t, count);

    for (size_t index = 0; index < count; index++) {
        const stw_update *update = &all->production->updates.items[index];

        worst_seeds[index] = worst_seed_for(all, index);
        STW_PUSH(arena, rollout->workloads,
                 (stw_rolled_workload){update->name, update->replicas,
                                       .updated = progress_in(all, worst_seeds[index], index).updated});
    }
    for (size_t index = 0; index < count; index++) {
        if (stalls_of(all, index) && !rollout->workloads.items[index].cause)
            explain_stalls(arena, all, worst_seeds[index], worst_seeds, rollout);
        rollout->ok &= !rollout->workloads.items[index].cause;
    }
}

/* Each changes a workload's settings, and returns that in words; or null, where it cannot help. */
typedef const char *remedy(const stw_update *update, stw_settings_said *said);

static const char *allow_one_unavailable(const stw_update *update, stw_settings_said *said)
{
    stw_leeway leeway = stw_leeway_of(update, said);

    if (!(stw_rolls_like_a_deployment(update) || update->kind == STW_DAEMON_SETS) ||
        said->strategy > STW_ROLLING_UPDATE || leeway.unavailable)
        return NULL;
    said->unavailable = STW_PODS_PORTION(1);
    if (update->kind != STW_DAEMON_SETS)
        return "allow maxUnavailable: 1";
    said->surge = STW_PODS_PORTION(0);
    return "set maxSurge: 0 and maxUnavailable: 1";
}

static const char *recreate(const stw_update *update, stw_settings_said *said)
{
    if (update->kind != STW_DEPLOYMENTS || said->strategy == STW_RECREATE)
        return NULL;
    said->strategy = STW_RECREATE;
    return "use the strategy Recreate, which stops all its pods first";
}

/* A fix is named only if the workload then finishes in every run. */
static void try_remedy(stw_arena *arena, const series *first, remedy *apply, stw_rollout *rollout)
{
    size_t count = first->production->updates.count;
    stw_settings_said *settings = STW_COPY(arena, first->settings, count);
    const char **fixes = STW_NEW(arena, const char *, count);
    bool has_any = false;

    for (size_t index = 0; index < count; index++) {
        if (rollout->workloads.items[index].cause && !rollout->workloads.items[index].fix)
            fixes[index] = apply(&first->production->updates.items[index], &settings[index]);
        has_any |= fixes[index] != NULL;
    }
    if (!has_any)
        return;

    series tried = run_series(arena, first->production, settings);

    for (size_t index = 0; index < count; index++)
        if (fixes[index] && !stalls_of(&tried, index))
            rollout->workloads.items[index].fix = fixes[index];
}

static void note_side_effects(stw_arena *arena, const series *all, stw_rollout *rollout)
{
    size_t dearest = 0, rudest = 0;

    for (size_t seed = 1; seed < all->runs; seed++) {
        dearest = all->weights[seed] > all->weights[dearest] + STW_LEAST_WEIGHT / 2 ? seed : dearest;
        rudest = all->displaced[seed] > all->displaced[rudest] ? seed : rudest;
    }
    if (all->weights[dearest] > 0)
        stw_list_growth(arena, stw_run_release(arena, all->production, all->settings, dearest).box, &rollout->scale_up);
    if (!all->displaced[rudest])
        return;

    stw_release_run run = stw_run_release(arena, all->production, all->settings, rudest);
    stw_pod_ids pods = displaced_by(&run);

    if (pods.count)
        STW_PUSH(arena, rollout->warnings,
                 stw_word_warning(arena, pods.count, all->production->outset.scene->census->pods[pods.items[0]]->key,
                                  "pod", "of other workloads preempted",
                                  "the release leaves no room for a replacement"));
}

static void warn_of_idle_parts(const stw_api_server *server, const stw_release *release)
{
    if (!release->updates.count)
        stw_caution(server, "--add has no workload, so nothing is rolled out");
    STW_EACH (update, release->updates) {
        if (update->kind == STW_CRON_JOBS && !update->is_idle)
            stw_caution(server, "CronJob %s makes its pods later, and is not judged: plan --add counts its next Job",
                        update->name.key);
        if (update->said.strategy == STW_ON_DELETE && !update->is_idle)
            stw_caution(server, "%s %s is updated only as its pods are deleted, which is not played", update->name.kind,
                        update->name.key);
    }
}

static int stalled_first(const void *one, const void *other)
{
    const stw_rolled_workload *first = one, *second = other;
    int order = STW_ORDER(!first->cause, !second->cause);

    order = order ? order : stw_compare_text(first->name.key, second->name.key);
    return order ? order : stw_compare_text(first->name.kind, second->name.kind);
}

stw_rollout *stw_make_planned_rollout(stw_arena *arena, stw_state *state, const stw_policy *policy,
                                      const stw_state *manifests, const stw_plan *plan)
{
    arena = stw_arena_for(arena, state, policy);

    stw_rollout *rollout = STW_NEW(arena, stw_rollout, 1);
    stw_api_server server = {arena, state, policy, &rollout->warnings};
    stw_release *release = stw_start_release(&server, manifests);
    stw_production production = stw_prepare_production(arena, release);
    stw_settings_said *settings = STW_NEW(arena, stw_settings_said, production.updates.count);

    if (plan)
        stw_follow_plan(arena, &production.outset, plan);
    for (size_t index = 0; index < production.updates.count; index++)
        settings[index] = production.updates.items[index].said;

    series all = run_series(arena, &production, settings);

    rollout->ok = true;
    rollout->runs = all.runs;
    list_workloads(arena, &all, rollout);
    try_remedy(arena, &all, allow_one_unavailable, rollout);
    try_remedy(arena, &all, recreate, rollout);
    STW_SORT(rollout->workloads, stalled_first);
    note_side_effects(arena, &all, rollout);
    warn_of_idle_parts(&server, release);
    STW_EACH (warning, production.outset.scene->warnings)
        STW_PUSH(arena, rollout->warnings, *warning);
    stw_warn_of_growth_across_zones(arena, production.outset.scene, &rollout->scale_up, &rollout->warnings);
    return rollout;
}

stw_rollout *stw_make_rollout(stw_arena *arena, stw_state *state, const stw_policy *policy, const stw_state *manifests)
{
    return stw_make_planned_rollout(arena, state, policy, manifests, NULL);
}
