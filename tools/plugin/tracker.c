#include "tracker.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "discovery.h"
#include "progress.h"
#include "text.h"

enum {
    FIRST_PAGE_OF_PODS = 500, /* small, since the other kinds wait for it */
    PAGE = 5000,

    TRIES = 3,              /* before the first answer, for a request that fails */
    TRIES_WHEN_ASKED = 10,  /* the same, where the server asks for patience */
    LONGEST_PAUSE = 16,     /* in seconds, between two tries */
    PAUSE_IF_MISSING = 300, /* before a kind is sought again */

    SHORTEST_WATCH = 300, /* the server ends a watch after that, or up to twice that */
    WATCH_MARGIN = 30,
    SOUND_WATCH = 1 /* one that is to be refused gets its ERROR sooner */
};

static bool has_its_own_group(const tracker *self)
{
    return self->of->group[0] != '\0';
}

/* From half of it to all, so that clients do not return in step. */
static double jittered(double pause)
{
    return pause * (1 + drand48()) / 2;
}

static double pause_after(int failures, double longest)
{
    return jittered(fmin(ldexp(0.25, failures < 20 ? failures : 20), longest));
}

static void go_to(tracker *self, step next, double pause)
{
    self->step = next;
    self->due = seconds() + pause;
}

static void fall_behind(tracker *self)
{
    if (self->behind_since)
        return;
    self->behind_since = seconds();
    self->last_known = time(NULL);
}

static void catch_up(tracker *self)
{
    self->behind_since = 0;
    self->failures = 0;
    drop_text(&self->trouble);
}

static void give_up(tracker *self, const char *cause)
{
    commons *shared = self->commons;

    if (!shared->error && self->step == WATCH)
        set_text(&shared->error, "cannot watch %s: %s", self->name, cause);
    else if (!shared->error)
        set_text(&shared->error, "cannot list %s, so nothing is planned: %s",
                 self->step == FIND_GROUP ? "the API groups" : self->name, cause);
    self->step = REST;
}

static void try_again(tracker *self, step next, const char *cause)
{
    const request *failed = &self->request;
    bool is_asked = failed->status == 429 || failed->retry_after > 0;
    bool may_pass = failed->status <= 200 || failed->status == 410 || failed->status >= 500;
    int tries = is_asked ? TRIES_WHEN_ASKED : may_pass ? TRIES : 1;

    if (++self->failures >= tries && !self->commons->is_listed && self->step != WATCH) {
        give_up(self, cause);
        return;
    }
    if (self->standing == PRESENT)
        fall_behind(self);
    if (!self->trouble)
        set_text(&self->trouble, "%s", cause);
    go_to(self, next, fmax(failed->retry_after, pause_after(self->failures, LONGEST_PAUSE)));
}

/* Discovery. */

/* A server that is starting may lack a group for a moment, so one that has vanished is sought sooner. */
static void miss(tracker *self, standing why)
{
    self->has_vanished |= self->standing == PRESENT;
    self->standing = why;
    self->behind_since = 0;
    stw_empty_feed(self->feed);
    go_to(self,
          !self->commons->watches   ? REST
          : has_its_own_group(self) ? FIND_GROUP
                                    : LIST,
          self->has_vanished ? pause_after(++self->failures, PAUSE_IF_MISSING) : jittered(PAUSE_IF_MISSING));
}

static void try_next_version(tracker *self)
{
    char *wanted = NULL;

    set_text(&wanted, " %s/", self->of->group);

    const char *found = strstr(self->candidates, wanted);

    free(wanted);
    if (!found) {
        miss(self, UNSERVED);
        return;
    }

    size_t size = strcspn(found + 1, " ");

    set_text(&self->api_version, "%.*s", (int)size, found + 1);
    set_text(&self->candidates, "%s", found + 1 + size);
    go_to(self, FIND_RESOURCE, 0);
}

static void take_versions(tracker *self)
{
    set_text(&self->candidates, "%s", self->commons->versions);
    try_next_version(self);
}

/* Null if the request failed. A document that is not found has no words. */
static char *words_of(tracker *self, char *(*read)(const char *json, size_t size))
{
    const request *reply = &self->request;
    bool has_body = reply->status == 200 && reply->is_whole;
    char *words = has_body ? read(reply->body, reply->body_size) : reply->status == 404 ? checked(strdup(" ")) : NULL;

    if (!words)
        try_again(self, self->step, has_body ? "the reply is no discovery document" : reply->cause);
    return words;
}

static void end_finding_group(tracker *self)
{
    char *versions = words_of(self, versions_in);

    if (!versions)
        return;
    free(self->commons->versions);
    self->commons->versions = versions;
    self->commons->versions_at = seconds();
    take_versions(self);
}

static void end_finding_resource(tracker *self)
{
    char *resources = words_of(self, resources_in), *wanted = NULL;

    set_text(&wanted, " %s ", self->of->resource);
    if (resources && strstr(resources, wanted))
        go_to(self, LIST, 0);
    else if (resources)
        try_next_version(self);
    free(resources);
    free(wanted);
}

/* Lists and watches. */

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

/* A server that is starting forbids everything for a moment, so what has once been listed is never taken for missing.
 */
