#include "planners/what_if/requests.h"

#include "kernel/base/quantity.h"
#include "kernel/state/matching.h"
#include "planners/admission/limit_ranges.h"
#include "planners/reasons/warnings.h"
#include "planners/scene/nodes.h"
#include "planners/what_if/resize.h"

typedef STW_LIST(stw_container_spec) container_list;

static bool is_scaled_by_an_hpa(const stw_state *state, stw_workload_name name)
{
    STW_EACH_ROW (stw_pod_scaler, scaler, state, STW_POD_SCALERS)
        if (scaler->target == name.key && scaler->target_kind == name.kind)
            return true;
    return false;
}

static const stw_recipe *recipe_of(const stw_named_workload *workload)
{
    return workload->live.exists ? workload->live.workload.details->recipe : NULL;
}

/* Those of its template, with their defaults. None if the input has only its pods. */
static container_list containers_of(const stw_api_server *server, const stw_named_workload *workload)
{
    const stw_recipe *recipe = recipe_of(workload);
    const stw_container_spec *all =
        recipe ? stw_with_defaults(server, workload->live.workload.namespace_name, recipe->containers) : NULL;

    return (container_list){STW_COPY(server->scratch, all, STW_LENGTH(all)), STW_LENGTH(all), STW_LENGTH(all)};
}

static const stw_quantity *with_amount(const stw_api_server *server, const stw_quantity *list, stw_quantity amount)
{
    return stw_combine(server, STW_INTERN_RECORD(server, amount), STW_FIRST_ONE, list);
}

static int64_t scaled(int64_t amount, int64_t numerator, int64_t denominator)
{
    __int128 exact = (__int128)amount * numerator / denominator;

    return (int64_t)STW_MIN(exact, STW_GREATEST_AMOUNT);
}

/* A limit rises to the request. With `keeps_ratio` it moves along, as under a VerticalPodAutoscaler. */
static void set_request(const stw_api_server *server, stw_container_spec *container, stw_quantity request,
                        bool keeps_ratio)
{
    int64_t old = stw_amount_of(container->requests, request.resource);
    int64_t limit = stw_amount_of(container->limits, request.resource);
    int64_t moved = keeps_ratio && old ? scaled(limit, request.amount, old) : limit;

    container->requests = with_amount(server, container->requests, request);
    if (limit)
        container->limits =
            with_amount(server, container->limits, (stw_quantity){request.resource, STW_MAX(moved, request.amount)});
}

static stw_quantity parse_request(const stw_api_server *server, const char *text, const char *item)
{
    size_t length = strcspn(item, ","), name_length = strcspn(item, ":,");
    stw_str resource = stw_intern(server->state->interner, item, name_length);
    stw_thousandths quantity;

    if (item[name_length] != ':' ||
        stw_parse_quantity(item + name_length + 1, length - name_length - 1, &quantity) != STW_QUANTITY_READ)
        stw_fail("--requests %s: expected RESOURCE:AMOUNT, such as cpu:200m, and found \"%.*s\"", text, (int)length,
                 item);
    if (!stw_is(resource, "cpu") && !stw_is(resource, "memory") && !stw_is(resource, "ephemeral-storage"))
        stw_fail("--requests %s: the resource must be cpu, memory or ephemeral-storage, not \"%s\"", text, resource);
    quantity = stw_is(resource, "cpu") ? quantity : stw_whole_units(quantity);
    if (quantity > STW_GREATEST_AMOUNT)
        stw_fail("--requests %s: that much %s is past the limit", text, resource);
    return (stw_quantity){resource, (int64_t)quantity};
}

/* The containers share a pod's total as they did before. If none asked for any, the last does now. */
static void share_out(const stw_api_server *server, container_list *containers, stw_quantity total)
{
    const stw_container_spec *before = STW_INTERN_LIST(server->state->interner, containers->items, containers->count);
    int64_t old = stw_amount_of(stw_total_requests(server, before), total.resource);

    STW_EACH (each, *containers) {
        int64_t own = stw_amount_of(each->requests, total.resource);

        if (own || (!old && each == &containers->items[containers->count - 1]))
            set_request(server, each,
                        (stw_quantity){total.resource, old ? scaled(own, total.amount, old) : total.amount}, false);
    }
}

