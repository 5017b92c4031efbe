/* The tables of what admission and the controllers read. */
#include "io/packed/columns.h"

#define SETTINGS(prefix, part)                                                \
    SAID(prefix "Replicas", stw_conduct, part.replicas, INT32_MAX),           \
        SAID(prefix "Strategy", stw_conduct, part.strategy, STW_ON_DELETE),   \
        SAID(prefix "Surge", stw_conduct, part.surge, INT32_MAX),             \
        SAID(prefix "Unavailable", stw_conduct, part.unavailable, INT32_MAX), \
        SAID(prefix "Partition", stw_conduct, part.partition, INT32_MAX),     \
        SAID(prefix "Suspended", stw_conduct, part.is_suspended, 1)

static const stw_packed_column quantities[] = {
    REQUIRED("resource", stw_quantity, resource, STRINGS),
    INTEGER("amount", stw_quantity, amount, 0, STW_GREATEST_AMOUNT),
};

static const stw_packed_column containers[] = {
    REQUIRED("name", stw_container_spec, name, STRINGS),
    OPTIONAL("requests", stw_container_spec, requests, QUANTITIES),
    OPTIONAL("limits", stw_container_spec, limits, QUANTITIES),
    INTEGER("role", stw_container_spec, role, STW_MAIN_CONTAINER, STW_SIDECAR),
};

static const stw_packed_column limit_items[] = {
    OPTIONAL("min", stw_limit_item, least, QUANTITIES),
    OPTIONAL("max", stw_limit_item, most, QUANTITIES),
    OPTIONAL("default", stw_limit_item, default_limits, QUANTITIES),
    OPTIONAL("defaultRequest", stw_limit_item, default_requests, QUANTITIES),
    OPTIONAL("ratios", stw_limit_item, ratios, QUANTITIES),
    INTEGER("type", stw_limit_item, type, STW_CONTAINER_LIMITS, STW_CLAIM_LIMITS),
};

static const stw_packed_column recipes[] = {
    OPTIONAL("containers", stw_recipe, containers, CONTAINERS),
    OPTIONAL("requests", stw_recipe, requests, QUANTITIES),
    OPTIONAL("limits", stw_recipe, limits, QUANTITIES),
    OPTIONAL("overhead", stw_recipe, overhead, QUANTITIES),
    OPTIONAL("runtimeClass", stw_recipe, runtime_class, STRINGS),
    OPTIONAL("refusal", stw_recipe, refusal, STRINGS),
};

static const stw_packed_column conducts[] = {
    OPTIONAL("kind", stw_conduct, kind, STRINGS),
    OPTIONAL("revision", stw_conduct, revision, STRINGS),
    SETTINGS("said", said),
    INTEGER("digest", stw_conduct, digest, 0, INT64_MAX),
    INTEGER("appliedDigest", stw_conduct, applied_digest, 0, INT64_MAX),
    SETTINGS("applied", applied),
    OPTIONAL("appliedShape", stw_conduct, applied_shape, SHAPES),
    OPTIONAL("appliedDetails", stw_conduct, applied_details, DETAILS),
    SAID("completions", stw_conduct, completions, INT32_MAX),
    COUNT("backoffLimit", stw_conduct, backoff_limit),
    COUNT("succeeded", stw_conduct, succeeded),
    COUNT("failed", stw_conduct, failed),
    FLAGS("flags", stw_conduct, flags, STW_HELM_HOOK),
};

static const stw_packed_column limit_ranges[] = {
    KEY(stw_limit_range),
    REQUIRED("namespace", stw_limit_range, namespace_name, STRINGS),
    OPTIONAL("items", stw_limit_range, items, LIMIT_ITEMS),
};

static const stw_packed_column quotas[] = {
    KEY(stw_quota),
    REQUIRED("namespace", stw_quota, namespace_name, STRINGS),
    OPTIONAL("hard", stw_quota, hard, QUANTITIES),
    OPTIONAL("used", stw_quota, used, QUANTITIES),
    OPTIONAL("scopes", stw_quota, scopes, SELECTORS),
};

static const stw_packed_column runtime_classes[] = {
    KEY(stw_runtime_class),
    OPTIONAL("overhead", stw_runtime_class, overhead, QUANTITIES),
    OPTIONAL("nodeSelector", stw_runtime_class, node_selector, SELECTORS),
    OPTIONAL("tolerations", stw_runtime_class, tolerations, TOLERATIONS),
};

static const stw_packed_column pod_scalers[] = {
    KEY(stw_pod_scaler),
    REQUIRED("targetKind", stw_pod_scaler, target_kind, STRINGS),
    REQUIRED("target", stw_pod_scaler, target, STRINGS),
    COUNT("minReplicas", stw_pod_scaler, least),
    COUNT("maxReplicas", stw_pod_scaler, most),
};

static const stw_packed_column vertical_scalers[] = {
    KEY(stw_vertical_scaler),
    REQUIRED("targetKind", stw_vertical_scaler, target_kind, STRINGS),
    REQUIRED("target", stw_vertical_scaler, target, STRINGS),
    OPTIONAL("recommended", stw_vertical_scaler, recommended, CONTAINERS),
};

const stw_schema stw_release_tables[STW_TABLE_COUNT] = {
    [STW_TABLE_QUANTITIES] = {LISTS("quantities", stw_quantity, quantities), .is_sorted = true},
    [STW_TABLE_CONTAINERS] = {LISTS("containers", stw_container_spec, containers)},
    [STW_TABLE_LIMIT_ITEMS] = {LISTS("limitItems", stw_limit_item, limit_items)},
    [STW_TABLE_RECIPES] = {"recipes", sizeof(stw_recipe), COLUMNS(recipes)},
    [STW_TABLE_CONDUCTS] = {"conducts", sizeof(stw_conduct), COLUMNS(conducts)},
    [STW_VALUE_TABLE_COUNT + STW_LIMIT_RANGES] = {COLUMNS(limit_ranges)},
    [STW_VALUE_TABLE_COUNT + STW_QUOTAS] = {COLUMNS(quotas)},
    [STW_VALUE_TABLE_COUNT + STW_RUNTIME_CLASSES] = {COLUMNS(runtime_classes)},
    [STW_VALUE_TABLE_COUNT + STW_POD_SCALERS] = {COLUMNS(pod_scalers)},
    [STW_VALUE_TABLE_COUNT + STW_VERTICAL_SCALERS] = {COLUMNS(vertical_scalers)},
};
