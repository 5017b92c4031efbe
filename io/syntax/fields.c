#include "io/syntax/fields.h"

void stw_index_fields(stw_fields *fields, stw_value map)
{
    uint64_t filled = 0, shared = 0;

    STW_EACH_KEY (key, map) {
        unsigned slot = stw_key_slot(stw_text_of(key));

        shared |= filled & UINT64_C(1) << slot;
        filled |= UINT64_C(1) << slot;
        fields->keys[slot] = key.at;
    }
    fields->map = map;
    fields->filled = filled;
    fields->shared = shared;
}

stw_value stw_search_field(stw_value map, const char *name)
{
    return stw_get(map, name);
}
