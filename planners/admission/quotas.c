#include "planners/admission/quotas.h"

#include "planners/admission/device_claims.h"
#include "planners/admission/resources.h"
#include "planners/admission/scopes.h"

#define OF_A_CLASS ".storageclass.storage.k8s.io/"

static const char *const counted_as[STW_KIND_COUNT] = {
    [STW_DEPLOYMENTS] = "count/deployments.apps",
    [STW_REPLICA_SETS] = "count/replicasets.apps",
    [STW_STATEFUL_SETS] = "count/statefulsets.apps",
    [STW_DAEMON_SETS] = "count/daemonsets.apps",
    [STW_JOBS] = "count/jobs.batch",
    [STW_CRON_JOBS] = "count/cronjobs.batch",
};

#define EACH_LINE_OF(line, ledger, space)                                   \
    for (size_t line = STW_MAP_GET(&(ledger)->firsts, space, 0).number - 1; \
         line < (ledger)->lines.count && (ledger)->lines.items[line].quota.namespace_name == (space); line++)

static int64_t amount_called(const stw_amount *amounts, const char *resource)
{
    STW_EACH_OF (each, amounts)
        if (stw_is(each->resource, resource))
            return each->amount;
    return 0;
}

static bool is_native(const char *resource)
{
    return !strcmp(resource, "cpu") || !strcmp(resource, "memory") || !strcmp(resource, "ephemeral-storage");
}

/* -1 for a resource that is not one of pods. */
static int64_t pods_use_of(stw_str resource, const stw_amount *requests, const stw_amount *limits)
{
    if (stw_is(resource, "pods") || stw_is(resource, "count/pods"))
        return 1;
    if (stw_starts_with(resource, "limits."))
        return is_native(resource + strlen("limits.")) ? amount_called(limits, resource + strlen("limits.")) : 0;
    if (stw_starts_with(resource, "requests.") && !stw_is(resource, "requests.storage"))
        return amount_called(requests, resource + strlen("requests."));
    return is_native(resource) || stw_starts_with(resource, "hugepages-") ? amount_called(requests, resource) : -1;
}

/* -1 for a resource that is not one of claims. */
static int64_t claims_use_of(const char *resource, const stw_storage_terms *terms)
{
    const char *mark = strstr(resource, OF_A_CLASS);

    if (mark && ((size_t)(mark - resource) != stw_size(terms->storage_class) ||
                 !stw_starts_with(resource, terms->storage_class ? terms->storage_class : "")))
        return 0;
    resource = mark ? mark + strlen(OF_A_CLASS) : resource;
    if (!strcmp(resource, "persistentvolumeclaims") || !strcmp(resource, "count/persistentvolumeclaims"))
        return 1;
    return !strcmp(resource, "requests.storage") ? terms->size : -1;
}

const stw_charges *stw_charges_of_pod(stw_ledger *ledger, const stw_shape *shape, const stw_pod_details *details)
{
    static const stw_charges none;
    bool is_refused = details->recipe && details->recipe->refusal;

    if (is_refused || !STW_MAP_GET(&ledger->firsts, shape->namespace_name, 0).number)
        return &none;

    stw_map_value *known = STW_MAP_AT(ledger->arena, &ledger->known, shape, details);

    if (known->constant)
        return known->constant;

    stw_charges *charges = known->pointer = STW_NEW(ledger->arena, stw_charges, 1);

    EACH_LINE_OF (index, ledger, shape->namespace_name) {
        const stw_quota_line *line = &ledger->lines.items[index];
        int64_t amount = pods_use_of(line->hard.resource, shape->requests, details->limits);
        int64_t of_claims =
            line->quota.scopes ? 0 : stw_own_claims_use_of(ledger->state, line->hard.resource, shape, details);

        amount = of_claims > 0 ? STW_MAX(amount, 0) + of_claims : amount;
        if (amount > 0 && stw_is_in_scope(&line->quota, shape, details))
            STW_PUSH(ledger->arena, *charges,
                     (stw_charge){(uint32_t)index, stw_is(line->hard.resource, "count/pods"), amount});
    }
    return charges;
}

stw_charges stw_charges_of_claim(const stw_ledger *ledger, stw_str namespace_name, const stw_storage_terms *terms)
{
    stw_charges charges = {0};

    EACH_LINE_OF (index, ledger, namespace_name) {
        int64_t amount = claims_use_of(ledger->lines.items[index].hard.resource, terms);

        if (amount > 0 && !ledger->lines.items[index].quota.scopes)
            STW_PUSH(ledger->arena, charges, (stw_charge){(uint32_t)index, false, amount});
    }
    return charges;
}

