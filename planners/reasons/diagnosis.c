#include "planners/reasons/diagnosis.h"

#include "kernel/filters/filter.h"

stw_survey stw_new_survey(stw_arena *arena, const stw_simulation *sim)
{
    return (stw_survey){.lacking = STW_NEW(arena, size_t, sim->snapshot->resources.count),
                        .fits = STW_NEW(arena, uint64_t, stw_words_for(sim->node_count))};
}

/* Appends to a text that is put together in an arena. */
typedef STW_LIST(char) phrase;

static void say(stw_arena *arena, phrase *text, const char *words)
{
    size_t length = strlen(words);

    STW_RESERVE(arena, *text, STW_MAX(length + 1, text->count ? 0 : 64));
    memcpy(&text->items[text->count], words, length + 1);
    text->count += length;
}

typedef struct {
    char digits[24];
    size_t start;
} numeral;

static numeral numeral_of(size_t number)
{
    numeral written = {.start = sizeof written.digits - 1};

    do
        written.digits[--written.start] = (char)('0' + number % 10);
    while (number /= 10);
    return written;
}

static void say_number(stw_arena *arena, phrase *text, size_t number)
{
    numeral written = numeral_of(number);

    say(arena, text, &written.digits[written.start]);
}

static const char *shortage_of(stw_arena *arena, const stw_snapshot *snapshot, size_t resource)
{
    static const char *const usual[] = {
        [STW_CPU] = "Insufficient cpu", [STW_MEMORY] = "Insufficient memory", [STW_POD_SLOTS] = "Too many pods"};

    return resource < STW_COUNT_OF(usual) ? usual[resource]
                                          : stw_format(arena, "Insufficient %s", snapshot->resources.items[resource]);
}

static int by_text(const void *one, const void *other)
{
    return strcmp(((const stw_node_count *)one)->text, ((const stw_node_count *)other)->text);
}

/* As the strings "<count> <reason>" sort. */
static int as_written(const void *one, const void *other)
{
    numeral left = numeral_of(((const stw_node_count *)one)->nodes),
            right = numeral_of(((const stw_node_count *)other)->nodes);
    int order = strcmp(&left.digits[left.start], &right.digits[right.start]);

    return order ? order : by_text(one, other);
}

static void count_under(stw_arena *arena, stw_diagnosis *diagnosis, const char *plugin, size_t nodes)
{
    STW_EACH (known, diagnosis->plugins) {
        if (strcmp(known->text, plugin) == 0) {
            known->nodes += nodes;
            return;
        }
    }
    STW_PUSH(arena, diagnosis->plugins, (stw_node_count){plugin, nodes});
}

static void count_refusals(stw_arena *arena, const stw_snapshot *snapshot, const stw_survey *survey,
                           stw_diagnosis *diagnosis)
{
    for (stw_refusal refusal = 0; refusal < STW_REFUSAL_COUNT; refusal++) {
        if (!survey->refused[refusal])
            continue;
        count_under(arena, diagnosis, stw_filters[stw_filter_of(refusal)]->plugin, survey->refused[refusal]);
        if (refusal != STW_INSUFFICIENT)
            STW_PUSH(arena, diagnosis->reasons, (stw_node_count){stw_refusal_text(refusal), survey->refused[refusal]});
    }
    for (size_t resource = 0; resource < snapshot->resources.count; resource++)
        if (survey->lacking[resource])
            STW_PUSH(arena, diagnosis->reasons,
                     (stw_node_count){shortage_of(arena, snapshot, resource), survey->lacking[resource]});
    STW_SORT(diagnosis->plugins, by_text);
    STW_SORT(diagnosis->reasons, as_written);
}

stw_diagnosis stw_word_survey(stw_arena *arena, const stw_snapshot *snapshot, const stw_class *class,
                              const stw_survey *survey)
{
    const char *prefilter_refusal = class->constraints->prefilter_refusal;
    stw_diagnosis diagnosis = {0};
    phrase message = {0};

    count_refusals(arena, snapshot, survey, &diagnosis);
    if (prefilter_refusal)
        STW_PUSH(arena, diagnosis.reasons, (stw_node_count){prefilter_refusal, survey->present});
    if (prefilter_refusal && survey->present)
        count_under(arena, &diagnosis, class->constraints->prefilter_plugin, survey->present);

    say_number(arena, &message, survey->fitting);
    say(arena, &message, "/");
    say_number(arena, &message, survey->present);
    say(arena, &message, " nodes are available");
    STW_EACH (reason, diagnosis.reasons) {
        say(arena, &message, reason == diagnosis.reasons.items ? ": " : ", ");
        if (!prefilter_refusal) {
            say_number(arena, &message, reason->nodes);
            say(arena, &message, " ");
        }
        say(arena, &message, reason->text);
    }
    say(arena, &message, ".");
    diagnosis.message = message.items;
    return diagnosis;
}

stw_diagnosis stw_diagnose(stw_arena *arena, const stw_simulation *sim, const stw_class *class, stw_survey *survey)
{
    stw_survey_nodes(sim, class, survey);
    return stw_word_survey(arena, sim->snapshot, class, survey);
}

const char *stw_why_refused(stw_arena *arena, const stw_simulation *sim, const stw_class *class, stw_node_id node)
{
    if (class->constraints->prefilter_refusal)
        return class->constraints->prefilter_refusal;

    stw_refusal refusal = stw_first_refusal(sim, class, node);
    const char *shortages = NULL;

    if (refusal != STW_INSUFFICIENT)
        return refusal ? stw_refusal_text(refusal) : NULL;
    if (sim->free[STW_POD_SLOTS][node] < 1)
        shortages = shortage_of(arena, sim->snapshot, STW_POD_SLOTS);
    STW_EACH (need, class->asks->needs) {
        if (need->resource != STW_POD_SLOTS && stw_lacks(sim, need, node)) {
            const char *shortage = shortage_of(arena, sim->snapshot, need->resource);

            shortages = shortages ? stw_format(arena, "%s, %s", shortages, shortage) : shortage;
        }
    }
    return shortages;
}
