#include "planners/verify/replay.h"

#include <stdarg.h>
#include <stdio.h>

#include "kernel/filters/filter.h"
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

stw_node_id stw_land(stw_replay *replay, stw_step step, stw_pod_id pod, stw_str node_name)
{
    stw_str name = replay->scene->census->pods[pod]->key;
    stw_node_id node = summon(replay, node_name);

    if (node == STW_NONE || !stw_is_present(replay->sim, node)) {
        stw_add_violation(replay, step, "%s goes to %s, which is not in the cluster at this point", name, node_name);
        return STW_NONE;
    }

    const char *refusal = stw_why_refused(replay->arena, replay->sim, stw_class_of(replay->scene->snapshot, pod), node);

    if (refusal) {
        stw_add_violation(replay, step, "%s does not fit %s: %s", name, node_name, refusal);
        return STW_NONE;
    }
    stw_reserve_and_bind(replay->sim, pod, node, NULL);
    replay->has_landed[pod] = true;
    return node;
}
