/* Foreign files: the JSON and YAML that a support bundle keeps beside its objects, such as reports and settings. */
#pragma once

#include "io/bytes/text.h"

/* Whether a file that could not be read is foreign, and so no damaged part of the cluster. In doubt it is not. Reads
 * the descriptor again from its start. `stem` is the file's path less its suffixes. */
bool stw_is_foreign(int descriptor, stw_text stem);

/* The same for a .pb file that is not Kubernetes' protobuf, such as a profile. It is not worth a warning. */
bool stw_is_other_protobuf(int descriptor, const char *path, stw_text stem);

/* Whether the file or its folder is named after a kind that we read, as in "core_v1_pods" and "pods/shop". */
bool stw_is_named_for_a_kind(stw_text stem);
