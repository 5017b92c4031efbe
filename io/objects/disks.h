/* The old in-tree disk sources, written in a pod's volume or in a PersistentVolume's spec. */
#pragma once

#include "io/objects/decoder.h"

typedef STW_LIST(stw_disk) stw_disk_list;

/* Adds those that the volume names, in scratch memory. */
void stw_collect_disks(stw_decoder *decoder, stw_disk_list *disks, const stw_fields *volume);
