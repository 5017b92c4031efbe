#include "api/pages.h"

#include "io/write/html/html.h"
#include "io/write/text/wording.h"

const char *stw_join_texts(stw_arena *arena, const stw_texts *texts)
{
    return stw_some_names(arena, &(stw_names){texts->items, texts->count, 0}, 3);
}

/* Null if nothing is supposed, but for what the question itself says. */
static const char *supposition_of(const stw_request *request)
{
    const stw_settings *settings = request->settings;
    const struct {
        const char *flag;
        const stw_texts *values;
        bool is_asked;
    } flags[] = {{"add", &settings->add, request->played == STW_ADDING},
                 {"scale", &settings->scale, false},
                 {"requests", &settings->requests, request->played == STW_RESIZING},
                 {"taint", &settings->taint, false},
                 {"lose", &settings->lose, request->played == STW_LOSING}};
    stw_letters words = {0};

    for (size_t index = 0; index < STW_COUNT_OF(flags) && request->given; index++)
        STW_EACH (value, *flags[index].values)
            if (!flags[index].is_asked)
                stw_append_text(request->arena, &words,
                                stw_format(request->arena, " --%s %s", flags[index].flag, *value));
    return words.count
               ? stw_format(request->arena, "What if:%s. This is supposed, and not the cluster as it is.", words.items)
               : NULL;
}

stw_page stw_start_page(const stw_request *request, const char *question)
{
    bool is_for_html = request->settings->format == STW_HTML;

    return (stw_page){
        .arena = request->arena,
        .style = {.colour = request->colored, .verbose = request->settings->verbose, .is_for_html = is_for_html},
        .question = question,
        .supposition = supposition_of(request)};
}

void stw_finish_report(const stw_request *request, stw_page *page, const stw_warnings *warnings,
                       const stw_overview *overview)
{
    stw_show_footer(page, warnings, request->settings->stats ? &request->stats : NULL);
    if (page->style.is_for_html)
        stw_write_html(request->output, page, overview);
    else
        stw_write_page(request->output, page);
}
