/* Text for people: sections of aligned rows, gathered first and then cut to fit one screenful. Whatever is passed in
 * may hold any bytes: control characters are written as escapes. */
#pragma once

#include <stdbool.h>

#include "io/write/output.h"
#include "planners/documents/diagnosis.h"

typedef struct {
    bool colour;
    bool verbose;     /* nothing is cut */
    bool is_for_html; /* no row is cut, and no line is broken */
} stw_text_style;

typedef enum {
    STW_PLAIN,
    STW_STRONG,
    STW_FAINT,
    STW_GOOD,
    STW_WARY,
    STW_BAD
} stw_tone;

typedef struct stw_page_section stw_page_section;

/* Start with all but the sections. */
typedef struct {
    stw_arena *arena;
    stw_text_style style;
    const char *question, *supposition; /* stand under the first heading; either may be null */
    stw_page_section *first, *last;
} stw_page;

/* Starts a section. Sections share the lines in turn, so put each one's most important rows first. */
void stw_heading(stw_page *page, stw_tone tone, const char *format, ...) STW_PRINTF(3);

/* Titles for the section's columns, parted by "|". One that starts with ">" aligns its column right. With no letter in
 * any title, there is no title line. A column with nothing in it is left out. */
void stw_columns(stw_page *page, const char *titles);

/* Starts a row with its first cell. */
void stw_row(stw_page *page, stw_tone tone, const char *format, ...) STW_PRINTF(3);
void stw_cell(stw_page *page, stw_tone tone, const char *format, ...) STW_PRINTF(3);

/* Running text under the row, which is shown or cut with it. */
void stw_detail(stw_page *page, stw_tone tone, const char *format, ...) STW_PRINTF(3);

/* These three are for HTML: the section's id, and the nodes that the row is about. */
void stw_name_section(stw_page *page, const char *name);
void stw_attach_nodes(stw_page *page, stw_names nodes);
void stw_attach_node(stw_page *page, stw_str node);

/* At most 60 lines, unless the style is verbose. */
void stw_write_page(stw_output *output, const stw_page *page);
