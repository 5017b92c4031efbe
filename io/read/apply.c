#include "io/read/apply.h"

#include <stdio.h>

#include "io/read/listings/listings.h"

/* A key's slot is fetched so many changes before its turn. */
#define AHEAD 8

void stw_applier_release(stw_applier *applier)
{
    stw_arena_release(&applier->waiting.held_bytes);
    applier->waiting = (stw_state_changes){0};
}

static void announce_sync(const stw_reader *reader, stw_time now)
{
    if (reader->on_sync)
        reader->on_sync(reader->context, now);
}

_Static_assert(STW_KIND_COUNT <= 64, "a bit for each kind");

/* It may follow a page whose successor never came. */
static void begin_relist(stw_applier *applier, stw_kind kind)
{
    stw_state_clear(applier->reader->state, kind);
    applier->reader->open_pages[kind][0] = '\0';
    applier->reader->changes++;
    applier->relisted |= UINT64_C(1) << kind;
}

static void tell(stw_tidings *known, const stw_tidings *news)
{
    if (known->error)
        return;
    if (news->version)
        known->version = news->version;
    known->next_page = news->next_page;
    known->error = news->error;
    known->code = news->code;
    known->ends_list = news->ends_list;
}

static void apply_now(stw_applier *applier, const stw_state_change *change)
{
    stw_reader *reader = applier->reader;

    switch (change->action) {
    case STW_PUT:
        stw_state_put(reader->state, (stw_kind)change->kind, &change->row);
        reader->changes++;
        break;
    case STW_DELETE:
        stw_state_delete(reader->state, (stw_kind)change->kind, change->row.key);
        reader->changes++;
        break;
    case STW_SYNC:
        applier->relisted = 0;
        announce_sync(reader, change->now);
        break;
    case STW_RELIST:
        begin_relist(applier, (stw_kind)change->kind);
        break;
    case STW_TELL:
        tell(reader->tidings, &change->tidings);
        break;
    case STW_KEEP_MACHINE:
        stw_keep_machine(reader, applier->name, &change->machine);
        break;
    case STW_CONTINUED_PAGE:
        snprintf(reader->open_pages[change->kind], sizeof *reader->open_pages, "%s", applier->name);
        break;
    case STW_LAST_PAGE:
        reader->open_pages[change->kind][0] = '\0';
        applier->relisted &= change->kind == STW_KIND_COUNT ? 0 : ~(UINT64_C(1) << change->kind);
        break;
    default:
        break;
    }
}

static void postpone(stw_applier *applier, stw_state_change change)
{
    stw_arena *arena = &applier->waiting.held_bytes;

    if (change.action == STW_HOLD)
        change.held.text.bytes = stw_duplicate(arena, change.held.text.bytes, change.held.text.size + STW_PADDING, 1);
    STW_PUSH(arena, applier->waiting.changes, change);
}

static void apply_waiting(stw_applier *applier, stw_unwrapper *unwrapper, stw_item_kind kind)
{
    stw_state_changes decoded = {.arena = &applier->waiting.held_bytes};

    STW_EACH (change, applier->waiting.changes) {
        decoded.changes.count = 0;
        if (change->action == STW_HOLD)
            stw_unwrap(unwrapper, &(stw_piece){change->held, kind, .is_item = true}, 1, &decoded);
        apply_now(applier, change);
        STW_EACH (each, decoded.changes)
            apply_now(applier, each);
    }
    stw_applier_release(applier);
}

bool stw_apply(stw_applier *applier, stw_unwrapper *unwrapper, stw_state_changes *list, size_t *next,
               bool is_own_thread)
{
    for (; *next < list->changes.count; ++*next) {
        const stw_state_change *change = &list->changes.items[*next];
        bool is_waiting = applier->waiting.changes.count > 0;
        bool may_announce = change->action == STW_SYNC || (change->action == STW_END_LIST && is_waiting);

        if (*next + AHEAD < list->changes.count && change[AHEAD].action == STW_PUT)
            stw_map_prefetch(&applier->reader->state->tables[change[AHEAD].kind].positions,
                             (uintptr_t)change[AHEAD].row.key, 0);
        if (may_announce && applier->reader->on_sync && !is_own_thread)
            return false;
        if (change->action == STW_END_LIST)
            apply_waiting(applier, unwrapper, change->kind);
        else if (change->action == STW_HOLD || is_waiting)
            postpone(applier, *change);
        else
            apply_now(applier, change);
    }
    stw_arena_release(&list->held_bytes);
    *next = list->changes.count = 0;
    return true;
}

void stw_check_pages(const stw_reader *reader)
{
    for (size_t kind = 0; kind <= STW_KIND_COUNT; kind++)
        if (reader->open_pages[kind][0])
            stw_fail("%s: this %sList is only one page: it has metadata.continue, and no later page follows it",
                     reader->open_pages[kind], kind < STW_KIND_COUNT ? stw_kind_name((stw_kind)kind) : "");
}
