#define _GNU_SOURCE /* NOLINT: for pipe2, memmem and struct ucred */
#include "proxy.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "text.h"

#define FOLDER "/kubectl-stowage.XXXXXX"
#define SOCKET "/proxy"

static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

/* A socket's path is short. */
static char *make_folder(void)
{
    const char *parent = getenv("TMPDIR");
    char *folder = NULL;

    if (!parent || !*parent || strlen(parent) + sizeof FOLDER SOCKET > sizeof(struct sockaddr_un){0}.sun_path)
        parent = "/tmp";
    set_text(&folder, "%s" FOLDER, parent);
    if (!mkdtemp(folder))
        quit("cannot make a folder in %s for the socket of kubectl's proxy: %s", parent, strerror(errno));
    return folder;
}

static const char **command_for(const char *socket, const word_list *flags)
{
    const char *own[] = {"kubectl",
                         "proxy",
                         "--unix-socket",
                         socket,
                         "--append-server-path",
                         "--reject-methods=^([^G]|G[^E]|GE[^T]|GET.|GE?$)"};
    const char **command = checked(calloc(COUNT_OF(own) + (size_t)flags->count + 1, sizeof *command));

    memcpy(command, own, sizeof own);
    memcpy(command + COUNT_OF(own), flags->items, (size_t)flags->count * sizeof *command);
    return command;
}

static _Noreturn void become_kubectl(const char **command, int output, const sigset_t *mask)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGPIPE, SIG_DFL);
    sigprocmask(SIG_SETMASK, mask, NULL);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    execvp(command[0], (char *const *)command);
    dprintf(STDERR_FILENO, PLUGIN ": %s\n", errno == ENOENT ? "kubectl is not on PATH" : strerror(errno));
    _exit(EXIT_FAILURE);
}

/* The kubectl on PATH may be a wrapper, whose child does the serving. */
static void kill_listener(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    struct ucred listener;
    socklen_t size = sizeof listener;
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);

    memcpy(address.sun_path, path, strlen(path));
    if (connect(probe, (struct sockaddr *)&address, sizeof address) == 0 &&
        getsockopt(probe, SOL_SOCKET, SO_PEERCRED, &listener, &size) == 0 && listener.pid > 0)
        kill(listener.pid, SIGKILL);
    close(probe);
}

/* The signals that end the plugin are blocked here, since a terminal sends them to both. */
static _Noreturn void keep(char *socket, const char **command, int lifeline, int output, const sigset_t *mask)
{
    pid_t kubectl = fork();

    if (!kubectl)
        become_kubectl(command, output, mask);
    close(output);
    while (read(lifeline, &(char){0}, 1) < 0 && errno == EINTR)
        continue;
    kill_listener(socket);
    if (kubectl > 0 && kill(kubectl, SIGKILL) == 0)
        waitpid(kubectl, NULL, 0);
    unlink(socket);
    *strrchr(socket, '/') = '\0';
    rmdir(socket);
    _exit(EXIT_SUCCESS);
}

void start_proxy(proxy *self, const word_list *flags)
{
    int lifeline[2], output[2];
    sigset_t blocked, mask;

    if (pipe2(lifeline, O_CLOEXEC) != 0 || pipe2(output, O_CLOEXEC) != 0)
        quit("cannot start kubectl: %s", strerror(errno));
    sigemptyset(&blocked);
    for (size_t index = 0; index < COUNT_OF(endings); index++)
        sigaddset(&blocked, endings[index]);
    sigprocmask(SIG_BLOCK, &blocked, &mask);
    *self = (proxy){make_folder(), .lifeline = lifeline[1], .output = output[0]};
    add_text(&self->socket, SOCKET);

    const char **command = command_for(self->socket, flags);

    self->keeper = fork();
    if (!self->keeper) {
        close(lifeline[1]);
        keep(self->socket, command, lifeline[0], output[1], &mask);
    }
    if (self->keeper < 0)
        quit("cannot start kubectl: %s", strerror(errno));
    sigprocmask(SIG_SETMASK, &mask, NULL);
    fcntl(self->output, F_SETFL, O_NONBLOCK);
    close(lifeline[0]);
    close(output[1]);
    free(command);
}

static bool has_part(const char *line, size_t size, const char *part)
{
    return memmem(line, size, part, strlen(part)) != NULL;
}

/* A prompt has no end of line, so nothing waits for one. Why a request failed comes in its reply as well. */
bool hear_proxy(proxy *self)
{
    char text[1 << 16];
    ssize_t size = read(self->output, text, sizeof text);

    for (const char *line = text, *end; size > 0 && line < text + size; line = end) {
        end = memchr(line, '\n', (size_t)(text + size - line));
        end = end ? end + 1 : text + size;

        size_t length = (size_t)(end - line);
        bool is_greeting = has_part(line, length, "Starting to serve");

        self->is_serving |= is_greeting;
        self->drops_line |=
            is_greeting || has_part(line, length, "Error while proxying") || has_part(line, length, "ReverseProxy");
        if (!self->drops_line)
            fwrite(line, 1, length, stderr);
        self->drops_line &= end[-1] != '\n';
    }
    return size > 0 || (size < 0 && (errno == EAGAIN || errno == EINTR));
}

void stop_proxy(proxy *self)
{
    if (!self->keeper)
        return;
    close(self->lifeline);
    while (waitpid(self->keeper, NULL, 0) < 0 && errno == EINTR)
        continue;
    close(self->output);
    free(self->socket);
    *self = (proxy){0};
}
