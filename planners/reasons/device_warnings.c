#include "planners/reasons/device_warnings.h"

#include "planners/reasons/warnings.h"

/* Each selector has a warning of its own, up to so many. */
#define MOST_SELECTORS 10

typedef struct {
    size_t count;
    stw_str example;
} tally;

typedef struct {
    const stw_selector_fault *fault;
    tally pods;
} odd_selector;

typedef struct {
    stw_arena *arena;
    STW_LIST(odd_selector) selectors;
    stw_map positions; /* of those, plus one */
    tally with_alternatives;
} survey;

/* Runs come in the order of their names. */
static void add(tally *pods, const stw_pod_run *run)
{
    pods->count += run->count;
    pods->example = pods->example ? pods->example : run->first->key;
}

static void note_selector(survey *found, const stw_selector_fault *fault, const stw_pod_run *run)
{
    size_t *position = &STW_MAP_AT(found->arena, &found->positions, fault->selector, 0)->number;

    if (!found->selectors.count || !*position) {
        STW_PUSH(found->arena, found->selectors, (odd_selector){.fault = fault});
        *position = found->selectors.count;
    }
    add(&found->selectors.items[*position - 1].pods, run);
}

/* A pod counts under its first selector that we cannot judge. */
static void survey_run(survey *found, const stw_pod_run *run, const stw_wants *wants)
{
    const stw_selector_fault *fault = NULL;
    bool has_alternatives = false;

    STW_EACH (want, wants->list) {
        STW_EACH (request, want->claim->requests) {
            if (!fault && request->selection && request->selection->fault.is_beyond_us)
                fault = &request->selection->fault;
            has_alternatives |= request->row->alternative != NULL;
        }
    }
    if (fault)
        note_selector(found, fault, run);
    if (has_alternatives && !run->first->node)
        add(&found->with_alternatives, run);
}

static void warn(stw_arena *arena, stw_warnings *warnings, tally pods, const char *trait, const char *outcome)
{
    if (pods.count)
        STW_PUSH(arena, *warnings, stw_word_warning(arena, pods.count, pods.example, "pod", trait, outcome));
}

static bool evicts(const stw_device_record *device)
{
    STW_EACH_OF (taint, device->taints)
        if (taint->effect == STW_NO_EXECUTE)
            return true;
    return false;
}

static void warn_of_evictions(stw_arena *arena, const stw_devices *devices, stw_warnings *warnings)
{
    tally found = {0};

    STW_EACH (device, devices->inventory.devices) {
        if (!evicts(device) || stw_is_copy(&devices->inventory, device) ||
            !stw_is_in_use(&devices->holdings, device, STW_NONE))
            continue;
        if (!found.count++)
            found.example = stw_format(arena, "%s/%s", device->pool->pool->name, device->row->name);
    }
    if (found.count)
        STW_PUSH(arena, *warnings,
                 stw_word_warning(arena, found.count, found.example, "device", "in use with a NoExecute taint",
                                  "no room is kept for the pods that it evicts"));
}

void stw_warn_of_devices(stw_arena *arena, const stw_snapshot *snapshot, bool has_scores, stw_warnings *warnings)
{
    const stw_census *census = snapshot->census;
    survey found = {.arena = arena};
    tally rest = {0};

    if (!snapshot->devices)
        return;
    for (size_t run = 0; run < census->runs.count; run++)
        if (snapshot->classes.items[snapshot->run_class_ids[run]].wants)
            survey_run(&found, &census->runs.items[run], snapshot->classes.items[snapshot->run_class_ids[run]].wants);
    STW_EACH (each, found.selectors) {
        if (each - found.selectors.items < MOST_SELECTORS)
            warn(arena, warnings, each->pods,
                 stw_format(arena, "with the device selector \"%s\"", each->fault->selector),
                 stw_format(arena, "it is not simulated (%s), so such a pod is neither placed nor moved",
                            each->fault->why));
        else
            rest = (tally){rest.count + each->pods.count, rest.example ? rest.example : each->pods.example};
    }
    warn(arena, warnings, rest, "with other device selectors that are not simulated",
         "such a pod is neither placed nor moved");
    warn(arena, warnings, has_scores ? found.with_alternatives : (tally){0}, "with firstAvailable in a claim",
         "the scheduler's preference for nodes with an earlier alternative is not simulated");
    warn_of_evictions(arena, snapshot->devices, warnings);
    if (snapshot->devices->daemon_with_remote_devices)
        warn(arena, warnings, (tally){1, snapshot->devices->daemon_with_remote_devices},
             "of a DaemonSet that claims devices which nodes share",
             "those that it takes on new nodes are not counted");
}
