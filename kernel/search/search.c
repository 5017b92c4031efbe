#include "kernel/search/search.h"

#include "kernel/filters/filter.h"

/* Below this many candidates in a word, testing each beats a vector scan. */
#define FEW_CANDIDATES 6

static bool passes_dynamic_filters(const stw_simulation *sim, const stw_class *class, stw_node_id node)
{
    STW_EACH_BIT (filter, class->filters, 0)
        if (stw_filters[filter]->test(sim, class, node))
            return false;
    return true;
}

stw_class stw_without_constraints(const stw_class *class)
{
    static const stw_constraints none;
    stw_class bare = {.asks = class->asks, .reach = class->reach, .constraints = &none, .traits = STW_ALL_TRAITS};

    if (stw_wants_local_devices(class)) {
        bare.filters = stw_bit(STW_DYNAMIC_RESOURCES);
        bare.wants = class->wants;
        bare.counted_on = class->counted_on;
    }
    return bare;
}

bool stw_fits(const stw_simulation *sim, const stw_class *class, stw_node_id node)
{
    return stw_is_present(sim, node) && stw_set_has(class->reach, sim->models[node]) &&
           stw_has_room(sim, class->asks, node) && passes_dynamic_filters(sim, class, node);
}

static bool must_test(const stw_class *class, stw_filter_id filter)
{
    return filter == STW_NODE_RESOURCES || class->filters & stw_bit(filter);
}

stw_refusal stw_first_refusal(const stw_simulation *sim, const stw_class *class, stw_node_id node)
{
    for (stw_filter_id filter = 0; filter < STW_FILTER_COUNT; filter++) {
        const stw_node_set *admitted = class->static_verdicts->by_filter[filter];
        stw_refusal refusal = must_test(class, filter) ? stw_filters[filter]->test(sim, class, node) : STW_FITS;

        if (admitted && !stw_set_has(admitted, sim->models[node]))
            return stw_filters[filter]->refusal;
        if (refusal)
            return refusal;
    }
    return STW_FITS;
}

static uint64_t with_enough(const stw_simulation *sim, const stw_need *need, size_t word)
{
    return sim->snapshot->options.vectors->at_least(&sim->free[need->resource][64 * word], need->amount);
}

static uint64_t with_room(const stw_simulation *sim, const stw_demand *demand, size_t word, uint64_t nodes)
{
    STW_EACH (need, demand->needs) {
        if (stw_count_bits(nodes) >= FEW_CANDIDATES) {
            nodes &= with_enough(sim, need, word);
            continue;
        }
        STW_EACH_BIT (node, nodes, 64 * word)
            if (need->amount > sim->free[need->resource][node])
                nodes &= ~stw_bit(node);
    }
    return nodes;
}

static uint64_t survey_room(const stw_simulation *sim, const stw_class *class, size_t word, uint64_t nodes,
                            stw_survey *survey)
{
    uint64_t passing = nodes;

    STW_EACH (need, class->asks->needs) {
        const stw_node_set *excused = stw_left_to_devices(sim->snapshot, need->resource);
        uint64_t enough = with_enough(sim, need, word) | (excused ? stw_within(sim, excused, word, nodes) : 0);

        survey->lacking[need->resource] += stw_count_bits(nodes & ~enough);
        passing &= enough;
    }
    survey->refused[STW_INSUFFICIENT] += stw_count_bits(nodes & ~passing);
    return passing;
}

/* A node with too few free devices needs no search, unless that might end in another way. */
static uint64_t survey_device_columns(const stw_simulation *sim, const stw_class *class, size_t word, uint64_t nodes,
                                      stw_survey *survey)
{
    uint64_t passing = nodes;

    STW_EACH (need, class->asks->others)
        if (need->resource >= sim->snapshot->first_device_column && !class->shares_claims && !class->wants->may_fail)
            passing &= with_enough(sim, need, word);
    survey->refused[STW_CLAIMS_UNALLOCATED] += stw_count_bits(nodes & ~passing);
    return passing;
}

/* Returns the nodes that pass one filter. */
static uint64_t survey_filter(const stw_simulation *sim, const stw_class *class, stw_filter_id filter, size_t word,
                              uint64_t nodes, stw_survey *survey)
{
    if (class->static_verdicts->by_filter[filter]) {
        uint64_t passing = stw_within(sim, class->static_verdicts->by_filter[filter], word, nodes);

        survey->refused[stw_filters[filter]->refusal] += stw_count_bits(nodes & ~passing);
        return passing;
    }
    if (filter == STW_NODE_RESOURCES)
        return survey_room(sim, class, word, nodes, survey);
    if (filter == STW_DYNAMIC_RESOURCES && class->wants)
        nodes = survey_device_columns(sim, class, word, nodes, survey);
    STW_EACH_BIT (node, must_test(class, filter) ? nodes : 0, 64 * word) {
        stw_refusal refusal = stw_filters[filter]->test(sim, class, (stw_node_id)node);

        if (refusal) {
            survey->refused[refusal]++;
            nodes &= ~stw_bit(node);
        }
    }
    return nodes;
}

