/* Interned values: equal bytes have one address, which serves as their id. Strings are interned, and so are lists and
 * records of interned values, so that comparing two selectors, or two pods' shapes, is comparing two pointers.
 *
 * An address depends on thread timing: never order anything by it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "kernel/base/arena.h"

/* An interned string, which ends in a zero byte. Null stands for an absent one. */
typedef const char *stw_str;

/* Any number of threads may use an interner at once. */
typedef struct stw_interner stw_interner;

stw_interner *stw_interner_create(void);
void stw_interner_destroy(stw_interner *interner);

/* For tests: gives every value the same hash. Call it on an empty interner. */
void stw_interner_force_collisions(stw_interner *interner);

/* The bytes that the interner holds. */
size_t stw_interner_size(const stw_interner *interner);

/* The interner's copy of these bytes, aligned to 8. A record must have no padding. */
const void *stw_intern(stw_interner *interner, const void *bytes, size_t size) __attribute__((returns_nonnull));

/* Makes room for this many more values. */
void stw_interner_reserve(stw_interner *interner, size_t more, int threads);

typedef struct {
    const void *bytes; /* never null */
    size_t size;
} stw_internable;

/* Puts the interner's copy in place of each `bytes`. For many new values it is several times as fast as stw_intern. */
void stw_intern_each(stw_interner *interner, stw_internable *values, size_t count);

/* Texts that have been copied, but are not yet interned. All zeros is none. */
typedef struct {
    const stw_str *marks; /* every few of them, from the first */
    size_t mark_count;
    stw_str last;
} stw_copied_texts;

/* Interning very many texts in their order, at a fraction of the cost: they are later found by halves, and not by hash.
 *
 * The first step puts in place of each `bytes` the interner's copy, or a new one, and threads may take it side by side.
 * The second interns the new copies, which must rise, where they are. It returns false, and does nothing, unless they
 * come after all that it has had before. No value may be added between the steps, and no other thread may use the
 * interner during the second. */
stw_copied_texts stw_copy_texts(stw_interner *interner, stw_internable *texts, size_t count);
bool stw_adopt_texts(stw_interner *interner, stw_copied_texts copies);

static inline stw_str stw_intern_text(stw_interner *interner, const char *text)
{
    return stw_intern(interner, text, strlen(text));
}

/* The size in bytes of an interned value: a string's length. 0 for null. */
static inline size_t stw_size(const void *interned)
{
    return interned ? ((const uint32_t *)interned)[-1] : 0;
}

/* An interned list; null when it is empty. */
#define STW_INTERN_LIST(interner, items, count) \
    ((count) ? stw_intern(interner, items, (count) * sizeof(__typeof__(*(items)))) : NULL)

/* The number of items in an interned list. */
#define STW_LENGTH(list) (stw_size(list) / sizeof(__typeof__(*(list))))

/* Runs with `item` pointing to each item of an interned list. */
#define STW_EACH_OF(item, list)                                                                                       \
    for (__typeof__(*(list)) *item = (list), *item##_end = item ? item + STW_LENGTH(item) : item; item != item##_end; \
         item++)

/* Byte order. Null comes first. */
static inline int stw_compare_text(stw_str one, stw_str other)
{
    if (one == other || !one || !other)
        return (one != NULL) - (other != NULL);

    size_t size = stw_size(one), other_size = stw_size(other);
    int order = memcmp(one, other, STW_MIN(size, other_size));

    return order ? order : (size > other_size) - (size < other_size);
}

/* For sorting records whose first member is an interned name. */
int stw_by_name(const void *one, const void *other);

/* Whether the string is present and is this text. */
static inline bool stw_is(stw_str string, const char *text)
{
    return string && stw_size(string) == strlen(text) && memcmp(string, text, stw_size(string)) == 0;
}

static inline bool stw_starts_with(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0;
}
