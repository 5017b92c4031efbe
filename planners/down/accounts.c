#include "planners/down/accounts.h"

#include "planners/down/evacuate.h"
#include "planners/tuning.h"

/* The reaches that the most moving pods have. */
static void find_regions(stw_accounts *book, const stw_candidates *candidates)
{
    stw_arena *arena = book->mover->course->arena;
    STW_LIST(const stw_node_set *) reaches = {0};
    stw_ranking by_pods = {0};
    stw_map positions = {0};

    for (size_t index = 0; index < candidates->list.count; index += 1 + candidates->list.count / STW_REGION_SAMPLE) {
        for (const stw_freight *freight = candidates->list.items[index].freight; freight; freight = freight->next) {
            stw_map_value *position = STW_MAP_AT(arena, &positions, freight->reach, 0);

            if (!by_pods.count || !position->number) {
                STW_PUSH(arena, by_pods, (stw_ranked){UINT32_MAX, (uint32_t)reaches.count});
                STW_PUSH(arena, reaches, freight->reach);
                position->number = by_pods.count;
            }
            by_pods.items[position->number - 1].key -= freight->pods;
        }
    }
    stw_rank(arena, &by_pods);
    for (size_t index = 0; index < STW_MIN(reaches.count, STW_MOST_REGIONS - 1); index++)
        STW_PUSH(arena, book->regions, reaches.items[by_pods.items[index].id]);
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

static void add_amounts(stw_accounts *book, const double *amounts, uint64_t regions)
{
    book->summed |= regions;
    STW_EACH_BIT (region, regions, 0)
        for (size_t measure = 0; measure < book->measures; measure++)
            book->sums[region * book->measures + measure] += amounts[measure];
}

/* Adds the room in `amounts` of a node of this model, less what it is expected to waste, and empties those. */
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
    stw_add_pairings(snapshot, book->amounts, book->amounts[STW_CPU], book->amounts[STW_MEMORY]);
    add_amounts(book, book->amounts, regions);
    memset(book->amounts, 0, book->measures * sizeof *book->amounts);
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
    STW_RESERVE(book->mover->course->arena, *postings, stw_count_bits(book->summed) * book->measures);
    STW_EACH_BIT (region, book->summed, 0) {
        const stw_topology *zones = book->zones[region];
        size_t zone = zones ? STW_MIN(zones->domains[model], zones->domain_count) : 0;
        size_t first = (zone * book->regions.count + region) * book->measures;
        double *sums = &book->sums[region * book->measures];

        for (size_t measure = 0; measure < book->measures; measure++) {
            if (sums[measure])
                postings->items[postings->count++] = (stw_posting){(uint32_t)(first + measure), sums[measure]};
            sums[measure] = 0;
        }
    }
    book->summed = 0;
}

void stw_post_room(stw_accounts *book, stw_node_id host, stw_postings *postings)
{
    add_free_room(book, host);
    post_sums(book, book->sim->models[host], postings);
}

stw_accounts stw_open_accounts(const stw_mover *mover, const stw_candidates *candidates, double margin)
{
    const stw_course *course = mover->course;
    stw_accounts book = {.mover = mover, course->sim, stw_measure_count(course->scene->snapshot), margin};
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
    book.holders = STW_NEW(course->arena, uint32_t, book.account_count);
    book.sums = STW_NEW(course->arena, double, book.regions.count *book.measures);
    book.amounts = STW_NEW(course->arena, double, book.measures);
    STW_EACH (host, hosts) {
        room.count = 0;
        stw_post_room(&book, *host, &room);
        STW_EACH (posting, room) {
            book.spare[posting->account] += posting->amount;
            book.holders[posting->account]++;
        }
    }
    return book;
}

void stw_post_freight(stw_accounts *book, const stw_candidate *candidate, stw_postings *postings)
{
    for (const stw_freight *freight = candidate->freight; freight; freight = freight->next)
        add_amounts(book, freight->amounts, regions_around(book, freight->reach));
    post_sums(book, candidate->node, postings);
}

void stw_post_removal(stw_accounts *book, const stw_candidate *candidate, stw_postings *postings)
{
    if (stw_has_bit(book->mover->hosts, candidate->node))
        add_free_room(book, candidate->node);
    stw_post_freight(book, candidate, postings);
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
