/* simdjson, for C. Nothing here fails or throws. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stw_json_parser stw_json_parser;

/* It lasts until the parser's next use. With neither words nor an error, memory ran out. */
typedef struct {
    uint64_t *words;
    const char *strings;
    const char *error;
} stw_json_result;

/* Creates the parser if it is null. STW_PADDING bytes must be readable after the text. */
stw_json_result stw_json_parse(stw_json_parser **parser, const char *text, size_t size);
void stw_json_parser_destroy(stw_json_parser *parser);

#ifdef __cplusplus
}
#endif
