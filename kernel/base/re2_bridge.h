/* RE2, for C: regex.h is the way to use it. Nothing here fails or throws. If memory runs out inside RE2, though, it
 * leaks what it had half built, and may say so on standard error. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    STW_RE2_NO,
    STW_RE2_YES,
    STW_RE2_OUT_OF_MEMORY
} stw_re2_answer;

/* Whether the pattern is well formed, and small enough. Only then does it set `regex`, which the caller destroys. */
stw_re2_answer stw_re2_compile(const char *pattern, size_t size, void **regex);
void stw_re2_destroy(void *regex);

stw_re2_answer stw_re2_find(const void *regex, const char *text, size_t size);
size_t stw_re2_instructions(const void *regex);

#ifdef __cplusplus
}
#endif
