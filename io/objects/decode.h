/* From one Kubernetes object to its row, whatever the format. */
#pragma once

#include "io/objects/decoder.h"
#include "kernel/state/state.h"

/* The key of a KubeSchedulerConfiguration, which has no name. */
#define STW_SCHEDULER_KEY "kube-scheduler"

/* Room for a row of any kind. */
#define STW_ROW_MEMBER(constant, name, row) row of_##constant;
typedef union {
    stw_str key;
    STW_KINDS(STW_ROW_MEMBER)
} stw_row;

/* STW_KIND_COUNT for a kind that we don't use, such as another API group's of the same name. */
stw_kind stw_kind_in_api(stw_text api_version, stw_text name);

/* Whether several of our kinds have this name, and the apiVersion names no group. */
bool stw_is_ambiguous(stw_text api_version, stw_text name);

bool stw_is_namespaced(stw_kind kind);

/* Gives only the key, which is enough to delete by. For both of these, only the object's `whole` need be set. */
stw_str stw_decode_key(stw_decoder *decoder, stw_kind kind, stw_object *object);

/* The key is set first, so it is there even if the rest fails. */
void stw_decode_row(stw_decoder *decoder, stw_kind kind, stw_object *object, stw_row *row);
