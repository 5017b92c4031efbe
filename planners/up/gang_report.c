#include "planners/up/gang_report.h"

#include "planners/reasons/gang_words.h"
#include "planners/scene/karpenter/launches.h"
#include "planners/up/squad.h"
#include "planners/up/unschedulable.h"

typedef struct {
    stw_gang_stop stop;
    const char *words;
} obstacle;

/* `reason` is why the group takes no pod of the class. Returns the limit that it speaks of, if any. */
static stw_gang_stop limit_behind(const stw_course *course, const stw_group *group, const stw_class *class,
                                  const char *reason)
{
    const stw_limit_usage *usage = &course->usage;
    stw_offering_id id = stw_nearest_offering(usage, group, class);
    const stw_offering *offering = stw_offering_at(course->scene, id);

    if (!offering->is_for_sale || reason != stw_why_not_open(usage, id))
        return STW_NO_GROUP_FITS;
    if (group->pool)
        return STW_NODE_POOL_LIMIT;
    return group->size + stw_added_to(usage, offering->group) >= group->max_size ? STW_GROUP_MAX_SIZE
                                                                                 : STW_RESOURCE_LIMIT;
}

/* The first group that only a limit keeps from taking the pod speaks for all. */
static obstacle obstacle_to(stw_course *course, stw_pod_id pod, stw_impasse *impasse)
{
    const stw_scene *scene = course->scene;
    const stw_class *class = stw_class_of(scene->snapshot, pod);
    const stw_impasse *plain = stw_plain_impasse(course, pod);

    if (plain || class->constraints->prefilter_refusal)
        return (obstacle){STW_NO_GROUP_FITS, plain ? plain->diagnosis.message : class->constraints->prefilter_refusal};
    stw_ask_groups(course, class, impasse);
    STW_EACH (refusal, impasse->groups) {
        const stw_group *group = &scene->groups.list.items[refusal - impasse->groups.items];
        stw_gang_stop stop = limit_behind(course, group, class, refusal->reason);

        if (stop != STW_NO_GROUP_FITS)
            return (obstacle){stop, stw_format(course->arena, "%s (%s)", refusal->reason, refusal->group)};
    }
    return (obstacle){STW_NO_GROUP_FITS,
                      stw_format(course->arena, "no node or group has a place for %s", scene->census->pods[pod]->key)};
}

/* Places what it can for a moment, to see what refuses the next pod. */
static obstacle try_out(stw_finder *finder, const stw_squad *squad, stw_gang_outcome *outcome, stw_impasse *impasse)
{
    stw_course *course = finder->course;
    stw_checkpoint start = stw_course_mark(course);
    obstacle found = {STW_TOO_FEW_PODS, "its minResources need pods that are gated, or on an unknown node"};

    stw_place_most_of_squad(finder, squad);
    outcome->shortfall = stw_shortfall(course->sim, squad->gang, NULL);
    STW_EACH (pod, squad->pods)
        if (course->sim->nodes[*pod] == STW_NONE && found.stop == STW_TOO_FEW_PODS)
            found = obstacle_to(course, *pod, impasse);
    stw_course_undo(course, start);
    if (outcome->shortfall)
        return found;
    outcome->shortfall = stw_shortfall(course->sim, squad->gang, NULL);
    return (obstacle){STW_SCHEDULER_CHOICES,
                      "there is room for it, but not once the scheduler has chosen where pods land"};
}

static const stw_impasse *explain_shortfall(stw_finder *finder, const stw_squad *squad, stw_gang_outcome *outcome)
{
    const stw_course *course = finder->course;
    const stw_gang *gang = squad->gang;
    stw_impasse *impasse = STW_NEW(course->arena, stw_impasse, 1);
    obstacle found = {gang->is_barred ? STW_SHARED_TOPOLOGY : STW_TOO_FEW_PODS,
                      stw_why_hopeless(course->arena, course->sim, squad, NULL)};

    if (found.words) {
        outcome->shortfall =
            gang->is_barred ? stw_shortfall(course->sim, gang, NULL) : stw_count_missing(course->sim, squad, NULL);
        STW_EACH (group, course->scene->groups.list)
            STW_PUSH(course->arena, impasse->groups, (stw_group_refusal){group->name, "its gang cannot be whole"});
    } else {
        found = try_out(finder, squad, outcome, impasse);
    }
    outcome->stop = found.stop;
    outcome->message = impasse->diagnosis.message =
        stw_word_short_gang(course->arena, gang, outcome->shortfall, found.words);
    return impasse;
}

static int by_name_and_source(const void *one, const void *other)
{
    const stw_gang_outcome *first = one, *second = other;

    return first->name == second->name ? STW_ORDER(first->source, second->source) : stw_by_name(one, other);
}

static stw_gang_outcome outcome_of(const stw_course *course, const stw_squad *squad)
{
    const stw_gang *gang = squad->gang;
    stw_gang_outcome outcome = {gang->name->key, (stw_gang_source)gang->name->source, .minimum = gang->minimum};

    STW_EACH (pod, squad->pods)
        outcome.placed += course->sim->nodes[*pod] != STW_NONE;
    outcome.running = stw_count_seated(course->sim, gang, NULL) - outcome.placed;
    return outcome;
}

stw_pod_ids stw_list_gangs(stw_course *course, const stw_pod_ids *homeless, stw_plan *plan)
{
    const stw_gangs *gangs = &course->scene->gangs;
    stw_squads squads = stw_form_squads(course->arena, gangs, homeless);
    stw_finder finder = {.course = course};
    stw_pod_ids others = {0};

    if (!squads.count)
        return *homeless;
    STW_EACH (pod, *homeless)
        if (!stw_gang_of(gangs, *pod))
            STW_PUSH(course->arena, others, *pod);
    STW_EACH (squad, squads) {
        stw_gang_outcome outcome = outcome_of(course, squad);
        const stw_impasse *impasse =
            stw_takes_single_pods(course->sim, squad->gang, NULL) ? NULL : explain_shortfall(&finder, squad, &outcome);

        STW_PUSH(course->arena, plan->gangs, outcome);
        STW_EACH (pod, squad->pods) {
            if (impasse && !stw_class_of(course->scene->snapshot, *pod)->is_expendable)
                STW_PUSH(course->arena, plan->unschedulable,
                         (stw_unschedulable){course->scene->census->pods[*pod]->key, impasse});
            else
                STW_PUSH(course->arena, others, *pod);
        }
    }
    STW_SORT(plan->gangs, by_name_and_source);
    return others;
}
