#include "io/write/explanation_document.h"

#include "io/write/scheduling_fields.h"

#define NAME(constant, name) name,
static const char *const outcome_names[] = {STW_OUTCOMES(NAME)};

static void emit_utilization(stw_emitter *emitter, const stw_explanation *explanation)
{
    if (!explanation->resource) {
        stw_emit_null(emitter);
        return;
    }
    stw_open_map(emitter, 3);
    stw_emit_name(stw_key(emitter, "resource"), explanation->resource);
    stw_emit_number(stw_key(emitter, "value"), explanation->utilization);
    stw_emit_number(stw_key(emitter, "threshold"), explanation->threshold);
    stw_close_map(emitter);
}

static void emit_obstacle(stw_emitter *emitter, const stw_obstacle *obstacle)
{
    bool blocks = obstacle->blocker.reason == STW_BLOCKED_BY_POD;

    stw_open_map(emitter, 3);
    stw_emit_text(stw_key(emitter, "reason"), stw_node_reason_name(obstacle->blocker.reason));
    stw_emit_name(stw_key(emitter, "pod"), obstacle->pod);
    stw_emit_text(stw_key(emitter, "podReason"), blocks ? stw_drainability_name(obstacle->blocker.drainability) : NULL);
    stw_close_map(emitter);
}

static void emit_refusal_details(stw_emitter *emitter, const stw_refusal_details *refusal_details)
{
    if (!refusal_details) {
        stw_emit_null(emitter);
        return;
    }
    stw_open_map(emitter, 4);
    stw_emit_name(stw_key(emitter, "pod"), refusal_details->pod);
    stw_emit_text(stw_key(emitter, "message"), refusal_details->message);
    stw_open_array(stw_key(emitter, "refusals"), refusal_details->nodes.count);
    STW_EACH (each, refusal_details->nodes) {
        stw_open_map(emitter, 3);
        stw_emit_count(stw_key(emitter, "nodes"), each->nodes);
        stw_emit_text(stw_key(emitter, "reason"), each->reason);
        stw_emit_text(stw_key(emitter, "detail"), each->detail);
        stw_close_map(emitter);
    }
    stw_close_array(emitter);
    stw_open_array(stw_key(emitter, "groups"), refusal_details->groups.count);
    STW_EACH (each, refusal_details->groups) {
        stw_open_map(emitter, 3);
        stw_emit_name(stw_key(emitter, "group"), each->group);
        stw_emit_text(stw_key(emitter, "reason"), each->reason);
        stw_emit_text(stw_key(emitter, "detail"), each->detail);
        stw_close_map(emitter);
    }
    stw_close_array(emitter);
    stw_close_map(emitter);
}

static void emit_workload(stw_emitter *emitter, const stw_explanation *explanation)
{
    if (!explanation->workload.key) {
        stw_emit_null(emitter);
        return;
    }
    stw_open_map(emitter, 3);
    stw_emit_name(stw_key(emitter, "kind"), explanation->workload.kind);
    stw_emit_name(stw_key(emitter, "name"), explanation->workload.key);
    stw_open_map(stw_key(emitter, "pods"), explanation->pods.count);
    STW_EACH (each, explanation->pods)
        stw_emit_text(stw_name_key(emitter, each->pod), outcome_names[each->outcome]);
    stw_close_map(emitter);
    stw_close_map(emitter);
}

void stw_write_explanation(stw_document *document, const stw_explanation *explanation)
{
    stw_emitter *emitter = stw_open_document(document, "Explanation", 14);

    stw_emit_time(stw_key(emitter, "now"), explanation->now);
    stw_emit_name(stw_key(emitter, "pod"), explanation->is_node ? NULL : explanation->name);
    stw_emit_name(stw_key(emitter, "node"), explanation->is_node ? explanation->name : explanation->node);
    stw_emit_text(stw_key(emitter, "outcome"), outcome_names[explanation->outcome]);
    stw_emit_text(stw_key(emitter, "message"), explanation->message);
    stw_emit_name(stw_key(emitter, "to"), explanation->to);
    stw_emit_name(stw_key(emitter, "group"), explanation->group);
    emit_utilization(stw_key(emitter, "utilization"), explanation);
    stw_open_array(stw_key(emitter, "blockers"), explanation->obstacles.count);
    STW_EACH (obstacle, explanation->obstacles)
        emit_obstacle(emitter, obstacle);
    stw_close_array(emitter);
    emit_refusal_details(stw_key(emitter, "noPlace"), explanation->no_place);
    stw_emit_contest(stw_key(emitter, "scores"), explanation->contest);
    stw_emit_preemption(stw_key(emitter, "preemption"), explanation->preemption);
    stw_emit_gang(stw_key(emitter, "gang"), explanation->gang);
    emit_workload(stw_key(emitter, "workload"), explanation);
    stw_close_document(document, &explanation->warnings);
}

void stw_write_capacity(stw_document *document, const stw_capacity *capacity)
{
    stw_emitter *emitter = stw_open_document(document, "Capacity", 3);

    stw_emit_count(stw_key(emitter, "copies"), capacity->copies);
    stw_open_map(stw_key(emitter, "nodes"), capacity->nodes.count);
    STW_EACH (each, capacity->nodes)
        stw_emit_count(stw_name_key(emitter, each->node), each->copies);
    stw_close_map(emitter);
    stw_emit_text(stw_key(emitter, "message"), capacity->next->message);
    stw_close_document(document, &capacity->warnings);
}
