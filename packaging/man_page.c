#include "api/stowage.h"
#include "packaging/describe.h"

static const char *roff(stw_arena *arena, const char *text)
{
    return escaped(arena, text, "-");
}

static void put_commands(stw_arena *arena, stw_output *output)
{
    stw_put_text(output, ".SH COMMANDS\n");
    STW_EACH (command, stw_command_table)
        stw_print(output, ".TP\n.B %s\n%s.\n", roff(arena, stw_usage_line(arena, command)),
                  roff(arena, command->summary));
}

static const char *commands_taking(stw_arena *arena, stw_section_id section)
{
    const char *names = NULL;

    STW_EACH (command, stw_command_table) {
        if (command->sections & section)
            names = names ? stw_format(arena, "%s, %s", names, command->name) : command->name;
    }
    return names;
}

static void put_flags(stw_arena *arena, stw_output *output)
{
    stw_print(output, ".SH OPTIONS\n%s\n", roff(arena, stw_about_autoscaler_flags));
    stw_put_text(output, ".TP\n.B \\-h, \\-\\-help\nList the commands, or one command's flags.\n"
                         ".TP\n.B \\-\\-version\nPrint the version.\n");
    STW_EACH (section, stw_option_table) {
        stw_print(output, ".SS %s\nFor %s.\n", section->title, commands_taking(arena, section->id));
        STW_EACH (option, section->options)
            stw_print(output, ".TP\n.B %s\n%s\n", roff(arena, stw_option_spelling(arena, option)),
                      roff(arena, stw_option_meaning(arena, option)));
    }
}

void write_man_page(stw_arena *arena, stw_output *output)
{
    stw_print(output, ".TH STOWAGE 1 \"\" \"stowage %s\" \"User Commands\"\n.nh\n.ad l\n", stw_version());
    stw_put_text(output, ".SH NAME\nstowage \\- a batch planner for Kubernetes clusters\n"
                         ".SH SYNOPSIS\n.B stowage\n.I COMMAND\n.RI [ FLAG ...]\n.RI [ INPUT ...]\n.br\n"
                         ".B kubectl stowage\n.I COMMAND\n.RI [ FLAG ...]\n.RI [ INPUT ...]\n"
                         ".SH DESCRIPTION\n.B stowage\nreads a cluster's objects, and says which nodes to add, which "
                         "can go, and where each pod would land. It changes nothing.\n.B kubectl stowage\nlists a live "
                         "cluster for it, and takes the connection flags of kubectl, such as \\-\\-context.\n");
    stw_print(output, ".PP\n%s\n", roff(arena, stw_about_inputs));
    put_commands(arena, output);
    put_flags(arena, output);
    stw_print(output, ".SH EXIT STATUS\n%s\n", stw_about_exit_status);
    stw_put_text(output, ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nUnless it is empty, text is not coloured.\n"
                         ".SH EXAMPLES\n.nf\n");
    STW_EACH (command, stw_command_table)
        stw_print(output, "%s\n", roff(arena, command->example));
    stw_put_text(output, ".fi\n.SH SEE ALSO\n.BR kubectl (1),\nand the manual in share/doc/stowage.\n");
}
