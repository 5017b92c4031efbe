#include "io/write/text/text.h"
#include "io/write/text/wording.h"

void stw_show_diff(stw_page *page, const stw_diff *diff)
{
    const stw_difference *end = diff->list.items + diff->list.count;

    if (!diff->list.count) {
        stw_heading(page, STW_GOOD, "No: the plans are the same");
        return;
    }
    stw_heading(page, STW_WARY, "Yes: the plans differ in %s", stw_counted(page->arena, diff->list.count, "thing"));
    for (const stw_difference *first = diff->list.items, *next = first; first < end; first = next) {
        while (next < end && next->topic == first->topic)
            next++;
        stw_heading(page, STW_STRONG, "%s", stw_counted(page->arena, (size_t)(next - first), first->topic));
        for (const stw_difference *each = first; each < next; each++) {
            stw_row(page, STW_STRONG, "%s", each->subject);
            stw_detail(page, STW_FAINT, "was: %s", each->before ? each->before : "not in the plan");
            stw_detail(page, STW_PLAIN, "now: %s", each->after ? each->after : "not in the plan");
        }
    }
}
