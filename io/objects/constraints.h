/* The parts of a pod's spec that choose nodes and neighbours. */
#pragma once

#include "io/objects/decoder.h"

/* Fills in the shape's node selector, affinities, spreads and tolerations; it has its namespace already. `labels` are
 * all of the pod's. Returns the pod's pin (objects.h). */
stw_str stw_decode_constraints(stw_decoder *decoder, const stw_fields *spec, stw_label_set labels, stw_shape *shape);
