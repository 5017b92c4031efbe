#include "cluster.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "text.h"
#include "warnings.h"

static void enter_cluster(cluster *self)
{
    commons *shared = &self->commons;

    *shared = (commons){.session = self->program->session,
                        .watches = self->program->watching,
                        .request_timeout = self->arguments->request_timeout};
    srand48(time(NULL) ^ getpid());
    if (self->arguments->listen && !shared->watches)
        quit("only watch takes --listen");
    open_server(&shared->server, self->arguments);
    if (self->arguments->listen) /* after the proxy's fork, which must not inherit its socket */
        open_endpoint(&self->endpoint, self->arguments->listen);
    self->trackers = checked(calloc(collection_count, sizeof *self->trackers));
    for (size_t index = 0; index < collection_count; index++)
        make_tracker(&self->trackers[index], shared, &collections[index], self->arguments->may_miss[index]);
    begin_tracking(self->trackers);
}

void leave_cluster(cluster *self)
{
    for (size_t index = 0; self->trackers && index < collection_count; index++)
        cancel_request(&self->commons.server, &self->trackers[index].request);
    close_server(&self->commons.server);
    close_endpoint(&self->endpoint);
}

/* The first page of pods fixes the moment of them all. The other kinds are listed after it, so that whatever a pod
 * refers to is there too, and no pod runs on a device that seems free. A login is also asked for only once. */
static void follow_the_pods(cluster *self)
{
    if (self->commons.is_listed || self->snapshots == self->trackers->snapshots)
        return;
    self->snapshots = self->trackers->snapshots;
    for (size_t index = 1; index < collection_count; index++)
        (collections[index].needs ? leave_out : begin_tracking)(&self->trackers[index]);
}

static void meet_need(cluster *self, tracker *each)
{
    const tracker *needed = self->trackers;

    while (strcmp(needed->of->resource, each->of->needs) != 0)
        needed++;
    if (needed->standing == PRESENT && each->standing == LEFT_OUT)
        begin_tracking(each);
    else if (needed->standing != PRESENT && each->standing != LEFT_OUT)
        leave_out(each);
}

/* Returns when the next request is due, by seconds(). */
static double advance_all(cluster *self)
{
    double due = INFINITY;
    bool is_listed = true;

    follow_the_pods(self);
    for (tracker *each = self->trackers; each < self->trackers + collection_count; each++) {
        if (each->of->needs)
            meet_need(self, each);
        due = fmin(due, advance(each));
        is_listed &= each->standing != UNKNOWN && !each->has_given_up;
    }
    self->commons.is_listed |= is_listed;
    return due;
}

static bool has_line(const char *lines, const char *line, size_t size)
{
    for (; lines && *lines; lines = strchr(lines, '\n') + 1)
        if (strncmp(lines, line, size) == 0)
            return true;
    return false;
}

/* Standard error gets each warning when it is new, since not every answer has a place for one. */
static stw_status warn(cluster *self)
{
    warnings now = warnings_of(self->trackers);
    stw_status status = stw_set_warnings(self->commons.session, now.of_answers);

    for (const char *line = now.all, *end; *line; line = end) {
        end = strchr(line, '\n') + 1;
        if (has_line(self->told, line, (size_t)(end - line)))
            continue;
        clear_progress(&self->program->progress);
        fprintf(stderr, PLUGIN ": warning: %.*s", (int)(end - line), line);
    }
    publish_staleness(&self->endpoint, now.is_stale);
    free(now.of_answers);
    free(self->told);
    self->told = now.all;
    return status;
}

stw_status poll_cluster(void *context, int milliseconds, const char **error)
{
    cluster *self = context;
    commons *shared = &self->commons;

    if (!self->trackers)
        enter_cluster(self);

    double wait = fmax(0, fmin(ceil((self->due - seconds()) * 1e3), milliseconds));

    if (!serve_requests(&shared->server, (int)wait) && !is_asked_to_stop()) {
        *error = takes_requests(&shared->server) ? "kubectl's proxy has ended"
                                                 : "kubectl's proxy did not start, so nothing is planned";
        return STW_ERROR;
    }
    self->due = takes_requests(&shared->server) ? advance_all(self) : INFINITY;
    *error = self->error = failure_of(self->trackers);
    if (self->error)
        return STW_ERROR;
    if (!shared->is_listed)
        return STW_NO;
    if (!shared->watches)
        leave_cluster(self);
    return warn(self);
}
