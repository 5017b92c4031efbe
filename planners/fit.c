/* `fit`: for each pending pod alone, the nodes that take it now. */
#include "kernel/base/parallel.h"
#include "planners/answers.h"
#include "planners/diagnosis.h"
#include "planners/scene.h"

#define CLASSES_A_TASK 64

typedef struct {
    const stw_scene *scene;
    const stw_simulation *sim;
    stw_fit *fit;
    STW_LIST(const stw_class *) classes; /* one for each of the answer's */
} fitting;

/* The kernel's classes also differ in what only drains read, so the answer's are coarser. */
static const void *equivalence_of(stw_pool *pool, const stw_class *class)
{
    const void *telling[] = {class->shape, class->labels, class->details->claims, class->pin};

    return stw_intern(pool, telling, sizeof telling);
}

static void gather_classes(stw_arena *arena, fitting *work)
{
    const stw_scene *scene = work->scene;
    size_t *positions = STW_NEW(arena, size_t, scene->snapshot->classes.count); /* plus one */
    stw_map equivalents = {0};

    for (stw_pod_id pod = 0; pod < scene->census->pending_count; pod++) {
        const stw_class *class = stw_class_of(scene->snapshot, pod);
        size_t *position = &positions[scene->snapshot->class_ids[pod]];

        if (!class->shape->owner) {
            *position = work->classes.count + 1;
        } else if (!*position) {
            stw_map_value *known = STW_MAP_AT(arena, &equivalents, equivalence_of(scene->state->pool, class), 0);

            *position = known->number = known->number ? known->number : work->classes.count + 1;
        }
        if (*position > work->classes.count) {
            STW_PUSH(arena, work->classes, class);
            STW_PUSH(arena, work->fit->classes, (stw_fit_class){0});
        }
        STW_PUSH(arena, work->fit->classes.items[*position - 1].pods, scene->census->pods[pod]->key);
    }
}

static void fit_some(void *context, size_t first, size_t end, int worker)
{
    const fitting *work = context;
    stw_arena *arena = work->scene->arenas[worker];
    stw_survey survey = stw_new_survey(arena, work->sim);

    for (size_t index = first; index < end; index++) {
        stw_fit_class *answer = &work->fit->classes.items[index];

        answer->diagnosis = stw_diagnose(arena, work->sim, work->classes.items[index], &survey);
        STW_RESERVE(arena, answer->nodes, survey.fitting);
        for (size_t word = 0; word < stw_words_for(work->sim->node_count); word++)
            STW_EACH_BIT (node, survey.fits[word], 64 * word)
                STW_PUSH(arena, answer->nodes, work->scene->census->nodes[node]->key);
    }
}

stw_fit *stw_make_fit(stw_arena *arena, const stw_state *state, const stw_policy *policy)
{
    arena = stw_arena_for(arena, state);

    const stw_scene *scene = stw_set_scene(arena, state, policy, STW_AS_SCHEDULER);
    fitting work = {scene, scene->sim, .fit = STW_NEW(arena, stw_fit, 1)};

    gather_classes(arena, &work);
    stw_parallel_ranges(policy->threads, work.classes.count, CLASSES_A_TASK, fit_some, &work);
    work.fit->warnings = scene->warnings;
    return work.fit;
}
