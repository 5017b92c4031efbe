#include "planners/what_if/replicas.h"

#include <inttypes.h>

#include "kernel/state/matching.h"
#include "planners/scene/templates.h"
#include "planners/scene/workloads.h"
#include "planners/what_if/own_values.h"

const stw_requirement *stw_controller_selector(const stw_api_server *server, const stw_pod *pod)
{
    const stw_owner *owner = pod->shape->owner;
    stw_kind kind = owner ? stw_kind_named(owner->kind, stw_size(owner->kind)) : STW_KIND_COUNT;

    if (kind != STW_REPLICA_SETS && kind != STW_REPLICATION_CONTROLLERS && kind != STW_STATEFUL_SETS)
        return NULL;

    stw_str key = stw_key_in(server->state->interner, server->scratch, pod->shape->namespace_name, owner->name);
    const stw_workload *controller = stw_state_find(server->state, kind, key);

    return controller ? controller->selector : NULL;
}

stw_kind stw_controller_kind(stw_kind kind)
{
    if (kind == STW_DEPLOYMENTS || kind == STW_CUSTOM_WORKLOADS)
        return STW_REPLICA_SETS;
    return kind == STW_CRON_JOBS ? STW_JOBS : kind;
}

const stw_owner *stw_reference_to(stw_interner *interner, stw_kind kind, stw_str key, stw_str namespace_name)
{
    const char *group = kind == STW_JOBS || kind == STW_CRON_JOBS ? "batch" : "apps";
    stw_owner owner = {
        .api_group = stw_intern_text(interner, kind == STW_REPLICATION_CONTROLLERS ? "" : group),
        .kind = stw_intern_text(interner, stw_kind_name(kind)),
        .name = stw_intern_text(interner, stw_short_name(key, namespace_name)),
        .uid = key, /* a manifest has none, and this is as distinct */
    };

    return stw_intern(interner, &owner, sizeof owner);
}

/* The keys must be in byte order. */
static const stw_label *two_labels(stw_interner *interner, const char *first_key, const char *first,
                                   const char *second_key, const char *second)
{
    stw_label labels[] = {{stw_intern_text(interner, first_key), stw_intern_text(interner, first)},
                          {stw_intern_text(interner, second_key), stw_intern_text(interner, second)}};

    return stw_intern(interner, labels, sizeof labels);
}

const char *stw_revision_label(stw_kind kind)
{
    if (kind == STW_DEPLOYMENTS)
        return "pod-template-hash";
    if (kind == STW_CUSTOM_WORKLOADS)
        return "rollouts-pod-template-hash";
    return kind == STW_STATEFUL_SETS || kind == STW_DAEMON_SETS ? "controller-revision-hash" : NULL;
}

static const stw_label *controllers_labels(const stw_api_server *server, stw_kind kind, const stw_owner *owner,
                                           stw_str revision)
{
    stw_interner *interner = server->state->interner;

    if (stw_controller_kind(kind) == STW_JOBS)
        return stw_merge_labels(
            interner, server->scratch,
            two_labels(interner, "batch.kubernetes.io/job-name", owner->name, "job-name", owner->name),
            two_labels(interner, "batch.kubernetes.io/controller-uid", owner->uid, "controller-uid", owner->uid));
    if (!revision || !stw_revision_label(kind))
        return NULL;

    stw_label label = {stw_named(server, stw_revision_label(kind)), revision};

    return STW_INTERN_RECORD(server, label);
}

/* Its pods are told from its other pods by the owner's UID, which a manifest lacks. */
static const stw_owner *owner_for(const stw_api_server *server, stw_kind kind, stw_str key, stw_str namespace_name)
{
    const stw_workload *live = stw_state_find(server->state, kind, key);
    stw_owner owner = *stw_reference_to(server->state->interner, kind, key, namespace_name);

    owner.uid = live && stw_size(live->uid) ? live->uid : owner.uid;
    return STW_INTERN_RECORD(server, owner);
}

stw_replicator stw_start_replicas(stw_claim_desk *desk, stw_kind kind, const stw_workload *workload,
                                  stw_pedigree pedigree)
{
    const stw_api_server *server = desk->server;
    stw_interner *interner = server->state->interner;
    stw_pod model = {
        .shape = workload->shape, .details = workload->details, .node = workload->node, .pin = workload->pin};

    if (kind == STW_DAEMON_SETS)
        model = stw_daemon_pod(server->scratch, interner, workload);

    stw_shape shape = *model.shape;

    shape.owner = owner_for(server, stw_controller_kind(kind), pedigree.controller, workload->namespace_name);
    shape.labels = stw_merge_labels(interner, server->scratch,
                                    controllers_labels(server, kind, shape.owner, pedigree.revision), shape.labels);
    model.shape = STW_INTERN_RECORD(server, shape);
    return (stw_replicator){desk,
                            kind,
                            *workload,
                            stw_admit_pod(server, model, pedigree.surplus),
                            kind == STW_STATEFUL_SETS ? workload->first_ordinal : 1,
                            NULL};
}

