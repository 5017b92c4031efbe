/* `fit`: for each pending pod alone, the nodes that take it now. */
#include "kernel/base/numbering.h"
#include "kernel/base/parallel.h"
#include "planners/answers/answers.h"
#include "planners/reasons/diagnosis.h"
#include "planners/scene/scene.h"

#define CLASSES_A_TASK 64

typedef struct {
    const stw_scene *scene;
    const stw_simulation *sim;
    stw_fit *fit;
    stw_numbering classes; /* of the pending pods */
} fitting;

/* The kernel's classes also differ in what only drains read, so the answer's are coarser. A pod with no controller is a
 * class of its own. */
static stw_key_pair equivalence_of(const stw_scene *scene, stw_pod_id pod)
{
    const stw_class *class = stw_class_of(scene->snapshot, pod);
    const void *rest[] = {class->labels, class->details->pvcs, class->pin};

    if (!class->shape->owner)
        return (stw_key_pair){0, pod};
    return (stw_key_pair){
        (uintptr_t) class->shape,
        (uintptr_t)(rest[1] || rest[2] ? stw_intern(scene->state->interner, rest, sizeof rest) : rest[0])};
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

static void fit_some(void *context, size_t first, size_t end, int worker)
{
    const fitting *work = context;
    stw_arena *arena = work->scene->arenas[worker];
    stw_survey survey = stw_new_survey(arena, work->sim);

    for (size_t index = first; index < end; index++) {
        stw_fit_class *answer = &work->fit->classes.items[index];

        answer->diagnosis =
            stw_diagnose(arena, work->sim, stw_class_of(work->scene->snapshot, work->classes.firsts[index]), &survey);
        STW_RESERVE(arena, answer->nodes, survey.fitting);
        for (size_t word = 0; word < stw_words_for(work->sim->node_count); word++)
            STW_EACH_BIT (node, survey.fits[word], 64 * word)
                STW_PUSH(arena, answer->nodes, work->scene->census->nodes[node]->key);
    }
}

stw_fit *stw_make_fit(stw_arena *arena, const stw_state *state, const stw_policy *policy)
{
    arena = stw_arena_for(arena, state, policy);

    const stw_scene *scene = stw_set_scene(arena, state, policy, STW_AS_SCHEDULER);
    fitting work = {scene, stw_simulation_create(arena, scene->snapshot), .fit = STW_NEW(arena, stw_fit, 1)};

    gather_classes(arena, &work);
    stw_parallel_ranges(policy->threads, work.classes.count, CLASSES_A_TASK, fit_some, &work);
    work.fit->warnings = scene->warnings;
    return work.fit;
}
