#include "io/read/csv.h"

stw_text stw_trimmed(stw_text text)
{
    static const char *const spaces[] = {" ", "\t", "\r", "\n", "\u00a0", "\u202f", "\u200b", "\ufeff"};

    for (size_t before = text.size + 1; text.size < before;) {
        before = text.size;
        for (size_t index = 0; index < STW_COUNT_OF(spaces); index++) {
            size_t size = strlen(spaces[index]);

            if (stw_text_starts(text, spaces[index]))
                text = stw_text_from(text, size);
            if (text.size >= size && stw_text_is(stw_text_from(text, text.size - size), spaces[index]))
                text.size -= size;
        }
    }
    return text;
}

static bool ends_cell(const stw_csv *csv, char character)
{
    return character == csv->delimiter || character == '\n' || character == '\r';
}

static stw_text take_cell(stw_csv *csv)
{
    stw_text cell = {csv->rest.bytes, 0};
    bool has_quote = false, is_quoted = false, in_quotes = false;

    for (; cell.size < csv->rest.size && (in_quotes || !ends_cell(csv, cell.bytes[cell.size])); cell.size++) {
        if (cell.bytes[cell.size] != '"')
            continue;
        is_quoted |= !has_quote && !stw_trimmed(cell).size; /* elsewhere a quote is only a character */
        has_quote = true;
        in_quotes = is_quoted && !in_quotes;
    }
    csv->rest = stw_text_from(csv->rest, cell.size);
    csv->line += stw_count_lines(cell);
    csv->has_open_quote = in_quotes;
    cell = stw_trimmed(cell);
    if (is_quoted && cell.size >= 2 && cell.bytes[cell.size - 1] == '"')
        return stw_trimmed((stw_text){cell.bytes + 1, cell.size - 2});
    return cell;
}

/* Returns whether any cell has text. */
static bool take_row(stw_csv *csv)
{
    bool has_text = false, goes_on = true;

    csv->cells.count = 0;
    csv->row_line = csv->line++;
    while (goes_on) {
        stw_text cell = take_cell(csv);

        STW_PUSH(csv->arena, csv->cells, cell);
        has_text |= cell.size > 0;
        goes_on = csv->rest.size && csv->rest.bytes[0] == csv->delimiter;
        csv->rest = stw_text_from(csv->rest, stw_text_starts(csv->rest, "\r\n") ? 2 : STW_MIN(csv->rest.size, 1));
    }
    return has_text;
}

bool stw_csv_next_row(stw_csv *csv)
{
    while (csv->rest.size)
        if (take_row(csv) && !stw_text_starts(csv->cells.items[0], "#"))
            return true;
    return false;
}