static void resize_as_typed(stw_resizer *resizer, const char *text)
{
    const stw_api_server *server = resizer->server;
    const char *slash = strchr(text, '/'), *equals = strchr(text, '=');
    stw_kind kind = stw_kind_spelt(text);
    const stw_quantity *totals = NULL;

    if (!slash || !equals || equals < slash || !memchr(slash + 1, '/', (size_t)(equals - slash - 1)))
        stw_fail("--requests %s: expected KIND/NAMESPACE/NAME=cpu:200m,memory:1Gi, or " STW_RECOMMENDED, text);
    if (!stw_is_workload_kind(kind))
        stw_fail("--requests %s: the kind must be Deployment, StatefulSet, DaemonSet, ReplicaSet, "
                 "ReplicationController, Job or CronJob",
                 text);
    for (const char *separator = equals; *separator; separator += 1 + strcspn(separator + 1, ","))
        totals = with_amount(server, totals, parse_request(server, text, separator + 1 + strspn(separator + 1, " ")));

    stw_named_workload workload =
        stw_find_workload(&(stw_registry){.server = server}, "--requests", kind,
                          stw_format(server->scratch, "%.*s", (int)(equals - slash - 1), slash + 1));
    container_list containers = containers_of(server, &workload);

    STW_EACH_OF (total, totals)
        share_out(server, &containers, *total);
    if (is_scaled_by_an_hpa(server->state, workload.name))
        stw_caution(server, "%s %s has a HorizontalPodAutoscaler, which may answer other requests with other replicas",
                    workload.name.kind, workload.name.key);
    stw_resize(resizer, kind, &workload,
               (stw_sizing){STW_INTERN_LIST(server->state->interner, containers.items, containers.count), totals});
}

/* Returns the requests of the containers that only the recommendation shows, such as a webhook's sidecar. */
static container_list take_recommendation(const stw_api_server *server, container_list *containers,
                                          const stw_vertical_scaler *scaler, bool may_lower)
{
    container_list others = {0};

    STW_EACH_OF (recommended, scaler->recommended) {
        stw_container_spec *own = NULL;

        STW_EACH (each, *containers)
            own = each->name == recommended->name ? each : own;
        if (!own)
            STW_PUSH(server->scratch, others, *recommended);
        STW_EACH_OF (request, own ? recommended->requests : NULL)
            if (may_lower || request->amount > stw_amount_of(own->requests, request->resource))
                set_request(server, own, *request, true);
    }
    return others;
}

static const stw_quantity *overhead_of(const stw_api_server *server, const stw_recipe *recipe)
{
    const stw_runtime_class *class = recipe && recipe->runtime_class
                                         ? stw_state_find(server->state, STW_RUNTIME_CLASSES, recipe->runtime_class)
                                         : NULL;

    return class ? class->overhead : recipe ? recipe->overhead : NULL;
}

/* Of `totals`, the resources that the recommendation names, and that each of the other containers is known to ask. */
static const stw_quantity *known_part(const stw_api_server *server, const stw_quantity *totals,
                                      const stw_vertical_scaler *scaler, const container_list *others)
{
    const stw_quantity *known = NULL;

    STW_EACH_OF (named, stw_total_requests(server, scaler->recommended)) {
        bool is_known = true;

        STW_EACH (other, *others)
            is_known &= stw_quantity_named(other->requests, named->resource) != NULL;
        if (is_known)
            known = with_amount(server, known, (stw_quantity){named->resource, stw_amount_of(totals, named->resource)});
    }
    return known;
}

/* The workloads that do not get what is recommended, by the cause. */
typedef struct {
    stw_names unclear, scaled;
} exceptions;

