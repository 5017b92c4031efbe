#include "pacing.h"

#include <math.h>
#include <stdlib.h>

#include "progress.h"
#include "text.h"

enum {
    TRIES = 3,
    TRIES_WHEN_ASKED = 10, /* where the server asks for patience */
    LONGEST_PAUSE = 16,    /* in seconds */
    PAUSE_IF_MISSING = 300
};

double jittered(double pause)
{
    return pause * (1 + drand48()) / 2;
}

static double pause_after(int failures, double longest)
{
    return jittered(fmin(ldexp(0.25, failures < 20 ? failures : 20), longest));
}

void go_to(tracker *self, step next, double pause)
{
    self->step = next;
    self->due = seconds() + pause;
}

bool is_due(const tracker *self)
{
    bool may_be_back = self->trouble && self->failed_at < self->commons->recovered_at;

    return self->due <= seconds() || (may_be_back && !self->request.retry_after && self->request.status != 429);
}

void fall_behind(tracker *self)
{
    if (self->behind_since)
        return;
    self->behind_since = seconds();
    self->last_known = time(NULL);
}

void catch_up(tracker *self)
{
    if (self->trouble)
        self->commons->recovered_at = seconds();
    self->behind_since = 0;
    self->failures = 0;
    drop_text(&self->trouble);
}

void give_up(tracker *self, const char *cause)
{
    set_text(&self->trouble, "%s", cause);
    self->has_given_up = true;
}

void try_again(tracker *self, step next, const char *cause)
{
    const request *failed = &self->request;
    bool is_asked = failed->status == 429 || failed->retry_after > 0;
    bool may_pass = failed->status <= 200 || failed->status == 410 || failed->status >= 500;
    int tries = is_asked ? TRIES_WHEN_ASKED : may_pass ? TRIES : 1;

    if (++self->failures >= tries && !self->commons->is_listed && self->step != WATCH) {
        give_up(self, cause);
        return;
    }
    if (self->standing == PRESENT || self->step == LIST)
        fall_behind(self);
    if (!self->trouble)
        set_text(&self->trouble, "%s", cause);
    self->failed_at = seconds();
    go_to(self, next, fmax(failed->retry_after, pause_after(self->failures, LONGEST_PAUSE)));
}

/* A server that is starting may lack a group for a moment, so one that has vanished is sought sooner. */
void miss(tracker *self, standing why)
{
    step again = has_group(self->of) ? FIND_GROUP : LIST;

    self->has_vanished |= self->standing == PRESENT;
    self->standing = why;
    self->behind_since = 0;
    drop_text(&self->trouble);
    stw_empty_feed(self->feed);
    go_to(self, self->commons->watches ? again : REST,
          self->has_vanished ? pause_after(++self->failures, PAUSE_IF_MISSING) : jittered(PAUSE_IF_MISSING));
}
