#include "planners/what_if/release.h"

#include "kernel/state/matching.h"
#include "planners/admission/device_claims.h"
#include "planners/what_if/merge.h"
#include "planners/what_if/sizes.h"

/* One workload of a release, as it is worked out. */
typedef struct {
    stw_release *release;
    const stw_api_server *server;
    stw_update update;
    stw_workload wanted;
    stw_live_workload live;
    bool changes_template;
} draft;

typedef STW_LIST(draft) drafts;

bool stw_is_opaque(const stw_workload *manifest)
{
    return (stw_conduct_of(manifest)->flags & STW_HAS_NO_PODS_WE_KNOW) != 0;
}

static void stop_for(draft *it, const char *prefix, const char *why)
{
    if (why && !it->update.obstacle)
        it->update.obstacle = stw_format(it->server->scratch, "%s: %s", prefix, why);
}

/* Stores a workload, and charges the quotas if it is a new one. */
static void store(draft *it, stw_kind kind, const stw_workload *workload)
{
    stw_ledger *ledger = it->release->desk.ledger;
    stw_charges charges = stw_charges_of_workload(ledger, workload->namespace_name, kind);
    const stw_charge *over =
        stw_state_find(it->server->state, kind, workload->key) ? NULL : stw_pay(ledger, ledger->used, &charges);

    if (over)
        stop_for(it, stw_format(it->server->scratch, "its %s is refused", stw_kind_name(kind)),
                 stw_word_overdraft(it->server->scratch, ledger, ledger->used, over));
    stw_state_put(it->server->state, kind, workload);
}

static const stw_requirement *with_revision(const draft *it, stw_str revision)
{
    const char *label = stw_revision_label(it->update.kind);
    STW_LIST(stw_requirement) all = {0};

    if (!it->wanted.selector || !label)
        return it->wanted.selector;
    STW_EACH_OF (each, it->wanted.selector)
        STW_PUSH(it->server->scratch, all, *each);
    STW_PUSH(it->server->scratch, all,
             (stw_requirement){stw_named(it->server, label), STW_INTERN_RECORD(it->server, revision), STW_IN});
    return STW_INTERN_LIST(it->server->state->interner, all.items, all.count);
}

/* A ReplicaSet, or a CronJob's next Job. */
static stw_str add_controller(draft *it, stw_str revision)
{
    const stw_api_server *server = it->server;
    stw_kind kind = stw_controller_kind(it->update.kind);
    stw_workload controller = it->wanted;
    stw_owner owner =
        *stw_reference_to(server->state->interner, it->update.kind, it->wanted.key, it->wanted.namespace_name);

    do
        controller.key = stw_named(server, stw_format(server->scratch, "%s-new", controller.key));
    while (stw_state_find(server->state, kind, controller.key));
    owner.kind = it->update.name.kind;
    controller.owner = STW_INTERN_RECORD(server, owner);
    controller.uid = stw_named(server, "");
    controller.selector = with_revision(it, revision);
    store(it, kind, &controller);
    return controller.key;
}

static void resize_replica_set(draft *it, int32_t replicas, bool is_present)
{
    stw_workload set =
        *(const stw_workload *)stw_state_find(it->server->state, STW_REPLICA_SETS, it->live.pedigree.controller);
    stw_conduct conduct = *stw_conduct_of(&set);

    conduct.revision = is_present ? conduct.revision : NULL;
    set.conduct = STW_INTERN_RECORD(it->server, conduct);
    set.replicas = replicas;
    stw_state_put(it->server->state, STW_REPLICA_SETS, &set);
}

/* Stores the workload and its controller. */
static stw_pedigree establish(draft *it)
{
    stw_kind kind = it->update.kind;
    stw_pedigree pedigree = it->live.pedigree;
    bool has_set = pedigree.controller && stw_controller_kind(kind) == STW_REPLICA_SETS && kind != STW_REPLICA_SETS;

    if (kind != STW_CUSTOM_WORKLOADS)
        store(it, kind, &it->wanted);
    if (has_set)
        resize_replica_set(it, it->changes_template ? 0 : it->wanted.replicas, !it->changes_template);
    if (it->changes_template)
        pedigree.revision = stw_named(
            it->server, stw_format(it->server->scratch, "%s-new", pedigree.revision ? pedigree.revision : "0"));
    if (stw_controller_kind(kind) == kind)
        pedigree.controller = it->wanted.key;
    else if ((it->changes_template || !has_set) && !it->update.is_idle)
        pedigree.controller = add_controller(it, pedigree.revision ? pedigree.revision : stw_named(it->server, "0"));
    pedigree.controller = pedigree.controller ? pedigree.controller : it->wanted.key;
    return pedigree;
}

