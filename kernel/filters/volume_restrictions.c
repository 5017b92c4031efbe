/* Inline disks that two pods of a node cannot share, and ReadWriteOncePod claims, which no two pods can. */
#include "kernel/filters/conflicts.h"

static const char any_user, writer, claim_user;

static bool is_restricted(const stw_disk *disk)
{
    return disk->source == STW_AWS_EBS || disk->source == STW_GCE_PD || disk->source == STW_ISCSI ||
           disk->source == STW_RBD;
}

static bool wants_it_alone(const stw_disk *disk)
{
    return disk->source == STW_AWS_EBS || !disk->read_only;
}

static uintptr_t disk_key(stw_builder *builder, const stw_disk *disk)
{
    return STW_TOKEN(builder, disk->name, disk->source);
}

static bool is_exclusive(const stw_class *class, const stw_pvc_use *use)
{
    const stw_pvc_record *record = class->constraints->pvcs.items[use - class->details->pvcs];

    return !use->owner_uid && record && record->claim->terms.access_modes & STW_READ_WRITE_ONCE_POD;
}

static stw_traits prepare(stw_builder *builder, stw_class *class)
{
    STW_EACH_OF (disk, class->shape->disks)
        if (is_restricted(disk))
            stw_add_conflict(builder, class, wants_it_alone(disk) ? &any_user : &writer, disk_key(builder, disk), NULL,
                             STW_DISK_IN_USE);
    STW_EACH_OF (use, class->details->pvcs)
        if (is_exclusive(class, use))
            stw_add_conflict(builder, class, &claim_user, (uintptr_t)use->claim, stw_cluster_topology(&builder->index),
                             STW_PVC_IN_USE);
    return stw_traits_of_conflicts(builder, class, STW_VOLUME_RESTRICTIONS);
}

static void enlist(stw_builder *builder, stw_class *class)
{
    STW_EACH_OF (disk, class->shape->disks) {
        stw_count_in(builder, class, &any_user, disk_key(builder, disk));
        if (wants_it_alone(disk))
            stw_count_in(builder, class, &writer, disk_key(builder, disk));
    }
    STW_EACH_OF (use, class->details->pvcs)
        if (is_exclusive(class, use))
            stw_count_in(builder, class, &claim_user, (uintptr_t)use->claim);
}

static stw_refusal test(const stw_simulation *sim, const stw_class *class, stw_node_id node)
{
    return stw_first_conflict(sim, class, node, STW_VOLUME_RESTRICTIONS);
}

const stw_filter stw_volume_restrictions = {"VolumeRestrictions", .prepare = prepare, .enlist = enlist, .test = test,
                                            .same_on_model = stw_same_on_any_model};
