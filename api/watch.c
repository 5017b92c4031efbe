#include "api/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/packed/rebuild.h"

enum {
    READ_SIZE = 1 << 20,          /* enough to be decoded in parallel */
    SMALL_INTERNER_SIZE = 4 << 20 /* not worth rebuilding */
};

typedef struct {
    const char *path, *name;
    mode_t mode;
    int descriptor;     /* -1 once closed */
    stw_stream *stream; /* null once ended */
} source;

typedef struct {
    stw_session *session;
    const stw_question *question;
    const stw_console *console;
    stw_arena arena;
    STW_LIST(source) sources;
    const source *feeding; /* the one whose bytes are being applied */
    char *buffer;
    uint64_t bytes_read;
    bool stopped;

    bool has_whole_state; /* a file, a Sync or the cluster has given the initial state */
    bool awaits_cluster;
    bool has_planned;
    size_t planned_changes, seen_changes;
    double first_change, last_change; /* since the last plan, by stw_milliseconds */
    double reading_since, last_plan;
    stw_vigil vigil;

    bool sync_waits; /* for another source to finish its List */
    stw_time sync_now;

    stw_interner *spare_interner;
    size_t live_interner_size; /* after the last rebuild */
} watcher;

static bool goes_on(watcher *watch)
{
    const stw_console *console = watch->console;

    if (!watch->stopped && console->progress)
        watch->stopped = !console->progress(console->context, watch->bytes_read);
    return !watch->stopped;
}

static bool any_other_is_midway(const watcher *watch)
{
    STW_EACH (each, watch->sources) {
        if (each != watch->feeding && each->stream && stw_stream_is_midway(each->stream))
            return true;
    }
    return false;
}

static bool awaits_a_page(const stw_reader *reader)
{
    for (size_t kind = 0; kind < STW_COUNT_OF(reader->open_pages); kind++) {
        if (reader->open_pages[kind][0])
            return true;
    }
    return false;
}

static void stop_reading_clock(watcher *watch)
{
    if (watch->feeding)
        watch->session->read_ms += stw_milliseconds() - watch->reading_since;
}

static void plan(watcher *watch, stw_time now)
{
    stw_session *session = watch->session;
    stw_question question = *watch->question;

    if (!goes_on(watch))
        return;
    if (now != STW_NO_TIME)
        question.policy.now = now;
    else if (question.policy.now == STW_NO_TIME)
        question.policy.now = STW_BY_THE_CLOCK;
    question.vigil = &watch->vigil;
    stop_reading_clock(watch);
    stw_ask(session, &question);
    stw_arena_release(&session->answer_arena);
    session->read_ms = 0;
    watch->reading_since = watch->last_plan = stw_milliseconds();
    watch->planned_changes = watch->seen_changes = session->reader.changes;
    watch->has_planned = watch->has_whole_state = true;
    watch->sync_waits = false;
}

static void on_sync(void *context, stw_time now)
{
    watcher *watch = context;

    watch->sync_waits = true;
    watch->sync_now = now;
    if (!any_other_is_midway(watch) && !watch->awaits_cluster)
        plan(watch, now);
}

static bool has_news(const watcher *watch)
{
    return !watch->has_planned || watch->session->reader.changes != watch->planned_changes;
}

static void note_changes(watcher *watch)
{
    size_t changes = watch->session->reader.changes;

    if (changes == watch->seen_changes)
        return;
    watch->last_change = stw_milliseconds();
    if (watch->seen_changes == watch->planned_changes)
        watch->first_change = watch->last_change;
    watch->seen_changes = changes;
}

/* When the next plan is due, by stw_milliseconds, unless more comes. */
static double next_plan_time(const watcher *watch)
{
    const stw_settings *settings = &watch->session->settings;

    if (watch->awaits_cluster || any_other_is_midway(watch) || awaits_a_page(&watch->session->reader))
        return INFINITY;
    if (watch->sync_waits)
        return 0;

    double due =
        watch->has_planned && settings->plan_every ? watch->last_plan + (double)settings->plan_every / 1e3 : INFINITY;

    if (!watch->has_whole_state || !has_news(watch))
        return due;
    return fmin(due, fmin(watch->last_change + (double)settings->quiet_time / 1e3,
                          watch->first_change + (double)settings->longest_wait / 1e3));
}

/* The interner never forgets a name, so it is replaced once it may be half dead. */
static void shed_dead_objects(watcher *watch)
{
    stw_state *state = &watch->session->state;
    stw_cluster *cluster = &watch->session->cluster;
    stw_interner *old = state->interner;

    if (stw_interner_size(old) < 2 * watch->live_interner_size + SMALL_INTERNER_SIZE || any_other_is_midway(watch) ||
        stw_cluster_is_midway(cluster))
        return;
    watch->spare_interner = stw_interner_create();
    stw_cluster_rebuild(cluster, watch->spare_interner);
    stw_state_rebuild(state, watch->spare_interner);
    watch->spare_interner = NULL;
    stw_interner_destroy(old);
    watch->live_interner_size = stw_interner_size(state->interner);
}

static void close_source(source *input)
{
    if (input->stream)
        stw_stream_destroy(input->stream);
    if (input->descriptor >= 0)
        close(input->descriptor);
    input->stream = NULL;
    input->descriptor = -1;
}

static bool is_ready(const source *input)
{
    return poll(&(struct pollfd){.fd = input->descriptor, .events = POLLIN}, 1, 0) > 0;
}

