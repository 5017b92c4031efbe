#include "kernel/base/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "kernel/base/parallel.h"

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

/* AddressSanitizer sees the ends of an allocation only if it is a block from malloc. */
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define IS_SANITIZED true
#else
#define IS_SANITIZED false
#endif

enum {
    ALIGNMENT = 16,
    LEAST_CHUNK = 8 << 10,
    OWN_BLOCK = 32 << 10,
    GREATEST_CHUNK = 4 << 20,
    SMALL_PAGE = 4 << 10,
    GREATEST_POPULATED = 128 << 10,
    HUGE_PAGE = 2 << 20
};

struct stw_block {
    _Alignas(ALIGNMENT) stw_block *previous;
    stw_block *next;
    size_t mapped; /* its size, if it is not from malloc */
    size_t soiled; /* of a spare: the bytes that may not be zero */
};

struct stw_cleanup {
    void (*destroy)(void *object);
    void *object;
    stw_cleanup *next;
};

static void *link_block(stw_arena *arena, stw_block *block, size_t bytes)
{
    block->previous = NULL;
    block->next = arena->blocks;
    if (block->next)
        block->next->previous = block;
    arena->blocks = block;
    arena->size += bytes;
    return block + 1;
}

static stw_block *unlink_block(stw_arena *arena, void *memory, size_t bytes)
{
    stw_block *block = (stw_block *)memory - 1;

    *(block->previous ? &block->previous->next : &arena->blocks) = block->next;
    if (block->next)
        block->next->previous = block->previous;
    arena->size -= bytes;
    return block;
}

static void touch_page(void *start, size_t page, int worker)
{
    (void)worker;
    ((volatile char *)start)[page * HUGE_PAGE] = 0;
}

/* One fault for each 2 MiB costs a fraction of one for each 4 KiB. */
static stw_block *map_huge_pages(size_t size, int threads)
{
    char *start = mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (start == MAP_FAILED)
        return NULL;

    size_t before = -(uintptr_t)start & (HUGE_PAGE - 1);
    stw_block *block = (stw_block *)(start + before);

    if (before)
        munmap(start, before);
    munmap(start + before + size, HUGE_PAGE - before);
#ifdef MADV_HUGEPAGE
    madvise(block, size, MADV_HUGEPAGE);
#endif
    if (threads > 1 && size > GREATEST_CHUNK) /* a chunk may never be filled */
        stw_parallel_for(threads, size / HUGE_PAGE, touch_page, block);
    block->mapped = size;
    return block;
}

/* One call to the system for all the pages of a modest block costs less than a fault for each. */
static stw_block *take_from_heap(size_t size)
{
#ifdef MADV_POPULATE_WRITE
    if (size >= 4 * SMALL_PAGE && size <= GREATEST_POPULATED) {
        char *block = malloc(size);

        if (!block)
            return NULL;
        madvise(block - (uintptr_t)block % SMALL_PAGE, size, MADV_POPULATE_WRITE);
        explicit_bzero(block, size);
        return (stw_block *)block;
    }
#endif
    return calloc(1, size);
}

static void free_block(stw_block *block)
{
    if (block->mapped)
        munmap(block, block->mapped);
    else
        free(block);
}

static bool wants_huge_pages(const stw_arena *arena)
{
    return arena->is_large && !IS_SANITIZED;
}

static stw_block *take_huge_pages(stw_arena *arena, size_t size)
{
    stw_block *spare = arena->spares;

    size = (size + HUGE_PAGE - 1) & ~(size_t)(HUGE_PAGE - 1);
    if (!spare || size != GREATEST_CHUNK)
        return map_huge_pages(size, arena->threads);
    arena->spares = spare->next;
    memset(spare + 1, 0, spare->soiled);
    return spare;
}

static void *new_block(stw_arena *arena, size_t bytes)
{
    if (bytes > PTRDIFF_MAX / 2)
        return NULL;

    size_t size = sizeof(stw_block) + bytes;
    stw_block *block =
        wants_huge_pages(arena) && size >= HUGE_PAGE / 2 ? take_huge_pages(arena, size) : take_from_heap(size);

    return block ? link_block(arena, block, bytes) : NULL;
}

static bool has_own_block(const stw_arena *arena, size_t bytes)
{
    return IS_SANITIZED || bytes >= (arena->is_large ? HUGE_PAGE : OWN_BLOCK);
}

static size_t next_chunk_size(const stw_arena *arena, size_t wanted)
{
    if (arena->is_large && arena->size + wanted > 2 * (size_t)OWN_BLOCK)
        return (size_t)GREATEST_CHUNK - sizeof(stw_block);
    return STW_MAX(STW_MIN(STW_MAX(arena->size / 8, arena->size ? OWN_BLOCK : LEAST_CHUNK), GREATEST_CHUNK), wanted);
}

