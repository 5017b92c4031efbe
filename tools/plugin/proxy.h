/* `kubectl proxy`, which does the logging in. It serves only GET, on a socket in a private folder.
 *
 * A second process of ours starts it, and ends it and removes the folder once this one has gone, however it went. */
#pragma once

#include <sys/types.h>

#include "arguments.h"

/* All zeros is no proxy. */
typedef struct {
    char *socket;
    pid_t keeper;
    int lifeline; /* the keeper waits for its end */
    int output;   /* kubectl's, with its errors */
    bool is_serving;
    bool drops_line; /* the one whose end has yet to come */
} proxy;

/* Does not wait for it to serve. Exits if it cannot begin. */
void start_proxy(proxy *self, const word_list *flags);

/* Passes on what has come of kubectl's prompts and errors, without waiting. Returns false if kubectl has ended. */
bool hear_proxy(proxy *self);

void stop_proxy(proxy *self);
