#include "planners/admission/pod_level.h"

#include "planners/admission/limit_ranges.h"
#include "planners/admission/resources.h"

/* A pod with any limit gets default requests. That comes before the LimitRanges, which may then exceed them. */
static const stw_quantity *pod_level_requests(const stw_api_server *server, const stw_recipe *written)
{
    STW_LIST(stw_quantity) totals = {0};

    if (!written->limits)
        return written->requests;
    STW_EACH_OF (total, stw_total_requests(server, stw_with_defaults(server, NULL, written->containers)))
        if (stw_is(total->resource, "cpu") || stw_is(total->resource, "memory"))
            STW_PUSH(server->scratch, totals, *total);

    const stw_quantity *defaults = STW_INTERN_LIST(server->state->interner, totals.items, totals.count);

    return stw_combine(server, written->requests, STW_FIRST_ONE,
                       stw_combine(server, defaults, STW_FIRST_ONE, written->limits));
}

static const char *why_above(stw_arena *arena, const char *subject, const stw_quantity *amounts, const char *bound_name,
                             const stw_quantity *bounds)
{
    STW_EACH_OF (bound, bounds) {
        const stw_quantity *own = stw_quantity_named(amounts, bound->resource);

        if (own && own->amount > bound->amount)
            return stw_format(arena, "%s %s %s, above the pod-level %s of %s", subject,
                              stw_quantity_text(arena, own->resource, own->amount), own->resource, bound_name,
                              stw_quantity_text(arena, bound->resource, bound->amount));
    }
    return NULL;
}

const char *stw_why_beyond_pod_level(const stw_api_server *server, const stw_recipe *written,
                                     const stw_container_spec *admitted)
{
    if (!written->requests && !written->limits)
        return NULL;

    stw_arena *arena = server->scratch;
    const stw_quantity *requests = pod_level_requests(server, written);
    const char *why = why_above(arena, "the pod requests", requests, "limit", written->limits);

    why = why ? why
              : why_above(arena, "its containers request", stw_total_requests(server, admitted), "request", requests);
    STW_EACH_OF (each, admitted)
        if (!why && each->role == STW_MAIN_CONTAINER)
            why = why_above(arena, stw_format(arena, "container %s has a limit of", each->name), each->limits, "limit",
                            written->limits);
    if (why && admitted != stw_with_defaults(server, NULL, written->containers))
        return stw_format(arena, "with the defaults of its LimitRanges, %s", why);
    return why;
}