static void end_listing(tracker *self)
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
    if (reply->status == 404 && has_its_own_group(self) && !self->candidates)
        go_to(self, FIND_GROUP, 0);
    else if (reply->status == 404 && has_its_own_group(self))
        try_again(self, FIND_GROUP, reply->cause);
    else if ((reply->status == 404 || reply->status == 403) && is_excused(self) && self->standing != PRESENT)
        miss(self, reply->status == 404 ? UNSERVED : FORBIDDEN);
    else if (reply->status == 200 && (self->reply.error || reply->is_whole))
        try_again(self, LIST, self->reply.error ? self->reply.error : "the reply is no whole list");
    else
        try_again(self, LIST, reply->cause);
}

static bool is_watching_soundly(const tracker *self)
{
    return self->request.status == 200 && !self->reply.error &&
           (self->reply.version || (self->answered_at && seconds() >= self->answered_at + SOUND_WATCH));
}

/* A watch goes on from the last version that it saw, unless the server no longer has that one, or not yet. */
static void end_watching(tracker *self)
{
    const request *reply = &self->request;
    long status = self->reply.error ? self->reply.code : reply->status;
    bool lists_again = self->reply.error ? status != 429 : status == 404 || status == 410 || status == 504;

    if (self->reply.version)
        set_text(&self->version, "%s", self->reply.version);
    self->has_watched |= reply->status == 200;
    if (is_watching_soundly(self)) {
        catch_up(self);
        fall_behind(self);
        go_to(self, WATCH, 0);
    } else if ((status == 403 || status == 405) && !self->has_watched && !is_excused(self)) {
        give_up(self, reply->cause);
    } else {
        try_again(self, lists_again ? LIST : WATCH,
                  self->reply.error ? self->reply.error
                  : reply->cause[0] ? reply->cause
                                    : "the watch ended at once");
    }
}

static void end_step(void *context)
{
    static void (*const endings[])(tracker *) = {end_finding_group, end_finding_resource, end_listing, end_watching};
    tracker *self = context;

    if (self->step != REST)
        endings[self->step](self);
}

static void add_parameter(char **path, const char *name, const char *value)
{
    char *escaped = checked(curl_easy_escape(NULL, value, 0));

    add_text(path, "%c%s=%s", strchr(*path, '?') ? '&' : '?', name, escaped);
    curl_free(escaped);
}

static char *path_of_collection(const tracker *self)
{
    char *path = NULL;

    set_text(&path, "/%s/%s/%s?", has_its_own_group(self) ? "apis" : "api", self->api_version, self->of->resource);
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

static void list(tracker *self)
{
    char *path = path_of_collection(self);
    int limit = self->of == collections && !self->next_page ? FIRST_PAGE_OF_PODS : PAGE;

    add_text(&path, "limit=%d", self->is_unpaged ? 0 : limit);
    if (self->next_page)
        add_parameter(&path, "continue", self->next_page);
    ask_for_objects(self, path, self->next_page ? STW_NEXT_PAGE : STW_FIRST_PAGE, self->commons->request_timeout);
}

static void watch(tracker *self)
{
    char *path = path_of_collection(self);
    int length = (int)jittered(2 * SHORTEST_WATCH);

    add_text(&path, "watch=true&allowWatchBookmarks=true&timeoutSeconds=%d", length);
    add_parameter(&path, "resourceVersion", self->version);
    ask_for_objects(self, path, STW_EVENTS, length + WATCH_MARGIN);
}

static void discover(tracker *self, const char *api_version)
{
    char *path = NULL;

    set_text(&path, "/apis%s%s", *api_version ? "/" : "", api_version);
    self->request.on_bytes = NULL;
    start_request(&self->commons->server, &self->request, path, false, self->commons->request_timeout);
    free(path);
}

/* One reply serves all who are waiting for it. */
static void find_group(tracker *self)
{
    commons *shared = self->commons;
    const tracker *seeker = shared->seeker;

    if (shared->versions && (shared->versions_at >= self->due || !shared->is_listed)) {
        take_versions(self);
    } else if (!seeker || seeker == self || seeker->step != FIND_GROUP || !seeker->request.handle) {
        shared->seeker = self;
        discover(self, "");
    }
}

double advance(tracker *self)
{
    if (self->step == WATCH && self->request.handle) {
        if (self->request.status == 200 && !self->answered_at)
            self->answered_at = seconds();
        if (is_watching_soundly(self))
            catch_up(self);
    }
    if (self->step == REST || self->request.handle)
        return INFINITY;
    if (self->due > seconds())
        return self->due;
    if (self->step == FIND_GROUP) {
        find_group(self);
        return self->step == FIND_GROUP ? INFINITY : self->due;
    }
    if (self->step == FIND_RESOURCE)
        discover(self, self->api_version);
    else
        (self->step == LIST ? list : watch)(self);
    return INFINITY;
}

static void reset(tracker *self, standing known, step next)
{
    cancel_request(&self->commons->server, &self->request);
    stw_empty_feed(self->feed);
    catch_up(self);
    drop_text(&self->next_page);
    drop_text(&self->candidates);
    self->standing = known;
    go_to(self, next, 0);
}

void begin_tracking(tracker *self)
{
    set_text(&self->api_version, "%s%sv1", self->of->group, has_its_own_group(self) ? "/" : "");
    reset(self, UNKNOWN, self->of->flags & DISCOVERED ? FIND_GROUP : LIST);
}

void leave_out(tracker *self)
{
    reset(self, LEFT_OUT, REST);
}

void make_tracker(tracker *self, commons *shared, const collection *of, bool may_miss)
{
    *self = (tracker){shared, of, name_of(of), may_miss, .step = REST, .request = {.on_end = end_step, self}};
    self->feed = checked(stw_add_feed(shared->session, self->name));
}
