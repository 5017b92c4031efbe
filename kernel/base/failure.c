#include "kernel/base/failure.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct {
    jmp_buf landing;
    stw_failure *failure;
} attempt;

/* Part of this thread's call stack, not state: it is null outside stw_try. */
static _Thread_local attempt *innermost;

bool stw_try(stw_failure *failure, void (*work)(void *context), void *context)
{
    attempt *outer = innermost;
    attempt current = {.failure = failure};

    if (setjmp(current.landing)) {
        innermost = outer;
        return false;
    }
    innermost = &current;
    work(context);
    innermost = outer;
    return true;
}

void stw_fail_again(const stw_failure *failure)
{
    *innermost->failure = *failure;
    longjmp(innermost->landing, 1);
}

void stw_fail(const char *format, ...)
{
    stw_failure failure = {0};
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(failure.message, sizeof failure.message, format, arguments);
    va_end(arguments);
    stw_fail_again(&failure);
}

void stw_fail_out_of_memory(void)
{
    static const stw_failure failure = {.out_of_memory = true, .message = "out of memory"};

    stw_fail_again(&failure);
}