/* Applies as much as has come, up to a buffer's worth, without waiting. */
static void read_some(watcher *watch, source *input)
{
    size_t size = 0;
    bool ended = false;

    while (!ended && size < READ_SIZE && is_ready(input)) {
        ssize_t more = read(input->descriptor, watch->buffer + size, READ_SIZE - size);

        if (more < 0 && errno != EINTR && errno != EAGAIN)
            stw_fail("%s: %s", input->name, strerror(errno));
        size += (size_t)STW_MAX(more, 0);
        ended = more == 0;
    }
    watch->bytes_read += size;
    watch->feeding = input;
    watch->reading_since = stw_milliseconds();
    if (size)
        stw_stream_feed(input->stream, watch->buffer, size);
    if (ended && goes_on(watch)) { /* an interrupt also cuts the exporter off, which is no error of the input's */
        stw_stream_end(input->stream);
        close_source(input);
    }
    stop_reading_clock(watch);
    watch->feeding = NULL;
    note_changes(watch);
    shed_dead_objects(watch);
}

/* A named pipe is opened without waiting for its writer. */
static void open_source(watcher *watch, const char *path)
{
    bool is_standard = strcmp(path, "-") == 0;
    struct stat status;

    STW_PUSH(&watch->arena, watch->sources, (source){path, is_standard ? "standard input" : path, .descriptor = -1});

    source *input = &watch->sources.items[watch->sources.count - 1];

    input->descriptor =
        is_standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (input->descriptor < 0 || fstat(input->descriptor, &status) != 0)
        stw_fail("%s: %s", input->name, strerror(errno));
    input->mode = status.st_mode;
    input->stream = stw_stream_create(&watch->session->reader, input->name);
}

static void read_files(watcher *watch)
{
    stw_reader *reader = &watch->session->reader;

    STW_EACH (input, watch->sources) {
        size_t documents = reader->documents;

        if (S_ISDIR(input->mode)) {
            close_source(input);
            stw_read_path(reader, input->path);
            note_changes(watch);
        }
        while (S_ISREG(input->mode) && input->stream && goes_on(watch))
            read_some(watch, input);
        if (S_ISREG(input->mode) && reader->documents == documents && !watch->stopped)
            stw_fail("%s: the input is empty", input->name);
        watch->has_whole_state |= reader->documents > documents;
    }
}

static size_t list_open_pipes(const watcher *watch, struct pollfd *pipes)
{
    size_t count = 0;

    STW_EACH (input, watch->sources) {
        if (input->stream)
            pipes[count++] = (struct pollfd){.fd = input->descriptor, .events = POLLIN};
    }
    return count;
}

/* Its first listing is planned at once, as after a Sync. */
static void poll_cluster(watcher *watch, int milliseconds)
{
    if (stw_poll_cluster(&watch->session->cluster, milliseconds) && watch->awaits_cluster) {
        watch->awaits_cluster = false;
        watch->sync_now = watch->sync_waits ? watch->sync_now : STW_NO_TIME;
        watch->sync_waits = true;
    }
    note_changes(watch);
    shed_dead_objects(watch);
}

/* With a cluster, the poller does the waiting. */
static void follow_changes(watcher *watch)
{
    struct pollfd *pipes = STW_NEW(&watch->arena, struct pollfd, watch->sources.count);
    bool is_live = watch->session->cluster.poll != NULL;

    for (size_t count; ((count = list_open_pipes(watch, pipes)) > 0 || is_live) && goes_on(watch);) {
        int wait = (int)fmax(0, fmin(ceil(next_plan_time(watch) - stw_milliseconds()), STW_LONGEST_NAP_MS));
        int ready = poll(pipes, count, is_live ? 0 : wait);

        if (ready < 0 && errno != EINTR)
            stw_fail("cannot wait for input: %s", strerror(errno));
        if (is_live)
            poll_cluster(watch, ready ? 0 : wait);
        STW_EACH (input, watch->sources) {
            if (input->stream && is_ready(input))
                read_some(watch, input);
        }
        if (next_plan_time(watch) <= stw_milliseconds())
            plan(watch, watch->sync_waits ? watch->sync_now : STW_NO_TIME);
    }
}

static void watch_inputs(void *context)
{
    watcher *watch = context;

    watch->buffer = STW_NEW(&watch->arena, char, READ_SIZE);
    STW_EACH (path, watch->session->invocation.inputs)
        open_source(watch, *path);
    read_files(watch);
    follow_changes(watch);
    if (!watch->session->reader.documents && !watch->stopped)
        stw_fail("there is no input");
    if (has_news(watch) || awaits_a_page(&watch->session->reader))
        plan(watch, STW_NO_TIME);
}

void stw_watch(stw_session *session, const stw_question *question, const stw_console *console)
{
    watcher watch = {.session = session,
                     .question = question,
                     .console = console,
                     .awaits_cluster = session->cluster.poll != NULL,
                     .vigil = {.listener = session->listener, .context = session->listener_context}};
    stw_failure failure;

    session->reader.threads = question->policy.threads;
    session->reader.on_sync = on_sync;
    session->reader.context = &watch;

    bool done = stw_try(&failure, watch_inputs, &watch);

    session->holds_part_of_an_input |= !done || any_other_is_midway(&watch);
    session->reader.on_sync = NULL;
    session->reader.context = NULL;
    STW_EACH (input, watch.sources)
        close_source(input);
    if (watch.spare_interner)
        stw_interner_destroy(watch.spare_interner);
    stw_arena_release(&watch.vigil.arena);
    stw_arena_release(&watch.arena);
    if (!done)
        stw_fail_again(&failure);
}
