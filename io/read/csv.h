/* The rows of a CSV file, as RFC 4180 has them, with any delimiter and any line ending. */
#pragma once

#include "io/bytes/text.h"
#include "kernel/base/list.h"

/* Set the first group. */
typedef struct {
    stw_arena *arena;
    stw_text rest;
    char delimiter;
    size_t line;

    /* The latest row. A cell is trimmed and has lost its outer quotes; a doubled quote in it is left so. */
    STW_LIST(stw_text) cells;
    size_t row_line;
    bool has_open_quote;
} stw_csv;

/* Skips rows that are empty, or that start with '#'. Returns false at the end. */
bool stw_csv_next_row(stw_csv *csv);

/* Without white space, no-break spaces or byte order marks at either end. */
stw_text stw_trimmed(stw_text text);
