/* Builds the records of the claims that pods use, and of the volumes that those may get. */
#include "kernel/snapshot/storage.h"

#include "kernel/base/rank.h"
#include "kernel/filters/filter.h"
#include "kernel/snapshot/storage_capacity.h"

/* A free volume that no more models than this can reach is listed under each of them. */
#define FEW_MODELS 8

static const struct {
    const char *provisioner, *driver;
} migrations[STW_RBD + 1] = {
    [STW_AWS_EBS] = {"kubernetes.io/aws-ebs", "ebs.csi.aws.com"},
    [STW_AZURE_DISK] = {"kubernetes.io/azure-disk", "disk.csi.azure.com"},
    [STW_CINDER] = {"kubernetes.io/cinder", "cinder.csi.openstack.org"},
    [STW_GCE_PD] = {"kubernetes.io/gce-pd", "pd.csi.storage.gke.io"},
    [STW_PORTWORX] = {"kubernetes.io/portworx-volume", "pxd.portworx.com"},
};

const char *stw_driver_of_disk(stw_disk_source source)
{
    return (size_t)source < STW_COUNT_OF(migrations) ? migrations[source].driver : NULL;
}

static stw_str driver_of_provisioner(stw_interner *interner, stw_str provisioner)
{
    for (size_t source = 0; source < STW_COUNT_OF(migrations); source++)
        if (migrations[source].provisioner && stw_is(provisioner, migrations[source].provisioner))
            return stw_intern_text(interner, migrations[source].driver);
    return provisioner;
}

static stw_attachment attachment_of(stw_interner *interner, const stw_volume *volume)
{
    if (volume->csi_driver)
        return (stw_attachment){.driver = volume->csi_driver, .handle = volume->handle};
    STW_EACH_OF (disk, volume->disks)
        if (stw_driver_of_disk(disk->source))
            return (stw_attachment){.driver = stw_intern_text(interner, stw_driver_of_disk(disk->source)),
                                    .handle = disk->name};
    return (stw_attachment){0};
}

bool stw_can_hold(const stw_volume *volume, const stw_pvc *claim)
{
    const stw_storage_terms *offered = &volume->terms, *wanted = &claim->terms;

    return stw_storage_class_of(offered) == stw_storage_class_of(wanted) && offered->size >= wanted->size &&
           offered->volume_mode == wanted->volume_mode && offered->attributes_class == wanted->attributes_class &&
           !(volume->flags & STW_VOLUME_TERMINATING);
}

static stw_volume_record *draft_volume_record(stw_builder *builder, const stw_volume *volume)
{
    stw_volume_record *record = STW_NEW(builder->arena, stw_volume_record, 1);

    *record =
        (stw_volume_record){volume, .attachment = attachment_of(builder->state->interner, volume), .rank = STW_NONE};
    return record;
}

static stw_volume_record *with_its_nodes(stw_builder *builder, stw_volume_record *record)
{
    record->affinity = stw_nodes_matching(&builder->index, record->volume->node_affinity, false);
    record->zones = stw_nodes_in_zones(builder, record->volume->labels);
    return record;
}

static void file_under(stw_arena *arena, stw_map *lists, uintptr_t key, const stw_volume_record *record)
{
    stw_map_value *known = STW_MAP_AT(arena, lists, key, 0);

    if (!known->pointer)
        known->pointer = STW_NEW(arena, stw_volume_records, 1);

    stw_volume_records *list = known->pointer;

    STW_PUSH(arena, *list, record);
}

static void shelve(stw_builder *builder, stw_volume_record *record)
{
    stw_map_value *known =
        STW_MAP_AT(builder->arena, &builder->shelves, stw_storage_class_of(&record->volume->terms), 0);

    if (!known->pointer)
        known->pointer = STW_NEW(builder->arena, stw_volume_shelf, 1);

    stw_volume_shelf *shelf = known->pointer;

    record->rank = (uint32_t)builder->snapshot->storage.free_volumes++;
    STW_PUSH(builder->arena, shelf->all, record);
    STW_PUSH(builder->arena, shelf->sizes, record->volume->terms.size);
    if (record->affinity->size > FEW_MODELS) {
        STW_PUSH(builder->arena, shelf->widespread, record);
        return;
    }
    for (size_t word = record->affinity->first; word < record->affinity->end; word++)
        STW_EACH_BIT (model, stw_set_word(record->affinity, word), 64 * word)
            file_under(builder->arena, &shelf->local, model, record);
}

