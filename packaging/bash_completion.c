#include "api/values.h"
#include "packaging/describe.h"

/* Bash makes a word of the "=" in --flag=value. */
static const char start[] = "# Bash completion for stowage.\n"
                            "_stowage() {\n"
                            "  local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]} words=\n"
                            "  [[ $word != = ]] || word=\n"
                            "  [[ $flag != = ]] || flag=${COMP_WORDS[COMP_CWORD - 2]}\n";

static const char end[] = "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
                          "}\n"
                          "complete -o default -F _stowage stowage\n";

static void put_flags_of_commands(stw_output *output)
{
    stw_put_text(output, "    case ${COMP_WORDS[1]} in\n");
    STW_EACH (command, stw_command_table) {
        stw_print(output, "      %s) words='--help", command->name);
        STW_EACH (section, stw_option_table) {
            if (!(section->id & command->sections))
                continue;
            STW_EACH (option, section->options)
                stw_print(output, " --%s", option->name);
        }
        stw_put_text(output, "' ;;\n");
    }
    stw_put_text(output, "    esac\n");
}

static void put_values_of_flags(stw_arena *arena, stw_output *output)
{
    stw_put_text(output, "    case $flag in\n");
    STW_EACH (section, stw_option_table) {
        STW_EACH (option, section->options) {
            const char *letter = option->letter ? stw_format(arena, "-%c | ", option->letter) : "";

            if (option->choices)
                stw_print(output, "      %s--%s) words='%s' ;;\n", letter, option->name,
                          stw_join_choices(arena, option, " "));
            else if (option->placeholder && !takes_file(option))
                stw_print(output, "      %s--%s) compopt +o default 2>/dev/null ;;\n", letter, option->name);
        }
    }
    stw_put_text(output, "    esac\n");
}

void write_bash_completion(stw_arena *arena, stw_output *output)
{
    stw_put_text(output, start);
    stw_put_text(output, "  if ((COMP_CWORD == 1)); then\n    words='--help --version");
    STW_EACH (command, stw_command_table)
        stw_print(output, " %s", command->name);
    stw_put_text(output, "'\n  elif [[ $word == -* ]]; then\n");
    put_flags_of_commands(output);
    stw_put_text(output, "  else\n");
    put_values_of_flags(arena, output);
    stw_put_text(output, "  fi\n");
    stw_put_text(output, end);
}
