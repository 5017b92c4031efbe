#include "progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

double seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

progress_line start_progress(void)
{
    const char *kind = getenv("TERM");

    return (progress_line){.enabled = isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0),
                           .next_update = seconds() + 1};
}

void show_progress(progress_line *line, uint64_t bytes)
{
    if (!line->enabled || seconds() < line->next_update)
        return;
    fprintf(stderr, "\rreading: %.1f MB\033[K", (double)bytes / 1e6);
    line->on_screen = true;
    line->next_update = seconds() + 0.1;
}

void clear_progress(progress_line *line)
{
    if (line->on_screen)
        fputs("\r\033[K", stderr);
    line->on_screen = false;
}
