/* The man page and the shell completions, made at build time from the tables of commands and flags. */
#pragma once

#include "api/help.h"

typedef void description(stw_arena *arena, stw_output *output);

description write_man_page, write_bash_completion, write_zsh_completion;

/* Whether the flag's value is a path. */
static inline bool takes_file(const stw_option *option)
{
    return option->placeholder && strcmp(option->placeholder, "FILE") == 0;
}

/* The text with a backslash before each of these characters. */
const char *escaped(stw_arena *arena, const char *text, const char *characters);
