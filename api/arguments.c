#include "api/arguments.h"

#include "api/flags.h"

typedef struct {
    stw_arena *arena;
    stw_settings *settings;
    const char *const *next, *const *end;
    STW_LIST(stw_flag) given;
    stw_texts plain_words;
    stw_wish wish;
    bool is_survive; /* whose --each takes a value, unlike that of drain */
} parser;

/* `value` is what came in the flag's own word, or null. */
static void take_flag(parser *words, const char *name, const char *value)
{
    stw_flag flag = stw_flag_named(words->arena, words->is_survive && strcmp(name, "each") == 0 ? "each-of" : name);
    bool is_last = words->next == words->end;
    const char *following = is_last ? "" : *words->next;

    if (!value && flag.takes_value) {
        if (is_last || strncmp(following, "--", 2) == 0)
            stw_fail("--%s needs a value", flag.name);
        value = *words->next++;
    }
    if (!value && (strcmp(following, "true") == 0 || strcmp(following, "false") == 0))
        stw_fail("a boolean takes a value only after \"=\": write --%s=%s", flag.name, following);
    stw_set_flag(words->arena, words->settings, &flag, value ? value : "true");
    STW_PUSH(words->arena, words->given, flag);
}

static void take_long_flag(parser *words, const char *text)
{
    int length = (int)strcspn(text, "=");

    take_flag(words, stw_format(words->arena, "%.*s", length, text), text[length] ? text + length + 1 : NULL);
}

/* -o json, -ojson or -o=json. */
static void take_short_flag(parser *words, const char *text)
{
    const stw_option *option = stw_option_lettered(text[0]);
    const char *value = !text[1] ? NULL : text[1] == '=' ? text + 2 : text + 1;

    if (text[0] == 'v' && value && value[0] >= '0' && value[0] <= '9')
        take_flag(words, "v", value); /* Cluster Autoscaler's log level */
    else if (option && (!value || option->type != STW_BOOLEAN))
        take_flag(words, option->name, value);
    else
        stw_fail("unknown flag -%s%s", text, text[1] ? "; a long name takes two dashes" : "");
}

static void take_words(parser *words)
{
    bool flags_ended = false;

    while (words->next < words->end) {
        const char *word = *words->next++;

        if (flags_ended || word[0] != '-' || !word[1]) {
            word = stw_format(words->arena, "%s", word);
            STW_PUSH(words->arena, words->plain_words, word);
            words->is_survive = strcmp(words->plain_words.items[0], "survive") == 0;
        } else if (strcmp(word, "--") == 0) {
            flags_ended = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            words->wish = STW_HELP_ASKED;
        } else if (strcmp(word, "--version") == 0) {
            words->wish = STW_VERSION_ASKED;
        } else if (word[1] == '-') {
            take_long_flag(words, word + 2);
        } else {
            take_short_flag(words, word + 1);
        }
    }
}

static const char *shift(stw_texts *words)
{
    if (!words->count)
        return NULL;
    words->count--;
    words->capacity--;
    return *words->items++;
}

static bool is_standard_input(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

static void check_standard_input(const stw_settings *settings, const stw_texts *inputs)
{
    int uses = is_standard_input(settings->prices_path) + is_standard_input(settings->pod_path) +
               is_standard_input(settings->plan_path);

    STW_EACH (path, settings->add)
        uses += is_standard_input(*path);
    STW_EACH (path, *inputs)
        uses += is_standard_input(*path);
    if (uses > 1)
        stw_fail("standard input can be read only once: name a file for the cluster, or for the other use of \"-\"");
}

stw_invocation stw_parse_words(stw_arena *arena, stw_settings *settings, size_t count, const char *const *words,
                               bool needs_input)
{
    parser parsed = {arena, settings, words, words + count, .wish = STW_ANSWER_ASKED};

    take_words(&parsed);

    const char *name = shift(&parsed.plain_words);

    if (name && strcmp(name, "help") == 0) {
        parsed.wish = STW_HELP_ASKED;
        name = shift(&parsed.plain_words);
    }
    if (parsed.wish == STW_VERSION_ASKED || (parsed.wish == STW_HELP_ASKED && !name))
        return (stw_invocation){.wish = parsed.wish};
    if (!name)
        stw_fail("no command was given; try stowage plan FILE, or see stowage --help");

    stw_invocation invocation = {.wish = parsed.wish, .command = stw_command_named(arena, name)};

    if (invocation.wish == STW_HELP_ASKED)
        return invocation;
    STW_EACH (flag, parsed.given) {
        if (!(flag->section & invocation.command->sections))
            stw_fail("%s does not take --%s; see stowage %s --help", name, flag->name, name);
    }
    invocation.subject = invocation.command->has_subject ? shift(&parsed.plain_words) : NULL;
    invocation.inputs = parsed.plain_words;
    invocation.implies_input = needs_input && !invocation.inputs.count && !invocation.command->compares_plans;
    if (invocation.implies_input)
        STW_PUSH(arena, invocation.inputs, "-");
    stw_check_usage(invocation.command, settings, invocation.subject);
    check_standard_input(settings, &invocation.inputs);
    return invocation;
}