static bool is_on_offer(const stw_state *state, const stw_volume *volume)
{
    if (!volume->claim)
        return volume->flags & STW_VOLUME_AVAILABLE;

    const stw_pvc *claim = stw_state_find(state, STW_PVCS, volume->claim);

    return claim && !claim->volume && (!volume->claim_uid || volume->claim_uid == claim->uid) &&
           stw_can_hold(volume, claim);
}

/* By class, and there by size and name. */
static stw_ranking rank_volumes(stw_arena *arena, stw_volume_record *const *records, size_t count)
{
    stw_ranking ranking = {0};
    stw_map classes = {0};

    for (uint32_t index = 0; index < count; index++)
        STW_PUSH(arena, ranking, (stw_ranked){(uint64_t)records[index]->volume->terms.size, index});
    stw_rank(arena, &ranking);
    STW_EACH (each, ranking) {
        size_t *number =
            &STW_MAP_AT(arena, &classes, stw_storage_class_of(&records[each->id]->volume->terms), 0)->number;

        each->key = *number = *number ? *number : classes.count;
    }
    stw_rank(arena, &ranking);
    return ranking;
}

static void shelve_volumes(stw_builder *builder)
{
    const void **volumes = stw_state_sorted(builder->arena, builder->state, STW_VOLUMES);
    stw_volume_record **offered =
        STW_NEW(builder->arena, stw_volume_record *, stw_state_count(builder->state, STW_VOLUMES));
    size_t count = 0;

    for (size_t index = 0; index < stw_state_count(builder->state, STW_VOLUMES); index++)
        if (is_on_offer(builder->state, volumes[index]))
            offered[count++] = with_its_nodes(builder, draft_volume_record(builder, volumes[index]));

    stw_ranking ranking = rank_volumes(builder->arena, offered, count);

    STW_EACH (each, ranking) {
        stw_volume_record *record = offered[each->id];

        if (record->volume->claim)
            file_under(builder->arena, &builder->reservations, (uintptr_t)record->volume->claim, record);
        else
            shelve(builder, record);
    }
    builder->has_shelves = true;
}

static const stw_node_set *nodes_that_provision(stw_builder *builder, const stw_storage_class *class)
{
    if (!class->provisioner || stw_is(class->provisioner, "kubernetes.io/no-provisioner"))
        return builder->index.sets.none;
    return stw_nodes_matching(&builder->index, class->allowed_topologies, false);
}

static const stw_storage_class *class_of(const stw_builder *builder, const stw_pvc *claim)
{
    return stw_state_find(builder->state, STW_STORAGE_CLASSES, stw_storage_class_of(&claim->terms));
}

static void find_choices(stw_builder *builder, stw_pvc_record *record)
{
    const stw_storage_class *class = class_of(builder, record->claim);

    if (!builder->has_shelves)
        shelve_volumes(builder);

    const stw_volume_records *reserved = STW_MAP_GET(&builder->reservations, record->claim->key, 0).pointer;

    record->number = (uint32_t)builder->snapshot->storage.waiting.count;
    STW_PUSH(builder->arena, builder->snapshot->storage.waiting, record);
    record->reserved = reserved ? *reserved : (stw_volume_records){0};
    record->shelf = STW_MAP_GET(&builder->shelves, class->key, 0).pointer;
    record->provisionable = nodes_that_provision(builder, class);
    record->with_capacity = stw_nodes_with_capacity(builder, class, record->claim->terms.size);
    record->pools = record->claim->selected_node ? NULL : stw_pools_of(builder, class);
}

/* All but its sets of nodes, and its choices. */
static stw_pvc_record *draft_claim_record(stw_builder *builder, const stw_pvc *claim)
{
    stw_pvc_record *record = STW_NEW(builder->arena, stw_pvc_record, 1);
    const stw_storage_class *class = class_of(builder, claim);
    const stw_volume *volume = stw_state_find(builder->state, STW_VOLUMES, claim->volume);

    record->claim = claim;
    record->volume = volume ? draft_volume_record(builder, volume) : NULL;
    record->is_bound = claim->volume && claim->flags & STW_PVC_BIND_COMPLETED;
    record->is_waiting = !claim->volume && class && class->waits_for_consumer;
    if (class && !volume)
        record->attachment =
            (stw_attachment){driver_of_provisioner(builder->state->interner, class->provisioner), claim->key, true};
    return record;
}

