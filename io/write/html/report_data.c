#include "io/write/html/report_data.h"

#include <math.h>

#include "io/write/scheduling_fields.h"
#include "io/write/text/wording.h"

/* The report is only ever JSON, which has no use for a container's length. */
enum {
    ANY_LENGTH = 0
};

/* After the drainabilities of a drain comes that of a pod which a taint has evicted. */
enum {
    EVICTED = STW_DRAINABILITY_COUNT
};

static void emit_drainability(stw_emitter *emitter, const char *words, bool blocks)
{
    stw_open_map(emitter, ANY_LENGTH);
    stw_emit_text(stw_key(emitter, "words"), words);
    stw_emit_boolean(stw_key(emitter, "blocks"), blocks);
    stw_close_map(emitter);
}

static void emit_vocabulary(stw_emitter *emitter)
{
    stw_open_map(stw_key(emitter, "reasons"), ANY_LENGTH);
    for (stw_node_reason reason = 0; reason < STW_NODE_REASON_COUNT; reason++)
        stw_emit_text(stw_key(emitter, stw_node_reason_name(reason)), stw_reason_words(reason));
    stw_close_map(emitter);
    stw_open_array(stw_key(emitter, "fates"), ANY_LENGTH);
    for (stw_drainability drainability = 0; drainability < STW_DRAINABILITY_COUNT; drainability++)
        emit_drainability(emitter, stw_drainability_words(drainability), drainability >= STW_WAITS);
    emit_drainability(emitter, "is evicted by a taint", false);
    stw_close_array(emitter);
}

static void emit_group(stw_emitter *emitter, const stw_group_view *group)
{
    stw_open_map(emitter, ANY_LENGTH);
    stw_emit_name(stw_key(emitter, "name"), group->name);
    stw_emit_number(stw_key(emitter, "costBefore"), group->cost_before);
    stw_emit_number(stw_key(emitter, "costAfter"), group->cost_after);
    stw_emit_integer(stw_key(emitter, "size"), group->size);
    stw_emit_integer(stw_key(emitter, "added"), group->added);
    stw_emit_integer(stw_key(emitter, "removed"), group->removed);
    stw_close_map(emitter);
}

/* Pods are most of the page, so each is a short array: its name, its drainability, and where it goes if it does. */
static void emit_pods(stw_emitter *emitter, const stw_node_view *node)
{
    stw_open_array(stw_key(emitter, "pods"), ANY_LENGTH);
    STW_EACH (pod, node->pods) {
        stw_open_array(emitter, ANY_LENGTH);
        stw_emit_name(emitter, pod->name);
        stw_emit_integer(emitter, pod->evicted ? EVICTED : (int)pod->drainability);
        if (pod->to)
            stw_emit_name(emitter, pod->to);
        stw_close_array(emitter);
    }
    stw_close_array(emitter);
    stw_emit_names(stw_key(emitter, "arrivals"), node->arrivals.items, node->arrivals.count);
}

static void emit_node(stw_emitter *emitter, stw_arena *scratch, const stw_overview *overview, const stw_node_view *node)
{
    stw_open_map(emitter, ANY_LENGTH);
    stw_emit_name(stw_key(emitter, "name"), node->name);
    if (node->group)
        stw_emit_integer(stw_key(emitter, "group"), node->group - overview->groups.items);
    if (node->variety)
        stw_emit_text(stw_key(emitter, "offering"), stw_variety_words(scratch, node->variety));
    stw_emit_number(stw_key(emitter, "price"), node->price);
    stw_emit_boolean(stw_key(emitter, "isNew"), isnan(node->before));
    stw_emit_number(stw_key(emitter, "before"), round(node->before * 1e3) / 1e3);
    stw_emit_number(stw_key(emitter, "after"), round(node->after * 1e3) / 1e3);
    if (node->removal) {
        stw_emit_integer(stw_key(emitter, "wave"), node->removal->wave);
        stw_emit_texts(stw_key(emitter, "cautions"), node->removal->cautions.items, node->removal->cautions.count);
    }
    if (node->stay) {
        stw_emit_text(stw_key(emitter, "reason"), stw_node_reason_name(node->stay->reason));
        stw_emit_name(stw_key(emitter, "pod"), node->stay->pod);
    }
    emit_pods(emitter, node);
    stw_close_map(emitter);
}

static void emit_blocker(stw_emitter *emitter, stw_arena *scratch, const stw_blocker *blocker, bool kubectl_rules)
{
    stw_open_map(emitter, ANY_LENGTH);
    stw_emit_text(stw_key(emitter, "subject"),
                  stw_format(scratch, "%s %s", blocker->subject.kind, blocker->subject.key));
    stw_emit_text(stw_key(emitter, "cause"), stw_blocker_cause(scratch, blocker));
    stw_emit_text(stw_key(emitter, "remedy"), stw_blocker_remedy(scratch, blocker, kubectl_rules));
    stw_emit_number(stw_key(emitter, "cost"), blocker->cost);
    stw_emit_names(stw_key(emitter, "nodes"), blocker->nodes.items, blocker->nodes.count);
    stw_close_map(emitter);
}

