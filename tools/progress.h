/* The line on standard error that shows a long read going on. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* All zeros shows nothing. */
typedef struct {
    bool enabled, on_screen;
    double next_update; /* in seconds */
} progress_line;

/* One that shows if standard error is a terminal, once reading has taken a second. */
progress_line start_progress(void);
void show_progress(progress_line *line, uint64_t bytes);
void clear_progress(progress_line *line);

/* By a clock that never goes back. */
double seconds(void);
