#include "endpoint.h"

#include <errno.h>
#include <microhttpd.h>
#include <netdb.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "text.h"

enum {
    MOST_CONNECTIONS = 64,
    IDLE_SECONDS = 30
};

#define PLAIN_TEXT "text/plain; charset=utf-8"
#define EXPOSITION "text/plain; version=0.0.4; charset=utf-8"

static enum MHD_Result reply(struct MHD_Connection *connection, unsigned status, const char *type, const char *body)
{
    struct MHD_Response *response = MHD_create_response_from_buffer(strlen(body), (void *)body, MHD_RESPMEM_MUST_COPY);

    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    if (status == MHD_HTTP_METHOD_NOT_ALLOWED)
        MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");

    enum MHD_Result result = MHD_queue_response(connection, status, response);

    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result reply_with_metrics(const endpoint *self, struct MHD_Connection *connection)
{
    char *body = NULL;

    set_text(&body,
             "%s# HELP stowage_stale 1 while some changes of the cluster's are not known.\n"
             "# TYPE stowage_stale gauge\nstowage_stale %d\n",
             self->metrics, self->is_stale);

    enum MHD_Result result = reply(connection, MHD_HTTP_OK, EXPOSITION, body);

    free(body);
    return result;
}

static enum MHD_Result route(const endpoint *self, struct MHD_Connection *connection, const char *path)
{
    bool wants_metrics = strcmp(path, "/metrics") == 0;

    if (!wants_metrics && strcmp(path, "/healthz") != 0)
        return reply(connection, MHD_HTTP_NOT_FOUND, PLAIN_TEXT, "there are only /metrics and /healthz\n");
    if (!self->metrics)
        return reply(connection, MHD_HTTP_SERVICE_UNAVAILABLE, PLAIN_TEXT, "there is no plan yet\n");
    if (wants_metrics)
        return reply_with_metrics(self, connection);
    if (self->is_stale)
        return reply(connection, MHD_HTTP_SERVICE_UNAVAILABLE, PLAIN_TEXT, "the plan is stale\n");
    return reply(connection, MHD_HTTP_OK, PLAIN_TEXT, "ok\n");
}

/* NOLINTBEGIN(readability-non-const-parameter): the type is libmicrohttpd's */
static enum MHD_Result answer(void *context, struct MHD_Connection *connection, const char *path, const char *method,
                              const char *version, const char *upload, size_t *upload_size, void **request)
{
    endpoint *self = context;

    (void)version, (void)upload, (void)upload_size, (void)request;
    if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0)
        return reply(connection, MHD_HTTP_METHOD_NOT_ALLOWED, PLAIN_TEXT, "only GET is served\n");
    pthread_mutex_lock(&self->lock);

    enum MHD_Result result = route(self, connection, path);

    pthread_mutex_unlock(&self->lock);
    return result;
}
/* NOLINTEND(readability-non-const-parameter) */

static struct addrinfo *resolve(const char *address)
{
    const char *colon = strrchr(address, ':'), *port = colon ? colon + 1 : address;
    int length = colon ? (int)(colon - address) : 0;
    bool has_brackets = length >= 2 && address[0] == '[' && address[length - 1] == ']';
    struct addrinfo *found;
    char *host = NULL;

    if (!*port || port[strspn(port, "0123456789")] || strtod(port, NULL) > UINT16_MAX)
        quit("--listen: expected PORT or HOST:PORT, such as 9100 or 0.0.0.0:9100, found \"%s\"", address);
    set_text(&host, "%.*s", length - 2 * has_brackets, address + has_brackets);

    int error = getaddrinfo(*host ? host : "127.0.0.1", port,
                            &(struct addrinfo){.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM}, &found);

    free(host);
    if (error)
        quit("--listen %s: %s", address, gai_strerror(error));
    return found;
}

static void announce(const endpoint *self, const struct addrinfo *place)
{
    char host[64] = "";
    bool is_ipv6 = place->ai_family == AF_INET6;

    getnameinfo(place->ai_addr, place->ai_addrlen, host, sizeof host, NULL, 0, NI_NUMERICHOST);
    fprintf(stderr, PLUGIN ": serving http://%s%s%s:%u/metrics\n", is_ipv6 ? "[" : "", host, is_ipv6 ? "]" : "",
            MHD_get_daemon_info(self->daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
}

/* The socket is ours, so that a failure has its cause. */
static int listen_at(const struct addrinfo *place, const char *address)
{
    int listener = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), on = 1;

    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(listener, place->ai_addr, place->ai_addrlen) != 0 || listen(listener, MOST_CONNECTIONS) != 0)
        quit("--listen %s: %s", address, strerror(errno));
    return listener;
}

void open_endpoint(endpoint *self, const char *address)
{
    struct addrinfo *place = resolve(address);
    int listener = listen_at(place, address);
    sigset_t all, before;

    pthread_mutex_init(&self->lock, NULL);
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before); /* signals are for the main thread */
    self->daemon = MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD, 0, NULL, NULL, answer, self, MHD_OPTION_LISTEN_SOCKET,
                                    listener, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
                                    MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!self->daemon)
        quit("--listen %s: the server did not start", address);
    announce(self, place);
    freeaddrinfo(place);
}

void close_endpoint(endpoint *self)
{
    if (self->daemon)
        MHD_stop_daemon(self->daemon);
    self->daemon = NULL;
}

void publish_metrics(void *context, const char *bytes, size_t size)
{
    endpoint *self = context;

    pthread_mutex_lock(&self->lock);
    set_text(&self->metrics, "%.*s", (int)size, bytes);
    pthread_mutex_unlock(&self->lock);
}

void publish_staleness(endpoint *self, bool is_stale)
{
    if (!self->daemon)
        return;
    pthread_mutex_lock(&self->lock);
    self->is_stale = is_stale;
    pthread_mutex_unlock(&self->lock);
}