/* A StatefulSet's claim outlives its pod, so one that exists is used again. An ephemeral one is always new. */
static stw_pvc_use claim_for(stw_claim_desk *desk, stw_pod *pod, const stw_pvc_template *template)
{
    const stw_api_server *server = desk->server;
    const char *pod_name = stw_short_name(pod->key, pod->shape->namespace_name);
    const char *name = template->ephemeral ? stw_format(server->scratch, "%s-%s", pod_name, template->name)
                                           : stw_format(server->scratch, "%s-%s", template->name, pod_name);
    stw_pvc claim = {.key = stw_key_in(server->state->interner, server->scratch, pod->shape->namespace_name, name),
                     .uid = stw_named(server, ""),
                     .owner_uid = template->ephemeral ? pod->key : NULL,
                     .terms = template->terms,
                     .selector = template->selector};

    while (template->ephemeral && stw_state_find(server->state, STW_PVCS, claim.key))
        claim.key = stw_named(server, stw_format(server->scratch, "%s-new", claim.key));
    if (!stw_state_find(server->state, STW_PVCS, claim.key))
        stw_refuse(server, pod, stw_admit_claim(desk, claim));
    return (stw_pvc_use){claim.key, claim.owner_uid};
}

/* As in the StatefulSet controller's pods, the claims from templates come first. */
static const stw_pvc_use *claims_for(const stw_replicator *replicator, stw_pod *pod)
{
    const stw_api_server *server = replicator->desk->server;
    STW_LIST(stw_pvc_use) uses = {0};

    STW_EACH_OF (template, replicator->workload.pvc_templates)
        STW_PUSH(server->scratch, uses, claim_for(replicator->desk, pod, template));
    STW_EACH_OF (use, pod->details->pvcs)
        STW_PUSH(server->scratch, uses, *use);
    return STW_INTERN_LIST(server->state->interner, uses.items, uses.count);
}

static stw_str name_for(const stw_replicator *replicator, int64_t number)
{
    const stw_api_server *server = replicator->desk->server;

    return stw_named(
        server, stw_format(server->scratch, "%s-%s%" PRId64, replicator->workload.key,
                           replicator->kind == STW_STATEFUL_SETS || replicator->kind == STW_POD_TEMPLATES ? "" : "new-",
                           number));
}

stw_pod stw_replica_numbered(const stw_replicator *replicator, int64_t number)
{
    const stw_api_server *server = replicator->desk->server;
    stw_interner *interner = server->state->interner;
    stw_pod pod = replicator->model;

    pod.key = name_for(replicator, number);

    const stw_pvc_use *claims = replicator->workload.pvc_templates ? claims_for(replicator, &pod) : pod.details->pvcs;
    stw_pod_details details = *pod.details;

    if (replicator->kind == STW_STATEFUL_SETS)
        details.replica_labels =
            two_labels(interner, "apps.kubernetes.io/pod-index", stw_format(server->scratch, "%" PRId64, number),
                       "statefulset.kubernetes.io/pod-name", stw_short_name(pod.key, pod.shape->namespace_name));
    details.pvcs = claims;
    pod.details = STW_INTERN_RECORD(server, details);
    pod.shape = stw_with_own_values(interner, server->scratch, &pod);
    return pod;
}

static bool take_name(stw_replicator *replicator, stw_str name)
{
    const stw_api_server *server = replicator->desk->server;

    return !stw_state_find(server->state, STW_PODS, name) &&
           !(replicator->promised && STW_MAP_AT(server->scratch, replicator->promised, name, 0)->number++);
}

stw_pod stw_next_replica(stw_replicator *replicator)
{
    while (!take_name(replicator, name_for(replicator, replicator->next_number)))
        replicator->next_number++;
    return stw_replica_numbered(replicator, replicator->next_number++);
}

stw_pod stw_replica_on(stw_replicator *replicator, stw_str node)
{
    stw_pod pod = stw_next_replica(replicator);
    stw_shape pinned = *pod.shape;

    pinned.node_affinity = NULL;
    pod.shape = STW_INTERN_RECORD(replicator->desk->server, pinned);
    pod.pin = node;
    return pod;
}