void *stw_allocate_or_null(stw_arena *arena, size_t bytes)
{
    if (has_own_block(arena, bytes))
        return new_block(arena, bytes);
    bytes = (bytes + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (!arena->next || bytes > (size_t)(arena->end - arena->next)) {
        size_t chunk_size = next_chunk_size(arena, bytes);
        char *chunk = new_block(arena, chunk_size);

        if (!chunk)
            return NULL;
        arena->next = chunk;
        arena->end = chunk + chunk_size;
    }
    arena->next += bytes;
    return arena->next - bytes;
}

void *stw_allocate(stw_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    bool absurd = __builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX;
    void *memory = absurd ? NULL : stw_allocate_or_null(arena, bytes);

    if (!memory)
        stw_fail_out_of_memory();
    return memory;
}

void stw_give_back(stw_arena *arena, void *memory, size_t bytes)
{
    if (memory && has_own_block(arena, bytes))
        free_block(unlink_block(arena, memory, bytes));
}

void *stw_reallocate(stw_arena *arena, void *memory, size_t old_bytes, size_t new_bytes)
{
    if (!memory || !has_own_block(arena, old_bytes) || wants_huge_pages(arena)) {
        void *larger = stw_allocate(arena, new_bytes, 1);

        if (memory)
            memcpy(larger, memory, old_bytes);
        stw_give_back(arena, memory, old_bytes);
        return larger;
    }

    stw_block *block = unlink_block(arena, memory, old_bytes);
    stw_block *larger = realloc(block, sizeof *block + new_bytes);

    if (!larger) {
        link_block(arena, block, old_bytes);
        stw_fail_out_of_memory();
    }
    return link_block(arena, larger, new_bytes);
}

void *stw_duplicate(stw_arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = stw_allocate(arena, count, size);

    return count ? memcpy(copy, items, count * size) : copy;
}

char *stw_format(stw_arena *arena, const char *format, ...)
{
    va_list arguments;
    char brief[256];

    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(brief, sizeof brief, format, arguments) + 1;
    va_end(arguments);
    if (size <= sizeof brief)
        return stw_duplicate(arena, brief, size, 1);

    char *text = stw_allocate(arena, size, 1);

    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

stw_arena *stw_arena_child(stw_arena *parent)
{
    /* Padded, so that two threads' arenas share no cache line. */
    stw_arena *child = stw_allocate(parent, 1, sizeof *child + 64);

    child->is_large = parent->is_large;
    child->threads = parent->threads;
    child->sibling = parent->children;
    parent->children = child;
    return child;
}

stw_arena **stw_arena_children(stw_arena *parent, size_t count)
{
    stw_arena **children = STW_NEW(parent, stw_arena *, count);

    for (size_t index = 0; index < count; index++)
        children[index] = stw_arena_child(parent);
    return children;
}

void **stw_arena_place_for(stw_arena *arena, void (*destroy)(void *object))
{
    stw_cleanup *cleanup = STW_NEW(arena, stw_cleanup, 1);

    *cleanup = (stw_cleanup){destroy, NULL, arena->cleanups};
    arena->cleanups = cleanup;
    return &cleanup->object;
}

void stw_arena_rewind(stw_arena *arena)
{
    stw_block *spares = arena->spares;

    for (stw_arena *child = arena->children; child; child = child->sibling)
        stw_arena_release(child);
    for (stw_cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->next)
        if (cleanup->object)
            cleanup->destroy(cleanup->object);
    for (stw_block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        if (block->mapped == GREATEST_CHUNK) {
            char *start = (char *)(block + 1), *end = (char *)block + GREATEST_CHUNK;

            block->soiled = (size_t)((end == arena->end ? arena->next : end) - start);
            block->next = spares;
            spares = block;
        } else {
            free_block(block);
        }
    }
    *arena = (stw_arena){
        .spares = spares, .sibling = arena->sibling, .is_large = arena->is_large, .threads = arena->threads};
}

void stw_arena_release(stw_arena *arena)
{
    stw_arena_rewind(arena);
    for (stw_block *block = arena->spares, *next; block; block = next) {
        next = block->next;
        free_block(block);
    }
    arena->spares = NULL;
}

void stw_with_scratch(stw_arena *scratch, void (*work)(void *context), void *context)
{
    stw_failure failure;
    bool succeeded = stw_try(&failure, work, context);

    stw_arena_release(scratch);
    if (!succeeded)
        stw_fail_again(&failure);
}
