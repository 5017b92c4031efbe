#include "planners/reasons/gaps.h"

#include <string.h>

#define OUTCOME "nodes may look emptier than they are; take the pods of all namespaces, with -A"

/* With pods in more of the users' namespaces than this, a dump is taken to have them all. */
enum {
    MOST_CHOSEN_NAMESPACES = 2
};

typedef struct {
    const stw_state *state;
    stw_map has_pods;           /* by namespace */
    size_t of_system, of_users; /* namespaces with pods */
    stw_str first;              /* of those, by name */
} survey;

/* These are all that must-gather takes. `cluster-info dump` takes kube-system and one more. */
static bool is_of_system(stw_str namespace_name)
{
    return strncmp(namespace_name, "kube-", strlen("kube-")) == 0 ||
           strncmp(namespace_name, "openshift", strlen("openshift")) == 0;
}

static stw_str earlier(stw_str found, stw_str name)
{
    return found && stw_compare_text(found, name) < 0 ? found : name;
}

/* Among pods that are in order, those of a namespace stand together. */
static const stw_pod *past_namespace(const stw_pod *pod, const stw_pod *end)
{
    stw_str name = pod->shape->namespace_name;
    size_t step = 1;

    for (; step < (size_t)(end - pod) && pod[step].shape->namespace_name == name; step *= 2)
        pod += step;
    while (step /= 2)
        if (step < (size_t)(end - pod) && pod[step].shape->namespace_name == name)
            pod += step;
    return pod + 1;
}

static survey survey_pods(stw_arena *arena, const stw_state *state)
{
    survey found = {.state = state};
    const stw_pod *pods = state->tables[STW_PODS].rows;
    size_t count = stw_state_count(state, STW_PODS);
    bool is_in_order = stw_state_is_in_order(state, STW_PODS);

    for (size_t index = 0; index < count;) {
        stw_str name = pods[index].shape->namespace_name;

        index = is_in_order ? (size_t)(past_namespace(&pods[index], &pods[count]) - pods) : index + 1;
        if (STW_MAP_AT(arena, &found.has_pods, name, 0)->number++)
            continue;
        ++*(is_of_system(name) ? &found.of_system : &found.of_users);
        found.first = earlier(found.first, name);
    }
    return found;
}

static bool has_pods(const survey *found, stw_str namespace_name)
{
    return STW_MAP_GET(&found->has_pods, namespace_name, 0).number > 0;
}

/* The first namespace that has no pod, though a workload there wants some; or null. */
static stw_str deserted_namespace(const survey *found)
{
    static const stw_kind kinds[] = {STW_DEPLOYMENTS, STW_REPLICA_SETS, STW_REPLICATION_CONTROLLERS, STW_STATEFUL_SETS};
    stw_str first = NULL;

    for (size_t index = 0; index < STW_COUNT_OF(kinds); index++)
        STW_EACH_ROW (stw_workload, workload, found->state, kinds[index])
            if (workload->replicas > 0 && !has_pods(found, workload->namespace_name))
                first = earlier(first, workload->namespace_name);
    return first;
}

static size_t count_empty_namespaces(const survey *found)
{
    size_t count = 0;

    STW_EACH_ROW (stw_namespace, each, found->state, STW_NAMESPACES)
        count += !has_pods(found, each->key) && !is_of_system(each->key) && !stw_is(each->key, "default");
    return count;
}

/* A cluster that someone wrote by hand may well have one namespace. A real one has the system's too. */
static bool looks_real(const survey *found)
{
    STW_EACH_ROW (stw_node, node, found->state, STW_NODES)
        if (node->images)
            return true;
    return found->of_system > 0;
}

static bool has_only_chosen_namespaces(const survey *found)
{
    if (found->of_users > MOST_CHOSEN_NAMESPACES)
        return false;
    if (!stw_state_count(found->state, STW_NAMESPACES))
        return found->of_users <= 1 && looks_real(found);
    return count_empty_namespaces(found) >= found->of_users;
}

static const char *gap_in(stw_arena *arena, const stw_state *state)
{
    survey found = survey_pods(arena, state);
    size_t count = found.of_system + found.of_users;
    stw_str deserted = deserted_namespace(&found);

    if (!count)
        return "the input has nodes but no pods: " OUTCOME;
    if (deserted)
        return stw_format(arena, "the input has workloads but no pods in the namespace %s: " OUTCOME, deserted);
    if (has_only_chosen_namespaces(&found))
        return stw_format(arena, "the input has pods of only %zu namespace%s (%s%s): if there are others, " OUTCOME,
                          count, count > 1 ? "s" : "", count > 1 ? "such as " : "", found.first);
    return NULL;
}

void stw_warn_of_missing_pods(stw_arena *arena, const stw_state *state, stw_warnings *warnings)
{
    const char *gap = stw_state_count(state, STW_NODES) ? gap_in(arena, state) : NULL;

    if (gap)
        STW_PUSH(arena, *warnings, gap);
}