/* Admission that a namespace asks for by its labels, and that is not modelled. */
static void warn_of_namespace(const draft *it)
{
    const stw_api_server *server = it->server;
    const stw_namespace *home = stw_state_find(server->state, STW_NAMESPACES, it->wanted.namespace_name);

    if (!home || !it->changes_template)
        return;

    stw_str level = stw_label_value(home->labels, stw_named(server, "pod-security.kubernetes.io/enforce"));
    bool injects = stw_is(stw_label_value(home->labels, stw_named(server, "istio-injection")), "enabled") ||
                   stw_label_value(home->labels, stw_named(server, "istio.io/rev"));

    if (level && !stw_is(level, "privileged"))
        stw_caution(server, "namespace %s enforces the pod security level %s, which is not checked", home->key, level);
    if (injects && !it->live.current.count)
        stw_caution(server, "namespace %s injects a sidecar, which is not counted for a workload with no live pod",
                    home->key);
}

static void cast(draft *it)
{
    const stw_conduct *conduct = stw_conduct_of(&it->wanted);
    stw_claim_desk *desk = &it->release->desk;
    stw_pedigree former_pedigree = it->live.pedigree;
    stw_replicator former, fresh = stw_start_replicas(desk, it->update.kind, &it->wanted, establish(it));
    stw_casting casting = {&it->live, &fresh, NULL, it->changes_template};

    if (it->changes_template && it->live.exists) {
        former_pedigree.controller = former_pedigree.controller ? former_pedigree.controller : it->wanted.key;
        former = stw_start_replicas(desk, it->update.kind, &it->live.workload, former_pedigree);
        casting.former = &former;
    }
    fresh.promised = former.promised = &it->release->pod_names;
    it->update.said = conduct->said;
    it->update.starts_in_parallel = (conduct->flags & STW_STARTS_IN_PARALLEL) != 0;
    it->update.replicas = stw_pods_wanted(it->update.kind, &it->wanted);
    if (it->update.kind == STW_CRON_JOBS) /* its running Jobs are left alone */
        it->live.current.count = it->live.outdated.count = 0;
    stw_cast_members(&it->update, &casting);
    if (it->live.pedigree.surplus.requests && !it->update.is_idle)
        stw_caution(it->server,
                    "the pods of %s %s ask for more than their template, as with an injected sidecar: "
                    "its new pods are taken to do so too",
                    it->update.name.kind, it->update.name.key);
    warn_of_namespace(it);
    stw_warn_of_other_quotas(it->server, desk->ledger, it->wanted.namespace_name);
    STW_PUSH(it->server->scratch, it->release->updates, it->update);
}

static bool has_same_settings(const stw_workload *one, const stw_workload *other)
{
    const stw_settings_said *first = &stw_conduct_of(one)->said, *second = &stw_conduct_of(other)->said;

    return one->replicas == other->replicas && one->first_ordinal == other->first_ordinal &&
           STW_MAX(first->partition, 0) == STW_MAX(second->partition, 0) &&
           (first->is_suspended > 0) == (second->is_suspended > 0);
}

static void merge(draft *it)
{
    stw_kind kind = it->update.kind;
    const stw_workload *live = it->live.exists ? &it->live.workload : NULL;

    if (stw_conduct_of(&it->wanted)->flags & STW_HELM_HOOK)
        live = NULL;
    if (live)
        it->wanted = stw_merge_workload(it->server, live, &it->wanted);
    else if (stw_conduct_of(&it->wanted)->said.replicas == STW_UNSAID && it->wanted.conduct &&
             stw_controller_kind(kind) != STW_JOBS)
        it->wanted.replicas = (int32_t)STW_MAX(it->live.outdated.count, 1);
    it->wanted.replicas = stw_scaled_replicas(it->server, it->update.name, live, it->wanted.replicas);
    it->changes_template = !live || !stw_keeps_template(live, &it->wanted);
    it->update.is_idle = !it->changes_template && has_same_settings(live, &it->wanted);
    stop_for(it, "the API server refuses the manifest",
             stw_why_rejected(kind, kind == STW_CUSTOM_WORKLOADS ? NULL : live, &it->wanted));
}

/* A listing, used as manifests, has the ReplicaSets beside their Deployments. */
static bool has_its_owner(const stw_api_server *server, const stw_state *manifests, const stw_owner *owner,
                          stw_str namespace_name)
{
    stw_kind kind = owner ? stw_kind_named(owner->kind, stw_size(owner->kind)) : STW_KIND_COUNT;

    return kind < STW_KIND_COUNT &&
           stw_state_find(manifests, kind,
                          stw_key_in(manifests->interner, server->scratch, namespace_name, owner->name));
}

static drafts look_up_workloads(stw_release *release, const stw_state *manifests)
{
    const stw_api_server *server = release->desk.server;
    stw_registry registry = {.server = server};
    drafts all = {0};

    for (stw_kind kind = STW_FIRST_WORKLOAD; kind < STW_KIND_COUNT; kind++) {
        const void **rows = stw_state_sorted(server->scratch, manifests, kind);

        for (size_t index = 0; index < stw_state_count(manifests, kind); index++) {
            stw_workload manifest = *(const stw_workload *)rows[index];
            stw_workload_name name = stw_name_of_manifest(manifests->interner, kind, &manifest);

            manifest.key = name.key;
            if (stw_is_opaque(&manifest))
                stw_caution(server, "--add has a %s, a kind that is not known: any pods that it makes are not counted",
                            name.kind);
            else if (!has_its_owner(server, manifests, manifest.owner, manifest.namespace_name))
                STW_PUSH(server->scratch, all,
                         (draft){release,
                                 server,
                                 {.kind = kind, .name = name},
                                 manifest,
                                 .live = stw_look_up(&registry, kind, name)});
        }
    }
    return all;
}

