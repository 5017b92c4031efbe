#include "planners/what_if/reference.h"

#include <strings.h>

#include "planners/reasons/not_found.h"

stw_kind stw_kind_spelt(const char *text)
{
    static const struct {
        stw_kind kind;
        const char *short_name;
    } kinds[] = {{STW_DEPLOYMENTS, "deploy"},
                 {STW_STATEFUL_SETS, "sts"},
                 {STW_REPLICA_SETS, "rs"},
                 {STW_REPLICATION_CONTROLLERS, "rc"},
                 {STW_JOBS, "job"},
                 {STW_CRON_JOBS, "cj"},
                 {STW_DAEMON_SETS, "ds"},
                 {STW_PODS, "po"},
                 {STW_NODES, "no"}};
    size_t length = strcspn(text, "./");

    for (size_t index = 0; index < STW_COUNT_OF(kinds); index++) {
        const char *name = stw_kind_name(kinds[index].kind), *short_name = kinds[index].short_name;
        bool plural = length == strlen(name) + 1 && (text[length - 1] == 's' || text[length - 1] == 'S');

        if (((plural || length == strlen(name)) && strncasecmp(text, name, strlen(name)) == 0) ||
            (length == strlen(short_name) && strncasecmp(text, short_name, length) == 0))
            return kinds[index].kind;
    }
    return STW_KIND_COUNT;
}

stw_named_workload stw_find_workload(stw_registry *registry, const char *context, stw_kind kind, const char *key)
{
    const stw_api_server *server = registry->server;
    stw_workload_name name = {stw_named(server, stw_kind_name(kind)), stw_named(server, key)};
    stw_live_workload live = stw_look_up(registry, kind, name);

    if (!live.exists && !live.outdated.count)
        stw_fail_not_found(server->scratch, context, server->state, kind, key);
    return (stw_named_workload){name, live};
}

stw_pod_list stw_all_pods_of(stw_arena *arena, const stw_live_workload *live)
{
    stw_pod_list pods = live->current;

    STW_COPY_LIST(arena, pods);
    STW_EACH (pod, live->outdated)
        STW_PUSH(arena, pods, *pod);
    STW_SORT(pods, stw_by_name);
    return pods;
}
