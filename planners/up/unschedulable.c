#include "planners/up/unschedulable.h"

#include "kernel/base/parallel.h"
#include "planners/reasons/diagnosis.h"
#include "planners/up/gang_report.h"

#define CLASSES_A_TASK 256

typedef struct {
    const stw_class *class;
    stw_impasse *impasse;
    const stw_room_index *index; /* may be null */
    const stw_impasse *twin;     /* that of an earlier class which the nodes refuse alike, or null */
} stuck_class;

typedef struct {
    const stw_simulation *sim;
    STW_LIST(stuck_class) stuck;
    stw_arena **arenas; /* by worker */
} inquiry;

/* Whether every node that its static filters admit refuses it for want of room, given that none takes it. */
static bool lacks_only_room(const stw_class *class)
{
    return !class->filters && !class->constraints->prefilter_refusal && !class->static_verdicts->refuse_after_resources;
}

/* The survey is that of another class with the same static verdicts, and neither fits any node. So only the counts of
 * nodes that lack each resource differ, and the index gives those without a scan. */
static void resurvey(const stw_simulation *sim, const stuck_class *stuck, stw_survey *survey)
{
    memset(survey->lacking, 0, sim->snapshot->resources.count * sizeof *survey->lacking);
    STW_EACH (need, stuck->class->asks->needs)
        survey->lacking[need->resource] = stw_count_lacking(stuck->index, need->resource, need->amount);
}

static void diagnose_some(void *context, size_t first, size_t end, int worker)
{
    const inquiry *work = context;
    stw_survey survey = stw_new_survey(work->arenas[worker], work->sim);
    const stw_static_verdicts *surveyed = NULL;

    for (size_t index = first; index < end; index++) {
        const stuck_class *stuck = &work->stuck.items[index];

        if (stuck->twin)
            continue;
        if (stuck->index && stuck->class->static_verdicts == surveyed)
            resurvey(work->sim, stuck, &survey);
        else
            stw_survey_nodes(work->sim, stuck->class, &survey);
        surveyed = stuck->index ? stuck->class->static_verdicts : NULL;
        stuck->impasse->diagnosis = stw_word_survey(work->arenas[worker], work->sim->snapshot, stuck->class, &survey);
    }
}

const stw_impasse *stw_plain_impasse(const stw_course *course, stw_pod_id pod)
{
    static const stw_impasse expendable = {.diagnosis.message = "pod is expendable"};
    static const stw_impasse yielding = {.diagnosis.message =
                                             "pod never preempts, and expendable pods hold the room that it needs"};
    const stw_snapshot *snapshot = course->scene->snapshot;

    if (stw_class_of(snapshot, pod)->is_expendable)
        return &expendable;
    if (!course->scene->has_scores || !stw_yields_to_expendable(snapshot, pod))
        return NULL;
    return stw_first_fit(course->sim, stw_class_of(snapshot, pod), stw_all_nodes(course->sim)) == STW_NONE ? NULL
                                                                                                           : &yielding;
}

/* `firsts` has the first impasse for each set of static verdicts and demand. */
static stuck_class stuck_with(stw_course *course, stw_room_indexes *indexes, stw_map *firsts, const stw_class *class,
                              stw_impasse *impasse)
{
    const stw_static_verdicts *verdicts = class->static_verdicts;
    bool is_out_of_reach = !verdicts->by_all->size && !verdicts->refuse_after_resources;

    if ((!is_out_of_reach && !stw_needs_only_room_and_devices(class)) || class->constraints->prefilter_refusal)
        return (stuck_class){class, .impasse = impasse};

    stw_map_value *first = STW_MAP_AT(course->arena, firsts, verdicts, is_out_of_reach ? NULL : class->asks);

    if (first->constant)
        return (stuck_class){class, impasse, .twin = first->constant};
    first->constant = impasse;
    return (stuck_class){class, impasse,
                         .index =
                             lacks_only_room(class) ? stw_room_index_for(indexes, course->sim, class->reach) : NULL};
}

/* Each gang's members stand together, and have one impasse. */
static void share_gangs_groups(stw_course *course, stw_plan *plan)
{
    const stw_impasse *last = NULL;
    stw_impasse *shared = NULL;

    STW_EACH (member, plan->unschedulable) {
        if (member->why != last) {
            last = member->why;
            shared = STW_COPY(course->arena, last, 1);
            STW_COPY_LIST(course->arena, shared->groups);
            stw_share_groups(course->scene->state->interner, shared);
        }
        member->why = shared;
    }
}

void stw_list_unschedulable(stw_course *course, const stw_pod_ids *homeless, stw_plan *plan)
{
    const stw_scene *scene = course->scene;
    inquiry work = {.sim = course->sim, .arenas = scene->arenas};
    stw_room_indexes indexes = {.arena = course->arena};
    stw_map firsts = {0};
    stw_pod_ids singles = stw_list_gangs(course, homeless, plan);
    stw_impasse **impasses = NULL; /* by class */
    stw_pleas pleas = {0};

    share_gangs_groups(course, plan);
    STW_EACH (pod, singles) {
        if (course->sim->nodes[*pod] != STW_NONE)
            continue;
        impasses = impasses ? impasses : STW_NEW(course->arena, stw_impasse *, scene->snapshot->classes.count);

        const stw_class *class = stw_class_of(scene->snapshot, *pod);
        stw_impasse **impasse = &impasses[scene->snapshot->class_ids[*pod]];
        const stw_impasse *plain = *impasse ? NULL : stw_plain_impasse(course, *pod);

        if (!plain && !*impasse) {
            *impasse = STW_NEW(course->arena, stw_impasse, 1);
            STW_PUSH(course->arena, pleas, (stw_plea){class, *impasse});
            STW_PUSH(course->arena, work.stuck, stuck_with(course, &indexes, &firsts, class, *impasse));
        }
        STW_PUSH(course->arena, plan->unschedulable,
                 (stw_unschedulable){scene->census->pods[*pod]->key, plain ? plain : *impasse});
    }
    stw_parallel_ranges(scene->policy->threads, work.stuck.count, CLASSES_A_TASK, diagnose_some, &work);
    STW_EACH (stuck, work.stuck)
        if (stuck->twin)
            stuck->impasse->diagnosis = stuck->twin->diagnosis;
    stw_answer_pleas(course, &pleas);
    STW_SORT(plan->unschedulable, stw_by_name);
}