/* A pod can change only its images, so one that differs in more is taken to be deleted and made again. */
static void add_bare_pod(stw_release *release, const stw_pod *manifest)
{
    const stw_api_server *server = release->desk.server;
    const stw_pod *live = stw_state_find(server->state, STW_PODS, manifest->key);
    stw_pod pod = stw_admit_pod(server, *manifest, (stw_surplus){0});
    stw_update update = {
        STW_PODS, {stw_named(server, "Pod"), manifest->key}, .said.strategy = STW_RECREATE, .replicas = 1};

    update.is_idle = live && !stw_pod_has(live, STW_POD_TERMINAL) && !stw_is_terminating(live) &&
                     live->shape->requests == pod.shape->requests && live->shape->labels == pod.shape->labels &&
                     live->shape->node_selector == pod.shape->node_selector &&
                     live->shape->node_affinity == pod.shape->node_affinity;
    if (live && !stw_pod_has(live, STW_POD_TERMINAL))
        STW_PUSH(server->scratch, update.members,
                 (stw_member){*live, update.is_idle ? STW_STAYS : STW_LEAVES, update.is_idle, STW_NO_SLOT});
    if (!update.is_idle)
        STW_PUSH(server->scratch, update.members, (stw_member){pod, STW_COMES, true, STW_NO_SLOT});
    STW_PUSH(server->scratch, release->updates, update);
}

static stw_release *new_release(const stw_api_server *server)
{
    stw_release *release = STW_NEW(server->scratch, stw_release, 1);

    release->desk.server = server;
    return release;
}

stw_release *stw_start_release(const stw_api_server *server, const stw_state *manifests)
{
    stw_release *release = new_release(server);
    drafts all = look_up_workloads(release, manifests);
    const void **pods = stw_state_sorted(server->scratch, manifests, STW_PODS);

    stw_apply_other_objects(server, manifests);
    release->desk.ledger = stw_open_ledger(server->scratch, server->state, server->policy->now);
    stw_apply_claims(&release->desk, manifests);
    for (size_t index = 0; index < stw_state_count(manifests, STW_PODS); index++) {
        const stw_pod *pod = pods[index];

        if (!has_its_owner(server, manifests, pod->shape->owner, pod->shape->namespace_name))
            add_bare_pod(release, pod);
    }
    STW_EACH (it, all) {
        merge(it);
        cast(it);
    }
    return release;
}

stw_release *stw_start_scaling(const stw_api_server *server, stw_kind kind, const stw_workload *workload,
                               int32_t replicas)
{
    stw_release *release = new_release(server);
    stw_workload_name name = {stw_named(server, stw_kind_name(kind)), workload->key};
    draft it = {release,
                server,
                {.kind = kind, .name = name},
                *workload,
                .live = stw_look_up(&(stw_registry){.server = server}, kind, name)};

    release->desk.ledger = stw_open_ledger(server->scratch, server->state, server->policy->now);
    it.wanted.replicas = replicas;
    STW_EACH (pod, it.live.outdated) /* scaling replaces none */
        STW_PUSH(server->scratch, it.live.current, *pod);
    it.live.outdated.count = 0;
    cast(&it);
    return release;
}

void stw_create_pod(stw_claim_desk *desk, stw_pod pod)
{
    stw_ledger *ledger = desk->ledger;
    const stw_charge *over =
        stw_refusal_of(&pod) ? NULL : stw_pay(ledger, ledger->used, stw_charges_of_pod(ledger, pod.shape, pod.details));

    if (over)
        stw_refuse(desk->server, &pod, stw_word_overdraft(desk->server->scratch, ledger, ledger->used, over));
    stw_state_put(desk->server->state, STW_PODS, &pod);
}

void stw_finish_release(stw_release *release)
{
    const stw_api_server *server = release->desk.server;
    stw_ledger *ledger = release->desk.ledger;

    STW_EACH (update, release->updates) {
        if (update->obstacle)
            stw_caution(server, "%s %s is counted, though %s", update->name.kind, update->name.key, update->obstacle);
        STW_EACH (member, update->members) {
            const stw_pod *old = stw_state_find(server->state, STW_PODS, member->pod.key);

            /* One that comes may have the name of one that is ending, which must go first. */
            if (!old || member->fate == STW_STAYS || update->is_idle)
                continue;
            stw_refund_pod(ledger, old, server->policy->now);
            stw_release_claims(server, old);
            stw_state_delete(server->state, STW_PODS, member->pod.key);
        }
    }
    STW_EACH (update, release->updates)
        STW_EACH (member, update->members)
            if (member->fate == STW_COMES && !update->is_idle)
                stw_create_pod(&release->desk, member->pod);
    stw_close_ledger(server, ledger);
}
