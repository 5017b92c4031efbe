/* The resources that a pod has as a whole, which bound those of its containers. */
#pragma once

#include "planners/admission/server.h"

/* Why the API server would refuse a pod that was written so, and whose containers have become `admitted`. Or null. */
const char *stw_why_beyond_pod_level(const stw_api_server *server, const stw_recipe *written,
                                     const stw_container_spec *admitted);
