#include "following.h"

#include <stdlib.h>
#include <string.h>

#include "pacing.h"
#include "progress.h"
#include "text.h"

enum {
    FIRST_PAGE_OF_PODS = 500, /* small, since the other kinds wait for it */
    PAGE = 5000,
    LONGEST_WATCH = 600, /* in seconds: the server is asked to end it by then */
    WATCH_MARGIN = 30,
    SOUND_WATCH = 1 /* one that is to be refused gets its ERROR sooner */
};

static bool take_bytes(void *context, const char *bytes, size_t size)
{
    tracker *self = context;
    stw_report report;

    if (stw_take_reply(self->feed, bytes, size, &report) != STW_OK) {
        give_up(self, stw_error(self->commons->session));
        return false;
    }
    if (report.version)
        set_text(&self->reply.version, "%s", report.version);
    if (report.next_page)
        set_text(&self->reply.next_page, "%s", report.next_page);
    if (report.error)
        set_text(&self->reply.error, "%s", report.error);
    self->reply.code = report.code;
    self->reply.ends_page |= report.ends_page;
    return !report.error;
}

static void add_parameter(char **path, const char *name, const char *value)
{
    char *escaped = checked(curl_easy_escape(NULL, value, 0));

    add_text(path, "&%s=%s", name, escaped);
    curl_free(escaped);
}

static char *path_of_collection(const tracker *self)
{
    char *path = NULL;

    set_text(&path, "/%s/%s/%s?", has_group(self->of) ? "apis" : "api", self->api_version, self->of->resource);
    if (self->of->object)
        add_text(&path, "fieldSelector=metadata.name=%s&", self->of->object);
    return path;
}

static void ask_for_objects(tracker *self, char *path, stw_reply reply, double timeout)
{
    const char *slash = strchr(self->api_version, '/');
    bool is_stable = strcmp(slash ? slash + 1 : self->api_version, "v1") == 0;

    drop_text(&self->reply.version);
    drop_text(&self->reply.next_page);
    drop_text(&self->reply.error);
    self->reply.ends_page = false;
    self->answered_at = 0;
    self->request.on_bytes = take_bytes;
    stw_begin_reply(self->feed, reply);
    start_request(&self->commons->server, &self->request, path, is_stable && !(self->of->flags & JSON_ONLY), timeout);
    free(path);
}

void list(tracker *self)
{
    char *path = path_of_collection(self);
    int limit = self->of == collections && !self->next_page ? FIRST_PAGE_OF_PODS : PAGE;

    add_text(&path, "limit=%d", self->is_unpaged ? 0 : limit);
    if (self->next_page)
        add_parameter(&path, "continue", self->next_page);
    ask_for_objects(self, path, self->next_page ? STW_NEXT_PAGE : STW_FIRST_PAGE, self->commons->request_timeout);
}

static void take_page(tracker *self)
{
    if (!self->next_page) {
        self->snapshots++;
        set_text(&self->version, "%s", self->reply.version ? self->reply.version : "");
    }
    drop_text(&self->next_page);
    if (self->reply.next_page) {
        set_text(&self->next_page, "%s", self->reply.next_page);
        if (!self->commons->is_listed) /* each page has its tries. Later, only a sound watch shortens the pauses */
            self->failures = 0;
        go_to(self, LIST, 0);
        return;
    }
    self->standing = PRESENT;
    self->is_unpaged = false;
    self->behind_since = 0;
    fall_behind(self);
    go_to(self, self->commons->watches ? WATCH : REST, 0);
}

static bool is_excused(const tracker *self)
{
    return self->may_miss || self->of->flags & OPTIONAL;
}

/* A starting server forbids everything for a moment, so a kind that was listed is never taken for forbidden. */
void end_listing(tracker *self)
{
    const request *reply = &self->request;

    if (self->reply.ends_page) {
        take_page(self);
        return;
    }
    if (reply->status == 404 || reply->status == 403 || reply->status == 410) {
        self->is_unpaged = reply->status == 410; /* pages that expired once would do so again */
        drop_text(&self->next_page);
    }
    if (reply->status == 404 && has_group(self->of) && !self->candidates)
        go_to(self, FIND_GROUP, 0);
    else if (reply->status == 404 && has_group(self->of))
        try_again(self, FIND_GROUP, reply->cause);
    else if ((reply->status == 404 || reply->status == 403) && is_excused(self) && self->standing != PRESENT)
        miss(self, reply->status == 404 ? UNSERVED : FORBIDDEN);
    else if (reply->status == 200 && (self->reply.error || reply->is_whole))
        try_again(self, LIST, self->reply.error ? self->reply.error : "the reply is no whole list");
    else
        try_again(self, LIST, reply->cause);
}

void watch(tracker *self)
{
    char *path = path_of_collection(self);
    int length = (int)jittered(LONGEST_WATCH);

    add_text(&path, "watch=true&allowWatchBookmarks=true&timeoutSeconds=%d", length);
    add_parameter(&path, "resourceVersion", self->version);
    ask_for_objects(self, path, STW_EVENTS, length + WATCH_MARGIN);
}

static bool is_watching_soundly(const tracker *self)
{
    return self->request.status == 200 && !self->reply.error &&
           (self->reply.version || (self->answered_at && seconds() >= self->answered_at + SOUND_WATCH));
}

void check_watch(tracker *self)
{
    if (self->request.status == 200 && !self->answered_at)
        self->answered_at = seconds();
    if (is_watching_soundly(self))
        catch_up(self);
}

/* A watch goes on from the last version that it saw, unless the server no longer has that one, or not yet. */
void end_watching(tracker *self)
{
    const request *reply = &self->request;
    long status = self->reply.error ? self->reply.code : reply->status;
    const char *cause = self->reply.error ? self->reply.error : reply->cause;
    bool lists_again = self->reply.error ? status != 429 : status == 404 || status == 410 || status == 504;

    if (self->reply.version)
        set_text(&self->version, "%s", self->reply.version);
    self->has_watched |= reply->status == 200;
    if (is_watching_soundly(self)) {
        catch_up(self);
        fall_behind(self);
        go_to(self, WATCH, 0);
    } else if ((status == 403 || status == 405) && !self->has_watched && !is_excused(self)) {
        give_up(self, cause);
    } else {
        try_again(self, lists_again ? LIST : WATCH, *cause ? cause : "the watch ended at once");
    }
}
