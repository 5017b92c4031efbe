#include "finding.h"

#include <stdlib.h>
#include <string.h>

#include "discovery.h"
#include "pacing.h"
#include "progress.h"
#include "text.h"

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

static void discover(tracker *self, const char *api_version)
{
    char *path = NULL;

    set_text(&path, "/apis%s%s", *api_version ? "/" : "", api_version);
    self->request.on_bytes = NULL;
    start_request(&self->commons->server, &self->request, path, false, self->commons->request_timeout);
    free(path);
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

/* One reply serves all who are waiting for it. */
void find_group(tracker *self)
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

void end_finding_group(tracker *self)
{
    char *versions = words_of(self, versions_in);

    if (!versions)
        return;
    free(self->commons->versions);
    self->commons->versions = versions;
    self->commons->versions_at = seconds();
    take_versions(self);
}

void find_resource(tracker *self)
{
    discover(self, self->api_version);
}

void end_finding_resource(tracker *self)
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