stw_charges stw_charges_of_device_claim(const stw_ledger *ledger, const stw_resource_claim *claim)
{
    stw_str namespace_name = stw_namespace_of(ledger->state, claim->key);
    stw_charges charges = {0};

    EACH_LINE_OF (index, ledger, namespace_name) {
        int64_t amount = stw_device_claims_use_of(ledger->state, ledger->lines.items[index].hard.resource, claim->asks);

        if (amount > 0 && !ledger->lines.items[index].quota.scopes)
            STW_PUSH(ledger->arena, charges, (stw_charge){(uint32_t)index, false, amount});
    }
    return charges;
}

stw_charges stw_charges_of_workload(const stw_ledger *ledger, stw_str namespace_name, stw_kind kind)
{
    stw_charges charges = {0};

    EACH_LINE_OF (index, ledger, namespace_name)
        if (counted_as[kind] && stw_is(ledger->lines.items[index].hard.resource, counted_as[kind]))
            STW_PUSH(ledger->arena, charges, (stw_charge){(uint32_t)index, false, 1});
    return charges;
}

static void count(stw_ledger *ledger, stw_charges charges, bool is_stuck)
{
    STW_EACH (charge, charges)
        if (!is_stuck || charge->outlasts_grace)
            ledger->used[charge->line] += STW_MIN(charge->amount, STW_GREATEST_AMOUNT - ledger->used[charge->line]);
}

static bool has_ended(const stw_pod *pod, stw_time now)
{
    return stw_pod_has(pod, STW_POD_TERMINAL) || stw_older_than(pod->details->deleted, pod->details->grace, now);
}

static void count_state(stw_ledger *ledger, const stw_state *state, stw_time now)
{
    STW_EACH_ROW (stw_pod, pod, state, STW_PODS)
        count(ledger, *stw_charges_of_pod(ledger, pod->shape, pod->details), has_ended(pod, now));
    STW_EACH_ROW (stw_pvc, claim, state, STW_PVCS)
        count(ledger, stw_charges_of_claim(ledger, stw_namespace_of(state, claim->key), &claim->terms), false);
    STW_EACH_ROW (stw_resource_claim, claim, state, STW_RESOURCE_CLAIMS)
        if (!claim->owner_uid) /* else its pod has paid */
            count(ledger, stw_charges_of_device_claim(ledger, claim), false);
    for (stw_kind kind = STW_FIRST_WORKLOAD; kind < STW_KIND_COUNT; kind++)
        STW_EACH_ROW (stw_workload, workload, state, kind)
            count(ledger, stw_charges_of_workload(ledger, workload->namespace_name, kind), false);
}

stw_ledger *stw_open_ledger(stw_arena *arena, const stw_state *state, stw_time now)
{
    const void **quotas = stw_state_sorted(arena, state, STW_QUOTAS);
    stw_ledger *ledger = STW_NEW(arena, stw_ledger, 1);

    ledger->arena = arena;
    ledger->state = state;
    for (size_t index = 0; index < stw_state_count(state, STW_QUOTAS); index++) {
        const stw_quota *quota = quotas[index];

        STW_EACH_OF (hard, quota->hard) {
            stw_map_value *first = STW_MAP_AT(arena, &ledger->firsts, quota->namespace_name, 0);

            STW_PUSH(arena, ledger->lines, (stw_quota_line){*quota, *hard});
            first->number = first->number ? first->number : ledger->lines.count;
        }
    }
    ledger->used = STW_NEW(arena, int64_t, ledger->lines.count);
    if (ledger->lines.count)
        count_state(ledger, state, now);
    for (size_t index = 0; index < ledger->lines.count; index++) {
        const stw_quota_line *line = &ledger->lines.items[index];
        const stw_quantity *told = stw_quantity_named(line->quota.used, line->hard.resource);

        ledger->used[index] = STW_MAX(ledger->used[index], told ? told->amount : 0);
    }
    return ledger;
}

void stw_close_ledger(const stw_api_server *server, const stw_ledger *ledger)
{
    for (size_t first = 0, count; first < ledger->lines.count; first += count) {
        stw_quota quota = ledger->lines.items[first].quota;
        stw_quantity *used = STW_COPY(server->scratch, quota.hard, count = STW_LENGTH(quota.hard));

        for (size_t index = 0; index < count; index++)
            used[index].amount = ledger->used[first + index];
        quota.used = STW_INTERN_LIST(server->state->interner, used, count);
        stw_state_put(server->state, STW_QUOTAS, &quota);
    }
}

