#include "planners/answers/waiting.h"

#include "kernel/state/value_text.h"

static void add_request(stw_arena *arena, stw_waiting_queue *queue, const stw_amount *request)
{
    STW_EACH (sum, queue->requests) {
        if (sum->resource == request->resource) {
            sum->amount += STW_MIN(request->amount, STW_GREATEST_AMOUNT - sum->amount);
            return;
        }
    }
    STW_PUSH(arena, queue->requests, (stw_waiting_request){request->resource, request->amount, NULL});
}

static void add_pod(stw_arena *arena, stw_waiting_queue *queue, const stw_pod *pod)
{
    queue->pods++;
    queue->resource_claims += STW_LENGTH(pod->details->device_claims);
    STW_EACH_OF (request, pod->shape->requests)
        add_request(arena, queue, request);
}

static bool is_held(const stw_pod *pod)
{
    return pod->details->kueue_queue && !pod->node && !stw_pod_has(pod, STW_POD_TERMINAL) && !stw_is_terminating(pod);
}

stw_waiting_queues stw_list_waiting(stw_arena *arena, const stw_census *census)
{
    stw_waiting_queues queues = {0};
    stw_map positions = {0};

    for (size_t index = 0; census->gated_pods && index < stw_state_count(census->state, STW_PODS); index++) {
        const stw_pod *pod = census->listed[index];

        if (census->ids[index] != STW_NONE || !is_held(pod))
            continue;

        size_t *position = &STW_MAP_AT(arena, &positions, pod->details->kueue_queue, 0)->number;

        if (!queues.count || !*position) {
            STW_PUSH(arena, queues, (stw_waiting_queue){.queue = pod->details->kueue_queue});
            *position = queues.count;
        }
        add_pod(arena, &queues.items[*position - 1], pod);
    }
    STW_SORT(queues, stw_by_name);
    STW_EACH (queue, queues) {
        STW_SORT(queue->requests, stw_by_name);
        STW_EACH (sum, queue->requests)
            sum->quantity = stw_exact_amount(arena, sum->resource, sum->amount);
    }
    return queues;
}
