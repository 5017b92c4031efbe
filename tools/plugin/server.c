#include "server.h"

#include <stdio.h>
#include <stdlib.h>
#include <stowage.h>
#include <string.h>
#include <unistd.h>

#include "text.h"

#define ACCOUNT "/var/run/secrets/kubernetes.io/serviceaccount"

enum {
    LARGEST_KEPT_BODY = 16 << 20,
    READ_SIZE = 256 << 10,
    CONNECT_SECONDS = 30,
    SILENT_SECONDS = 120 /* a server gives up on a list after 60, and sends a watch a bookmark as often */
};

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);

    return value && *value;
}

/* As with kubectl, any configuration comes before the pod's own account: a CI job may well run in another cluster. */
static bool is_in_pod(void)
{
    char *configuration = NULL;

    set_text(&configuration, "%s/.kube/config", is_set("HOME") ? getenv("HOME") : "");

    bool is_configured = is_set("KUBECONFIG") || access(configuration, F_OK) == 0;

    free(configuration);
    return !is_configured && is_set("KUBERNETES_SERVICE_HOST") && is_set("KUBERNETES_SERVICE_PORT") &&
           access(ACCOUNT "/token", R_OK) == 0;
}

void open_server(server *self, const arguments *given)
{
    if (!given->needs_kubectl && is_in_pod()) {
        const char *host = checked(getenv("KUBERNETES_SERVICE_HOST"));

        set_text(&self->address, strchr(host, ':') ? "https://[%s]:%s" : "https://%s:%s", host,
                 getenv("KUBERNETES_SERVICE_PORT"));
    } else {
        set_text(&self->address, "http://localhost");
        start_proxy(&self->proxy, &given->kubectl);
    }
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        quit("libcurl cannot start");
    self->transfers = checked(curl_multi_init());
}

void close_server(server *self)
{
    curl_multi_cleanup(self->transfers);
    self->transfers = NULL;
    stop_proxy(&self->proxy);
    drop_text(&self->address);
}

