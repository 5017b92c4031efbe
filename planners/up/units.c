#include "planners/up/units.h"

#include "kernel/filters/filter.h"
#include "planners/up/settle.h"
#include "planners/up/unit_classes.h"

typedef struct {
    const stw_class *class;
    stw_pod_id leader, last;
} unit;

/* The units that hold a pod of one counter. Followers are dealt round them. */
typedef struct {
    stw_numbers units;
    size_t turn;
} hosts;

typedef struct {
    stw_course *course;
    stw_unit_classes classes;
    STW_LIST(unit) units;
    stw_map hosts_by_counter; /* only of the counters that some batch follows */
    stw_pod_id *next_in_unit;
} uniter;

static hosts *hosts_in(const uniter *it, stw_counter_id counter)
{
    return STW_MAP_GET(&it->hosts_by_counter, counter, 0).pointer;
}

static bool takes_part(const uniter *it, const stw_class *class)
{
    STW_EACH (counter, class->counted_in)
        if (hosts_in(it, *counter))
            return true;
    return stw_is_follower(it->course->scene->snapshot, class);
}

/* Lists the unit among the hosts for what a pod of the class provides. `before` is its class without that pod. */
static void offer(uniter *it, uint32_t number, const stw_class *before, const stw_class *class)
{
    STW_EACH (counter, class->counted_in) {
        hosts *known = hosts_in(it, *counter);

        if (known && !(before && stw_times_counted(before, *counter)))
            STW_PUSH(it->course->arena, known->units, number);
    }
}

static void lead(uniter *it, stw_batch *batch)
{
    stw_pod_id pod = stw_take(batch);

    offer(it, (uint32_t)it->units.count, NULL, batch->class);
    STW_PUSH(it->course->arena, it->units, (unit){batch->class, pod, pod});
}

/* Gives the batch's next pod to the next of the hosts that can have it, if any. */
static bool follow(uniter *it, stw_batch *batch, hosts *among)
{
    for (size_t tried = 0; tried < among->units.count; tried++) {
        uint32_t number = among->units.items[among->turn++ % among->units.count];
        unit *host = &it->units.items[number];
        const stw_class *joined = stw_unit_with(&it->classes, host->class, batch->class);

        if (joined) {
            offer(it, number, host->class, batch->class);
            host->class = joined;
            host->last = it->next_in_unit[host->last] = stw_take(batch);
            return true;
        }
    }
    return false;
}

static void enlist(uniter *it, stw_batch batch)
{
    stw_course *course = it->course;
    stw_counter_id counter = stw_followed_by(course->scene->snapshot, batch.class);

    if (counter == STW_NONE) {
        while (batch.count)
            lead(it, &batch);
        return;
    }

    hosts *among = hosts_in(it, counter);

    if (course->sim->counts.occupied[counter])
        stw_settle_batch(course, &batch, false);
    else if (!among->units.count && stw_is_first_of_its_kind(course->sim, batch.class->constraints))
        lead(it, &batch);
    while (batch.count && follow(it, &batch, among))
        continue;
}

/* Appends one batch for each class among the units from `first` and before `end`. */
static void gather_units(const uniter *it, size_t first, size_t end, stw_batches *batches)
{
    stw_arena *arena = it->course->arena;
    stw_pod_id *leaders = STW_NEW(arena, stw_pod_id, end - first);

    for (unit *each = &it->units.items[first], *last = &it->units.items[end]; each < last; each++) {
        stw_batch batch = {each->class, .pods = leaders, .next_in_unit = it->next_in_unit};

        for (unit *alike = each; batch.class && alike < last; alike++) {
            if (alike->class == batch.class) {
                leaders[batch.count++] = alike->leader;
                alike->class = NULL;
            }
        }
        leaders += batch.count;
        if (batch.count)
            STW_PUSH(arena, *batches, batch);
    }
}

bool stw_unite_followers(stw_course *course, stw_batches *batches)
{
    uniter it = {course, .classes.course = course};
    stw_batches united = {0};
    stw_numbers firsts = {0}; /* by batch: the first unit that it leads */

    STW_EACH (batch, *batches) {
        stw_counter_id counter = stw_followed_by(course->scene->snapshot, batch->class);

        if (counter != STW_NONE && !hosts_in(&it, counter))
            STW_MAP_AT(course->arena, &it.hosts_by_counter, counter, 0)->pointer = STW_NEW(course->arena, hosts, 1);
    }
    if (!it.hosts_by_counter.count)
        return false;
    it.next_in_unit = stw_new_ids(course->arena, course->scene->census->pod_count);
    STW_EACH (batch, *batches) {
        STW_PUSH(course->arena, firsts, (uint32_t)it.units.count);
        if (takes_part(&it, batch->class)) {
            enlist(&it, *batch);
            batch->count = 0;
        }
    }
    STW_PUSH(course->arena, firsts, (uint32_t)it.units.count);
    for (size_t index = 0; index < batches->count; index++) {
        if (batches->items[index].count)
            STW_PUSH(course->arena, united, batches->items[index]);
        else if (firsts.items[index] < firsts.items[index + 1])
            gather_units(&it, firsts.items[index], firsts.items[index + 1], &united);
    }
    *batches = united;
    return true;
}
