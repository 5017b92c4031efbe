#include "kernel/base/re2_bridge.h"

#include <memory>
#include <new>

#include <re2/re2.h>

stw_re2_answer stw_re2_compile(const char *pattern, size_t size, void **regex)
{
    constexpr int most_memory = 1 << 20;
    RE2::Options options(RE2::Quiet);

    options.set_max_mem(most_memory);
    try {
        auto compiled = std::make_unique<RE2>(re2::StringPiece(pattern, size), options);

        if (!compiled->ok())
            return STW_RE2_NO;
        *regex = compiled.release();
        return STW_RE2_YES;
    } catch (const std::bad_alloc &) {
        return STW_RE2_OUT_OF_MEMORY;
    }
}

void stw_re2_destroy(void *regex)
{
    delete static_cast<RE2 *>(regex);
}

stw_re2_answer stw_re2_find(const void *regex, const char *text, size_t size)
{
    try {
        bool is_found = static_cast<const RE2 *>(regex)->Match({text, size}, 0, size, RE2::UNANCHORED, nullptr, 0);

        return is_found ? STW_RE2_YES : STW_RE2_NO;
    } catch (const std::bad_alloc &) {
        return STW_RE2_OUT_OF_MEMORY;
    }
}

size_t stw_re2_instructions(const void *regex)
{
    return static_cast<const RE2 *>(regex)->ProgramSize();
}
