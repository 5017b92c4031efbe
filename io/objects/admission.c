/* The kinds that decide what becomes of a new pod, and how many there are. */
#include "io/objects/amounts.h"
#include "io/objects/constraints.h"
#include "io/objects/kinds.h"
#include "io/objects/selectors.h"

/* The first of these maps that names a resource gives it. */
static const stw_quantity *first_given(stw_decoder *decoder, stw_value item, const char *const *fields, size_t count)
{
    stw_tally tally = {0};

    while (count--)
        stw_tally_read(decoder, &tally, stw_get(item, fields[count]));
    return stw_tally_quantities(decoder, &tally, false);
}

static stw_limit_item limit_item_of(stw_decoder *decoder, stw_value item, stw_limited type)
{
    static const char *const requests[] = {"defaultRequest", "default", "max", "min"};
    stw_tally ratios = {0};

    stw_tally_read(decoder, &ratios, stw_get(item, "maxLimitRequestRatio"));
    return (stw_limit_item){stw_decode_quantities(decoder, stw_get(item, "min")),
                            stw_decode_quantities(decoder, stw_get(item, "max")),
                            type == STW_CONTAINER_LIMITS ? first_given(decoder, item, requests + 1, 2) : NULL,
                            type == STW_CONTAINER_LIMITS ? first_given(decoder, item, requests, 4) : NULL,
                            stw_tally_quantities(decoder, &ratios, true),
                            type};
}

void stw_decode_limit_range(stw_decoder *decoder, const stw_object *object, void *row)
{
    static const char *const types[] = {"Container", "Pod", "PersistentVolumeClaim"};
    stw_limit_range *range = row;
    STW_LIST(stw_limit_item) items = {0};

    STW_EACH_ITEM (item, stw_field(&object->spec, "limits"))
        for (stw_limited type = 0; type < STW_COUNT_OF(types); type++)
            if (stw_equals(stw_get(item, "type"), types[type]))
                STW_SCRATCH_PUSH(decoder, items, limit_item_of(decoder, item, type));
    range->namespace_name = object->namespace_name;
    range->items = STW_INTERN_LIST(decoder->interner, items.items, items.count);
}

static stw_operator scope_operator(stw_value name)
{
    static const char *const names[] = {"In", "NotIn", "Exists", "DoesNotExist"};

    for (stw_operator each = STW_IN; each < STW_COUNT_OF(names); each++)
        if (stw_equals(name, names[each]))
            return each;
    stw_reject_type(name, "In, NotIn, Exists or DoesNotExist");
}

void stw_decode_quota(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_quota *quota = row;
    STW_LIST(stw_requirement) scopes = {0};

    STW_EACH_ITEM (name, stw_field(&object->spec, "scopes"))
        STW_SCRATCH_PUSH(decoder, scopes, (stw_requirement){stw_string_or(decoder, name, ""), NULL, STW_EXISTS});
    STW_EACH_ITEM (each, stw_get(stw_field(&object->spec, "scopeSelector"), "matchExpressions"))
        STW_SCRATCH_PUSH(decoder, scopes,
                         (stw_requirement){stw_string_or(decoder, stw_need(each, "scopeName"), ""),
                                           stw_decode_strings(decoder, stw_get(each, "values")),
                                           scope_operator(stw_need(each, "operator"))});
    quota->namespace_name = object->namespace_name;
    quota->hard = stw_decode_quantities(decoder, stw_field(&object->spec, "hard"));
    quota->used = stw_decode_quantities(decoder, stw_field(&object->status, "used"));
    quota->scopes = STW_INTERN_LIST(decoder->interner, scopes.items, scopes.count);
}

void stw_decode_runtime_class(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_runtime_class *class = row;
    stw_value scheduling = stw_field(&object->whole, "scheduling");

    class->overhead = stw_decode_quantities(decoder, stw_get(stw_field(&object->whole, "overhead"), "podFixed"));
    class->node_selector = stw_decode_required_labels(decoder, stw_get(scheduling, "nodeSelector"));
    class->tolerations = stw_decode_tolerations(decoder, stw_get(scheduling, "tolerations"));
}

static stw_str key_of_target(stw_decoder *decoder, const stw_object *object, stw_value reference)
{
    return stw_join(decoder, stw_interned_text(object->namespace_name), '/',
                    stw_clean_text_of(stw_get(reference, "name")));
}

void stw_decode_pod_scaler(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_pod_scaler *scaler = row;
    stw_value target = stw_field(&object->spec, "scaleTargetRef");

    scaler->target_kind = stw_string_or(decoder, stw_get(target, "kind"), "");
    scaler->target = key_of_target(decoder, object, target);
    scaler->least = stw_count_of(stw_field(&object->spec, "minReplicas"), 1);
    scaler->most = stw_count_of(stw_field(&object->spec, "maxReplicas"), INT32_MAX);
}

void stw_decode_vertical_scaler(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_vertical_scaler *scaler = row;
    stw_value target = stw_field(&object->spec, "targetRef");
    stw_value recommendations = stw_get(stw_field(&object->status, "recommendation"), "containerRecommendations");
    STW_LIST(stw_container_spec) containers = {0};

    stw_count_searched(recommendations);
    STW_EACH_ITEM (each, recommendations)
        STW_SCRATCH_PUSH(decoder, containers,
                         (stw_container_spec){stw_string_or(decoder, stw_get(each, "containerName"), ""),
                                              stw_decode_quantities(decoder, stw_get(each, "target")), NULL,
                                              STW_MAIN_CONTAINER});
    scaler->target_kind = stw_string_or(decoder, stw_get(target, "kind"), "");
    scaler->target = key_of_target(decoder, object, target);
    scaler->recommended = STW_INTERN_LIST(decoder->interner, containers.items, containers.count);
}
