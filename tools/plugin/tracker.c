#include "tracker.h"

#include <math.h>

#include "finding.h"
#include "following.h"
#include "pacing.h"
#include "progress.h"
#include "text.h"

static const struct {
    void (*begin)(tracker *self), (*end)(tracker *self);
} steps[] = {
    [FIND_GROUP] = {find_group, end_finding_group},
    [FIND_RESOURCE] = {find_resource, end_finding_resource},
    [LIST] = {list, end_listing},
    [WATCH] = {watch, end_watching},
};

static void end_step(void *context)
{
    tracker *self = context;

    if (!self->has_given_up)
        steps[self->step].end(self);
}

double advance(tracker *self)
{
    step begun = self->step;

    if (self->step == WATCH && self->request.handle && !self->has_given_up)
        check_watch(self);
    if (self->step == REST || self->request.handle || self->has_given_up)
        return INFINITY;
    if (!is_due(self))
        return self->due;
    steps[begun].begin(self);
    return self->step == begun ? INFINITY : self->due;
}

static void reset(tracker *self, standing known, step next)
{
    cancel_request(&self->commons->server, &self->request);
    stw_empty_feed(self->feed);
    catch_up(self);
    drop_text(&self->next_page);
    drop_text(&self->candidates);
    self->has_given_up = false;
    self->standing = known;
    go_to(self, next, 0);
}

void begin_tracking(tracker *self)
{
    set_text(&self->api_version, "%s%sv1", self->of->group, has_group(self->of) ? "/" : "");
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