const stw_charge *stw_pay(const stw_ledger *ledger, int64_t *used, const stw_charges *charges)
{
    STW_EACH (charge, *charges)
        if (charge->amount > ledger->lines.items[charge->line].hard.amount - used[charge->line])
            return charge;
    STW_EACH (charge, *charges)
        used[charge->line] += charge->amount;
    return NULL;
}

void stw_refund(int64_t *used, const stw_charges *charges, bool is_stuck)
{
    STW_EACH (charge, *charges)
        if (!is_stuck || !charge->outlasts_grace)
            used[charge->line] -= STW_MIN(charge->amount, used[charge->line]);
}

void stw_refund_pod(stw_ledger *ledger, const stw_pod *pod, stw_time now)
{
    STW_EACH (charge, *stw_charges_of_pod(ledger, pod->shape, pod->details))
        if (charge->outlasts_grace || !has_ended(pod, now))
            ledger->used[charge->line] -= STW_MIN(charge->amount, ledger->used[charge->line]);
}

const char *stw_word_overdraft(stw_arena *arena, const stw_ledger *ledger, const int64_t *used,
                               const stw_charge *charge)
{
    const stw_quota_line *line = &ledger->lines.items[charge->line];
    stw_str resource = line->hard.resource;

    return stw_format(arena, "ResourceQuota %s has %s of %s %s in use, and no room for %s more", line->quota.key,
                      stw_quantity_text(arena, resource, used[charge->line]),
                      stw_quantity_text(arena, resource, line->hard.amount), resource,
                      stw_quantity_text(arena, resource, charge->amount));
}

static const stw_container_spec *first_silent_on(const stw_api_server *server, const stw_recipe *recipe,
                                                 stw_str resource)
{
    const char *dot = strchr(resource, '.');
    bool is_limit = stw_starts_with(resource, "limits.");
    stw_str bare = is_limit || stw_starts_with(resource, "requests.") ? stw_named(server, dot + 1) : resource;

    if (stw_is(bare, "cpu") || stw_is(bare, "memory"))
        STW_EACH_OF (each, recipe->containers)
            if (!stw_quantity_named(is_limit ? each->limits : each->requests, bare))
                return each;
    return NULL;
}

const char *stw_why_unmetered(const stw_api_server *server, const stw_shape *shape, const stw_pod_details *details,
                              const stw_recipe *recipe)
{
    const char *why = NULL;
    stw_str first = NULL;

    if (recipe->requests || recipe->limits)
        return NULL;
    STW_EACH_ROW (stw_quota, quota, server->state, STW_QUOTAS) {
        if (quota->namespace_name != shape->namespace_name || !stw_is_in_scope(quota, shape, details))
            continue;
        STW_EACH_OF (hard, quota->hard) {
            const stw_container_spec *silent = first_silent_on(server, recipe, hard->resource);

            if (silent && (!first || stw_compare_text(quota->key, first) < 0))
                why = stw_format(server->scratch, "by ResourceQuota %s, container %s must give its %s",
                                 first = quota->key, silent->name, hard->resource);
        }
    }
    return why;
}

static bool is_counted_here(const stw_state *state, stw_str resource)
{
    for (stw_kind kind = 0; kind < STW_KIND_COUNT; kind++)
        if (counted_as[kind] && stw_is(resource, counted_as[kind]))
            return true;
    return pods_use_of(resource, NULL, NULL) >= 0 || claims_use_of(resource, &(stw_storage_terms){0}) >= 0 ||
           stw_device_claims_use_of(state, resource, &(stw_device_claim){0}) >= 0;
}

void stw_warn_of_other_quotas(const stw_api_server *server, const stw_ledger *ledger, stw_str namespace_name)
{
    EACH_LINE_OF (index, ledger, namespace_name) {
        const stw_quota_line *line = &ledger->lines.items[index];

        if (line->hard.amount && ledger->used[index] >= line->hard.amount &&
            !is_counted_here(server->state, line->hard.resource))
            stw_caution(server,
                        "ResourceQuota %s is used up for %s, which is not counted: a release that adds one fails",
                        line->quota.key, line->hard.resource);
    }
}
