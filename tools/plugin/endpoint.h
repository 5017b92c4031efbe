/* --listen: /metrics and /healthz, served by a thread of libmicrohttpd's, so that they answer while a plan is made. */
#pragma once

#include <pthread.h>
#include <stowage.h>

typedef struct {
    struct MHD_Daemon *daemon; /* null unless it listens */
    pthread_mutex_t lock;      /* for the rest */
    char *metrics;             /* of the last plan; null before the first */
    bool is_stale;
} endpoint;

/* ADDRESS is PORT, HOST:PORT or [HOST]:PORT. With no host it is loopback. Exits if it cannot listen there. */
void open_endpoint(endpoint *self, const char *address);
void close_endpoint(endpoint *self);

/* Its context is an endpoint. */
stw_metrics_listener publish_metrics;

/* Whether some changes of the cluster's are not known. */
void publish_staleness(endpoint *self, bool is_stale);
