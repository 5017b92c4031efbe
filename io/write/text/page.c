#include "io/write/text/page.h"

#include <stdarg.h>
#include <stdio.h>

#include "io/write/text/page_parts.h"
#include "io/write/text/printable.h"

enum {
    MOST_LINES = 60,
    ROWS_OF_A_VERDICT = 6,
    WIDEST_COLUMN = 64, /* a longer cell pushes its own row to the right, and no other */
    DETAIL_WIDTH = 110,
    MOST_DETAIL_LINES = 3
};

typedef stw_page_piece piece;
typedef stw_page_row row;

static piece __attribute__((format(printf, 3, 0)))
make_piece(const stw_page *page, stw_tone tone, const char *format, va_list arguments)
{
    va_list again;

    va_copy(again, arguments);

    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;

    va_end(again);

    char *text = STW_NEW(page->arena, char, size);

    vsnprintf(text, size, format, arguments);
    return (piece){stw_printable(page->arena, text), tone};
}

/* Declares `name`, from the calling function's page, tone, format and arguments. */
#define FORMATTED(name)                                     \
    va_list arguments;                                      \
    va_start(arguments, format);                            \
    piece name = make_piece(page, tone, format, arguments); \
    va_end(arguments)

static row *last_row(const stw_page *page)
{
    return &page->last->rows.items[page->last->rows.count - 1];
}

void stw_heading(stw_page *page, stw_tone tone, const char *format, ...)
{
    FORMATTED(heading);
    stw_page_section *section = STW_NEW(page->arena, stw_page_section, 1);

    section->heading = heading;
    if (!page->first && page->question)
        STW_PUSH(page->arena, section->preamble, (piece){stw_printable(page->arena, page->question), STW_FAINT});
    if (!page->first && page->supposition)
        STW_PUSH(page->arena, section->preamble, (piece){stw_printable(page->arena, page->supposition), STW_WARY});
    *(page->last ? &page->last->next : &page->first) = section;
    page->last = section;
}

void stw_name_section(stw_page *page, const char *name)
{
    page->last->name = name;
}

void stw_attach_nodes(stw_page *page, stw_names nodes)
{
    if (!page->last->omitted)
        last_row(page)->nodes = nodes;
}

void stw_attach_node(stw_page *page, stw_str node)
{
    if (page->style.is_for_html)
        stw_attach_nodes(page, (stw_names){STW_COPY(page->arena, &node, 1), 1, 1});
}

void stw_columns(stw_page *page, const char *titles)
{
    stw_page_section *section = page->last;

    for (size_t column = 0; *titles && column < STW_MOST_COLUMNS; column++) {
        section->aligns_right[column] = *titles == '>';
        titles += section->aligns_right[column];

        size_t length = strcspn(titles, "|");

        STW_PUSH(page->arena, section->titles.cells,
                 (piece){stw_format(page->arena, "%.*s", (int)length, titles), STW_FAINT});
        section->has_titles |= length > 0;
        titles += length + (titles[length] == '|');
    }
}

void stw_row(stw_page *page, stw_tone tone, const char *format, ...)
{
    if (!page->style.verbose && !page->style.is_for_html && page->last->rows.count >= MOST_LINES) {
        page->last->omitted++;
        return;
    }

    FORMATTED(cell);
    STW_PUSH(page->arena, page->last->rows, (row){0});
    STW_PUSH(page->arena, last_row(page)->cells, cell);
}

void stw_cell(stw_page *page, stw_tone tone, const char *format, ...)
{
    if (page->last->omitted)
        return;

    FORMATTED(cell);
    if (last_row(page)->cells.count < STW_MOST_COLUMNS)
        STW_PUSH(page->arena, last_row(page)->cells, cell);
}

/* Where to break a line: after its last clause that fits, else after its last word that does. */
static size_t line_length(const char *text)
{
    size_t after_clause = 0, after_word = 0;

    for (size_t length = 0; text[length]; length++) {
        if (length > DETAIL_WIDTH && after_word)
            return after_clause > DETAIL_WIDTH / 2 ? after_clause : after_word;
        if (text[length] == ' ' && length) {
            after_word = length;
            after_clause = strchr(",;", text[length - 1]) ? length : after_clause;
        }
    }
    return strlen(text);
}

void stw_detail(stw_page *page, stw_tone tone, const char *format, ...)
{
    if (page->last->omitted)
        return;

    FORMATTED(detail);
    for (size_t lines = 1; *detail.text; lines++) {
        size_t length = page->style.is_for_html ? strlen(detail.text) : line_length(detail.text);
        bool is_cut = detail.text[length] && lines == MOST_DETAIL_LINES && !page->style.verbose;
        const char *line = stw_format(page->arena, "%.*s%s", (int)length, detail.text, is_cut ? " ..." : "");

        STW_PUSH(page->arena, last_row(page)->details, (piece){line, tone});
        if (is_cut)
            return;
        detail.text += length + (detail.text[length] == ' ');
    }
}

