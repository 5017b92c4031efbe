#include "program.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static volatile sig_atomic_t stop_asked;

static void ask_to_stop(int number)
{
    (void)number;
    stop_asked = true;
}

/* `watch` finishes the plan that it is writing, and then ends well. A second signal ends it at once. */
static void catch_signals(void)
{
    struct sigaction once = {.sa_handler = ask_to_stop, .sa_flags = (int)SA_RESETHAND};

    sigaction(SIGINT, &once, NULL);
    sigaction(SIGTERM, &once, NULL);
}

bool is_asked_to_stop(void)
{
    return stop_asked;
}

static bool write_output(void *context, const char *bytes, size_t size)
{
    program *self = context;

    clear_progress(&self->progress);
    while (size) {
        ssize_t written = write(STDOUT_FILENO, bytes, size);

        if (written >= 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            self->write_error = errno;
            return false;
        }
    }
    return true;
}

static bool output_is_closed(void)
{
    struct pollfd output = {.fd = STDOUT_FILENO};

    return poll(&output, 1, 0) > 0;
}

static bool note_progress(void *context, uint64_t bytes)
{
    program *self = context;

    if (self->watching)
        return !stop_asked && !output_is_closed();
    show_progress(&self->progress, bytes);
    return true;
}

void start_program(program *self, const char *name)
{
    /* Never destroyed: the system takes the memory back faster. Being static, it is no leak. */
    static stw_session *volatile session;

    /* So that a failed write is an error, and not a death. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    session = stw_create();
    if (!session) {
        fprintf(stderr, "%s: out of memory\n", name);
        exit(STW_ERROR);
    }
    *self = (program){.name = name, .session = session};
}

static stw_status execute(program *self, int count, const char *const *words)
{
    const char *no_color = getenv("NO_COLOR");
    stw_status status = no_color && *no_color ? stw_set(self->session, "color", "never") : STW_OK;

    if (status == STW_OK)
        status = stw_parse_arguments(self->session, count, words, &self->command);
    if (status != STW_OK)
        return status;
    self->watching = strcmp(self->command, "watch") == 0;
    self->progress = start_progress();
    if (self->watching)
        catch_signals();
    return stw_execute(self->session, &(stw_console){write_output, note_progress, self, isatty(STDOUT_FILENO)});
}

int run_program(program *self, int count, const char *const *words)
{
    stw_status status = execute(self, count, words);

    clear_progress(&self->progress);
    if (status == STW_OK || status == STW_NO)
        return status;
    if (self->write_error == EPIPE) /* the reader has had enough, as `head` does, and needs no message */
        return self->watching ? STW_OK : STW_ERROR;
    if (self->write_error)
        fprintf(stderr, "%s: %s: %s\n", self->name, stw_error(self->session), strerror(self->write_error));
    else
        fprintf(stderr, "%s: %s\n", self->name, stw_error(self->session));
    return STW_ERROR;
}