static void resize_as_recommended(stw_resizer *resizer, stw_registry *registry, const stw_vertical_scaler *scaler,
                                  exceptions *except)
{
    const stw_api_server *server = resizer->server;
    stw_interner *interner = server->state->interner;
    stw_kind kind = stw_kind_named(scaler->target_kind, stw_size(scaler->target_kind));
    stw_named_workload workload = {.name = {scaler->target_kind, scaler->target}};

    kind = stw_is_workload_kind(kind) ? kind : STW_CUSTOM_WORKLOADS;
    workload.live = stw_look_up(registry, kind, workload.name);

    bool has_hpa = is_scaled_by_an_hpa(server->state, workload.name);
    const stw_recipe *recipe = recipe_of(&workload);
    container_list containers = containers_of(server, &workload);
    container_list others = take_recommendation(server, &containers, scaler, !has_hpa);
    stw_pod_list pods = stw_all_pods_of(server->scratch, &workload.live);
    stw_sizing sizing = {STW_INTERN_LIST(interner, containers.items, containers.count), overhead_of(server, recipe)};
    bool is_clear = !recipe || !recipe->requests;

    sizing.totals = stw_combine(server, sizing.totals, STW_SUM, stw_total_requests(server, sizing.containers));
    STW_EACH (other, others)
        sizing.totals = stw_combine(server, sizing.totals, STW_SUM, other->requests);
    STW_EACH (pod, pods) {
        is_clear &= pod->shape->containers == (int64_t)(containers.count + others.count);
        sizing.totals = stw_combine(server, sizing.totals, STW_GREATER_ONE, has_hpa ? pod->shape->requests : NULL);
    }
    sizing.totals = known_part(server, sizing.totals, scaler, &others);
    if (!is_clear || has_hpa)
        STW_PUSH(server->scratch, *(is_clear ? &except->scaled : &except->unclear), scaler->key);
    if (is_clear)
        stw_resize(resizer, kind, &workload, sizing);
}

static void warn_of(const stw_api_server *server, const stw_names *scalers, const char *which, const char *effect)
{
    if (scalers->count)
        STW_PUSH(server->scratch, *server->warnings,
                 stw_word_warning(server->scratch, scalers->count, scalers->items[0], "VerticalPodAutoscaler", which,
                                  effect));
}

/* Of several with one target, the first by name counts. */
static void resize_all_as_recommended(stw_resizer *resizer)
{
    const stw_api_server *server = resizer->server;
    const void **scalers = stw_state_sorted(server->scratch, server->state, STW_VERTICAL_SCALERS);
    stw_registry registry = {.server = server};
    stw_map targets = {0};
    exceptions except = {0};

    for (size_t index = 0; index < stw_state_count(server->state, STW_VERTICAL_SCALERS); index++) {
        const stw_vertical_scaler *scaler = scalers[index];

        if (scaler->recommended &&
            !STW_MAP_AT(server->scratch, &targets, scaler->target_kind, scaler->target)->number++)
            resize_as_recommended(resizer, &registry, scaler, &except);
    }
    if (!targets.count)
        stw_caution(server,
                    "no VerticalPodAutoscaler of the input has a recommendation, so no requests are recommended");
    warn_of(server, &except.unclear,
            "whose pods have other containers than it and their template show, or requests of their own",
            "such pods keep their requests");
    warn_of(server, &except.scaled, "whose workload also has a HorizontalPodAutoscaler",
            "such requests are raised but not lowered, since that could add replicas");
}

stw_resized stw_change_requests(const stw_api_server *server, const stw_texts *texts)
{
    stw_resizer resizer = {server, .ledger = stw_open_ledger(server->scratch, server->state, server->policy->now)};

    if (stw_is_listed(texts, STW_RECOMMENDED))
        resize_all_as_recommended(&resizer);
    STW_EACH (text, *texts)
        if (strcmp(*text, STW_RECOMMENDED) != 0)
            resize_as_typed(&resizer, *text);
    stw_finish_resizing(&resizer);
    return resizer.resized;
}
