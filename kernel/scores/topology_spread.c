/* ScheduleAnyway topology spread constraints, the pod's own or the default ones: emptier domains are better. */
#include <math.h>

#include "kernel/filters/filter.h"
#include "kernel/scores/scorer.h"

static void note(stw_builder *builder, stw_class *class)
{
    stw_snapshot *snapshot = builder->snapshot;

    if (!class->constraints || !snapshot->zones->sets)
        return;
    STW_EACH (rule, class->constraints->spreads) {
        const stw_node_set *so_far = snapshot->zone_spread_reach;

        if (snapshot->counters.items[rule->pods].topology == snapshot->zones)
            snapshot->zone_spread_reach = so_far ? stw_unite(&builder->index.sets, so_far, class->reach) : class->reach;
    }
}

static bool prepare(stw_builder *builder, const stw_class *class, stw_preferences *preferences)
{
    const stw_spread *own = class->shape->soft_spreads;
    const stw_spread *spreads = own ? own : stw_default_spreads(builder, class, class->profile->default_soft_spreads);

    preferences->needs_every_key = own || !class->profile->has_system_spreads;
    STW_EACH_OF (spread, spreads) {
        const stw_topology *topology = stw_label_topology(&builder->index, spread->topology_key);
        const stw_node_set *scope =
            topology->is_hostname
                ? builder->index.sets.all
                : stw_scope_of_spread(builder, class, spread, preferences->needs_every_key ? spreads : NULL);
        stw_counter_id pods =
            stw_counter_of_spread(builder, class, spread, topology->is_hostname ? NULL : topology, scope);

        STW_PUSH(
            builder->arena, preferences->spreads,
            (stw_soft_spread){pods, spread->max_skew, topology, stw_nodes_labelled(builder, spread->topology_key)});
    }
    return preferences->spreads.count > 0;
}

/* The natural logarithm, from the series of atanh. The C library's last bit may differ between platforms. */
static double logarithm(size_t number)
{
    static const double odd_reciprocals[] = {1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13, 1.0 / 11,
                                             1.0 / 9,  1.0 / 7,  1.0 / 5,  1.0 / 3,  1};
    int doublings = 63 - __builtin_clzll(number * 1448 / 1024); /* of the nearest power of two */
    double power = (double)(UINT64_C(1) << doublings);
    double ratio = ((double)number - power) / ((double)number + power), series = 0;

    for (size_t term = 0; term < STW_COUNT_OF(odd_reciprocals); term++)
        series = series * (ratio * ratio) + odd_reciprocals[term];
    return doublings * 0.693147180559945309 + 2 * ratio * series;
}

static double factor_for(stw_board *board, size_t size)
{
    if (size > board->count) /* as on a jury */
        return logarithm(size + 2);
    if (!board->spread_factors)
        board->spread_factors = STW_NEW(board->arena, double, board->count + 1);
    if (board->spread_factors[size] == 0)
        board->spread_factors[size] = logarithm(size + 2);
    return board->spread_factors[size];
}

static bool overlap(stw_places places, const uint64_t *others, uint64_t inversion)
{
    STW_EACH_WORD (word, places)
        if (places.bits[word] & (others[word] ^ inversion))
            return true;
    return false;
}

/* The first pass marks each domain, and the second clears the marks. */
static size_t count_many_domains(stw_board *board, const stw_topology *topology, stw_places places)
{
    size_t count = 0;

    if (!board->seen_domains)
        board->seen_domains = STW_NEW(board->arena, bool, board->sim->snapshot->model_count);
    for (int is_counting = 1; is_counting >= 0; is_counting--) {
        STW_EACH_PLACE (place, places) {
            uint32_t domain = stw_domain_of(board->sim, topology, board->nodes[place]);

            if (domain != STW_NONE) {
                count += is_counting && !board->seen_domains[domain];
                board->seen_domains[domain] = is_counting;
            }
        }
    }
    return count;
}

/* The domains that these places are in. Those without the key are one more. */
static size_t size_of(stw_board *board, const stw_soft_spread *spread, stw_places places)
{
    const stw_topology *topology = spread->topology;

    if (topology->is_hostname)
        return places.bits == board->candidates.bits ? board->candidate_count : stw_count_places(board, places);

    size_t size = !stw_is_everywhere(board, spread->labelled) &&
                  overlap(places, stw_places_in(board, spread->labelled), UINT64_MAX);

    if (!topology->sets)
        return size + count_many_domains(board, topology, places);

    const uint64_t *const *by_domain = stw_places_by_domain(board, topology);

    for (uint32_t domain = 0; domain < topology->domain_count; domain++)
        size += overlap(places, by_domain[domain], 0);
    return size;
}

/* The others get a raw score of minus infinity. */
static stw_places taking_part(stw_board *board, const stw_preferences *preferences)
{
    stw_places places = stw_beside_candidates(board, board->spare);
    bool all_take_part = true;

    STW_EACH (spread, preferences->spreads)
        all_take_part &= !preferences->needs_every_key || stw_is_everywhere(board, spread->labelled);
    if (all_take_part)
        return board->candidates;
    STW_EACH_WORD (word, places)
        places.bits[word] = 0;
    STW_EACH (spread, preferences->spreads) {
        const uint64_t *labelled = stw_places_in(board, spread->labelled);

        STW_EACH_WORD (word, places)
            places.bits[word] |= ~labelled[word];
    }
    stw_credit(board, places.bits, places.bits, -INFINITY);
    STW_EACH_WORD (word, places)
        places.bits[word] = board->candidates.bits[word] & ~places.bits[word];
    return places;
}

static void score(stw_board *board, const stw_class *class)
{
    stw_places places = taking_part(board, class->preferences);

    STW_EACH (spread, class->preferences->spreads) {
        double factor =
            board->sim->counts.occupied[spread->pods] ? factor_for(board, size_of(board, spread, places)) : 0;

        stw_credit_counted(board, spread->pods, spread->labelled, factor, spread->max_skew - 1.0);
    }
    STW_EACH_COHORT (cohort, board)
        if (cohort->raw > 0)
            cohort->raw = (double)(int64_t)(cohort->raw + 0.5);

    stw_extremes raw = stw_extremes_of(board);

    STW_EACH_COHORT (cohort, board)
        if (cohort->raw > -INFINITY)
            cohort->scores[STW_BY_SPREAD] =
                raw.greatest > 0 ? (int32_t)(100 * (raw.greatest + raw.least - cohort->raw) / raw.greatest) : 100;
}

const stw_scorer stw_spread_scorer = {note, prepare, .score = score};
