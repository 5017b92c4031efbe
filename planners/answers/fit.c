/* `fit`: for each pending pod alone, the nodes that take it now. */
#include "kernel/base/numbering.h"
#include "kernel/base/parallel.h"
#include "kernel/scheduler/preemption.h"
#include "planners/answers/answers.h"
#include "planners/rehearse/diagnose.h"
#include "planners/rehearse/scoresheets.h"

#define CLASSES_A_TASK 64

typedef struct {
    const stw_scene *scene;
    const stw_simulation *sim;
    stw_fit *fit;
    stw_scheduler **schedulers; /* by worker, with --scores; each is made on first use */
    stw_numbering classes;      /* of the pending pods */
} fitting;

/* The kernel's classes also differ in what only drains read, so the answer's are coarser, unless it has
 * scores. A pod with no controller is a
 * class of its own. */
static stw_key_pair equivalence_of(const stw_scene *scene, stw_pod_id pod)
{
    const stw_class *class = stw_class_of(scene->snapshot, pod);
    /* The recipe has what admission refused a pod for. */
    const void *rest[] = {class->labels, class->details->pvcs, class->pin, class->details->device_claims,
                          scene->has_scores ? (const void *)class->details : class->details->recipe};

    if (!class->shape->owner)
        return (stw_key_pair){0, pod};
    return (stw_key_pair){(uintptr_t) class->shape,
                          (uintptr_t)(rest[1] || rest[2] || rest[3] || rest[4]
                                          ? stw_intern(scene->state->interner, rest, sizeof rest)
                                          : rest[0])};
}

static void gather_classes(stw_arena *arena, fitting *work)
{
    const stw_census *census = work->scene->census;
    stw_key_pair *keys = STW_NEW(arena, stw_key_pair, census->pending_count);

    for (stw_pod_id pod = 0; pod < census->pending_count; pod++)
        keys[pod] = equivalence_of(work->scene, pod);
    work->classes = stw_number_keys(arena, keys, census->pending_count);
    work->fit->classes.items = STW_NEW(arena, stw_fit_class, work->classes.count);
    work->fit->classes.count = work->fit->classes.capacity = work->classes.count;
    for (stw_pod_id pod = 0; pod < census->pending_count; pod++)
        STW_PUSH(arena, work->fit->classes.items[work->classes.numbers[pod]].pods, census->pods[pod]->key);
}

static stw_scheduler *scheduler_of(const fitting *work, int worker)
{
    stw_arena *arena = work->scene->arenas[worker];

    if (!work->schedulers[worker]) {
        stw_scheduler scheduler = stw_scheduler_for(arena, work->scene, stw_simulation_copy(arena, work->sim));

        scheduler.tries_every_node = true;
        stw_scheduler_start(&scheduler);
        work->schedulers[worker] = STW_COPY(arena, &scheduler, 1);
    }
    return work->schedulers[worker];
}

static void add_preemption(stw_scheduler *scheduler, stw_pod_id pod, stw_fit_class *answer)
{
    const stw_census *census = scheduler->sim->snapshot->census;
    stw_pod_ids victims = {0};
    stw_node_id node = stw_find_preemption(scheduler, pod, &victims);

    if (node != STW_NONE) {
        stw_preemption preemption =
            stw_word_preemption(scheduler->arena, census, pod, census->nodes[node]->key, victims.items, victims.count);

        answer->preemption = STW_COPY(scheduler->arena, &preemption, 1);
    }
}

static void add_scores(stw_scheduler *scheduler, stw_pod_id pod, stw_fit_class *answer)
{
    const stw_snapshot *snapshot = scheduler->sim->snapshot;

    stw_gather_candidates(scheduler, pod);
    stw_score(scheduler->board, stw_class_of(snapshot, pod));
    STW_RESERVE(scheduler->arena, answer->scores, answer->nodes.count);
    STW_EACH (name, answer->nodes) {
        stw_node_score score = stw_read_scores(scheduler->board, stw_class_of(snapshot, pod),
                                               scheduler->board->places[stw_node_named(snapshot->census, *name)]);

        score.node = *name;
        STW_PUSH(scheduler->arena, answer->scores, score);
    }
}

static void fit_some(void *context, size_t first, size_t end, int worker)
{
    const fitting *work = context;
    stw_arena *arena = work->scene->arenas[worker];
    stw_scheduler *scheduler = work->fit->has_scores ? scheduler_of(work, worker) : NULL;
    stw_survey survey = stw_new_survey(arena, work->sim);

    for (size_t index = first; index < end; index++) {
        stw_fit_class *answer = &work->fit->classes.items[index];
        stw_pod_id pod = work->classes.firsts[index];

        answer->diagnosis = scheduler
                                ? stw_diagnose_with_nominees(scheduler, pod, &survey)
                                : stw_diagnose(arena, work->sim, stw_class_of(work->scene->snapshot, pod), &survey);
        STW_RESERVE(arena, answer->nodes, survey.fitting);
        for (size_t word = 0; word < stw_words_for(work->sim->node_count); word++)
            STW_EACH_BIT (node, survey.fits[word], 64 * word)
                STW_PUSH(arena, answer->nodes, work->scene->census->nodes[node]->key);
        if (scheduler)
            (survey.fitting ? add_scores : add_preemption)(scheduler, pod, answer);
    }
}

stw_fit *stw_make_fit(stw_arena *arena, const stw_state *state, const stw_policy *policy)
{
    arena = stw_arena_for(arena, state, policy);

    const stw_scene *scene =
        stw_set_scene(arena, state, policy, policy->scores ? STW_AS_SCHEDULER : STW_AS_FILTERS_ALONE);
    fitting work = {scene, stw_simulation_create(arena, scene->snapshot), .fit = STW_NEW(arena, stw_fit, 1)};

    work.fit->has_scores = policy->scores;
    work.schedulers = STW_NEW(arena, stw_scheduler *, (size_t)policy->threads);
    gather_classes(arena, &work);
    stw_parallel_ranges(policy->threads, work.classes.count, CLASSES_A_TASK, fit_some, &work);
    work.fit->warnings = scene->warnings;
    return work.fit;
}
