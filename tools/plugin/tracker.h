/* Keeping one feed true to its collection: finding its version, listing it in pages, watching it, and trying again. */
#pragma once

#include <stowage.h>
#include <time.h>

#include "collections.h"
#include "server.h"

typedef struct tracker tracker;

/* What the trackers of a cluster share. */
typedef struct {
    server server;
    stw_session *session;
    bool watches;
    double request_timeout;
    bool is_listed;      /* every collection has been, or is known to be missing. From then on nothing is given up */
    double recovered_at; /* when a tracker last got over some trouble */

    char *versions;        /* of the API groups, as discovery.h gives them */
    double versions_at;    /* when they came */
    const tracker *seeker; /* who has last asked for them */
} commons;

typedef enum {
    FIND_GROUP,
    FIND_RESOURCE,
    LIST,
    WATCH,
    REST
} step;

typedef enum {
    UNKNOWN,
    PRESENT,
    UNSERVED,
    FORBIDDEN,
    LEFT_OUT /* since one that it needs is missing */
} standing;

struct tracker {
    commons *commons;
    const collection *of;
    char *name;
    bool may_miss;
    stw_feed *feed;

    standing standing;
    bool has_vanished;  /* it was present once */
    unsigned snapshots; /* how many first pages have come */

    step step;          /* of the request that is under way, or of the next */
    double due;         /* by seconds(): when that began, or may */
    double answered_at; /* when the head of a watch was seen, or 0 */
    int failures;
    double failed_at;
    request request;

    char *candidates;  /* the versions that are yet to be tried */
    char *api_version; /* such as "apps/v1" */
    char *version;     /* the resourceVersion that the feed has reached */
    char *next_page;
    bool is_unpaged, has_watched;
    bool has_given_up; /* at its `step`, so that the command must end */

    struct {
        char *version, *next_page, *error;
        int code;
        bool ends_page;
    } reply;

    double behind_since; /* by seconds(); 0 while a watch keeps up */
    time_t last_known;   /* the same by the calendar */
    char *trouble;       /* the first since then, or why it gave up; or null */
};

/* It rests until it is told to begin. */
void make_tracker(tracker *self, commons *shared, const collection *of, bool may_miss);

/* Drops any request and what is known, and starts from the first step. */
void begin_tracking(tracker *self);

/* Drops any request, and the feed's objects. */
void leave_out(tracker *self);

/* Sends its next request if that is due. Returns when it next wants a call, by seconds(). */
double advance(tracker *self);
