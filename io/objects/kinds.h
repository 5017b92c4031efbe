/* Each kind's decoder. It fills in a zeroed row that has its key already. */
#pragma once

#include "io/objects/decoder.h"
#include "kernel/state/state.h"

void stw_decode_pod(stw_decoder *decoder, const stw_object *object, stw_pod *pod);
void stw_decode_node(stw_decoder *decoder, const stw_object *object, stw_node *node);
void stw_decode_node_group(stw_decoder *decoder, const stw_object *object, stw_node_group *group);

void stw_decode_namespace(stw_decoder *decoder, const stw_object *object, stw_namespace *row);
void stw_decode_pdb(stw_decoder *decoder, const stw_object *object, stw_pdb *budget);
void stw_decode_priority_class(const stw_object *object, stw_priority_class *row);

void stw_decode_pvc(stw_decoder *decoder, const stw_object *object, stw_pvc *claim);
void stw_decode_volume(stw_decoder *decoder, const stw_object *object, stw_volume *volume);
void stw_decode_storage_class(stw_decoder *decoder, const stw_object *object, stw_storage_class *row);
void stw_decode_csi_node(stw_decoder *decoder, const stw_object *object, stw_csi_node *row);
void stw_decode_csi_driver(const stw_object *object, stw_csi_driver *row);
void stw_decode_storage_capacity(stw_decoder *decoder, const stw_object *object, stw_storage_capacity *row);
void stw_decode_volume_attachment(stw_decoder *decoder, const stw_object *object, stw_volume_attachment *row);

void stw_decode_workload(stw_decoder *decoder, const stw_object *object, stw_kind kind, stw_workload *workload);

/* Gives no name. A pod template needs no such function: it is a pod with a namespace and no key. */
stw_pvc_template stw_decode_pvc_template(stw_decoder *decoder, stw_value claim);
