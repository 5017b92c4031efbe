#include "kernel/scheduler/sleepers.h"

/* A waiting pod that is to be tried again once a counter rises. */
typedef struct {
    stw_counter_id counter;
    uint32_t position; /* among the waiting pods */
    uint32_t next;     /* the counter's next alarm, or STW_NONE */
} alarm;

typedef struct stw_alarms {
    uint32_t *first; /* by counter; STW_NONE between uses */
    STW_LIST(alarm) list;
    STW_LIST(uint64_t) awake; /* a bit for each position */
    size_t awake_count;
} stw_alarms;

static const stw_class *class_at(const stw_queue *queue, size_t position)
{
    return stw_class_of(queue->scheduler->sim->snapshot, queue->waiting.items[position]);
}

static void wake(stw_queue *queue, size_t position)
{
    stw_alarms *alarms = queue->alarms;

    if (queue->waiting.items[position] == STW_NONE || stw_has_bit(alarms->awake.items, position))
        return;
    stw_set_bit(alarms->awake.items, position);
    alarms->awake_count++;
}

static void set_alarm(stw_queue *queue, stw_counter_id counter, size_t position)
{
    stw_alarms *alarms = queue->alarms;

    STW_PUSH(queue->scheduler->arena, alarms->list, (alarm){counter, (uint32_t)position, alarms->first[counter]});
    alarms->first[counter] = (uint32_t)alarms->list.count - 1;
}

static void put_to_sleep(stw_queue *queue, size_t position)
{
    const stw_constraints *constraints = class_at(queue, position)->constraints;

    STW_EACH (counter, constraints->affinity_counters)
        set_alarm(queue, *counter, position);
    STW_EACH (rule, constraints->spreads)
        set_alarm(queue, rule->pods, position);
}

static void ring_alarms(stw_queue *queue, const stw_class *landed)
{
    stw_alarms *alarms = queue->alarms;

    STW_EACH (counter, landed->counted_in)
        for (uint32_t *first = &alarms->first[*counter]; *first != STW_NONE; *first = alarms->list.items[*first].next)
            wake(queue, alarms->list.items[*first].position);
}

static void wake_all_sleepers(stw_queue *queue)
{
    stw_scheduler *scheduler = queue->scheduler;

    if (!queue->alarms) {
        queue->alarms = STW_NEW(scheduler->arena, stw_alarms, 1);
        queue->alarms->first = stw_new_ids(scheduler->arena, scheduler->sim->snapshot->counters.count);
    }
    queue->alarms->awake.count = queue->alarms->awake_count = 0;
    while (queue->alarms->awake.count < stw_words_for(queue->waiting.count))
        STW_PUSH(scheduler->arena, queue->alarms->awake, 0);
    for (size_t position = 0; position < queue->waiting.count; position++) {
        const stw_constraints *constraints = class_at(queue, position)->constraints;

        if ((constraints->affinity_counters.count || constraints->spreads.count) &&
            !stw_gang_of(&scheduler->gangs, queue->waiting.items[position]))
            wake(queue, position);
    }
}

/* The first from this position on, wrapping round. There must be one. */
static size_t next_awake(const stw_alarms *alarms, size_t position)
{
    size_t word = position / 64 % alarms->awake.count;
    uint64_t bits = alarms->awake.items[word] & ~(stw_bit(position) - 1);

    while (!bits) {
        word = word + 1 < alarms->awake.count ? word + 1 : 0;
        bits = alarms->awake.items[word];
    }
    return 64 * word + (size_t)__builtin_ctzll(bits);
}

static void tidy_up(stw_queue *queue)
{
    size_t kept = 0;

    STW_EACH (each, queue->alarms->list)
        queue->alarms->first[each->counter] = STW_NONE;
    queue->alarms->list.count = 0;
    STW_EACH (pod, queue->waiting)
        if (*pod != STW_NONE)
            queue->waiting.items[kept++] = *pod;
    queue->waiting.count = kept;
}

void stw_land_sleepers(stw_queue *queue)
{
    uint64_t last_relief = queue->last_relief;
    stw_attempt attempt = STW_REFUSED;
    size_t tried = 0;

    wake_all_sleepers(queue);
    for (size_t position = 0;
         queue->alarms->awake_count && attempt != STW_WOULD_PREEMPT && queue->last_relief == last_relief;
         position++, tried++) {
        position = next_awake(queue->alarms, position);
        stw_clear_bit(queue->alarms->awake.items, position);
        queue->alarms->awake_count--;
        attempt = stw_try_pod_gently(queue, queue->waiting.items[position]);
        if (attempt == STW_LANDED) {
            const stw_class *class = class_at(queue, position);

            queue->waiting.items[position] = STW_NONE;
            ring_alarms(queue, class);
        } else {
            put_to_sleep(queue, position);
        }
    }
    queue->scheduler->steps += tried / 2;
    tidy_up(queue);
}
