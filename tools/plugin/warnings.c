#include "warnings.h"

#include <stdlib.h>
#include <string.h>

#include "progress.h"
#include "text.h"

enum {
    STALE_SECONDS = 3 /* a watch that ends is usually back sooner, even if its kind is listed again */
};

static void add_line(warnings *found, bool is_for_answers, char *line)
{
    add_text(&found->all, "%s\n", line);
    if (is_for_answers)
        add_text(&found->of_answers, "%s\n", line);
    free(line);
}

static void warn_if_missing(warnings *found, const tracker *each)
{
    bool is_expected = each->has_vanished || !(each->of->flags & DISCOVERED);
    char *line = NULL;

    if (each->standing == FORBIDDEN)
        set_text(&line, "you may not list %s, so %s%s", each->name, each->of->without,
                 each->may_miss ? "" : "; apply this release's cluster-role.yaml");
    else if (each->standing == UNSERVED && is_expected)
        set_text(&line, "the server has no %s, so %s", each->name, each->of->without);
    if (line)
        add_line(found, each->may_miss || each->has_vanished || !(each->of->flags & OPTIONAL), line);
}

/* It names the first kind that is behind, and no count, so that it changes seldom while the kinds come back. */
static void warn_if_stale(warnings *found, const tracker *trackers)
{
    const tracker *first = NULL;
    time_t since = 0;
    size_t count = 0;
    char when[32], *line = NULL;

    for (const tracker *each = trackers; each < trackers + collection_count; each++) {
        if (!each->commons->watches || !each->behind_since || seconds() < each->behind_since + STALE_SECONDS)
            continue;
        since = first && since < each->last_known ? since : each->last_known;
        first = first ? first : each;
        count++;
    }
    if (!first)
        return;
    strftime(when, sizeof when, "%FT%TZ", gmtime_r(&since, &(struct tm){0}));
    set_text(&line, "the plan is stale: changes to %s%s are not known since %s: %s", first->name,
             count > 1 ? " and other kinds" : "", when,
             first->trouble ? first->trouble : "the server has not answered");
    add_line(found, true, line);
    found->is_stale = true;
}

warnings warnings_of(const tracker *trackers)
{
    warnings found = {checked(strdup("")), checked(strdup("")), false};

    warn_if_stale(&found, trackers);
    for (size_t index = 0; index < collection_count; index++)
        warn_if_missing(&found, &trackers[index]);
    return found;
}

static bool is_undecided(const tracker *each)
{
    return !each->commons->is_listed && each->standing == UNKNOWN && each->step != REST && !each->has_given_up &&
           each->of != collections;
}

char *failure_of(const tracker *trackers)
{
    const tracker *first = NULL;
    char *names = NULL;
    bool must_wait = false;

    for (const tracker *each = trackers; each < trackers + collection_count; each++) {
        must_wait |= is_undecided(each);
        first = first || !each->has_given_up ? first : each;
    }
    if (!first || (must_wait && first->step != FIND_GROUP))
        return NULL;
    if (first->step == FIND_GROUP)
        set_text(&names, "the API groups");
    for (const tracker *each = first; each < trackers + collection_count; each++)
        if (each->has_given_up && each->step != FIND_GROUP && (each->step == WATCH) == (first->step == WATCH))
            add_text(&names, "%s%s", names ? ", " : "", each->name);
    if (first->step == WATCH)
        set_text(&names, "cannot watch %s: %s", names, first->trouble);
    else
        set_text(&names, "cannot list %s, so nothing is planned: %s", names, first->trouble);
    if (first->step == LIST && first->request.status == 403 && !(first->of->flags & ESSENTIAL))
        add_text(&names, "; grant the role of cluster-role.yaml, or see --allow-missing");
    return names;
}
