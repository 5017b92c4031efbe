#include "io/write/html/report_data.h"

#include <math.h>

#include "io/write/text/blocker_words.h"
#include "io/write/text/page_parts.h"
#include "io/write/text/wording.h"

/* The report is only ever JSON, which has no use for a container's length. */
enum {
    ANY_LENGTH = 0
};

static const char *const tone_names[] = {"plain", "strong", "faint", "good", "wary", "bad"};

/* Pods are most of the page, so what many of them share is written once, and they give its number. */
typedef struct {
    STW_LIST(stw_page_piece) list;
    stw_map numbers; /* plus one */
} glossary;

typedef struct {
    stw_emitter *emitter;
    stw_arena *arena;
    const stw_overview *overview;
    glossary fates, workloads;
} mapper;

static void emit_pieces(stw_emitter *emitter, const stw_page_piece *pieces, size_t count)
{
    stw_open_array(emitter, ANY_LENGTH);
    for (size_t index = 0; index < count; index++) {
        stw_open_array(emitter, ANY_LENGTH);
        stw_emit_text(emitter, pieces[index].text);
        stw_emit_text(emitter, tone_names[pieces[index].tone]);
        stw_close_array(emitter);
    }
    stw_close_array(emitter);
}

#define EMIT_PIECES(emitter, key, list) emit_pieces(stw_key(emitter, key), (list).items, (list).count)

static void emit_section(stw_emitter *emitter, const stw_page_section *section)
{
    stw_open_map(emitter, ANY_LENGTH);
    stw_emit_text(stw_key(emitter, "name"), section->name);
    stw_emit_text(stw_key(emitter, "heading"), section->heading.text);
    stw_emit_text(stw_key(emitter, "tone"), tone_names[section->heading.tone]);
    EMIT_PIECES(emitter, "preamble", section->preamble);
    emit_pieces(stw_key(emitter, "titles"), section->titles.cells.items,
                section->has_titles ? section->titles.cells.count : 0);
    stw_open_array(stw_key(emitter, "numeric"), ANY_LENGTH);
    for (size_t column = 0; column < STW_MOST_COLUMNS; column++)
        stw_emit_boolean(emitter, section->aligns_right[column]);
    stw_close_array(emitter);
    stw_open_array(stw_key(emitter, "rows"), ANY_LENGTH);
    STW_EACH (row, section->rows) {
        stw_open_map(emitter, ANY_LENGTH);
        EMIT_PIECES(emitter, "cells", row->cells);
        EMIT_PIECES(emitter, "details", row->details);
        stw_emit_names(stw_key(emitter, "nodes"), row->nodes.items, row->nodes.count);
        stw_close_map(emitter);
    }
    stw_close_array(emitter);
    stw_close_map(emitter);
}

/* What the plan does with the pod, or else what a drain of its node would meet. The page adds the pod's target. */
static stw_page_piece fate_of(const mapper *map, const stw_pod_view *pod, bool is_pending)
{
    const stw_plan *plan = map->overview->plan;

    if (is_pending)
        return pod->to ? (stw_page_piece){"is pending, and is placed on", STW_GOOD}
                       : (stw_page_piece){plan->is_drain ? "is pending" : "is pending, and gets no node", STW_BAD};
    if (pod->eviction) {
        const char *then = pod->to ? ", and goes to" : pod->eviction->at <= plan->now ? ", and gets no other node" : "";

        return (stw_page_piece){
            stw_format(map->arena, "is evicted %s%s by the taint %s%s", pod->eviction->at <= plan->now ? "now" : "at ",
                       pod->eviction->at <= plan->now ? "" : stw_format_time(pod->eviction->at).text,
                       pod->eviction->taint, then),
            STW_WARY};
    }
    if (pod->is_preempted)
        return (stw_page_piece){pod->to ? "is preempted, and goes to" : "is preempted, and gets no other node",
                                STW_WARY};
    if (pod->to)
        return (stw_page_piece){plan->each ? "would move to" : "moves to", STW_PLAIN};
    if (pod->fits_nowhere_else && pod->drainability < STW_WAITS)
        return (stw_page_piece){"fits nowhere else", STW_BAD};
    return (stw_page_piece){stw_drainability_words(pod->drainability),
                            pod->drainability >= STW_WAITS ? STW_BAD : STW_FAINT};
}

static size_t *number_in(mapper *map, glossary *words, const void *first, const void *second)
{
    return &STW_MAP_AT(map->arena, &words->numbers, first, second)->number;
}