bool takes_requests(const server *self)
{
    return !self->proxy.keeper || self->proxy.is_serving;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is libcurl's */
static size_t take_header(char *line, size_t one, size_t size, void *context)
{
    request *each = context;

    (void)line;
    curl_easy_getinfo(each->handle, CURLINFO_RESPONSE_CODE, &each->status);
    return one * size;
}

static size_t take_body(char *bytes, size_t one, size_t size, void *context)
{
    request *each = context;

    size *= one;
    if (each->status == 200 && each->on_bytes)
        return each->on_bytes(each->context, bytes, size) ? size : 0;
    if (!size || each->body_size + size > LARGEST_KEPT_BODY)
        return 0;
    each->body = checked(realloc(each->body, each->body_size + size));
    memcpy(each->body + each->body_size, bytes, size);
    each->body_size += size;
    return size;
}

static void add_header(request *each, const char *line)
{
    each->headers = checked(curl_slist_append(each->headers, line));
}

/* The kubelet renews the token, so it is read for each request. */
static void use_account(request *each)
{
    FILE *file = fopen(ACCOUNT "/token", "re");
    char *token = NULL, *header = NULL;

    if (file && getline(&token, &(size_t){0}, file) > 0) {
        set_text(&header, "Authorization: Bearer %.*s", (int)strcspn(token, "\r\n"), token);
        add_header(each, header);
    }
    if (file)
        fclose(file);
    free(token);
    free(header);
    curl_easy_setopt(each->handle, CURLOPT_CAINFO, ACCOUNT "/ca.crt");
    curl_easy_setopt(each->handle, CURLOPT_CAPATH, NULL);
    curl_easy_setopt(each->handle, CURLOPT_ACCEPT_ENCODING, "gzip");
    curl_easy_setopt(each->handle, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(each->handle, CURLOPT_PIPEWAIT, 1L);
}

static void use_proxy(request *each, const proxy *through)
{
    curl_easy_setopt(each->handle, CURLOPT_UNIX_SOCKET_PATH, through->socket);
    curl_easy_setopt(each->handle, CURLOPT_PROXY, "");
}

static void set_address(request *each, const server *self, const char *path)
{
    char *text = NULL;

    set_text(&text, "%s%s", self->address, path);
    curl_easy_setopt(each->handle, CURLOPT_URL, text);
    set_text(&text, "kubectl-stowage/%s", stw_version());
    curl_easy_setopt(each->handle, CURLOPT_USERAGENT, text);
    free(text);
}

void start_request(server *self, request *each, const char *path, bool accepts_protobuf, double seconds)
{
    cancel_request(self, each);
    *each = (request){each->on_bytes, each->on_end, each->context, .handle = checked(curl_easy_init())};
    set_address(each, self, path);
    add_header(each, accepts_protobuf ? "Accept: application/vnd.kubernetes.protobuf, application/json"
                                      : "Accept: application/json");
    if (self->proxy.keeper)
        use_proxy(each, &self->proxy);
    else
        use_account(each);
    curl_easy_setopt(each->handle, CURLOPT_HTTPHEADER, each->headers);
    curl_easy_setopt(each->handle, CURLOPT_PRIVATE, each);
    curl_easy_setopt(each->handle, CURLOPT_HEADERFUNCTION, take_header);
    curl_easy_setopt(each->handle, CURLOPT_HEADERDATA, each);
    curl_easy_setopt(each->handle, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(each->handle, CURLOPT_WRITEDATA, each);
    curl_easy_setopt(each->handle, CURLOPT_ERRORBUFFER, each->curl_error);
    curl_easy_setopt(each->handle, CURLOPT_BUFFERSIZE, (long)READ_SIZE);
    curl_easy_setopt(each->handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(each->handle, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(each->handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(each->handle, CURLOPT_LOW_SPEED_TIME, (long)SILENT_SECONDS);
    curl_easy_setopt(each->handle, CURLOPT_TIMEOUT_MS, (long)(seconds < 1e6 ? seconds * 1e3 : 0));
    if (curl_multi_add_handle(self->transfers, each->handle) != CURLM_OK)
        quit("libcurl cannot start a request");
}

static void release_handle(server *self, request *each)
{
    if (each->handle)
        curl_multi_remove_handle(self->transfers, each->handle);
    curl_easy_cleanup(each->handle);
    curl_slist_free_all(each->headers);
    each->handle = NULL;
    each->headers = NULL;
}

void cancel_request(server *self, request *each)
{
    release_handle(self, each);
    drop_text(&each->body);
}

static void end_request(server *self, request *each, CURLcode result)
{
    curl_off_t retry_after = 0;

    curl_easy_getinfo(each->handle, CURLINFO_RETRY_AFTER, &retry_after);
    each->retry_after = (double)retry_after;
    each->is_whole = result == CURLE_OK;
    if (each->status != 200 && each->body_size)
        stw_word_refusal(each->body, each->body_size, each->cause, sizeof each->cause);
    else if (!each->is_whole)
        snprintf(each->cause, sizeof each->cause, "%s",
                 each->curl_error[0] ? each->curl_error : curl_easy_strerror(result));
    else if (each->status != 200)
        snprintf(each->cause, sizeof each->cause, "the server answered with status %ld", each->status);
    release_handle(self, each);
    each->on_end(each->context);
}

bool serve_requests(server *self, int milliseconds)
{
    struct curl_waitfd output = {self->proxy.output, CURL_WAIT_POLLIN, 0};
    int count;

    curl_multi_poll(self->transfers, &output, self->proxy.keeper ? 1 : 0, milliseconds, NULL);
    if (self->proxy.keeper && !hear_proxy(&self->proxy))
        return false;
    curl_multi_perform(self->transfers, &count);
    for (CURLMsg *news; (news = curl_multi_info_read(self->transfers, &count));) {
        char *each;

        curl_easy_getinfo(news->easy_handle, CURLINFO_PRIVATE, &each);
        end_request(self, (request *)(void *)each, news->data.result);
    }
    return true;
}
