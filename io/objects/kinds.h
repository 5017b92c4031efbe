/* Each kind's decoder. The table in decode.c says which kind has which. */
#pragma once

#include "io/objects/decoder.h"

/* Fills in `row`, which has the type that STW_KINDS gives the kind, and is zeroed but for its key. */
typedef void stw_kind_decoder(stw_decoder *decoder, const stw_object *object, void *row);

stw_kind_decoder stw_decode_pod, stw_decode_node, stw_decode_node_group, stw_decode_workload;
stw_kind_decoder stw_decode_namespace, stw_decode_pdb, stw_decode_priority_class, stw_decode_service;
stw_kind_decoder stw_decode_scheduler_configuration, stw_decode_custom_workload;
stw_kind_decoder stw_decode_limit_range, stw_decode_quota, stw_decode_runtime_class, stw_decode_pod_scaler;
stw_kind_decoder stw_decode_vertical_scaler;
stw_kind_decoder stw_decode_node_pool, stw_decode_node_claim, stw_decode_instance_type;
stw_kind_decoder stw_decode_config_map, stw_decode_machine_set;
stw_kind_decoder stw_decode_resource_slice, stw_decode_device_class, stw_decode_device_taint_rule;
stw_kind_decoder stw_decode_resource_claim, stw_decode_claim_template;
stw_kind_decoder stw_decode_volcano_group, stw_decode_coscheduling_group, stw_decode_kubernetes_group;
stw_kind_decoder stw_decode_provisioning_request;
stw_kind_decoder stw_decode_pvc, stw_decode_volume, stw_decode_storage_class, stw_decode_csi_node,
    stw_decode_csi_driver, stw_decode_storage_capacity, stw_decode_volume_attachment;

/* Any other ConfigMap is passed over unread. */
bool stw_is_autoscalers_config_map(stw_value object);

/* Reads a claim, or a template of one, but for its name. */
stw_pvc_template stw_decode_pvc_template(stw_decoder *decoder, stw_value claim);