static void emit_stuck(stw_emitter *emitter, stw_arena *scratch, stw_map *worded, const stw_stuck *stuck)
{
    stw_open_map(emitter, ANY_LENGTH);
    stw_emit_text(stw_key(emitter, "workload"),
                  stw_format(scratch, "%s %s", stuck->workload->kind, stuck->workload->key));
    stw_emit_text(stw_key(emitter, "message"), stuck->why->diagnosis.message);
    stw_emit_text(stw_key(emitter, "groups"), stw_group_refusals(scratch, worded, stuck->why, false));
    stw_emit_names(stw_key(emitter, "pods"), stuck->pods.items, stuck->pods.count);
    stw_close_map(emitter);
}

static void emit_all_stuck(stw_emitter *emitter, stw_arena *scratch, const stw_overview *overview)
{
    stw_map worded = {0};

    stw_open_array(emitter, ANY_LENGTH);
    STW_EACH (stuck, overview->stuck)
        emit_stuck(emitter, scratch, &worded, stuck);
    stw_close_array(emitter);
}

static void emit_figures(stw_emitter *emitter, const stw_overview *overview)
{
    const stw_plan *plan = overview->plan;

    stw_emit_time(stw_key(emitter, "now"), plan->now);
    stw_emit_boolean(stw_key(emitter, "isDrain"), plan->is_drain);
    stw_emit_integer(stw_key(emitter, "startingNodes"), (int64_t)plan->starting_nodes);
    stw_emit_boolean(stw_key(emitter, "each"), plan->each);
    stw_emit_number(stw_key(emitter, "costBefore"), plan->is_drain ? NAN : plan->summary.cost_before);
    stw_emit_number(stw_key(emitter, "costAfter"), plan->is_drain ? NAN : plan->summary.cost_after);
    stw_emit_number(stw_key(emitter, "costFloor"), plan->is_drain ? NAN : plan->summary.cost_floor);
    stw_emit_count(stw_key(emitter, "placed"), plan->placements.count);
    stw_emit_count(stw_key(emitter, "moves"), overview->moves);
}

static void emit_scheduling(stw_emitter *emitter, stw_arena *scratch, const stw_overview *overview)
{
    const stw_plan *plan = overview->plan;
    stw_stages stages = stw_stage_words(scratch, plan);

    stw_emit_text(stw_key(emitter, "assurance"), stw_assurance(scratch, overview));
    stw_emit_boolean(stw_key(emitter, "strands"), stw_strands_a_pod(&plan->rehearsal));
    stw_emit_text(stw_key(emitter, "staging"), stw_stages_headline);
    stw_open_array(stw_key(emitter, "stages"), ANY_LENGTH);
    STW_EACH (stage, stages)
        stw_emit_text(emitter, stw_format(scratch, "Stage %d: %s", stage->number, stage->additions));
    stw_close_array(emitter);
    stw_open_array(stw_key(emitter, "preemptions"), ANY_LENGTH);
    STW_EACH (preemption, plan->preemptions)
        stw_emit_preemption(emitter, preemption);
    stw_close_array(emitter);
}

void stw_emit_report(stw_emitter *emitter, stw_arena *scratch, const stw_overview *overview)
{
    stw_open_map(emitter, ANY_LENGTH);
    emit_figures(emitter, overview);
    emit_scheduling(emitter, scratch, overview);
    emit_vocabulary(emitter);
    stw_open_array(stw_key(emitter, "groups"), ANY_LENGTH);
    STW_EACH (group, overview->groups)
        emit_group(emitter, group);
    stw_close_array(emitter);
    stw_open_array(stw_key(emitter, "nodes"), ANY_LENGTH);
    STW_EACH (node, overview->nodes)
        emit_node(emitter, scratch, overview, node);
    stw_close_array(emitter);
    stw_emit_text(stw_key(emitter, "pinned"), stw_blockers_headline(scratch, overview));
    stw_open_array(stw_key(emitter, "blockers"), ANY_LENGTH);
    STW_EACH (blocker, overview->blockers)
        emit_blocker(emitter, scratch, blocker, overview->kubectl_rules);
    stw_close_array(emitter);
    emit_all_stuck(stw_key(emitter, "stuck"), scratch, overview);
    stw_emit_texts(stw_key(emitter, "warnings"), overview->plan->warnings.items, overview->plan->warnings.count);
    stw_close_map(emitter);
}
