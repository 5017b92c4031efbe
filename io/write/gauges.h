/* Gauges in Prometheus' text format. */
#pragma once

#include "io/write/output.h"

typedef struct {
    stw_output *output;
    const char *name, *help; /* the name is without "stowage_" */
    bool is_announced;
} stw_gauge;

/* A sample with one label, or with none if `key` is null. One that is not finite is left out. */
void stw_put_sample(stw_gauge *gauge, const char *key, const char *label, double value);

/* A gauge with one sample. */
void stw_put_gauge(stw_output *output, const char *name, const char *help, double value);
