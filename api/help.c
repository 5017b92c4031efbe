#include "api/help.h"

#include "api/values.h"

enum {
    WIDTH = 80,
    MEANING_INDENT = 6
};

const char stw_about_inputs[] =
    "An INPUT is a file or a folder of Kubernetes objects in JSON, YAML or msgpack, gzipped or not, or a packed "
    "stream. With none, or for -, standard input is read. Flags may stand before or after the inputs.";
const char stw_about_exit_status[] =
    "The exit status is 0 for an answer, 1 when the answer is no, and 2 for bad usage or input.";
const char stw_about_autoscaler_flags[] =
    "Cluster Autoscaler's other flags are accepted, change nothing, and are named in a warning. A boolean takes a "
    "value only after =, as in --skip-nodes-with-local-storage=false.";

const char *stw_usage_line(stw_arena *arena, const stw_command *command)
{
    return stw_format(arena, "stowage %s%s%s%s", command->name, command->synopsis ? " " : "",
                      command->synopsis ? command->synopsis : "", command->compares_plans ? "" : " [INPUT...]");
}

const char *stw_option_spelling(stw_arena *arena, const stw_option *option)
{
    const char *letter = option->letter ? stw_format(arena, "-%c, ", option->letter) : "";
    const char *value = option->choices ? stw_join_choices(arena, option, "|") : option->placeholder;

    if (option->type == STW_BOOLEAN)
        return stw_format(arena, "%s--%s%s", letter, option->name, option->preset ? "=false" : "");
    return stw_format(arena, "%s--%s %s", letter, option->name, value);
}

const char *stw_option_meaning(stw_arena *arena, const stw_option *option)
{
    if (option->preset)
        return stw_format(arena, "%s Default: %s.", option->help, option->preset);
    return stw_option_repeats(option) ? stw_format(arena, "%s Repeats.", option->help) : option->help;
}

/* The cursor is at column `indent` already. */
static void put_wrapped(stw_output *output, int indent, const char *text)
{
    for (int column = indent; *text; text += strspn(text, " ")) {
        int length = (int)strcspn(text, " ");

        if (column > indent && column + 1 + length > WIDTH) {
            stw_print(output, "\n%*s", indent, "");
            column = indent;
        }
        stw_print(output, "%s%.*s", column > indent ? " " : "", length, text);
        column += length + (column > indent);
        text += length;
    }
    stw_put_char(output, '\n');
}

static void put_paragraph(stw_output *output, const char *text)
{
    stw_put_char(output, '\n');
    put_wrapped(output, 0, text);
}

static void put_overview(stw_output *output)
{
    stw_put_text(output, "stowage plans a Kubernetes cluster from a dump of its objects.\n\n"
                         "Usage: stowage COMMAND [FLAG...] [INPUT...]\n\nCommands:\n");
    STW_EACH (command, stw_command_table) {
        stw_print(output, "  %-10s", command->name);
        put_wrapped(output, 12, command->summary);
    }
    put_paragraph(output, stw_about_inputs);
    put_paragraph(output, stw_about_exit_status);
    stw_put_text(output, "\nExample:\n  kubectl stowage pack > cluster.stw\n  stowage plan cluster.stw\n\n"
                         "See stowage COMMAND --help for a command's flags, and stowage --version.\n");
}

static void put_section(stw_arena *scratch, stw_output *output, const stw_section *section)
{
    stw_print(output, "\n%s:\n", section->title);
    STW_EACH (option, section->options) {
        stw_print(output, "  %s\n%*s", stw_option_spelling(scratch, option), MEANING_INDENT, "");
        put_wrapped(output, MEANING_INDENT, stw_option_meaning(scratch, option));
    }
}

void stw_write_help(stw_arena *scratch, stw_output *output, const stw_command *command)
{
    if (!command) {
        put_overview(output);
        return;
    }
    put_wrapped(output, 0, stw_format(scratch, "%s.", command->summary));
    stw_print(output, "\nUsage: %s\n\nExample:\n  %s\n", stw_usage_line(scratch, command), command->example);
    if (!command->compares_plans)
        put_paragraph(output, stw_about_inputs);
    STW_EACH (section, stw_option_table) {
        if (section->id & command->sections)
            put_section(scratch, output, section);
    }
    put_paragraph(output, stw_about_autoscaler_flags);
}
