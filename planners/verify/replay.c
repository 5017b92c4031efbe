#include "planners/verify/replay.h"

#include <stdarg.h>
#include <stdio.h>

#include "kernel/filters/filter.h"
#include "kernel/scheduler/preemption.h"
#include "kernel/scheduler/queue.h"
#include "planners/reasons/diagnosis.h"

static const char *path_of(stw_arena *arena, stw_step step)
{
    if (step.index == STW_NO_INDEX)
        return step.list;
    if (step.move == STW_NO_INDEX)
        return stw_format(arena, "%s[%zu]", step.list, step.index);
    return stw_format(arena, "%s[%zu].moves[%zu]", step.list, step.index, step.move);
}

void stw_add_violation(stw_replay *replay, stw_step step, const char *format, ...)
{
    char message[2048]; /* a few names of the greatest length that Kubernetes allows */
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    stw_violation violation = {path_of(replay->arena, step), stw_format(replay->arena, "%s", message)};

    STW_PUSH(replay->arena, replay->verdict->violations, violation);
}

void stw_add_violation_or_pass_over(stw_replay *replay, stw_step step, stw_str subject, const char *trouble)
{
    if (replay->policy->steps_only)
        STW_PUSH(replay->arena, replay->overtaken, subject);
    else
        stw_add_violation(replay, step, "%s %s", subject, trouble);
}

static stw_node_id summon(stw_replay *replay, stw_str name)
{
    stw_newcomer *newcomer = stw_newcomer_named(replay, name);

    if (!newcomer)
        return stw_node_named(replay->scene->census, name);
    if (newcomer->node == STW_NONE)
        newcomer->node =
            stw_add_node(replay->sim, replay->scene->first_named_template + (size_t)(newcomer - replay->newcomers));
    return newcomer->node;
}

static void join_next_stage(stw_replay *replay)
{
    replay->stages_joined++;
    STW_EACH (entry, replay->plan->new_nodes)
        if (entry->stage == replay->stages_joined && stw_newcomer_named(replay, entry->name))
            summon(replay, entry->name);
}

void stw_join_all_stages(stw_replay *replay)
{
    while (replay->plan->by_scheduler && replay->stages_joined < STW_MOST_STAGES)
        join_next_stage(replay);
}

/* A plan does not say in which stage a pod lands, and the other nodes of a stage may be what lets it. */
static const char *why_refused(stw_replay *replay, stw_pod_id pod, stw_node_id node)
{
    for (;; join_next_stage(replay)) {
        const char *refusal =
            stw_why_refused(replay->arena, replay->sim, stw_class_of(replay->scene->snapshot, pod), node);

        if (!refusal || !replay->plan->by_scheduler || replay->stages_joined == STW_MOST_STAGES)
            return refusal;
    }
}

static void take_victim(stw_replay *replay, stw_step step, const stw_class *preemptor, stw_node_id node, stw_str name)
{
    stw_pod_id victim = stw_pod_named(replay->scene->census, name);
    const stw_class *class = victim == STW_NONE ? NULL : stw_class_of(replay->scene->snapshot, victim);

    if (class && class->is_expendable)
        return;
    if (!class || replay->sim->nodes[victim] != node) {
        stw_add_violation_or_pass_over(replay, step, name, "is not on the node at this point");
    } else if (class->shape->priority >= preemptor->shape->priority) {
        stw_add_violation(replay, step, "%s has no lower priority than the pod that would preempt it", name);
    } else if (stw_is_spared(&replay->scene->gangs, replay->sim, victim)) {
        stw_add_violation(replay, step, "%s is a member of the gang %s, and so is never preempted", name,
                          class->shape->gang->key);
    } else {
        stw_unbind(replay->sim, victim);
        replay->has_landed[victim] = false;
        if (stw_is_made_again(class))
            STW_PUSH(replay->arena, replay->victims, victim);
    }
}

static void preempt_if_listed(stw_replay *replay, stw_pod_id pod, stw_node_id node, stw_str node_name)
{
    const stw_preemptions *all = &replay->plan->preemptions;
    const stw_class *class = stw_class_of(replay->scene->snapshot, pod);

    if (!replay->plan->by_scheduler || replay->preemptions == all->count)
        return;

    const stw_preemption *next = &all->items[replay->preemptions];
    stw_step step = STW_STEP_AT("preemptions", *all, next);

    if (next->pod != replay->scene->census->pods[pod]->key || next->node != node_name)
        return;
    replay->preemptions++;
    if (!stw_may_preempt(class))
        stw_add_violation(replay, step, "%s never preempts", next->pod);
    STW_EACH (name, next->victims)
        take_victim(replay, step, class, node, *name);
}

stw_node_id stw_land(stw_replay *replay, stw_step step, stw_pod_id pod, stw_str node_name)
{
    stw_str name = replay->scene->census->pods[pod]->key;
    stw_node_id node = summon(replay, node_name);

    replay->victims.count = 0;
    if (node == STW_NONE || !stw_is_present(replay->sim, node)) {
        stw_add_violation(replay, step, "%s goes to %s, which is not in the cluster at this point", name, node_name);
        return STW_NONE;
    }
    preempt_if_listed(replay, pod, node, node_name);

    const char *refusal = why_refused(replay, pod, node);

    if (refusal) {
        stw_add_violation(replay, step, "%s does not fit %s: %s", name, node_name, refusal);
        return STW_NONE;
    }
    stw_reserve_and_bind(replay->sim, pod, node, NULL);
    replay->has_landed[pod] = true;
    return node;
}
