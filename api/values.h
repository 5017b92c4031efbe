/* From a flag's text to its field of the settings. */
#pragma once

#include "api/options.h"

/* Text that the flag does not take is a failure, which changes nothing. What is kept is copied to the arena. */
void stw_assign(stw_arena *arena, stw_settings *settings, const stw_option *option, const char *text);

/* Gives the flag its default. */
void stw_preset(stw_arena *arena, stw_settings *settings, const stw_option *option);

/* The flag's choices, such as "text|json" for the separator "|". */
const char *stw_join_choices(stw_arena *arena, const stw_option *option, const char *separator);
