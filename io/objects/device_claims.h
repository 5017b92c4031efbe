/* A pod's claims on devices. */
#pragma once

#include "io/objects/decoder.h"

/* Of a pod or a pod template. */
const stw_claim_use *stw_decode_claim_uses(stw_decoder *decoder, const stw_object *pod);

/* Whether a constraint's "name" or "name/alternative" is one of these. */
bool stw_names_a_request(stw_text reference, const stw_device_request *requests);
