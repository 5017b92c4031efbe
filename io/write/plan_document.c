#include "io/write/plan_document.h"

#include "io/write/cost_fields.h"
#include "io/write/long_list.h"
#include "io/write/scheduling_fields.h"
#include "io/write/shared_reasons.h"

/* The field `key`: an array that holds what `emit` makes of each item. */
#define EMIT_LIST(emitter, key, list, emit)                  \
    do {                                                     \
        stw_open_array(stw_key(emitter, key), (list).count); \
        STW_EACH (each, list)                                \
            emit(emitter, each);                             \
        stw_close_array(emitter);                            \
    } while (0)

#define LONG_LIST(list, stretch, emit, prefetch) \
    (&(stw_long_list){(list).items, (list).count, STW_ITEM_SIZE(list), stretch, emit, prefetch})

static void emit_summary(stw_emitter *emitter, const stw_summary *summary)
{
    stw_open_map(emitter, 6);
    stw_emit_count(stw_key(emitter, "nodes"), summary->nodes);
    stw_emit_count(stw_key(emitter, "pods"), summary->pods);
    stw_emit_count(stw_key(emitter, "pendingPods"), summary->pending_pods);
    stw_emit_number(stw_key(emitter, "costPerHourBefore"), summary->cost_before);
    stw_emit_number(stw_key(emitter, "costPerHourAfter"), summary->cost_after);
    stw_emit_number(stw_key(emitter, "costPerHourFloor"), summary->cost_floor);
    stw_close_map(emitter);
}

static void emit_repair(stw_emitter *emitter, const stw_repair *repair)
{
    stw_open_map(emitter, 3);
    stw_emit_name(stw_key(emitter, "group"), repair->group);
    stw_emit_text(stw_key(emitter, "action"), repair->instance ? "DeleteUnregistered" : "DecreaseTargetSize");
    if (repair->instance)
        stw_emit_name(stw_key(emitter, "instance"), repair->instance);
    else
        stw_emit_integer(stw_key(emitter, "delta"), repair->delta);
    stw_close_map(emitter);
}

static void emit_eviction(stw_emitter *emitter, const stw_eviction *eviction)
{
    stw_open_map(emitter, 4);
    stw_emit_name(stw_key(emitter, "pod"), eviction->pod);
    stw_emit_name(stw_key(emitter, "node"), eviction->node);
    stw_emit_text(stw_key(emitter, "taint"), eviction->taint);
    stw_emit_time(stw_key(emitter, "at"), eviction->at);
    stw_close_map(emitter);
}

static void emit_growth(stw_emitter *emitter, const stw_growth *growth)
{
    stw_open_map(emitter, 3);
    stw_emit_name(stw_key(emitter, "group"), growth->group);
    stw_emit_integer(stw_key(emitter, "from"), growth->from);
    stw_emit_integer(stw_key(emitter, "to"), growth->to);
    stw_close_map(emitter);
}

/* Four fields, and one for any labels. */
static void emit_variety(stw_emitter *emitter, const stw_variety *variety, double price)
{
    stw_emit_name(stw_key(emitter, "instanceType"), variety->instance_type);
    stw_emit_name(stw_key(emitter, "zone"), variety->zone);
    stw_emit_name(stw_key(emitter, "capacityType"), variety->capacity_type);
    stw_emit_number(stw_key(emitter, "pricePerHour"), price);
    if (!variety->labels)
        return;
    stw_open_map(stw_key(emitter, "labels"), STW_LENGTH(variety->labels));
    STW_EACH_OF (label, variety->labels)
        stw_emit_name(stw_name_key(emitter, label->key), label->value);
    stw_close_map(emitter);
}

