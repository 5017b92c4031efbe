/* Failures unwind to the nearest stw_try on the same thread. All memory belongs to arenas, so nothing leaks. */
#pragma once

#include <stdbool.h>

#define STW_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

typedef struct {
    bool out_of_memory;
    char message[1024];
} stw_failure;

/* Runs the work. Returns false, and fills in the failure, if it failed. Calls nest. */
bool stw_try(stw_failure *failure, void (*work)(void *context), void *context);

/* Abandons the work of the nearest stw_try. Never call these while holding a lock, or from C++. */
_Noreturn void stw_fail(const char *format, ...) STW_PRINTF(1);
_Noreturn void stw_fail_out_of_memory(void);
_Noreturn void stw_fail_again(const stw_failure *failure);
