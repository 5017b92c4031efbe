/* Parting a command line into kubectl's flags, the plugin's own, and the words for libstowage. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char **items; /* a null follows them */
    int count;
} word_list;

typedef struct {
    word_list kubectl, stowage;
    bool *may_miss;         /* for each collection: --allow-missing names it */
    bool needs_kubectl;     /* it has a flag that only kubectl can apply */
    const char *listen;     /* the address of --listen, or null */
    double request_timeout; /* in seconds; 0 for none */
} arguments;

extern const char plugin_help[];

/* Exits on bad usage. */
arguments sort_arguments(int count, char **words);
