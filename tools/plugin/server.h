/* GET requests to the API server, side by side: through kubectl's proxy, or from a pod with its service account. */
#pragma once

#include <curl/curl.h>

#include "proxy.h"

typedef struct request request;

/* Set the callbacks and `context`; the rest starts as zeros. One at a time can be under way. */
struct request {
    /* Takes the body of a reply with status 200, as it comes; false ends the request. With none, `body` keeps it. */
    bool (*on_bytes)(void *context, const char *bytes, size_t size);
    void (*on_end)(void *context);
    void *context;

    long status;        /* 0 until the head of a reply has come */
    double retry_after; /* in seconds, or 0 */
    bool is_whole;
    char cause[256]; /* of a refusal or a break, in words */
    char *body;
    size_t body_size;

    CURL *handle; /* null unless it is under way */
    struct curl_slist *headers;
    char curl_error[CURL_ERROR_SIZE];
};

typedef struct {
    CURLM *transfers;
    proxy proxy;
    char *address;
} server;

/* Exits if it cannot begin. */
void open_server(server *self, const arguments *given);

/* Cancel its requests first. It may be closed already. */
void close_server(server *self);

bool takes_requests(const server *self);

/* `seconds` bounds the whole request, unless it is 0. */
void start_request(server *self, request *each, const char *path, bool accepts_protobuf, double seconds);
void cancel_request(server *self, request *each);

/* Waits for replies, and calls their callbacks. Returns false if the proxy has ended. */
bool serve_requests(server *self, int milliseconds);
