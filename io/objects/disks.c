#include "io/objects/disks.h"

static const struct {
    const char *field, *named_by;
} sources[] = {
    [STW_AWS_EBS] = {"awsElasticBlockStore", "volumeID"},
    [STW_AZURE_DISK] = {"azureDisk", "diskURI"},
    [STW_CINDER] = {"cinder", "volumeID"},
    [STW_GCE_PD] = {"gcePersistentDisk", "pdName"},
    [STW_ISCSI] = {"iscsi", "iqn"},
    [STW_PORTWORX] = {"portworxVolume", "volumeID"},
    [STW_RBD] = {"rbd", "image"},
};

static void add_source(stw_decoder *decoder, stw_disk_list *disks, stw_disk_source source, stw_value fields)
{
    stw_disk disk = {.name = stw_string_of(decoder->interner, stw_need(fields, sources[source].named_by)),
                     .source = source};

    disk.read_only = stw_boolean_of(stw_get(fields, "readOnly"));
    if (source != STW_RBD) {
        STW_SCRATCH_PUSH(decoder, *disks, disk);
        return;
    }

    stw_str pool = stw_string_or(decoder, stw_get(fields, "pool"), "rbd");
    stw_str image = stw_join(decoder, stw_interned_text(pool), '/', stw_interned_text(disk.name));
    stw_value monitors = stw_need(fields, "monitors");

    if (stw_count_searched(monitors) * stw_size(image) > 64 << 10)
        stw_reject(fields, "the image's name, once for each monitor, is over the limit of 64 KiB");
    STW_EACH_ITEM (monitor, monitors) {
        disk.name = stw_join(decoder, stw_clean_text_of(monitor), '/', stw_interned_text(image));
        STW_SCRATCH_PUSH(decoder, *disks, disk);
    }
}

void stw_collect_disks(stw_decoder *decoder, stw_disk_list *disks, const stw_fields *volume)
{
#pragma GCC unroll 8
    for (size_t source = 0; source < STW_COUNT_OF(sources); source++) {
        stw_value fields = stw_field(volume, sources[source].field);

        if (stw_has_keys(fields))
            add_source(decoder, disks, (stw_disk_source)source, fields);
    }
}
