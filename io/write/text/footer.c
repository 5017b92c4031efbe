#include <math.h>

#include "io/write/text/text.h"
#include "io/write/text/wording.h"

static const char *milliseconds(stw_arena *arena, double time)
{
    long long hundredths = llround(time * 100);

    return stw_format(arena, "%lld.%02lld ms", hundredths / 100, hundredths % 100);
}

void stw_show_footer(stw_page *page, const stw_warnings *warnings, const stw_stats *stats)
{
    if (warnings->count) {
        stw_heading(page, STW_WARY, "%s", stw_counted(page->arena, warnings->count, "warning"));
        stw_name_section(page, "warnings");
    }
    STW_EACH (warning, *warnings)
        stw_row(page, STW_PLAIN, "%s", *warning);
    if (stats)
        stw_heading(page, STW_FAINT, "Read in %s, planned in %s, written in %s",
                    milliseconds(page->arena, stats->read_ms), milliseconds(page->arena, stats->plan_ms),
                    milliseconds(page->arena, stw_milliseconds() - stats->writing_since));
}
