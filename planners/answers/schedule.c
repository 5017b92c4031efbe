/* `schedule`: what kube-scheduler would do with the pending pods. */
#include "kernel/scheduler/queue.h"
#include "planners/answers/answers.h"
#include "planners/rehearse/diagnose.h"
#include "planners/rehearse/orders.h"
#include "planners/rehearse/scoresheets.h"

static bool is_of_another_scheduler(const stw_scene *scene, stw_pod_id pod)
{
    stw_str name = scene->census->pods[pod]->shape->scheduler_name;

    return name && !stw_configured_profile(scene->state, name);
}

/* No dump records when a pod last entered the queue, so its age stands in for that. */
static void queue_by_age(stw_arena *arena, const stw_scene *scene, stw_queue *queue)
{
    stw_pod_ids pods = {0};

    for (stw_pod_id pod = 0; pod < scene->census->pending_count; pod++)
        if (!is_of_another_scheduler(scene, pod))
            STW_PUSH(arena, pods, pod);
    queue->waiting = stw_oldest_first(arena, scene->census, &pods);
}

static void list_landings(stw_arena *arena, const stw_census *census, const stw_queue *queue, stw_schedule *schedule)
{
    STW_RESERVE(arena, schedule->placements, queue->log.count);
    STW_EACH (landing, queue->log) {
        stw_str node = census->nodes[landing->node]->key;

        STW_PUSH(arena, schedule->placements, (stw_placement){census->pods[landing->pod]->key, node, NULL});
        if (landing->victim_count)
            STW_PUSH(arena, schedule->preemptions,
                     stw_word_preemption(arena, census, landing->pod, node,
                                         &queue->victims.items[landing->first_victim], landing->victim_count));
    }
}

static const stw_impasse *impasse_of(const stw_scene *scene, stw_scheduler *scheduler, stw_pod_id pod,
                                     const char *gang_words, stw_survey *survey)
{
    stw_impasse *impasse = STW_NEW(scheduler->arena, stw_impasse, 1);

    if (is_of_another_scheduler(scene, pod))
        impasse->diagnosis.message =
            stw_format(scheduler->arena, "kube-scheduler has no profile \"%s\", and ignores the pod.",
                       scene->census->pods[pod]->shape->scheduler_name);
    else
        impasse->diagnosis = stw_diagnose_with_nominees(scheduler, pod, survey);
    if (gang_words && survey->fitting && !is_of_another_scheduler(scene, pod))
        impasse->diagnosis = (stw_diagnosis){.message = stw_format(scheduler->arena, "%s.", gang_words)};
    else if (gang_words)
        impasse->diagnosis.message = stw_format(scheduler->arena, "%s; %s", gang_words, impasse->diagnosis.message);
    return impasse;
}

/* By gang: why it is short, or null. */
static const char **word_short_gangs(stw_arena *arena, const stw_scene *scene, const stw_queue *queue)
{
    const char **words = STW_NEW(arena, const char *, scene->gangs.list.count);
    stw_pod_ids left = {0};

    for (stw_pod_id pod = 0; scene->gangs.list.count && pod < scene->census->pending_count; pod++)
        if (queue->scheduler->sim->nodes[pod] == STW_NONE)
            STW_PUSH(arena, left, pod);

    stw_squads squads = stw_form_squads(arena, &scene->gangs, &left);

    STW_EACH (squad, squads)
        words[squad->gang - scene->gangs.list.items] = stw_why_gang_waits(arena, queue, squad);
    return words;
}

static void list_unschedulable(stw_arena *arena, const stw_scene *scene, const stw_queue *queue, stw_schedule *schedule)
{
    const stw_impasse **impasses = STW_NEW(arena, const stw_impasse *, scene->snapshot->classes.count);
    bool *has_landed = STW_NEW(arena, bool, scene->census->pending_count);
    const char **short_gangs = word_short_gangs(arena, scene, queue);
    stw_survey survey = stw_new_survey(arena, queue->scheduler->sim);

    STW_EACH (landing, queue->log)
        has_landed[landing->pod] = true;
    for (stw_pod_id pod = 0; pod < scene->census->pending_count; pod++) {
        const stw_impasse **impasse = &impasses[scene->snapshot->class_ids[pod]];

        if (has_landed[pod])
            continue;
        if (!*impasse)
            *impasse =
                impasse_of(scene, queue->scheduler, pod,
                           stw_gang_of(&scene->gangs, pod) ? short_gangs[scene->gangs.of_pod[pod]] : NULL, &survey);
        STW_PUSH(arena, schedule->unschedulable, (stw_unschedulable){scene->census->pods[pod]->key, *impasse});
    }
}

stw_schedule *stw_make_schedule(stw_arena *arena, const stw_state *state, const stw_policy *policy)
{
    arena = stw_arena_for(arena, state, policy);

    const stw_scene *scene = stw_set_scene(arena, state, policy, STW_AS_SCHEDULER);
    stw_scheduler scheduler = stw_scheduler_for(arena, scene, stw_simulation_create(arena, scene->snapshot));
    stw_queue queue = {.scheduler = &scheduler};
    stw_schedule *schedule = STW_NEW(arena, stw_schedule, 1);

    scheduler.seed = (uint64_t)STW_MAX(policy->seed, 0);
    queue_by_age(arena, scene, &queue);
    scheduler.backlog = stw_count_backlog(arena, scene->snapshot, &queue.waiting);
    stw_scheduler_start(&scheduler);
    stw_work_off(&queue);
    list_landings(arena, scene->census, &queue, schedule);
    list_unschedulable(arena, scene, &queue, schedule);
    schedule->warnings = scene->warnings;
    return schedule;
}
