/* --help, from the tables of commands and flags. */
#pragma once

#include "api/commands.h"

/* With no command, the list of commands. */
void stw_write_help(stw_arena *scratch, stw_output *output, const stw_command *command);

/* Such as "stowage capacity --pod FILE [INPUT...]". */
const char *stw_usage_line(stw_arena *arena, const stw_command *command);

/* Such as "-o, --output text|json". */
const char *stw_option_spelling(stw_arena *arena, const stw_option *option);

/* Its help, with its default and whether it repeats. */
const char *stw_option_meaning(stw_arena *arena, const stw_option *option);

extern const char stw_about_inputs[], stw_about_exit_status[], stw_about_autoscaler_flags[];