void stw_look_up_pvcs(stw_builder *builder, stw_class *class)
{
    STW_EACH_OF (use, class->details->pvcs) {
        const stw_pvc *claim = stw_state_find(builder->state, STW_PVCS, use->claim);
        stw_constraints *constraints = stw_constraints_of(builder, class);

        STW_PUSH(builder->arena, constraints->pvcs, claim ? draft_claim_record(builder, claim) : NULL);
    }
}

/* The first draft of a claim becomes the record that all its users share. */
static const stw_pvc_record *claim_record(stw_builder *builder, stw_pvc_record *draft)
{
    stw_map_value *known = STW_MAP_AT(builder->arena, &builder->pvcs, draft->claim, 0);

    if (known->pointer)
        return known->pointer;
    known->pointer = draft;
    if (draft->volume)
        with_its_nodes(builder, (stw_volume_record *)draft->volume);
    if (draft->is_waiting)
        find_choices(builder, draft);
    return draft;
}

static bool is_on_a_node(const stw_census *census, const stw_class *class)
{
    stw_pod_id pod = stw_pod_named(census, class->first_pod);

    return pod != STW_NONE && census->pods[pod]->node;
}

/* An ephemeral volume goes with its pod, and the replacement gets a new one wherever it lands. A move binds no claim,
 * so a volume that would use up reported capacity still holds its pod. */
static const stw_pvc_record *made_anew(stw_builder *builder, const stw_pvc_record *record)
{
    const stw_storage_class *class = class_of(builder, record->claim);

    if (!record->volume || !class || !class->waits_for_consumer || stw_size(record->claim->selector) ||
        stw_tracks_capacity(builder, class) || !nodes_that_provision(builder, class)->size)
        return record;

    stw_pvc_record *anew = STW_COPY(builder->arena, record, 1);
    stw_volume_record *volume = STW_COPY(builder->arena, record->volume, 1);

    volume->affinity = nodes_that_provision(builder, class);
    anew->volume = volume;
    return anew;
}

void stw_resolve_pvcs(stw_builder *builder, stw_class *class)
{
    STW_EACH_OF (use, class->details->pvcs) {
        const stw_pvc_record **record = &class->constraints->pvcs.items[use - class->details->pvcs];

        if (!*record)
            continue;
        *record = claim_record(builder, (stw_pvc_record *)*record);
        if (use->owner_uid && class->is_placeable && is_on_a_node(builder->snapshot->census, class))
            *record = made_anew(builder, *record);
    }
}

static void note_attachment(stw_builder *builder, const stw_volume_attachment *row, const stw_map *models)
{
    const stw_volume *volume = stw_state_find(builder->state, STW_VOLUMES, row->volume);
    stw_attach_point *point = STW_MAP_GET(models, row->node, 0).pointer;
    stw_attachment attachment = volume ? attachment_of(builder->state->interner, volume) : (stw_attachment){0};

    if (point && attachment.driver)
        STW_PUSH(builder->arena, point->attached,
                 (stw_attachment){.driver = row->attacher, .handle = attachment.handle});
}

void stw_find_attach_points(stw_builder *builder)
{
    stw_snapshot *snapshot = builder->snapshot;
    stw_map limited = {0};

    if (!stw_state_count(builder->state, STW_CSI_NODES))
        return;

    stw_attach_point *points = STW_NEW(builder->arena, stw_attach_point, snapshot->model_count);

    for (size_t model = 0; model < snapshot->model_count; model++) {
        stw_str name = snapshot->models[model]->key;
        stw_str owner =
            model < snapshot->node_count ? name : snapshot->templates.items[model - snapshot->node_count].csi_node;
        const stw_csi_node *csi_node = stw_state_find(builder->state, STW_CSI_NODES, owner);

        if (csi_node && csi_node->limits) {
            points[model].limits = csi_node->limits;
            STW_MAP_AT(builder->arena, &limited, name, 0)->pointer = &points[model];
        }
    }
    STW_EACH_ROW (stw_volume_attachment, row, builder->state, STW_VOLUME_ATTACHMENTS)
        note_attachment(builder, row, &limited);
    snapshot->storage.attach_points = limited.count ? points : NULL;
}