void stw_clear_survey(const stw_simulation *sim, stw_survey *survey, size_t present)
{
    *survey = (stw_survey){present, .lacking = survey->lacking, .fits = survey->fits};
    memset(survey->lacking, 0, sim->snapshot->resources.count * sizeof *survey->lacking);
    memset(survey->fits, 0, stw_words_for(sim->node_count) * sizeof *survey->fits);
}

void stw_survey_nodes(const stw_simulation *sim, const stw_class *class, stw_survey *survey)
{
    *survey = (stw_survey){.lacking = survey->lacking, .fits = survey->fits};
    memset(survey->lacking, 0, sim->snapshot->resources.count * sizeof *survey->lacking);
    for (size_t word = 0; word < stw_words_for(sim->node_count); word++) {
        uint64_t nodes = class->constraints->prefilter_refusal ? 0 : sim->present[word];

        survey->present += stw_count_bits(sim->present[word]);
        for (stw_filter_id filter = 0; nodes && filter < STW_FILTER_COUNT; filter++)
            nodes = survey_filter(sim, class, filter, word, nodes, survey);
        survey->fits[word] = nodes;
        survey->fitting += stw_count_bits(nodes);
    }
    if (survey->refused[STW_DEVICE_SEARCH_FAILS]) { /* an error on one node ends kube-scheduler's attempt */
        stw_clear_survey(sim, survey, survey->present);
        survey->refused[STW_DEVICE_SEARCH_FAILS] = survey->present;
    }
}

/* A claim that the plan has bound may hold the pod to a single node. */
static const stw_node_set *narrowest_bounds(const stw_simulation *sim, const stw_class *class)
{
    const stw_node_set *bounds = class->reach;

    STW_EACH (claim, class->constraints->waiting_pvcs) {
        const stw_volume_record *volume = stw_volume_of(sim, *claim);

        if (volume && volume->affinity->size < bounds->size)
            bounds = volume->affinity;
    }
    return bounds;
}

void stw_search_start(stw_search *search, const stw_simulation *sim, const stw_class *class, stw_area area)
{
    search->sim = sim;
    search->class = class;
    search->bounds = narrowest_bounds(sim, class);
    search->left = area;
    search->left.among = area.among ? area.among : sim->present;
    search->roomy = 0;
    if (!stw_make_sieve(&search->sieve, sim, class, area.first, area.end))
        search->left.first = area.end;
}

static uint64_t candidates_in(const stw_search *search, size_t word)
{
    const stw_area *area = &search->left;
    const stw_demand *asks = search->class->asks;

    if (area->ceilings && (area->ceilings[word].cpu < asks->cpu || area->ceilings[word].memory < asks->memory))
        return 0;
    return area->among[word] & (area->vacant ? area->vacant[word].nodes : UINT64_MAX);
}

/* Skips the words of the census that have no candidate within the bounds. */
static void skip_hopeless_words(stw_search *search)
{
    const stw_node_set *bounds = search->bounds;
    size_t whole_words = STW_MIN(search->sim->snapshot->node_count, search->left.end) / 64,
           word = search->left.first / 64;
    size_t end = STW_MIN(bounds->end, whole_words);

    if (word >= whole_words)
        return;
    word = STW_MAX(word, bounds->first);
    while (word < end && !(bounds->words[word - bounds->first] & candidates_in(search, word)))
        word = search->left.vacant ? search->left.vacant[word + 1].next : word + 1;
    search->left.first = STW_MAX(search->left.first, (stw_node_id)(64 * (word < end ? word : whole_words)));
}

static uint64_t roomy_in_next_word(stw_search *search)
{
    const stw_simulation *sim = search->sim;
    size_t word = search->left.first / 64;
    uint64_t nodes = sim->present[word] & candidates_in(search, word) & ~(stw_bit(search->left.first) - 1);
    bool of_census = 64 * (word + 1) <= sim->snapshot->node_count;

    if (word == search->left.end / 64)
        nodes &= stw_bit(search->left.end) - 1;
    search->left.first = (stw_node_id)(64 * (word + 1));
    /* Sets are quick on the census's nodes and slow on added ones, so there the room goes first. */
    if (!of_census)
        nodes = with_room(sim, search->class->asks, word, nodes);
    nodes = stw_within(sim, search->class->reach, word, nodes);
    if (search->bounds != search->class->reach)
        nodes = stw_within(sim, search->bounds, word, nodes);
    if (search->class->filters)
        nodes = stw_sift(&search->sieve, sim, word, nodes);
    return of_census && nodes ? with_room(sim, search->class->asks, word, nodes) : nodes;
}

stw_node_id stw_search_next(stw_search *search)
{
    for (;;) {
        STW_EACH_BIT (node, search->roomy, search->left.first - 64) {
            search->roomy &= ~stw_bit(node);
            if (passes_dynamic_filters(search->sim, search->class, (stw_node_id)node))
                return (stw_node_id)node;
        }
        search->left.first = stw_skip_unlisted(&search->sieve, search->left.first);
        if (search->left.first >= search->sieve.listed_end)
            skip_hopeless_words(search);
        if (search->left.first >= search->left.end)
            return STW_NONE;
        search->roomy = roomy_in_next_word(search);
    }
}

stw_node_id stw_first_fit(const stw_simulation *sim, const stw_class *class, stw_area area)
{
    stw_search search;

    stw_search_start(&search, sim, class, area);
    return stw_search_next(&search);
}
