#include "planners/down/accounts.h"

#include "kernel/simulation/prefetch.h"
#include "planners/down/evacuate.h"
#include "planners/scene/drain_rules.h"
#include "planners/tuning.h"

/* The reaches that the most moving pods have. */
static void find_regions(stw_accounts *book, const stw_candidates *candidates)
{
    const stw_course *course = book->mover->course;
    stw_ranking by_pods = {0};
    stw_map positions = {0};

    for (size_t index = 0; index < candidates->list.count; index += 1 + candidates->list.count / STW_REGION_SAMPLE) {
        STW_EACH_POD_ON (pod, book->sim, candidates->list.items[index].node) {
            if (stw_drainability_of(course->scene, pod) != STW_MOVES)
                continue;

            stw_map_value *position =
                STW_MAP_AT(course->arena, &positions, stw_class_of(book->sim->snapshot, pod)->reach, 0);

            if (!by_pods.count || !position->number) {
                STW_PUSH(course->arena, by_pods, (stw_ranked){UINT32_MAX, pod});
                position->number = by_pods.count;
            }
            by_pods.items[position->number - 1].key--;
        }
    }
    stw_rank(course->arena, &by_pods);
    for (size_t index = 0; index < STW_MIN(by_pods.count, STW_MOST_REGIONS - 1); index++)
        STW_PUSH(course->arena, book->regions, stw_class_of(book->sim->snapshot, by_pods.items[index].id)->reach);
}

static bool holds(const stw_node_set *region, const stw_node_set *reach)
{
    for (size_t word = reach->first; word < reach->end; word++)
        if (stw_set_word(reach, word) & ~stw_set_word(region, word))
            return false;
    return true;
}

static uint64_t regions_around(stw_accounts *book, const stw_node_set *reach)
{
    stw_map_value *known = STW_MAP_AT(book->mover->course->arena, &book->regions_around, reach, 0);

    if (!known->number) {
        known->number = stw_bit(STW_MOST_REGIONS - 1);
        for (size_t region = 0; region < book->regions.count; region++)
            known->number |= holds(book->regions.items[region], reach) ? stw_bit(region) : 0;
    }
    return known->number & ~stw_bit(STW_MOST_REGIONS - 1);
}

static const double gib_per_core[] = {STW_PAIRED_RATIOS};

/* Completes `amounts` from its cpu and memory, adds it to the sums of these regions, and empties it. */
static void add_amounts(stw_accounts *book, uint64_t regions)
{
    double *amounts = book->amounts, *paired = &amounts[book->measures - STW_COUNT_OF(gib_per_core)];

    for (size_t index = 0; index < STW_COUNT_OF(gib_per_core); index++)
        paired[index] = STW_MIN(amounts[STW_CPU] * (gib_per_core[index] * (1 << 30) / 1000), amounts[STW_MEMORY]);
    STW_EACH_BIT (region, regions, 0)
        for (size_t measure = 0; measure < book->measures; measure++)
            book->sums[region * book->measures + measure] += amounts[measure];
    memset(amounts, 0, book->measures * sizeof *amounts);
}

/* The same for the room of a node of this model, less what it is expected to waste. */
static void add_room(stw_accounts *book, stw_model_id model)
{
    const stw_snapshot *snapshot = book->sim->snapshot;
    uint64_t regions = 0;

    for (size_t resource = 0; resource < snapshot->resources.count; resource++) {
        double margin = resource < STW_POD_SLOTS ? book->margin * (double)snapshot->allocatable[resource][model] : 0;

        book->amounts[resource] = STW_MAX(book->amounts[resource] - margin, 0);
    }
    for (size_t region = 0; region < book->regions.count; region++)
        regions |= stw_set_has(book->regions.items[region], model) ? stw_bit(region) : 0;
    add_amounts(book, regions);
}

static void add_free_room(stw_accounts *book, stw_node_id node)
{
    for (size_t resource = 0; resource < book->sim->snapshot->resources.count; resource++)
        book->amounts[resource] = (double)book->sim->free[resource][node];
    add_room(book, book->sim->models[node]);
}

/* Empties the sums into postings for a node of this model. */
static void post_sums(stw_accounts *book, stw_model_id model, stw_postings *postings)
{
    size_t count = book->regions.count * book->measures;

    for (size_t index = 0; index < count; index++) {
        if (!book->sums[index])
            continue;

        const stw_topology *zones = book->zones[index / book->measures];
        size_t zone = zones ? STW_MIN(zones->domains[model], zones->domain_count) : 0;

        STW_PUSH(book->mover->course->arena, *postings,
                 (stw_posting){(uint32_t)(zone * count + index), book->sums[index]});
        book->sums[index] = 0;
    }
}

stw_accounts stw_open_accounts(const stw_mover *mover, const stw_candidates *candidates, double margin)
{
    const stw_course *course = mover->course;
    stw_accounts book = {
        .mover = mover, course->sim, course->scene->snapshot->resources.count + STW_COUNT_OF(gib_per_core), margin};
    stw_node_ids hosts = stw_list_hosts(mover);
    stw_postings room = {0};
    size_t most_zones = 0;

    find_regions(&book, candidates);
    for (size_t region = 0; region < book.regions.count; region++) {
        book.zones[region] = stw_zones_to_balance(course->scene, book.regions.items[region]);
        most_zones = STW_MAX(most_zones, book.zones[region] ? book.zones[region]->domain_count : 0);
    }
    book.account_count = (most_zones + 1) * book.regions.count * book.measures;
    book.spare = STW_NEW(course->arena, double, book.account_count);
    book.sums = STW_NEW(course->arena, double, book.regions.count *book.measures);
    book.amounts = STW_NEW(course->arena, double, book.measures);
    STW_EACH (host, hosts) {
        room.count = 0;
        add_free_room(&book, *host);
        post_sums(&book, course->sim->models[*host], &room);
        STW_EACH (posting, room)
            book.spare[posting->account] += posting->amount;
    }
    return book;
}

void stw_post_removal(stw_accounts *book, stw_node_id node, stw_postings *postings)
{
    stw_prefetch_residents(book->sim->snapshot, node);
    if (stw_has_bit(book->mover->hosts, node))
        add_free_room(book, node);
    STW_EACH_POD_ON (pod, book->sim, node) {
        const stw_class *class = stw_class_of(book->sim->snapshot, pod);

        if (stw_drainability_of(book->mover->course->scene, pod) != STW_MOVES)
            continue;
        STW_EACH (need, class->holds->needs)
            book->amounts[need->resource] = (double)need->amount;
        add_amounts(book, regions_around(book, class->reach));
    }
    post_sums(book, book->sim->models[node], postings);
}

void stw_post_purchase(stw_accounts *book, stw_offering_id offering, stw_postings *postings)
{
    const stw_scene *scene = book->mover->course->scene;
    stw_model_id model = stw_model_of_offering(scene, offering);

    for (uint32_t resource = 0; resource < scene->snapshot->resources.count; resource++)
        book->amounts[resource] = (double)stw_fresh_room(scene, offering, resource);
    add_room(book, model);
    post_sums(book, model, postings);
}
