#include "planners/what_if/what_if.h"

#include "kernel/state/matching.h"
#include "kernel/state/selector_text.h"
#include "kernel/state/value_text.h"
#include "planners/admission/device_claims.h"
#include "planners/reasons/not_found.h"
#include "planners/reasons/warnings.h"
#include "planners/scene/groups.h"
#include "planners/what_if/budgets.h"
#include "planners/what_if/release.h"
#include "planners/what_if/requests.h"
#include "planners/what_if/scale.h"
#include "planners/what_if/unseat.h"

static stw_effect effect_named(const char *name, const char *text)
{
    for (stw_effect effect = STW_NO_SCHEDULE; effect <= STW_NO_EXECUTE; effect++)
        if (strcmp(name, stw_effect_name(effect)) == 0)
            return effect;
    stw_fail("--taint %s: the effect must be NoSchedule, PreferNoSchedule or NoExecute", text);
}

/* Cuts the text at its last such character, and returns what followed it; null if it has none. */
static char *cut_last(char *text, char separator)
{
    char *found = strrchr(text, separator);

    if (!found)
        return NULL;
    *found = '\0';
    return found + 1;
}

/* It replaces a taint of the same key and effect, as `kubectl taint --overwrite` does. */
static void taint_node(const stw_api_server *server, const char *text)
{
    stw_state *state = server->state;
    char *name = stw_format(server->scratch, "%s", text);
    const char *effect = cut_last(name, ':');
    char *key = cut_last(name, ':');
    const char *value = key ? cut_last(key, '=') : NULL;

    if (!effect || !key || !*key)
        stw_fail("--taint %s: expected NODE:KEY[=VALUE]:EFFECT", text);

    stw_taint added = {stw_intern_text(state->interner, key),
                       value && *value ? stw_intern_text(state->interner, value) : NULL, server->policy->now,
                       effect_named(effect, text)};
    const stw_node *found = stw_state_find(state, STW_NODES, stw_intern_text(state->interner, name));

    if (!found)
        stw_fail_not_found(server->scratch, "--taint", state, STW_NODES, name);

    stw_node node = *found;
    STW_LIST(stw_taint) taints = {0};

    STW_EACH_OF (taint, node.taints)
        if (taint->key != added.key || taint->effect != added.effect)
            STW_PUSH(server->scratch, taints, *taint);
    STW_PUSH(server->scratch, taints, added);
    node.taints = STW_INTERN_LIST(state->interner, taints.items, taints.count);
    stw_state_put(state, STW_NODES, &node);
}

/* Lists the nodes in the policy, and returns the set of their names. */
static stw_map select_lost_nodes(stw_arena *arena, const stw_state *state, const stw_texts *selectors,
                                 stw_policy *policy)
{
    stw_map lost = {0};

    STW_EACH (text, *selectors) {
        const stw_requirement *selector = stw_parse_selector(state->interner, arena, *text);
        bool matched = false;

        STW_EACH_ROW (stw_node, node, state, STW_NODES) {
            if (!stw_selects(selector, node->labels))
                continue;
            matched = true;
            if (!STW_MAP_AT(arena, &lost, node->key, 0)->number++)
                STW_PUSH(arena, policy->lost_nodes, *node);
        }
        if (!matched)
            stw_fail("--lose %s: no node of the input has these labels", *text);
    }
    STW_SORT(policy->lost_nodes, stw_by_name);
    return lost;
}

/* A pod comes back as an evicted one does. Those that nothing brings back would otherwise go unmentioned. */
static void lose_pods(const stw_api_server *server, const stw_map *lost)
{
    stw_arena *arena = server->scratch;
    stw_state *state = server->state;
    stw_claim_desk desk = {server, .ledger = stw_open_ledger(arena, state, server->policy->now)};
    STW_LIST(stw_pod) pods = {0};
    stw_names bare = {0};

    STW_EACH_ROW (stw_pod, pod, state, STW_PODS)
        if (STW_MAP_GET(lost, !pod->node && stw_pod_has(pod, STW_POD_DAEMON) ? pod->pin : pod->node, 0).number)
            STW_PUSH(arena, pods, *pod);
    STW_SORT(pods, stw_by_name);
    STW_EACH (pod, pods) {
        bool wanted = !stw_pod_has(pod, STW_POD_TERMINAL | STW_POD_DAEMON | STW_POD_MIRROR) && !stw_is_terminating(pod);

        if (wanted && pod->shape->owner) {
            stw_unseat(&desk, *pod);
            continue;
        }
        stw_release_claims(server, pod);
        if (wanted)
            STW_PUSH(arena, bare, pod->key);
        stw_state_delete(state, STW_PODS, pod->key);
    }
    if (bare.count)
        STW_PUSH(arena, *server->warnings,
                 stw_word_warning(arena, bare.count, bare.items[0], "pod", "with no controller on the lost nodes",
                                  "nothing will replace such a pod"));
}

