#include "io/read/plan_facts.h"

#include "io/bytes/letters.h"
#include "planners/documents/warning_gist.h"

typedef enum {
    TOTAL,
    WARNING,
    STUCK_POD,
    GANG,
    GROUP,
    NODE,
    BLOCKER,
    EVICTION,
    PREEMPTION,
    QUEUE,
    POD
} topic;

static const char *const topic_names[] = {"total",   "warning",  "stuck pod",  "gang",  "group", "node",
                                          "blocker", "eviction", "preemption", "queue", "pod"};

/* How each entry of a list becomes a fact. In a pattern, "{field}" stands for that field, and "{words:field}" for the
 * words and the field, or for nothing if that is absent. */
static const struct {
    const char *list;
    topic topic;
    bool is_new; /* the first release has no such list */
    const char *subject, *pattern;
} lists[] = {
    {"unschedulable", STUCK_POD, false, "pod", "{message}"},
    {"gangs", GANG, true, "name", "{placed} placed, {short} short{, for :reason}"},
    {"scaleUp", GROUP, false, "group", "grows from {from} to {to}"},
    {"repairs", GROUP, false, "group", "{action}{ of :instance}{ by :delta}"},
    {"scaleDown", NODE, false, "node", "removed in wave {wave}"},
    {"unremovable", NODE, false, "node", "kept: {reason}{, by :pod}{, for :podReason}"},
    {"newNodes", NODE, false, "name", "new in {group}{, as :instanceType}{, in :zone}{, :capacityType}"},
    {"blockers", BLOCKER, true, "subject", "{reason}{, :podReason}, on {nodes}"},
    {"evictions", EVICTION, false, "pod", "from {node}, by {taint}"},
    {"preemptions", PREEMPTION, false, "pod", "evicts {victims} from {node}"},
    {"waiting", QUEUE, true, "queue", "{pods} waiting"},
    {"placements", POD, false, "pod", "placed on {node}"},
};

typedef struct {
    stw_arena *arena;
    stw_facts facts;
} gathering;

static const char *scalar_words(stw_arena *arena, stw_value value)
{
    stw_spelling room;
    stw_text text = stw_scalar_of(value, &room);

    return stw_format(arena, "%.*s", (int)text.size, text.size ? text.bytes : "");
}

static void append_value(stw_arena *arena, stw_letters *letters, stw_value value)
{
    const char *separator = "";

    if (stw_tag_of(value) != STW_TAG_LIST) {
        stw_append_text(arena, letters, scalar_words(arena, value));
        return;
    }
    STW_EACH_ITEM (item, value) {
        stw_append_text(arena, letters, separator);
        stw_append_text(arena, letters, scalar_words(arena, item));
        separator = ", ";
    }
}

static const char *fill_in(stw_arena *arena, const char *pattern, stw_value entry)
{
    stw_letters letters = {0};

    for (const char *open; (open = strchr(pattern, '{')); pattern = strchr(open, '}') + 1) {
        size_t length = strcspn(open + 1, "}");
        const char *colon = memchr(open + 1, ':', length), *name = colon ? colon + 1 : open + 1;
        stw_value field = stw_get(entry, stw_format(arena, "%.*s", (int)strcspn(name, "}"), name));

        stw_append(arena, &letters, pattern, (size_t)(open - pattern));
        if (colon && stw_present(field))
            stw_append(arena, &letters, open + 1, (size_t)(colon - open - 1));
        if (stw_present(field))
            append_value(arena, &letters, field);
    }
    stw_append_text(arena, &letters, pattern);
    return letters.items;
}

static void add_fact(gathering *all, topic about, const char *subject, const char *words)
{
    STW_PUSH(all->arena, all->facts.list, (stw_fact){topic_names[about], subject, words, about});
}

static const char *name_in(const gathering *all, stw_value entry, const char *field)
{
    return scalar_words(all->arena, stw_need(entry, field));
}

static void add_cost(gathering *all, const char *subject, stw_value cost)
{
    add_fact(all, TOTAL, subject,
             stw_present(cost) ? stw_format(all->arena, "%.10g an hour", stw_number_of(cost, 0)) : "unknown");
}

static void add_totals(gathering *all, stw_value document)
{
    stw_value summary = stw_get(document, "summary"), rehearsal = stw_get(document, "rehearsal");
    stw_value placement = stw_get(document, "placement");

    add_cost(all, "cost before", stw_get(summary, "costPerHourBefore"));
    add_cost(all, "cost after", stw_get(summary, "costPerHourAfter"));
    add_fact(all, TOTAL, "placement", stw_present(placement) ? scalar_words(all->arena, placement) : "exact");
    if (stw_integer_of(stw_get(rehearsal, "mostStranded"), 0, 0, INT64_MAX))
        add_fact(all, TOTAL, "rehearsals", "strand a pod");
}

/* The facts that no single pattern gives. */
static void add_steps(gathering *all, stw_value document)
{
    STW_EACH_ITEM (warning, stw_get(document, "warnings"))
        add_fact(all, WARNING, stw_gist_of_warning(all->arena, scalar_words(all->arena, warning)), "given");
    STW_EACH_ITEM (node, stw_get(document, "newNodes"))
        if (stw_integer_of(stw_get(node, "stage"), 1, 1, INT32_MAX) > 1)
            add_fact(all, NODE, name_in(all, node, "name"), fill_in(all->arena, "stage {stage}", node));
    STW_EACH_ITEM (removal, stw_get(document, "scaleDown"))
        STW_EACH_ITEM (move, stw_get(removal, "moves"))
            add_fact(all, POD, name_in(all, move, "pod"), fill_in(all->arena, "moved to {to}", move));
}

static int in_order(const void *one, const void *other)
{
    const stw_fact *first = one, *second = other;
    int order = stw_by_rank_and_subject(first, second);

    return order ? order : strcmp(first->words, second->words);
}

static void join_facts(gathering *all)
{
    stw_fact *facts = all->facts.list.items;
    size_t kept = 0;

    STW_SORT(all->facts.list, in_order);
    for (size_t first = 0, next = 0; first < all->facts.list.count; first = next) {
        stw_letters words = {0};

        stw_append_text(all->arena, &words, facts[next++].words);
        for (; next < all->facts.list.count && stw_by_rank_and_subject(&facts[first], &facts[next]) == 0; next++) {
            stw_append_text(all->arena, &words, "; ");
            stw_append_text(all->arena, &words, facts[next].words);
        }
        facts[kept] = facts[first];
        facts[kept++].words = words.items;
    }
    all->facts.list.count = kept;
}

stw_facts stw_facts_of_plan(stw_arena *arena, stw_value document)
{
    stw_value kind = stw_need(document, "kind"), version = stw_get(document, "apiVersion");
    gathering all = {.arena = arena};

    if (!stw_equals(kind, "Plan"))
        stw_reject(kind, "expected Plan, as stowage plan -o json writes it");
    if (stw_present(version) && !stw_equals(version, "stowage/v1"))
        stw_reject(version, "expected stowage/v1");
    add_totals(&all, document);
    add_steps(&all, document);
    for (size_t index = 0; index < STW_COUNT_OF(lists); index++) {
        stw_value list = stw_get(document, lists[index].list);

        all.facts.silent_ranks |= (uint64_t)(lists[index].is_new && !stw_present(list)) << lists[index].topic;
        STW_EACH_ITEM (entry, list)
            add_fact(&all, lists[index].topic, name_in(&all, entry, lists[index].subject),
                     fill_in(arena, lists[index].pattern, entry));
    }
    join_facts(&all);
    return all.facts;
}