static void emit_new_node(stw_emitter *emitter, const stw_new_node *node)
{
    stw_open_map(emitter, 4U + (node->variety ? 4U + (node->variety->labels != NULL) : 0) + (node->claim != NULL));
    stw_emit_name(stw_key(emitter, "name"), node->name);
    stw_emit_name(stw_key(emitter, "group"), node->group);
    stw_emit_boolean(stw_key(emitter, "upcoming"), node->upcoming);
    stw_emit_integer(stw_key(emitter, "stage"), node->stage);
    if (node->variety)
        emit_variety(emitter, node->variety, node->price);
    if (node->claim)
        stw_emit_name(stw_key(emitter, "nodeClaim"), node->claim);
    stw_close_map(emitter);
}

static void emit_binding(stw_emitter *emitter, const stw_binding *binding)
{
    stw_open_map(emitter, 2);
    stw_emit_name(stw_key(emitter, "claim"), binding->claim);
    stw_emit_name(stw_key(emitter, "volume"), binding->volume);
    stw_close_map(emitter);
}

static void prefetch_placement(const void *item)
{
    const stw_placement *placement = item;

    stw_prefetch_name(placement->pod);
    stw_prefetch_name(placement->node);
}

static void emit_placement(stw_emitter *emitter, const void *item)
{
    const stw_placement *placement = item;

    stw_open_map(emitter, placement->volumes ? 3 : 2);
    stw_emit_name(stw_key(emitter, "pod"), placement->pod);
    stw_emit_name(stw_key(emitter, "node"), placement->node);
    if (placement->volumes)
        EMIT_LIST(emitter, "volumes", *placement->volumes, emit_binding);
    stw_close_map(emitter);
}

static void emit_seat(stw_emitter *emitter, const stw_seat *seat)
{
    stw_open_map(emitter, 2);
    stw_emit_name(stw_key(emitter, "pod"), seat->pod);
    stw_emit_name(stw_key(emitter, "node"), seat->node);
    stw_close_map(emitter);
}

static void emit_unschedulable(stw_emitter *emitter, const stw_unschedulable *stuck)
{
    stw_open_map(emitter, 3);
    stw_emit_name(stw_key(emitter, "pod"), stuck->pod);
    stw_emit_text(stw_key(emitter, "message"), stuck->why->diagnosis.message);
    stw_open_map(stw_key(emitter, "groups"), stuck->why->groups.count);
    STW_EACH (refusal, stuck->why->groups)
        stw_emit_text(stw_name_key(emitter, refusal->group), refusal->reason);
    stw_close_map(emitter);
    stw_close_map(emitter);
}

/* Two fields. */
static void emit_unschedulable_shared(stw_emitter *emitter, stw_arena *scratch, const stw_plan *plan)
{
    stw_shared_reasons shared = {.arena = scratch};

    stw_open_array(stw_key(emitter, "unschedulable"), plan->unschedulable.count);
    STW_EACH (stuck, plan->unschedulable) {
        stw_open_map(emitter, 3);
        stw_emit_name(stw_key(emitter, "pod"), stuck->pod);
        stw_emit_text(stw_key(emitter, "message"), stuck->why->diagnosis.message);
        stw_emit_reasons_number(stw_key(emitter, "reasons"), &shared, stuck->why);
        stw_close_map(emitter);
    }
    stw_close_array(emitter);
    stw_emit_shared_reasons(stw_key(emitter, "sharedReasons"), &shared);
}

static void emit_waiting(stw_emitter *emitter, const stw_waiting_queue *queue)
{
    stw_open_map(emitter, 4);
    stw_emit_name(stw_key(emitter, "queue"), queue->queue);
    stw_emit_count(stw_key(emitter, "pods"), queue->pods);
    stw_open_map(stw_key(emitter, "requests"), queue->requests.count);
    STW_EACH (sum, queue->requests)
        stw_emit_text(stw_name_key(emitter, sum->resource), sum->quantity);
    stw_close_map(emitter);
    stw_emit_count(stw_key(emitter, "resourceClaims"), queue->resource_claims);
    stw_close_map(emitter);
}