/* Lowers the targets, or else the groups would count the lost nodes as being on their way. */
static void shrink_groups(stw_arena *arena, stw_state *state, const stw_policy *policy, const stw_map *lost)
{
    const stw_census *census = stw_census_take(arena, state, STW_NOMINEES_RUN, policy->threads);
    stw_groups groups = stw_find_groups(arena, census, policy);

    STW_EACH (group, groups.list) {
        int32_t count = 0;

        STW_EACH (member, group->members)
            count += STW_MAP_GET(lost, census->nodes[*member]->key, 0).number > 0;
        if (group->declared && group->declared->target_size > 0) {
            stw_node_group lowered = *group->declared;

            lowered.target_size = STW_MAX(lowered.target_size - count, 0);
            stw_state_put(state, STW_NODE_GROUPS, &lowered);
        }
    }
}

/* A claim that outlived its Node would count as a node on its way. */
static void lose_node_claims(const stw_api_server *server, const stw_policy *policy)
{
    stw_map machines = {0};
    stw_names claims = {0};

    STW_EACH (node, policy->lost_nodes)
        if (node->provider_id)
            STW_MAP_AT(server->scratch, &machines, node->provider_id, 0)->number = 1;
    STW_EACH_ROW (stw_node_claim, claim, server->state, STW_NODE_CLAIMS)
        if (claim->provider_id && STW_MAP_GET(&machines, claim->provider_id, 0).number)
            STW_PUSH(server->scratch, claims, claim->key);
    STW_EACH (key, claims)
        stw_state_delete(server->state, STW_NODE_CLAIMS, *key);
}

static void lose_nodes(const stw_api_server *server, stw_policy *policy, const stw_texts *selectors)
{
    stw_map lost = select_lost_nodes(server->scratch, server->state, selectors, policy);

    shrink_groups(server->scratch, server->state, policy, &lost);
    lose_pods(server, &lost);
    lose_node_claims(server, policy);
    STW_EACH (node, policy->lost_nodes)
        stw_state_delete(server->state, STW_NODES, node->key);
    stw_caution(server,
                "--lose deletes the Nodes and their pods. In an outage they stay, and may keep the new pods from "
                "running: ask stowage survive");
}

static bool is_empty(const stw_state *state)
{
    for (stw_kind kind = 0; kind < STW_KIND_COUNT; kind++)
        if (stw_state_count(state, kind))
            return false;
    return true;
}

void stw_note_unlisted_kinds(const stw_state *state, stw_policy *policy)
{
    for (stw_kind kind = 0; kind < STW_KIND_COUNT; kind++)
        policy->unlisted_kinds[kind] = !stw_state_count(state, kind);
}

void stw_suppose(stw_arena *arena, stw_state *state, stw_policy *policy, const stw_what_if *what_if,
                 stw_warnings *warnings)
{
    stw_api_server server = {arena, state, policy, warnings};
    stw_head_counts before = stw_count_heads(&server);

    if (what_if->added && is_empty(what_if->added))
        stw_caution(&server, "--add has no object of a kind that is read, so it adds nothing");
    if (what_if->added)
        stw_finish_release(stw_start_release(&server, what_if->added));
    STW_EACH (text, what_if->scales)
        stw_scale_workload(&server, *text);
    if (what_if->requests.count)
        stw_change_requests(&server, &what_if->requests);
    STW_EACH (text, what_if->taints)
        taint_node(&server, *text);
    if (what_if->losses.count)
        lose_nodes(&server, policy, &what_if->losses);
    stw_rework_budgets(&server, &before);
}
