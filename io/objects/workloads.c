#include "io/objects/applying.h"
#include "io/objects/autoscaler_command.h"
#include "io/objects/conduct.h"
#include "io/objects/digest.h"
#include "io/objects/gangs.h"
#include "io/objects/kinds.h"
#include "io/objects/selectors.h"

static const stw_pvc_template *pvc_templates(stw_decoder *decoder, stw_value of_set, stw_value volumes)
{
    STW_LIST(stw_pvc_template) templates = {0};

    STW_EACH_ITEM (claim, of_set) {
        stw_pvc_template each = stw_decode_pvc_template(decoder, claim);

        each.name = stw_string_or(decoder, stw_get(stw_get(claim, "metadata"), "name"), "");
        STW_SCRATCH_PUSH(decoder, templates, each);
    }
    STW_EACH_ITEM (volume, volumes) {
        stw_value ephemeral = stw_get(volume, "ephemeral");

        if (!stw_present(ephemeral))
            continue;

        stw_pvc_template each = stw_decode_pvc_template(decoder, stw_get(ephemeral, "volumeClaimTemplate"));

        each.name = stw_string_of(decoder->interner, stw_need(volume, "name"));
        each.ephemeral = true;
        STW_SCRATCH_PUSH(decoder, templates, each);
    }
    return STW_INTERN_LIST(decoder->interner, templates.items, templates.count);
}

static const stw_requirement *selector_of(stw_decoder *decoder, const stw_object *object,
                                          const stw_object *pod_template)
{
    stw_value selector = stw_field(&object->spec, "selector");

    if (object->kind == STW_REPLICATION_CONTROLLERS)
        return stw_decode_required_labels(
            decoder, stw_has_keys(selector) ? selector : stw_field(&pod_template->metadata, "labels"));
    if (object->kind == STW_DEPLOYMENTS || object->kind == STW_REPLICA_SETS || object->kind == STW_STATEFUL_SETS ||
        (object->kind == STW_CUSTOM_WORKLOADS && stw_tag_of(selector) == STW_TAG_MAP))
        return stw_decode_selector(decoder, selector);
    return NULL;
}

static stw_pod decode_template(stw_decoder *decoder, const stw_object *workload, stw_value value, stw_object *opened)
{
    stw_pod pod = {0};

    stw_open_object(opened, value);
    opened->namespace_name = workload->namespace_name;
    stw_index_fields(&opened->status, stw_absent(value.tape));
    decoder->is_in_template = true;
    stw_decode_pod(decoder, opened, &pod);
    decoder->is_in_template = false;
    return pod;
}

static stw_value template_of(const stw_object *workload)
{
    return stw_get(stw_spec_with_template(workload), "template");
}

typedef struct {
    stw_decoder *decoder;
    stw_leaves leaves;
    stw_conduct conduct;
} conduct_draft;

/* A field that has been changed since would be put back, so then even the same manifest makes a new template. */
static void read_applied(const stw_object *applied, void *context)
{
    conduct_draft *draft = context;
    stw_object opened;
    stw_pod pod = decode_template(draft->decoder, applied, template_of(applied), &opened);
    stw_leaves leaves = stw_leaves_of(draft->decoder, opened.whole.map);

    draft->conduct.applied = stw_decode_said(applied);
    draft->conduct.applied_shape = pod.shape;
    draft->conduct.applied_details = pod.details;
    if (stw_has_all_leaves(&draft->leaves, &leaves))
        draft->conduct.applied_digest = stw_digest_of(&leaves, true);
}

static stw_conduct start_conduct(stw_decoder *decoder, const stw_object *object)
{
    static const stw_settings_said unsaid = {STW_UNSAID, STW_UNSAID, STW_UNSAID, STW_UNSAID, STW_UNSAID, STW_UNSAID};
    stw_conduct conduct = {.said = unsaid, .applied = unsaid};

    if (object->kind == STW_CUSTOM_WORKLOADS)
        conduct.kind = stw_string_of(decoder->interner, stw_field(&object->whole, "kind"));
    return conduct;
}