/* Its name, its fate, its workload, and any target. */
static void emit_pod(mapper *map, const stw_pod_view *pod, bool is_pending)
{
    stw_page_piece words = fate_of(map, pod, is_pending);
    size_t *fate = number_in(map, &map->fates, words.text, NULL);
    size_t *workload = number_in(map, &map->workloads, pod->workload->kind, pod->workload->key);

    if (!*fate) {
        STW_PUSH(map->arena, map->fates.list, words);
        *fate = map->fates.list.count;
    }
    if (!*workload) {
        STW_PUSH(map->arena, map->workloads.list,
                 (stw_page_piece){stw_format(map->arena, "%s %s", pod->workload->kind, pod->workload->key), STW_PLAIN});
        *workload = map->workloads.list.count;
    }
    stw_open_array(map->emitter, ANY_LENGTH);
    stw_emit_name(map->emitter, pod->name);
    stw_emit_count(map->emitter, *fate - 1);
    stw_emit_count(map->emitter, *workload - 1);
    if (pod->to)
        stw_emit_name(map->emitter, pod->to);
    stw_close_array(map->emitter);
}

static void emit_pods(mapper *map, const char *key, const stw_pod_views *pods, bool are_pending)
{
    stw_open_array(stw_key(map->emitter, key), ANY_LENGTH);
    STW_EACH (pod, *pods)
        emit_pod(map, pod, are_pending);
    stw_close_array(map->emitter);
}

static const char *outcome_of(const mapper *map, const stw_node_view *node)
{
    const stw_plan *plan = map->overview->plan;

    if (isnan(node->before))
        return "New in this plan.";
    if (node->removal)
        return plan->each
                   ? "Can be drained."
                   : stw_format(map->arena, "Removed in wave %s.", stw_signed_digits(map->arena, node->removal->wave));
    if (!node->stay)
        return "Not asked about.";

    const char *more = stw_stay_particulars(map->arena, node);

    return stw_format(map->arena, "%s: %s%s%s.", plan->is_drain ? "Cannot go" : "Kept", node->why, *more ? "; " : "",
                      more);
}

static void emit_node(mapper *map, const stw_node_view *node)
{
    stw_emitter *emitter = map->emitter;

    stw_open_map(emitter, ANY_LENGTH);
    stw_emit_name(stw_key(emitter, "name"), node->name);
    if (node->group)
        stw_emit_integer(stw_key(emitter, "group"), node->group - map->overview->groups.items);
    if (node->variety)
        stw_emit_text(stw_key(emitter, "offering"), stw_variety_words(map->arena, node->variety));
    stw_emit_text(stw_key(emitter, "price"), stw_money(map->arena, node->price));
    stw_emit_number(stw_key(emitter, "before"), round(node->before * 1e3) / 1e3);
    stw_emit_number(stw_key(emitter, "after"), round(node->after * 1e3) / 1e3);
    stw_emit_text(stw_key(emitter, "outcome"), outcome_of(map, node));
    stw_emit_boolean(stw_key(emitter, "goes"), node->removal != NULL);
    stw_emit_boolean(stw_key(emitter, "stalls"), node->stay && map->overview->plan->is_drain);
    if (node->removal)
        stw_emit_texts(stw_key(emitter, "cautions"), node->removal->cautions.items, node->removal->cautions.count);
    emit_pods(map, "pods", &node->pods, false);
    stw_emit_names(stw_key(emitter, "arrivals"), node->arrivals.items, node->arrivals.count);
    stw_close_map(emitter);
}

static void emit_map(mapper *map)
{
    stw_emitter *emitter = map->emitter;

    stw_open_map(emitter, ANY_LENGTH);
    stw_emit_boolean(stw_key(emitter, "isDrain"), map->overview->plan->is_drain);
    stw_open_array(stw_key(emitter, "groups"), ANY_LENGTH);
    STW_EACH (group, map->overview->groups)
        stw_emit_name(emitter, group->name);
    stw_close_array(emitter);
    stw_open_array(stw_key(emitter, "nodes"), ANY_LENGTH);
    STW_EACH (node, map->overview->nodes)
        emit_node(map, node);
    stw_close_array(emitter);
    emit_pods(map, "pending", &map->overview->pending, true);
    EMIT_PIECES(emitter, "fates", map->fates.list);
    EMIT_PIECES(emitter, "workloads", map->workloads.list);
    stw_close_map(emitter);
}

void stw_emit_report(stw_emitter *emitter, const stw_page *page, const stw_overview *overview)
{
    stw_open_map(emitter, ANY_LENGTH);
    stw_open_array(stw_key(emitter, "sections"), ANY_LENGTH);
    for (const stw_page_section *section = page->first; section; section = section->next)
        emit_section(emitter, section);
    stw_close_array(emitter);
    if (overview) {
        stw_key(emitter, "cluster");
        emit_map(&(mapper){.emitter = emitter, .arena = page->arena, .overview = overview});
    }
    stw_close_map(emitter);
}
