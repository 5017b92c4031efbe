#include "api/feeds.h"

#include <stdio.h>
#include <stdlib.h>

#include "api/session.h"
#include "io/packed/rebuild.h"
#include "io/read/document.h"
#include "io/read/unwrap.h"

struct stw_feed {
    stw_session *session;
    const char *name;
    stw_feed *next;
    stw_state current; /* the last whole listing, and the events since */
    stw_state pages;   /* of the listing that is coming in */
    stw_reader reader;
    stw_stream *stream; /* of the reply in hand, or null */
};

static void drop_reply(stw_feed *feed)
{
    stw_stream_destroy(feed->stream);
    feed->stream = NULL;
}

void stw_empty_feed(stw_feed *feed)
{
    for (stw_kind kind = 0; kind < STW_KIND_COUNT; kind++)
        feed->session->reader.changes += stw_state_count(&feed->current, kind);
    drop_reply(feed);
    stw_state_release(&feed->current);
    stw_state_release(&feed->pages);
}

void stw_cluster_release(stw_cluster *cluster)
{
    for (stw_feed *feed = cluster->feeds; feed; feed = feed->next)
        stw_empty_feed(feed);
    free(cluster->warnings);
}

void stw_connect(stw_session *session, stw_poller *poll, void *context)
{
    session->cluster.poll = poll;
    session->cluster.context = context;
}

bool stw_poll_cluster(stw_cluster *cluster, int milliseconds)
{
    const char *error = "the cluster cannot be read";
    stw_status status = cluster->poll(cluster->context, milliseconds, &error);

    if (status == STW_OUT_OF_MEMORY)
        stw_fail_out_of_memory();
    if (status == STW_ERROR)
        stw_fail("%s", error);
    return status == STW_OK;
}

void stw_merge_cluster(const stw_cluster *cluster, stw_state *state, stw_arena *arena, stw_warnings *warnings)
{
    for (const stw_feed *feed = cluster->feeds; feed; feed = feed->next)
        stw_state_merge(state, &feed->current);
    for (const char *line = cluster->warnings; line && *line;) {
        size_t size = strcspn(line, "\n");

        STW_PUSH(arena, *warnings, stw_format(arena, "%.*s", (int)size, line));
        line += size + (line[size] == '\n');
    }
}

bool stw_cluster_is_midway(const stw_cluster *cluster)
{
    for (const stw_feed *feed = cluster->feeds; feed; feed = feed->next)
        if (feed->stream && stw_stream_is_midway(feed->stream))
            return true;
    return false;
}

void stw_cluster_rebuild(stw_cluster *cluster, stw_interner *fresh)
{
    for (stw_feed *feed = cluster->feeds; feed; feed = feed->next) {
        stw_state_rebuild(&feed->current, fresh);
        stw_state_rebuild(&feed->pages, fresh);
    }
}

typedef struct {
    stw_session *session;
    stw_feed *feed;
    const char *bytes;
    size_t size;
    stw_report *report;
} feed_call;

static void add_feed(void *context)
{
    feed_call *call = context;
    stw_session *session = call->session;
    const char *name = stw_format(&session->arena, "%s", call->bytes);
    stw_interner *interner = session->state.interner;
    stw_feed **last = &session->cluster.feeds;

    while (*last)
        last = &(*last)->next;
    *last = call->feed = STW_NEW(&session->arena, stw_feed, 1);
    *call->feed = (stw_feed){session, name, .current.interner = interner, .pages.interner = interner};
}

stw_feed *stw_add_feed(stw_session *session, const char *name)
{
    feed_call call = {session, .bytes = name};

    stw_guard(session, add_feed, &call);
    return call.feed;
}

void stw_begin_reply(stw_feed *feed, stw_reply reply)
{
    drop_reply(feed);
    if (reply != STW_NEXT_PAGE)
        stw_state_release(&feed->pages);

    /* The network is slower than one thread. */
    feed->reader = (stw_reader){.state = reply == STW_EVENTS ? &feed->current : &feed->pages, .threads = 1};
}

static void adopt_pages(stw_feed *feed)
{
    stw_state_release(&feed->current);
    feed->current = feed->pages;
    feed->pages = (stw_state){.interner = feed->current.interner};
    feed->session->reader.changes++;
    feed->session->reader.documents++;
}

static void read_reply(void *context)
{
    const feed_call *call = context;
    stw_feed *feed = call->feed;
    bool has_events = feed->reader.state == &feed->current;
    stw_tidings tidings = {0};

    feed->reader.tidings = &tidings;
    feed->reader.changes = 0;
    if (!feed->stream)
        feed->stream = stw_stream_create(&feed->reader, feed->name);
    stw_stream_feed(feed->stream, call->bytes, call->size);
    feed->session->reader.changes += has_events ? feed->reader.changes : 0;
    if (!has_events && tidings.ends_list && !tidings.next_page)
        adopt_pages(feed);
    *call->report = (stw_report){tidings.version, tidings.next_page, tidings.error, tidings.code, tidings.ends_list};
    feed->reader.tidings = NULL;
}

stw_status stw_take_reply(stw_feed *feed, const void *bytes, size_t size, stw_report *report)
{
    stw_session *session = feed->session;
    double start = stw_milliseconds();
    stw_status status = stw_guard(session, read_reply, &(feed_call){session, feed, bytes, size, report});

    session->holds_part_of_an_input |= status != STW_OK;
    session->cluster.bytes_read += size;
    session->read_ms += stw_milliseconds() - start;
    return status;
}

typedef struct {
    stw_arena arena;
    stw_text body;
    stw_excerpt message;
} status_call;

static void read_status(void *context)
{
    status_call *call = context;

    call->message = stw_message_of_status(stw_read_document_bytes(&call->arena, call->body.bytes, call->body.size, ""));
}

void stw_word_refusal(const void *body, size_t size, char *message, size_t room)
{
    status_call call = {.body = {body, size}};
    stw_failure failure;

    if (!stw_try(&failure, read_status, &call) || !call.message.text[0]) {
        while (call.body.size && (unsigned char)call.body.bytes[call.body.size - 1] <= ' ')
            call.body.size--;
        call.message = stw_excerpt_of(call.body, 240);
    }
    stw_arena_release(&call.arena);
    snprintf(message, room, "%s", call.message.text);
}

stw_status stw_set_warnings(stw_session *session, const char *lines)
{
    stw_cluster *cluster = &session->cluster;

    if (strcmp(cluster->warnings ? cluster->warnings : "", lines) == 0)
        return STW_OK;

    char *copy = strdup(lines);

    if (!copy)
        return STW_OUT_OF_MEMORY;
    free(cluster->warnings);
    cluster->warnings = copy;
    session->reader.changes++;
    return STW_OK;
}
