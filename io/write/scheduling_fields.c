#include "io/write/scheduling_fields.h"

enum {
    SCORE_FIELDS = 1 + STW_SCORER_COUNT
};

static void emit_score_fields(stw_emitter *emitter, const stw_node_score *score)
{
    stw_emit_integer(stw_key(emitter, "total"), score->total);
    for (stw_scorer_id scorer = 0; scorer < STW_SCORER_COUNT; scorer++)
        stw_emit_integer(stw_key(emitter, stw_scorer_name(scorer)), score->by_plugin[scorer]);
}

void stw_emit_scores(stw_emitter *emitter, const stw_node_scores *scores)
{
    stw_open_map(emitter, scores->count);
    STW_EACH (score, *scores) {
        stw_open_map(stw_name_key(emitter, score->node), SCORE_FIELDS);
        emit_score_fields(emitter, score);
        stw_close_map(emitter);
    }
    stw_close_map(emitter);
}

void stw_emit_contest(stw_emitter *emitter, const stw_contest *contest)
{
    if (!contest) {
        stw_emit_null(emitter);
        return;
    }
    stw_open_map(emitter, 3);
    stw_emit_count(stw_key(emitter, "scored"), contest->scored);
    stw_emit_count(stw_key(emitter, "tied"), contest->tied);
    stw_open_array(stw_key(emitter, "best"), contest->best.count);
    STW_EACH (score, contest->best) {
        stw_open_map(emitter, 1 + SCORE_FIELDS);
        stw_emit_name(stw_key(emitter, "node"), score->node);
        emit_score_fields(emitter, score);
        stw_close_map(emitter);
    }
    stw_close_array(emitter);
    stw_close_map(emitter);
}

void stw_emit_preemption(stw_emitter *emitter, const stw_preemption *preemption)
{
    if (!preemption) {
        stw_emit_null(emitter);
        return;
    }
    stw_open_map(emitter, 3);
    stw_emit_name(stw_key(emitter, "pod"), preemption->pod);
    stw_emit_name(stw_key(emitter, "node"), preemption->node);
    stw_emit_names(stw_key(emitter, "victims"), preemption->victims.items, preemption->victims.count);
    stw_close_map(emitter);
}

void stw_emit_rehearsal(stw_emitter *emitter, const stw_rehearsal *rehearsal)
{
    if (!rehearsal->runs) {
        stw_emit_null(emitter);
        return;
    }
    stw_open_map(emitter, 3);
    stw_emit_count(stw_key(emitter, "runs"), rehearsal->runs);
    stw_emit_count(stw_key(emitter, "clean"), rehearsal->clean);
    stw_emit_count(stw_key(emitter, "mostStranded"), rehearsal->most_stranded);
    stw_close_map(emitter);
}

void stw_emit_gang(stw_emitter *emitter, const stw_gang_outcome *gang)
{
    if (!gang) {
        stw_emit_null(emitter);
        return;
    }
    stw_open_map(emitter, 8);
    stw_emit_name(stw_key(emitter, "name"), gang->name);
    stw_emit_text(stw_key(emitter, "source"), stw_gang_source_name(gang->source));
    stw_emit_integer(stw_key(emitter, "minimum"), gang->minimum);
    stw_emit_integer(stw_key(emitter, "running"), gang->running);
    stw_emit_integer(stw_key(emitter, "placed"), gang->placed);
    stw_emit_integer(stw_key(emitter, "short"), gang->shortfall);
    stw_emit_text(stw_key(emitter, "reason"), stw_gang_stop_name(gang->stop));
    stw_emit_text(stw_key(emitter, "message"), gang->message);
    stw_close_map(emitter);
}
