/* The parts that the kinds of resource.k8s.io share. */
#pragma once

#include "io/objects/decoder.h"

/* In thousandths, or STW_NO_QUANTITY when absent. One above STW_GREATEST_AMOUNT is refused. */
int64_t stw_device_quantity_of(stw_value value);

/* The CEL of each selector. One of another sort gives "", which is no expression. */
const stw_str *stw_decode_device_selectors(stw_decoder *decoder, stw_value list);
