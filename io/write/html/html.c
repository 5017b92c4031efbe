#include "io/write/html/html.h"

#include "io/write/html/report_data.h"

static const unsigned char markup[] = {
#include "report.html.inc"
};

static const unsigned char style[] = {
#include "report.css.inc"
};

static const unsigned char elements_script[] = {
#include "elements.js.inc"
};

static const unsigned char sections_script[] = {
#include "sections.js.inc"
};

static const unsigned char map_script[] = {
#include "map.js.inc"
};

static const unsigned char search_script[] = {
#include "search.js.inc"
};

static const unsigned char panel_script[] = {
#include "panel.js.inc"
};

static const unsigned char report_script[] = {
#include "report.js.inc"
};

/* They make one script, in this order. */
static const unsigned char *const scripts[] = {elements_script, sections_script, map_script,
                                               search_script,   panel_script,    report_script};

/* In JSON a "<" stands only inside strings, where its escape means the same. Without one, no name can end the script
 * element or open a comment in it. */
static void put_without_markup(void *context, const char *bytes, size_t size)
{
    for (const char *found; (found = memchr(bytes, '<', size));) {
        stw_put(context, bytes, (size_t)(found - bytes));
        stw_put_text(context, "\\u003c");
        size -= (size_t)(found + 1 - bytes);
        bytes = found + 1;
    }
    stw_put(context, bytes, size);
}

/* Writes the markup up to a slot, and returns what follows the slot. */
static const char *put_until(stw_output *output, const char *text, const char *slot)
{
    const char *found = strstr(text, slot);

    stw_put(output, text, (size_t)(found - text));
    return found + strlen(slot);
}

void stw_write_html(stw_output *output, const stw_page *page, const stw_overview *overview)
{
    stw_output *data = stw_output_create(output->arena, put_without_markup, output);
    const char *rest = put_until(output, (const char *)markup, "@style@");

    stw_put_text(output, (const char *)style);
    rest = put_until(output, rest, "@data@");
    stw_emit_report(&(stw_emitter){.encoding = &stw_json_encoding, .output = data}, page, overview);
    stw_output_flush(data);
    rest = put_until(output, rest, "@script@");
    for (size_t index = 0; index < STW_COUNT_OF(scripts); index++)
        stw_put_text(output, (const char *)scripts[index]);
    stw_put_text(output, rest);
}
