#include "planners/what_if/scale.h"

#include "kernel/state/matching.h"
#include "planners/reasons/not_found.h"
#include "planners/what_if/reference.h"
#include "planners/what_if/release.h"

static stw_kind scalable_kind(const char *text)
{
    stw_kind kind = stw_kind_spelt(text);

    if (!stw_is_workload_kind(kind) || kind == STW_DAEMON_SETS)
        stw_fail(
            "--scale %s: the kind must be Deployment, StatefulSet, ReplicaSet, ReplicationController, Job or CronJob",
            text);
    return kind;
}

void stw_scale_workload(const stw_api_server *server, const char *text)
{
    stw_interner *interner = server->state->interner;
    const char *slash = strchr(text, '/'), *equals = strrchr(text, '=');
    int64_t replicas;

    if (!slash || !equals || equals < slash || !memchr(slash + 1, '/', (size_t)(equals - slash - 1)))
        stw_fail("--scale %s: expected KIND/NAMESPACE/NAME=N", text);
    if (!stw_parse_integer(stw_intern_text(interner, equals + 1), &replicas) || replicas < 0 ||
        replicas > STW_MOST_REPLICAS)
        stw_fail("--scale %s: N must be a whole number from 0 to %d", text, STW_MOST_REPLICAS);

    stw_kind kind = scalable_kind(text);
    stw_str key = stw_intern(interner, slash + 1, (size_t)(equals - slash - 1));
    const stw_workload *found = stw_state_find(server->state, kind, key);

    if (!found)
        stw_fail_not_found(server->scratch, "--scale", server->state, kind, key);

    stw_finish_release(stw_start_scaling(server, kind, found, (int32_t)replicas));
}
