#include "planners/rehearse/diagnose.h"

#include "planners/reasons/gang_words.h"

/* The resources that the node lacks once its nominees have their room. */
static void count_lacking(const stw_node_trial *trial, stw_survey *survey)
{
    stw_mark mark = stw_seat_nominees(trial);

    STW_EACH (need, stw_class_of(trial->sim->snapshot, trial->pod)->asks->needs)
        survey->lacking[need->resource] += stw_lacks(trial->sim, need, trial->node);
    stw_trail_undo(trial->sim, mark);
}

static void survey_one_by_one(stw_scheduler *scheduler, stw_pod_id pod, stw_survey *survey)
{
    stw_simulation *sim = scheduler->sim;

    stw_clear_survey(sim, survey, sim->node_count);
    for (stw_node_id node = 0; node < sim->node_count; node++) {
        stw_node_trial trial = stw_start_node_trial(sim, &scheduler->nominees, pod, node);
        stw_refusal refusal = stw_refusal_on_trial(&trial);

        if (refusal == STW_INSUFFICIENT)
            count_lacking(&trial, survey);
        if (refusal) {
            survey->refused[refusal]++;
        } else {
            stw_set_bit(survey->fits, node);
            survey->fitting++;
        }
    }
}

stw_diagnosis stw_diagnose_with_nominees(stw_scheduler *scheduler, stw_pod_id pod, stw_survey *survey)
{
    const stw_class *class = stw_class_of(scheduler->sim->snapshot, pod);

    if (!scheduler->nominees.count || class->constraints->prefilter_refusal)
        return stw_diagnose(scheduler->arena, scheduler->sim, class, survey);
    survey_one_by_one(scheduler, pod, survey);
    return stw_word_survey(scheduler->arena, scheduler->sim->snapshot, class, survey);
}

const char *stw_why_gang_waits(stw_arena *arena, const stw_queue *queue, const stw_squad *squad)
{
    const stw_scheduler *scheduler = queue->scheduler;
    const stw_gang *gang = squad->gang;
    const char *why = stw_why_hopeless(arena, scheduler->sim, squad, scheduler->closed);
    int64_t shortfall = stw_shortfall(scheduler->sim, gang, scheduler->closed);
    int64_t left = queue->gang_turns ? queue->gang_turns[gang - scheduler->gangs.list.items].shortfall : 0;

    if (!shortfall && !gang->is_barred)
        return NULL;
    if (why)
        return stw_word_short_gang(
            arena, gang, gang->is_barred ? shortfall : stw_count_missing(scheduler->sim, squad, scheduler->closed),
            why);
    if (left && left < shortfall)
        return stw_word_short_gang(
            arena, gang, left,
            stw_format(arena, "the nodes take only %lld of its pods", (long long)(shortfall - left)));
    return stw_word_short_gang(arena, gang, shortfall, NULL);
}