static stw_str revision_of(stw_decoder *decoder, const stw_object *object)
{
    if (object->kind == STW_STATEFUL_SETS)
        return stw_string_or(decoder, stw_field(&object->status, "updateRevision"), NULL);
    return stw_label_text_of(decoder,
                             stw_get(stw_field(&object->metadata, "annotations"),
                                     object->kind == STW_DAEMON_SETS ? "deprecated.daemonset.template.generation"
                                                                     : "deployment.kubernetes.io/revision"));
}

static const stw_conduct *conduct_of(stw_decoder *decoder, const stw_object *object, const stw_owner *owner)
{
    conduct_draft draft = {decoder, .conduct = start_conduct(decoder, object)};

    draft.conduct.said = stw_decode_said(object);
    draft.conduct.revision = revision_of(decoder, object);
    stw_decode_policies(object, &draft.conduct);
    if (!owner || !stw_is(owner->kind, "Deployment")) {
        draft.leaves = stw_leaves_of(decoder, template_of(object));
        draft.conduct.digest = stw_digest_of(&draft.leaves, true);
        draft.conduct.applied_digest = stw_digest_of(&draft.leaves, false);
        stw_read_last_applied(decoder, object, read_applied, &draft);
    }
    return stw_intern(decoder->interner, &draft.conduct, sizeof draft.conduct);
}

/* A live workload's pods name their PodGroup themselves. */
static const stw_shape *with_implied_gang(stw_decoder *decoder, const stw_object *object, const stw_shape *written)
{
    if (written->gang || !decoder->manifests_namespace || object->kind == STW_CUSTOM_WORKLOADS)
        return written;

    stw_shape shape = *written;

    shape.gang = stw_decode_implied_gang(decoder, object);
    return stw_intern(decoder->interner, &shape, sizeof shape);
}

void stw_decode_workload(stw_decoder *decoder, const stw_object *object, void *row)
{
    stw_workload *workload = row;
    stw_value of_set = object->kind == STW_STATEFUL_SETS ? object->spec.map : stw_absent(object->spec.map.tape);
    stw_object pod_template;
    stw_pod pod = decode_template(decoder, object, template_of(object), &pod_template);

    workload->shape = with_implied_gang(decoder, object, pod.shape);
    workload->details = pod.details;
    workload->node = pod.node;
    workload->pin = pod.pin;
    workload->namespace_name = object->namespace_name;
    workload->uid = stw_string_or(decoder, stw_field(&object->metadata, "uid"), "");
    workload->owner = stw_decode_controller(decoder, object);
    workload->pvc_templates =
        pvc_templates(decoder, stw_get(of_set, "volumeClaimTemplates"), stw_field(&pod_template.spec, "volumes"));
    workload->selector = selector_of(decoder, object, &pod_template);
    workload->conduct = conduct_of(decoder, object, workload->owner);
    if (object->kind == STW_DEPLOYMENTS)
        workload->autoscaler = stw_decode_autoscaler_command(decoder, stw_field(&pod_template.spec, "containers"));
    workload->replicas = workload->conduct->said.replicas == STW_UNSAID ? 1 : workload->conduct->said.replicas;
    workload->first_ordinal = stw_count_of(stw_get(stw_get(of_set, "ordinals"), "start"), 0);
}

/* An Argo Rollout may leave its count to an autoscaler, as a Deployment does. */
static bool is_countable(const stw_object *object)
{
    stw_value containers = stw_get_if_map(stw_get_if_map(stw_field(&object->spec, "template"), "spec"), "containers");

    return stw_tag_of(containers) == STW_TAG_LIST && (stw_present(stw_field(&object->spec, "replicas")) ||
                                                      stw_equals(stw_field(&object->whole, "kind"), "Rollout"));
}

void stw_decode_custom_workload(stw_decoder *decoder, const stw_object *object, void *row)
{
    if (is_countable(object)) {
        stw_decode_workload(decoder, object, row);
        return;
    }

    stw_workload *workload = row;
    stw_conduct conduct = start_conduct(decoder, object);
    stw_object opened;
    stw_pod nothing = decode_template(decoder, object, stw_absent(object->spec.map.tape), &opened);

    conduct.flags = STW_HAS_NO_PODS_WE_KNOW;
    *workload = (stw_workload){workload->key,
                               object->namespace_name,
                               stw_intern_text(decoder->interner, ""),
                               .shape = nothing.shape,
                               .details = nothing.details,
                               .conduct = stw_intern(decoder->interner, &conduct, sizeof conduct)};
}
