/* An expression, token by token. */
#pragma once

#include "kernel/base/interner.h"

typedef enum {
    STW_CEL_END_TOKEN,
    STW_CEL_WORD_TOKEN,
    STW_CEL_SYMBOL_TOKEN,
    STW_CEL_NUMBER_TOKEN,
    STW_CEL_STRING_TOKEN
} stw_cel_token_kind;

typedef struct {
    stw_cel_token_kind kind;
    const char *text; /* it ends in a zero byte. A string's is what it stands for */
    size_t size;
    uint64_t number;
    size_t offset;
} stw_cel_token;

/* The last token is the end. Fails on anything that we do not read. */
const stw_cel_token *stw_cel_tokenize(stw_arena *arena, stw_str expression) __attribute__((nonnull));
