#include "io/write/text/text.h"
#include "io/write/text/wording.h"

static int largest_first(const void *one, const void *other)
{
    const stw_fit_class *first = one, *second = other;

    if (first->pods.count != second->pods.count)
        return STW_ORDER(second->pods.count, first->pods.count);
    return stw_compare_text(first->pods.items[0], second->pods.items[0]);
}

static void show_classes(stw_page *page, const stw_fit *fit, bool fitting)
{
    STW_LIST(stw_fit_class) classes = {0};
    bool verbose = page->style.verbose;

    STW_EACH (class, fit->classes)
        if ((class->nodes.count > 0) == fitting)
            STW_PUSH(page->arena, classes, *class);
    if (!classes.count)
        return;
    STW_SORT(classes, largest_first);
    stw_heading(page, fitting ? STW_GOOD : STW_BAD, fitting ? "Pods that fit" : "Pods that fit nowhere");
    STW_EACH (class, classes) {
        stw_row(page, STW_STRONG, "%s", stw_some_names(page->arena, &class->pods, verbose ? 0 : 1));
        if (fitting)
            stw_cell(page, STW_PLAIN, "on %s", stw_some_names(page->arena, &class->nodes, verbose ? 0 : 2));
        if (!fitting || verbose)
            stw_detail(page, STW_PLAIN, "%s", class->diagnosis.message);
    }
}

void stw_show_fit(stw_page *page, const stw_fit *fit)
{
    size_t pending = 0, fitting = 0;

    STW_EACH (class, fit->classes) {
        pending += class->pods.count;
        fitting += class->nodes.count ? class->pods.count : 0;
    }
    if (!pending)
        stw_heading(page, STW_STRONG, "No pod is pending");
    else
        stw_heading(page, STW_STRONG, "%s, each judged alone: %s with a node, %s with none",
                    stw_counted(page->arena, pending, "pending pod"), stw_digits(page->arena, fitting),
                    stw_digits(page->arena, pending - fitting));
    show_classes(page, fit, false);
    show_classes(page, fit, true);
}
