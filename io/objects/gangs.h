/* What a pod, or a pod template, says of its gang and its queue. */
#pragma once

#include "io/objects/decoder.h"

/* Null if it names none. Of several, the first in the order of stw_gang_source counts. */
const stw_gang_name *stw_decode_gang_name(stw_decoder *decoder, const stw_object *pod, stw_label_set labels,
                                          const stw_fields *annotations);

/* The gang of the PodGroup that Volcano would make for a workload's pods, by an annotation of the workload; or null. */
const stw_gang_name *stw_decode_implied_gang(stw_decoder *decoder, const stw_object *workload);

/* See stw_pod_details. */
stw_str stw_decode_kueue_queue(stw_decoder *decoder, const stw_object *pod);
