#include "io/objects/conduct.h"

#include "io/objects/applying.h"

static bool runs_to_completion(const stw_object *workload)
{
    return workload->kind == STW_JOBS || workload->kind == STW_CRON_JOBS;
}

stw_value stw_spec_with_template(const stw_object *workload)
{
    if (workload->kind == STW_POD_TEMPLATES)
        return workload->whole.map;
    return workload->kind == STW_CRON_JOBS ? stw_get(stw_field(&workload->spec, "jobTemplate"), "spec")
                                           : workload->spec.map;
}

static int32_t strategy_named(stw_value type, bool is_deployment)
{
    if (!stw_text_of(type).size)
        return STW_UNSAID;
    if (!stw_is_chosen(type, is_deployment ? "Recreate" : "OnDelete", "RollingUpdate"))
        return STW_ROLLING_UPDATE;
    return is_deployment ? STW_RECREATE : STW_ON_DELETE;
}

/* Of a custom workload we know only Argo's plain canary. Any other may need all its new pods beside the old. */
static void read_custom_strategy(const stw_object *workload, stw_settings_said *said)
{
    stw_value strategy = stw_field(&workload->spec, "strategy");
    bool is_argo = stw_text_starts(stw_text_of(stw_field(&workload->whole, "apiVersion")), "argoproj.io/");
    stw_value canary = is_argo ? stw_get(strategy, "canary") : stw_absent(strategy.tape);
    bool is_plain = stw_present(canary) && !stw_present(stw_get(canary, "trafficRouting"));

    said->surge = is_plain ? stw_decode_portion(stw_get(canary, "maxSurge")) : STW_PERCENT_PORTION(100);
    said->unavailable = is_plain ? stw_decode_portion(stw_get(canary, "maxUnavailable")) : STW_PODS_PORTION(0);
}

stw_settings_said stw_decode_said(const stw_object *workload)
{
    bool is_job = runs_to_completion(workload), is_deployment = workload->kind == STW_DEPLOYMENTS;
    stw_value count = stw_get(stw_spec_with_template(workload), is_job ? "parallelism" : "replicas");
    stw_settings_said said = {
        stw_count_of(count, STW_UNSAID), STW_UNSAID, STW_UNSAID, STW_UNSAID, STW_UNSAID, STW_UNSAID};

    if (workload->kind == STW_CUSTOM_WORKLOADS) {
        read_custom_strategy(workload, &said);
        return said;
    }

    stw_value strategy = stw_get(workload->spec.map, is_deployment ? "strategy" : "updateStrategy");
    stw_value rolling = stw_get(strategy, "rollingUpdate");
    stw_value suspended = stw_get(workload->spec.map, is_job ? "suspend" : "paused");

    said.strategy = strategy_named(stw_get(strategy, "type"), is_deployment);
    said.surge = stw_decode_portion(stw_get(rolling, "maxSurge"));
    said.unavailable = stw_decode_portion(stw_get(rolling, "maxUnavailable"));
    said.partition = stw_count_of(stw_get(rolling, "partition"), STW_UNSAID);
    said.is_suspended = stw_present(suspended) ? stw_boolean_of(suspended) : STW_UNSAID;
    return said;
}

/* By the first rule that a disrupted pod meets. */
static uint64_t disruption_flag(stw_value failure_policy)
{
    STW_EACH_ITEM (rule, stw_get(failure_policy, "rules")) {
        STW_EACH_ITEM (condition, stw_get(rule, "onPodConditions")) {
            if (!stw_equals(stw_get(condition, "type"), "DisruptionTarget"))
                continue;
            if (stw_equals(stw_get(rule, "action"), "Ignore"))
                return STW_IGNORES_DISRUPTION;
            return stw_flag_if(!stw_equals(stw_get(rule, "action"), "Count"), STW_FAILS_ON_DISRUPTION);
        }
    }
    return 0;
}

static void read_job(const stw_object *job, stw_conduct *conduct)
{
    stw_value spec = stw_spec_with_template(job), failure_policy = stw_get(spec, "podFailurePolicy");
    int32_t limit_per_index = stw_count_of(stw_get(spec, "backoffLimitPerIndex"), STW_UNSAID);

    /* With neither count, a Job is done after one pod. */
    conduct->completions =
        stw_count_of(stw_get(spec, "completions"), stw_present(stw_get(spec, "parallelism")) ? STW_UNSAID : 1);
    conduct->backoff_limit = stw_count_of(stw_get(spec, "backoffLimit"),
                                          limit_per_index == STW_UNSAID ? STW_USUAL_BACKOFF_LIMIT : INT32_MAX);
    conduct->succeeded = stw_count_of(stw_field(&job->status, "succeeded"), 0);
    conduct->failed = stw_count_of(stw_field(&job->status, "failed"), 0);
    conduct->flags |= disruption_flag(failure_policy) | stw_flag_if(!limit_per_index, STW_FAILS_ON_DISRUPTION);
    conduct->flags |= stw_flag_if(stw_equals(stw_get(spec, "completionMode"), "Indexed"), STW_JOB_INDEXED);
    if (stw_present(failure_policy) || stw_equals(stw_get(spec, "podReplacementPolicy"), "Failed"))
        conduct->flags |= STW_REPLACES_ONLY_FAILED;
    STW_EACH_ITEM (condition, stw_field(&job->status, "conditions"))
        if ((stw_equals(stw_get(condition, "type"), "Complete") || stw_equals(stw_get(condition, "type"), "Failed")) &&
            stw_condition_is(condition, "True"))
            conduct->flags |= STW_JOB_FINISHED;
}

void stw_decode_policies(const stw_object *workload, stw_conduct *conduct)
{
    conduct->completions = STW_UNSAID;
    conduct->flags |= stw_flag_if(stw_helm_hook_of(workload->whole.map) == STW_RELEASE_HOOK, STW_HELM_HOOK);
    if (runs_to_completion(workload))
        read_job(workload, conduct);
    else if (workload->kind == STW_STATEFUL_SETS)
        conduct->flags |=
            stw_flag_if(stw_is_chosen(stw_field(&workload->spec, "podManagementPolicy"), "Parallel", "OrderedReady"),
                        STW_STARTS_IN_PARALLEL);
}
