#include "io/write/shared_reasons.h"

void stw_emit_reasons_number(stw_emitter *emitter, stw_shared_reasons *shared, const stw_impasse *why)
{
    if (!why->groups.count) {
        stw_emit_null(emitter);
        return;
    }

    stw_map_value *known = STW_MAP_AT(shared->arena, &shared->numbers, why->groups.items, 0);

    if (!known->number) {
        STW_PUSH(shared->arena, shared->entries, why);
        known->number = shared->entries.count;
    }
    stw_emit_count(emitter, known->number - 1);
}

/* The commonest reason is given once, so that an entry stays short even where no other pod shares it. */
static void emit_entry(stw_emitter *emitter, stw_arena *arena, const stw_impasse *why)
{
    stw_map tallies = {0};
    const char *usual = NULL;
    size_t most = 0;

    STW_EACH (refusal, why->groups) {
        size_t count = ++STW_MAP_AT(arena, &tallies, refusal->reason, 0)->number;

        if (count > most) {
            most = count;
            usual = refusal->reason;
        }
    }
    stw_open_map(emitter, 2);
    stw_emit_text(stw_key(emitter, "usual"), usual);
    stw_open_map(stw_key(emitter, "except"), why->groups.count - most);
    STW_EACH (refusal, why->groups)
        if (refusal->reason != usual)
            stw_emit_text(stw_name_key(emitter, refusal->group), refusal->reason);
    stw_close_map(emitter);
    stw_close_map(emitter);
}

void stw_emit_shared_reasons(stw_emitter *emitter, const stw_shared_reasons *shared)
{
    static const stw_impasse none;
    const stw_impasse *any = shared->entries.count ? shared->entries.items[0] : &none;

    stw_open_map(emitter, 2);
    stw_open_array(stw_key(emitter, "groups"), any->groups.count);
    STW_EACH (refusal, any->groups)
        stw_emit_name(emitter, refusal->group);
    stw_close_array(emitter);
    stw_open_array(stw_key(emitter, "entries"), shared->entries.count);
    STW_EACH (entry, shared->entries)
        emit_entry(emitter, shared->arena, *entry);
    stw_close_array(emitter);
    stw_close_map(emitter);
}
