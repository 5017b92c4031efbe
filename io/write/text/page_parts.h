/* What a page is made of, for those who write it out. */
#pragma once

#include "io/write/text/page.h"

#define STW_MOST_COLUMNS 10

typedef struct {
    const char *text;
    stw_tone tone;
} stw_page_piece;

typedef struct {
    STW_LIST(stw_page_piece) cells, details; /* in text, a detail is one line */
    stw_names nodes;
} stw_page_row;

struct stw_page_section {
    const char *name; /* may be null */
    stw_page_piece heading;
    stw_page_row titles;
    bool has_titles, aligns_right[STW_MOST_COLUMNS];
    STW_LIST(stw_page_piece) preamble; /* lines under the heading, which are never cut */
    STW_LIST(stw_page_row) rows;
    size_t shown;
    size_t omitted; /* rows past those, which no screenful could show */
    stw_page_section *next;
};
