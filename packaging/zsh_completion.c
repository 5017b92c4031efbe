#include "api/values.h"
#include "packaging/describe.h"

/* One of _arguments' descriptions. Our help has no "$", "`" or double quote, so double quotes can hold it. */
static void put_flag(stw_arena *arena, stw_output *output, const stw_option *option, const char *spelling)
{
    stw_print(output, " \\\n      \"%s%s[%s]", stw_option_repeats(option) ? "*" : "", spelling,
              escaped(arena, option->help, "[]"));
    if (option->choices)
        stw_print(output, ":%s:(%s)", option->name, stw_join_choices(arena, option, " "));
    else if (option->placeholder)
        stw_print(output, ":%s:%s", escaped(arena, option->placeholder, ":"), takes_file(option) ? "_files" : " ");
    else if (option->preset)
        stw_put_text(output, "::boolean:(true false)");
    stw_put_char(output, '"');
}

static void put_section(stw_arena *arena, stw_output *output, const stw_section *section)
{
    STW_EACH (option, section->options) {
        bool is_boolean = option->type == STW_BOOLEAN;
        const char *joint = !is_boolean ? "=" : option->preset ? "=-" : "";

        put_flag(arena, output, option, stw_format(arena, "--%s%s", option->name, joint));
        if (option->letter)
            put_flag(arena, output, option, stw_format(arena, "-%c%s", option->letter, is_boolean ? "" : "+"));
    }
}

void write_zsh_completion(stw_arena *arena, stw_output *output)
{
    stw_put_text(output, "#compdef stowage\n\nif ((CURRENT == 2)); then\n  local -a subcommands=(\n");
    STW_EACH (command, stw_command_table)
        stw_print(output, "    \"%s:%s\"\n", command->name, command->summary);
    stw_put_text(output, "  )\n  _describe command subcommands\n  return\nfi\n\n"
                         "shift words\n((CURRENT--))\ncase $words[1] in\n");
    STW_EACH (command, stw_command_table) {
        stw_print(output, "  %s)\n    _arguments \"--help[List the flags.]\" \"*:input:_files\"", command->name);
        STW_EACH (section, stw_option_table) {
            if (section->id & command->sections)
                put_section(arena, output, section);
        }
        stw_put_text(output, "\n    ;;\n");
    }
    stw_put_text(output, "esac\n");
}