static void emit_move(stw_emitter *emitter, const stw_move *move)
{
    stw_open_map(emitter, 2);
    stw_emit_name(stw_key(emitter, "pod"), move->pod);
    stw_emit_name(stw_key(emitter, "to"), move->to);
    stw_close_map(emitter);
}

static void emit_freeable(stw_emitter *emitter, const stw_freeable_node *freeable)
{
    stw_open_map(emitter, 3);
    stw_emit_name(stw_key(emitter, "node"), freeable->node);
    stw_emit_count(stw_key(emitter, "gpus"), freeable->gpus);
    EMIT_LIST(emitter, "moves", freeable->moves, emit_move);
    stw_close_map(emitter);
}

static void emit_idle(stw_emitter *emitter, const stw_idle_gpus *idle)
{
    stw_open_map(emitter, 3);
    stw_emit_text(stw_key(emitter, "reason"), stw_idle_reason_name(idle->reason));
    stw_emit_count(stw_key(emitter, "gpus"), idle->gpus);
    stw_emit_names(stw_key(emitter, "nodes"), idle->nodes.items, idle->nodes.count);
    stw_close_map(emitter);
}

static void emit_accelerators(stw_emitter *emitter, const stw_accelerators *accelerators)
{
    if (!accelerators) {
        stw_emit_null(emitter);
        return;
    }
    stw_open_map(emitter, 5);
    stw_emit_count(stw_key(emitter, "total"), accelerators->total);
    stw_emit_count(stw_key(emitter, "free"), accelerators->free);
    stw_emit_count(stw_key(emitter, "freeNodes"), accelerators->free_nodes);
    EMIT_LIST(emitter, "unusable", accelerators->unusable, emit_idle);
    EMIT_LIST(emitter, "freeable", accelerators->freeable, emit_freeable);
    stw_close_map(emitter);
}

/* A node's pods are far apart by name, and so in memory. */
static void prefetch_removal(const void *item)
{
    const stw_removal *removal = item;

    stw_prefetch_name(removal->node);
    STW_EACH (move, removal->moves) {
        stw_prefetch_name(move->pod);
        stw_prefetch_name(move->to);
    }
    STW_EACH (pod, removal->daemon_pods)
        stw_prefetch_name(*pod);
}

static void emit_removal(stw_emitter *emitter, const void *item)
{
    const stw_removal *removal = item;

    stw_open_map(emitter, 6);
    stw_emit_name(stw_key(emitter, "node"), removal->node);
    stw_emit_name(stw_key(emitter, "group"), removal->group);
    stw_emit_integer(stw_key(emitter, "wave"), removal->wave);
    EMIT_LIST(emitter, "moves", removal->moves, emit_move);
    stw_emit_names(stw_key(emitter, "daemonPods"), removal->daemon_pods.items, removal->daemon_pods.count);
    stw_emit_texts(stw_key(emitter, "cautions"), removal->cautions.items, removal->cautions.count);
    stw_close_map(emitter);
}

static void emit_unremovable(stw_emitter *emitter, const stw_unremovable *kept)
{
    bool blocked = kept->reason == STW_BLOCKED_BY_POD;

    stw_open_map(emitter, 2U + (kept->pod != NULL) + blocked);
    stw_emit_name(stw_key(emitter, "node"), kept->node);
    stw_emit_text(stw_key(emitter, "reason"), stw_node_reason_name(kept->reason));
    if (kept->pod)
        stw_emit_name(stw_key(emitter, "pod"), kept->pod);
    if (blocked)
        stw_emit_text(stw_key(emitter, "podReason"), stw_drainability_name(kept->pod_reason));
    stw_close_map(emitter);
}

/* Two fields. */
static void emit_additions(stw_emitter *emitter, const stw_plan *plan)
{
    EMIT_LIST(emitter, "scaleUp", plan->scale_up, emit_growth);
    EMIT_LIST(emitter, "newNodes", plan->new_nodes, emit_new_node);
}

