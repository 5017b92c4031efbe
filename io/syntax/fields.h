/* A map whose keys have been gone through once, so that each of many fields is found at a glance. */
#pragma once

#include "io/syntax/value.h"

typedef struct {
    stw_value map;
    uint64_t filled, shared; /* a bit for each slot: it has a key; it has had several */
    uint32_t keys[64];
} stw_fields;

STW_INLINE unsigned stw_key_slot(stw_text key)
{
    if (!key.size)
        return 0;
    return (unsigned)(key.size * 5 + (unsigned char)key.bytes[0] * (size_t)3 + (unsigned char)key.bytes[key.size - 1]) &
           63;
}

/* The map may be absent. */
void stw_index_fields(stw_fields *fields, stw_value map);

/* stw_get, kept out of line. */
stw_value stw_search_field(stw_value map, const char *name);

/* As stw_get. */
STW_INLINE stw_value stw_field(const stw_fields *fields, const char *name)
{
    unsigned slot = stw_key_slot(stw_literal(name));

    if (!(fields->filled >> slot & 1))
        return stw_absent(fields->map.tape);

    stw_value key = {fields->map.tape, fields->keys[slot]};

    if (stw_equals(key, name))
        return stw_value_at(key);
    return fields->shared >> slot & 1 ? stw_search_field(fields->map, name) : stw_absent(fields->map.tape);
}
