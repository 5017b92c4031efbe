#include "arguments.h"

#include <stdlib.h>
#include <string.h>

#include "collections.h"
#include "text.h"

const char plugin_help[] = "\n"
                           "As `kubectl stowage COMMAND`, the cluster is listed and added to any INPUT, and\n"
                           "the present is the clock's. -n is stowage's own: it names the namespace of the\n"
                           "manifests, and every namespace is still listed.\n"
                           "\n"
                           "  --allow-missing KINDS\n"
                           "      Go on, with a warning, if these may not be listed; a comma-separated list.\n"
                           "  --listen [HOST:]PORT\n"
                           "      watch serves /metrics and /healthz there, on loopback unless a host is\n"
                           "      given. --plan-every is then 1m by default.\n"
                           "  --context, --kubeconfig, --server, --token, --as, --request-timeout, ...\n"
                           "      kubectl's flags for the connection, as in `kubectl options`.\n";

static const char *const flags_with_values[] = {"--as",
                                                "--as-group",
                                                "--as-uid",
                                                "--as-user-extra",
                                                "--cache-dir",
                                                "--certificate-authority",
                                                "--client-certificate",
                                                "--client-key",
                                                "--cluster",
                                                "--context",
                                                "--kubeconfig",
                                                "--kuberc",
                                                "--password",
                                                "--proxy-url",
                                                "--request-timeout",
                                                "--server",
                                                "--tls-server-name",
                                                "--token",
                                                "--user",
                                                "--username",
                                                "-s",
                                                NULL};
static const char *const booleans[] = {"--disable-compression", "--insecure-skip-tls-verify", "--match-server-version",
                                       NULL};

/* In a name, _ is the same as -. */
static bool is_flag(const char *word, const char *name)
{
    size_t at = 0;

    while (name[at] && (word[at] == name[at] || (at > 1 && word[at] == '_' && name[at] == '-')))
        at++;
    return !name[at] && (!word[at] || word[at] == '=');
}

static bool is_any_flag(const char *word, const char *const *names)
{
    while (*names && !is_flag(word, *names))
        names++;
    return *names != NULL;
}

static void push(word_list *list, const char *word)
{
    list->items[list->count++] = word;
}

/* Moves on to the value, if that is a word of its own. */
static const char *take_value(char ***word)
{
    const char *flag = **word, *sign = strchr(flag, '=');

    if (!sign && !*++*word)
        quit("%s needs a value", flag);
    return sign ? sign + 1 : **word;
}

static void allow_missing(bool *may_miss, const char *list)
{
    char *words = checked(strdup(list)), *rest;

    for (const char *word = strtok_r(words, ", ", &rest); word; word = strtok_r(NULL, ", ", &rest)) {
        bool is_known = false;

        for (size_t index = 0; index < collection_count; index++) {
            if (!is_named(&collections[index], word))
                continue;
            if (collections[index].flags & ESSENTIAL)
                quit("--allow-missing: nothing can be planned without %s", collections[index].resource);
            is_known = may_miss[index] = true;
        }
        if (!is_known)
            quit("--allow-missing: \"%s\" is no kind that is listed; write it as in poddisruptionbudgets or pdb", word);
    }
    free(words);
}

/* As kubectl has it: seconds, or Go's duration. */
static double seconds_in(const char *duration)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}};
    char *rest = (char *)duration;
    double total = 0;

    if (*duration && !duration[strspn(duration, "0123456789")])
        return strtod(duration, NULL);
    do {
        bool has_number = *rest >= '0' && *rest <= '9';
        double number = strtod(rest, &rest);
        size_t unit = 0;

        while (unit < COUNT_OF(units) && strncmp(rest, units[unit].name, strlen(units[unit].name)) != 0)
            unit++;
        if (!has_number || unit == COUNT_OF(units))
            quit("--request-timeout: expected a duration, such as 30s or 2m, found \"%s\"", duration);
        total += number * units[unit].seconds;
        rest += strlen(units[unit].name);
    } while (*rest);
    return total;
}

static void take_kubectl_flag(arguments *sorted, char ***word)
{
    const char *flag = **word, *value = is_any_flag(flag, booleans) ? NULL : take_value(word);

    if (value && is_flag(flag, "--request-timeout")) /* which kubectl's proxy does not apply */
        sorted->request_timeout = seconds_in(value);
    else
        sorted->needs_kubectl = true;
    push(&sorted->kubectl, flag);
    if (**word != flag)
        push(&sorted->kubectl, value);
}

arguments sort_arguments(int count, char **words)
{
    arguments sorted = {.kubectl.items = checked(calloc((size_t)count + 1, sizeof(char *))),
                        .stowage.items = checked(calloc((size_t)count + 2, sizeof(char *))),
                        .may_miss = checked(calloc(collection_count, sizeof(bool)))};

    for (; *words && strcmp(*words, "--") != 0; words++) {
        if (is_flag(*words, "--allow-missing"))
            allow_missing(sorted.may_miss, take_value(&words));
        else if (is_flag(*words, "--listen"))
            sorted.listen = take_value(&words);
        else if (is_any_flag(*words, flags_with_values) || is_any_flag(*words, booleans))
            take_kubectl_flag(&sorted, &words);
        else
            push(&sorted.stowage, *words);
    }
    while (*words)
        push(&sorted.stowage, *words++);
    if (!sorted.stowage.count)
        push(&sorted.stowage, "--help");
    return sorted;
}
