/* Memory with one owner, freed all at once. Running out is a failure (failure.h). An arena serves one thread at a time.
 */
#pragma once

#include <stddef.h>

#include "kernel/base/failure.h"

typedef struct stw_block stw_block;
typedef struct stw_cleanup stw_cleanup;

/* All zeros is an empty arena. */
typedef struct stw_arena {
    char *next, *end;
    stw_block *blocks, *spares;
    stw_cleanup *cleanups;
    size_t size;   /* bytes taken from the system */
    bool is_large; /* set it only while it is empty: it then takes huge pages, and so do its children */
    int threads;   /* that clear the pages of a very large allocation side by side */
    struct stw_arena *children, *sibling;
} stw_arena;

/* Frees everything, children included, and leaves the arena empty. */
void stw_arena_release(stw_arena *arena);

/* The same, but it keeps its huge pages for the next use. Clearing those costs far less than new ones. */
void stw_arena_rewind(stw_arena *arena);

/* An arena that is released with its parent at the latest: for another thread, or for scratch work. */
stw_arena *stw_arena_child(stw_arena *parent);

/* One child for each worker or strategy. */
stw_arena **stw_arena_children(stw_arena *parent, size_t count);

/* A place for an object of another library, which is null for now. Whatever it then holds is destroyed with the arena's
 * memory. Take the place before making the object, so that no failure comes between them. */
void **stw_arena_place_for(stw_arena *arena, void (*destroy)(void *object));

/* Runs the work and then releases the arena, whether the work failed or not. */
void stw_with_scratch(stw_arena *scratch, void (*work)(void *context), void *context);

/* Zeroed memory for `count` items, aligned to 16 bytes. Never null. */
void *stw_allocate(stw_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));

/* As stw_allocate, but returns null for want of memory: for use under a lock. */
void *stw_allocate_or_null(stw_arena *arena, size_t bytes);

/* Gives back an allocation of this many bytes early, where it is large enough to be worth it. */
void stw_give_back(stw_arena *arena, void *memory, size_t bytes);

/* Moves an allocation to a larger one. The added bytes hold anything. */
void *stw_reallocate(stw_arena *arena, void *memory, size_t old_bytes, size_t new_bytes);

void *stw_duplicate(stw_arena *arena, const void *items, size_t count, size_t size);
char *stw_format(stw_arena *arena, const char *format, ...) STW_PRINTF(2);

#define STW_NEW(arena, type, count) ((type *)stw_allocate(arena, count, sizeof(type)))
#define STW_COPY(arena, items, count) stw_duplicate(arena, items, count, sizeof(__typeof__(*(items))))
#define STW_COUNT_OF(array) (sizeof(array) / sizeof(__typeof__(*(array))))
#define STW_MIN(one, other) ((one) < (other) ? (one) : (other))
#define STW_MAX(one, other) ((one) > (other) ? (one) : (other))