/* Two fields. */
static void emit_removals(stw_emitter *emitter, const stw_plan *plan)
{
    stw_emit_long_list(stw_key(emitter, "scaleDown"), LONG_LIST(plan->scale_down, 128, emit_removal, prefetch_removal));
    EMIT_LIST(emitter, "unremovable", plan->unremovable, emit_unremovable);
}

/* Three fields. */
static void emit_scheduling(stw_emitter *emitter, const stw_plan *plan)
{
    stw_emit_text(stw_key(emitter, "placement"), plan->by_scheduler ? "scheduler" : "exact");
    EMIT_LIST(emitter, "preemptions", plan->preemptions, stw_emit_preemption);
    stw_emit_rehearsal(stw_key(emitter, "rehearsal"), &plan->rehearsal);
}

void stw_write_plan(stw_document *document, const stw_plan *plan)
{
    stw_emitter *emitter = stw_open_document(document, "Plan", document->shares_reasons ? 20 : 19);

    stw_emit_time(stw_key(emitter, "now"), plan->now);
    stw_emit_texts(stw_key(emitter, "autoscalers"), plan->autoscalers.items, plan->autoscalers.count);
    emit_summary(stw_key(emitter, "summary"), &plan->summary);
    EMIT_LIST(emitter, "repairs", plan->repairs, emit_repair);
    EMIT_LIST(emitter, "evictions", plan->evictions, emit_eviction);
    emit_additions(emitter, plan);
    stw_emit_long_list(stw_key(emitter, "placements"),
                       LONG_LIST(plan->placements, 2048, emit_placement, prefetch_placement));
    if (document->shares_reasons)
        emit_unschedulable_shared(emitter, document->scratch, plan);
    else
        EMIT_LIST(emitter, "unschedulable", plan->unschedulable, emit_unschedulable);
    EMIT_LIST(emitter, "gangs", plan->gangs, stw_emit_gang);
    EMIT_LIST(emitter, "waiting", plan->waiting, emit_waiting);
    emit_accelerators(stw_key(emitter, "accelerators"), plan->accelerators);
    emit_removals(emitter, plan);
    stw_emit_blockers(stw_key(emitter, "blockers"), document->scratch, &plan->blockers);
    stw_emit_node_costs(stw_key(emitter, "nodeCosts"), plan);
    emit_scheduling(emitter, plan);
    stw_close_document(document, &plan->warnings);
}

void stw_write_drain(stw_document *document, const stw_plan *drain)
{
    stw_emitter *emitter = stw_open_document(document, "Drain", drain->replace ? 11 : 9);

    stw_emit_time(stw_key(emitter, "now"), drain->now);
    stw_emit_texts(stw_key(emitter, "autoscalers"), drain->autoscalers.items, drain->autoscalers.count);
    stw_emit_boolean(stw_key(emitter, "each"), drain->each);
    EMIT_LIST(emitter, "seated", drain->seated, emit_seat);
    if (drain->replace)
        emit_additions(emitter, drain);
    emit_removals(emitter, drain);
    emit_scheduling(emitter, drain);
    stw_close_document(document, &drain->warnings);
}

static void emit_left_pending(stw_emitter *emitter, const stw_unschedulable *stuck)
{
    stw_open_map(emitter, 2);
    stw_emit_name(stw_key(emitter, "pod"), stuck->pod);
    stw_emit_text(stw_key(emitter, "message"), stuck->why->diagnosis.message);
    stw_close_map(emitter);
}

void stw_write_schedule(stw_document *document, const stw_schedule *schedule)
{
    stw_emitter *emitter = stw_open_document(document, "Schedule", 3);

    stw_emit_long_list(stw_key(emitter, "placements"),
                       LONG_LIST(schedule->placements, 2048, emit_placement, prefetch_placement));
    EMIT_LIST(emitter, "preemptions", schedule->preemptions, stw_emit_preemption);
    EMIT_LIST(emitter, "unschedulable", schedule->unschedulable, emit_left_pending);
    stw_close_document(document, &schedule->warnings);
}
