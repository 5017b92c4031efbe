/* Reading JSON, msgpack and protobuf on several threads. Each in turn reads a batch into its own buffer and cuts it,
 * then decodes it while the others do the same. The changes are applied in the input's order, so threads decide
 * nothing.
 *
 * A thread sleeps only for a batch that another has in hand, so any one of them can do all the work. */
#pragma once

#include "io/read/apply.h"
#include "io/read/cutter.h"

typedef struct stw_pipeline stw_pipeline;

/* It lives in the arena of the cutter's source, and must be released before that is. */
stw_pipeline *stw_pipeline_create(stw_cutter *cutter, stw_applier *applier);
void stw_pipeline_release(stw_pipeline *pipeline);

/* Runs until the source is dry, or the cutter has found another format. */
void stw_pipeline_run(stw_pipeline *pipeline);
