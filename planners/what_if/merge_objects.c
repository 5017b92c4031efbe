/* Applying the kinds that make no pods. What a controller or the API server has written stays. */
#include "planners/what_if/merge.h"

static void apply_namespace(const stw_api_server *server, const stw_namespace *live, stw_namespace manifest)
{
    if (live)
        manifest.labels = stw_merged_labels(server, live->labels, live->applied_labels, manifest.labels);
    stw_state_put(server->state, STW_NAMESPACES, &manifest);
}

/* A budget that is left with no status gets one with all the others: see budgets.h. */
static void apply_budget(const stw_api_server *server, const stw_pdb *live, stw_pdb manifest)
{
    bool is_unrecorded = live && live->min_available == STW_UNSAID && live->max_unavailable == STW_UNSAID;

    if (live && !is_unrecorded && live->selector == manifest.selector &&
        live->min_available == manifest.min_available && live->max_unavailable == manifest.max_unavailable) {
        uint16_t always_evicts_unhealthy = manifest.always_evicts_unhealthy;

        manifest = *live;
        manifest.always_evicts_unhealthy = always_evicts_unhealthy;
    }
    stw_state_put(server->state, STW_PDBS, &manifest);
}

static void apply_quota(const stw_api_server *server, const stw_quota *live, stw_quota manifest)
{
    manifest.used = live && live->scopes == manifest.scopes ? live->used : NULL;
    stw_state_put(server->state, STW_QUOTAS, &manifest);
}

/* A new one is the newest, which decides among several defaults. */
static void apply_storage_class(const stw_api_server *server, const stw_storage_class *live, stw_storage_class manifest)
{
    manifest.created = live ? live->created : INT64_MAX;
    stw_state_put(server->state, STW_STORAGE_CLASSES, &manifest);
}

/* Likewise among the classes that serve one extended resource. */
static void apply_device_class(const stw_api_server *server, const stw_device_class *live, stw_device_class manifest)
{
    manifest.created = live ? live->created : INT64_MAX;
    stw_state_put(server->state, STW_DEVICE_CLASSES, &manifest);
}

static void apply_claim_template(const stw_api_server *server, const stw_claim_template *live,
                                 const stw_claim_template *manifest)
{
    if (!live)
        stw_state_put(server->state, STW_CLAIM_TEMPLATES, manifest);
    else if (live->asks != manifest->asks)
        stw_caution(server, "ResourceClaimTemplate %s would be refused: its spec cannot change", live->key);
}

static void apply_volume(const stw_api_server *server, const stw_volume *live, stw_volume manifest)
{
    manifest.flags |= manifest.claim_uid ? 0 : STW_VOLUME_AVAILABLE;
    if (!live)
        stw_state_put(server->state, STW_VOLUMES, &manifest);
}

static void apply_node_pool(const stw_api_server *server, const stw_node_pool *live, stw_node_pool manifest)
{
    if (live) {
        manifest.flags |= live->flags & (STW_POOL_TERMINATING | STW_POOL_UNREADY);
        manifest.hash = live->hash;
        manifest.hash_version = live->hash_version;
        if (manifest.labels != live->labels || manifest.taints != live->taints)
            stw_caution(
                server,
                "NodePool %s gets other labels or taints, so Karpenter will replace its nodes; that is not planned",
                manifest.key);
    }
    stw_state_put(server->state, STW_NODE_POOLS, &manifest);
}

static void apply_object(const stw_api_server *server, stw_kind kind, const void *row)
{
    const void *live = stw_state_find(server->state, kind, *(const stw_str *)row);

    switch (kind) {
    case STW_NAMESPACES:
        apply_namespace(server, live, *(const stw_namespace *)row);
        break;
    case STW_PDBS:
        apply_budget(server, live, *(const stw_pdb *)row);
        break;
    case STW_QUOTAS:
        apply_quota(server, live, *(const stw_quota *)row);
        break;
    case STW_STORAGE_CLASSES:
        apply_storage_class(server, live, *(const stw_storage_class *)row);
        break;
    case STW_VOLUMES:
        apply_volume(server, live, *(const stw_volume *)row);
        break;
    case STW_DEVICE_CLASSES:
        apply_device_class(server, live, *(const stw_device_class *)row);
        break;
    case STW_CLAIM_TEMPLATES:
        apply_claim_template(server, live, row);
        break;
    case STW_NODE_POOLS:
        apply_node_pool(server, live, *(const stw_node_pool *)row);
        break;
    default:
        stw_state_put(server->state, kind, row);
    }
}

void stw_apply_other_objects(const stw_api_server *server, const stw_state *manifests)
{
    for (stw_kind kind = 0; kind < STW_FIRST_WORKLOAD; kind++) {
        const void **rows = stw_state_sorted(server->scratch, manifests, kind);
        bool is_applied_later = kind == STW_PODS || kind == STW_PVCS || kind == STW_RESOURCE_CLAIMS;

        for (size_t index = 0; !is_applied_later && index < stw_state_count(manifests, kind); index++)
            apply_object(server, kind, rows[index]);
    }
}

static void apply_device_claim(stw_claim_desk *desk, const stw_resource_claim *manifest)
{
    const stw_api_server *server = desk->server;
    const stw_resource_claim *live = stw_state_find(server->state, STW_RESOURCE_CLAIMS, manifest->key);
    stw_resource_claim fresh = {manifest->key, manifest->owner_uid, manifest->asks, .allocated_at = STW_NO_TIME};
    stw_charges charges = live ? (stw_charges){0} : stw_charges_of_device_claim(desk->ledger, &fresh);
    const stw_charge *excess = stw_pay(desk->ledger, desk->ledger->used, &charges);

    if (excess || (live && live->asks != fresh.asks))
        stw_caution(server, "ResourceClaim %s would be refused: %s", fresh.key,
                    excess ? stw_word_overdraft(server->scratch, desk->ledger, desk->ledger->used, excess)
                           : "its spec cannot change");
    else if (!live)
        stw_state_put(server->state, STW_RESOURCE_CLAIMS, &fresh);
}

void stw_apply_claims(stw_claim_desk *desk, const stw_state *manifests)
{
    const stw_api_server *server = desk->server;
    const void **rows = stw_state_sorted(server->scratch, manifests, STW_PVCS);

    for (size_t index = 0; index < stw_state_count(manifests, STW_PVCS); index++) {
        const stw_pvc *claim = rows[index];
        const char *why = stw_state_find(server->state, STW_PVCS, claim->key) ? NULL : stw_admit_claim(desk, *claim);

        if (why)
            stw_caution(server, "PersistentVolumeClaim %s would be refused: %s", claim->key, why);
    }
    rows = stw_state_sorted(server->scratch, manifests, STW_RESOURCE_CLAIMS);
    for (size_t index = 0; index < stw_state_count(manifests, STW_RESOURCE_CLAIMS); index++)
        apply_device_claim(desk, rows[index]);
}