/* The lines of a section that shows so many of its rows, with the blank line before it. */
static size_t height(const stw_page_section *section, size_t shown)
{
    size_t lines = 2U + section->preamble.count + (shown && section->has_titles) + (shown < section->rows.count);

    for (size_t index = 0; index < shown; index++)
        lines += 1 + section->rows.items[index].details.count;
    return lines;
}

/* The verdict's rows come first. Then the section with the fewest rows so far grows first, so that none crowds out the
 * rest. */
static void share_lines(const stw_page *page)
{
    size_t lines = 0;

    for (stw_page_section *section = page->first; section; section = section->next) {
        section->shown = page->style.verbose      ? section->rows.count
                         : section == page->first ? STW_MIN(section->rows.count, ROWS_OF_A_VERDICT)
                                                  : 0;
        lines += height(section, section->shown) - (section == page->first);
    }
    for (;;) {
        stw_page_section *next = NULL;

        for (stw_page_section *each = page->first; each; each = each->next)
            if (each->shown < each->rows.count && (!next || each->shown < next->shown) &&
                lines + height(each, each->shown + 1) - height(each, each->shown) <= MOST_LINES)
                next = each;
        if (!next)
            return;
        lines += height(next, next->shown + 1) - height(next, next->shown);
        next->shown++;
    }
}

static size_t width_of(const char *text)
{
    size_t characters = 0;

    for (; *text; text++)
        characters += ((unsigned char)*text & 0xc0) != 0x80;
    return characters;
}

static void write_piece(stw_output *output, const stw_page *page, piece text)
{
    static const char *const codes[] = {
        [STW_STRONG] = "1", [STW_FAINT] = "2", [STW_GOOD] = "32", [STW_WARY] = "33", [STW_BAD] = "31"};

    if (page->style.colour && text.tone != STW_PLAIN)
        stw_print(output, "\033[%sm%s\033[0m", codes[text.tone], text.text);
    else
        stw_put_text(output, text.text);
}

static void write_row(stw_output *output, const stw_page *page, const stw_page_section *section, const row *line,
                      const size_t *widths)
{
    size_t spaces = 0; /* owed, and not written unless text follows */

    for (size_t column = 0; column < line->cells.count; column++) {
        piece cell = line->cells.items[column];
        size_t padding = widths[column] - STW_MIN(widths[column], width_of(cell.text));

        if (!widths[column])
            continue;
        spaces += 2 + (section->aligns_right[column] ? padding : 0);
        if (*cell.text) {
            stw_print(output, "%*s", (int)spaces, "");
            write_piece(output, page, cell);
            spaces = 0;
        }
        spaces += section->aligns_right[column] ? 0 : padding;
    }
    stw_put_char(output, '\n');
    STW_EACH (detail, line->details) {
        stw_put_text(output, "      ");
        write_piece(output, page, *detail);
        stw_put_char(output, '\n');
    }
}

static void widen(size_t *widths, const row *line, bool only_used)
{
    for (size_t column = 0; column < line->cells.count; column++) {
        size_t width = STW_MIN(width_of(line->cells.items[column].text), (size_t)WIDEST_COLUMN);

        if (widths[column] || !only_used)
            widths[column] = STW_MAX(widths[column], width);
    }
}

static void write_section(stw_output *output, const stw_page *page, const stw_page_section *section)
{
    size_t widths[STW_MOST_COLUMNS] = {0};

    for (size_t index = 0; index < section->shown; index++)
        widen(widths, &section->rows.items[index], false);
    widen(widths, &section->titles, true);
    write_piece(output, page, section->heading);
    stw_put_char(output, '\n');
    STW_EACH (line, section->preamble) {
        stw_put_text(output, "  ");
        write_piece(output, page, *line);
        stw_put_char(output, '\n');
    }
    if (section->shown && section->has_titles)
        write_row(output, page, section, &section->titles, widths);
    for (size_t index = 0; index < section->shown; index++)
        write_row(output, page, section, &section->rows.items[index], widths);
    if (section->shown < section->rows.count) {
        const char *rest = stw_format(page->arena, "  ... and %zu more (-v lists everything)",
                                      section->rows.count + section->omitted - section->shown);

        write_piece(output, page, (piece){rest, STW_FAINT});
        stw_put_char(output, '\n');
    }
}

void stw_write_page(stw_output *output, const stw_page *page)
{
    share_lines(page);
    for (const stw_page_section *section = page->first; section; section = section->next) {
        if (section != page->first)
            stw_put_char(output, '\n');
        write_section(output, page, section);
    }
}
