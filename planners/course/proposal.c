#include "planners/course/proposal.h"

#include "kernel/base/rank.h"
#include "kernel/search/search.h"
#include "planners/course/providers.h"

stw_node_id stw_try_proposed(stw_course *course, stw_proposal *proposal, stw_node_id meant, const stw_class *class)
{
    if (meant >= proposal->first_new) {
        if (!proposal->opened)
            proposal->opened = stw_new_ids(course->arena, proposal->new_offerings.count);

        stw_node_id *opened = &proposal->opened[meant - proposal->first_new];

        if (*opened == STW_NONE)
            return *opened = stw_open_for(course, proposal->new_offerings.items[meant - proposal->first_new], class);
        meant = *opened;
    }
    return stw_fits(course->sim, class, meant) && stw_may_join(course, meant, class) ? meant : STW_NONE;
}

void stw_forget_undone(const stw_course *course, stw_proposal *proposal, stw_node_id meant)
{
    if (proposal->opened && meant != STW_NONE && meant >= proposal->first_new &&
        proposal->opened[meant - proposal->first_new] >= course->sim->node_count)
        proposal->opened[meant - proposal->first_new] = STW_NONE;
}

/* So that a chain of affinities takes one more pass, and not one for each link. */
static void put_providers_first(const stw_course *course, stw_landings *landings)
{
    const stw_snapshot *snapshot = course->scene->snapshot;
    const stw_landing *given = STW_COPY(course->arena, landings->items, landings->count);
    stw_batches classes = {0};
    stw_map places = {0};
    stw_ranking ranking = {0};

    STW_EACH (landing, *landings)
        if (!STW_MAP_AT(course->arena, &places, stw_class_of(snapshot, landing->pod), 0)->number++)
            STW_PUSH(course->arena, classes, (stw_batch){.class = stw_class_of(snapshot, landing->pod)});
    stw_put_providers_first(course->arena, &classes);
    for (size_t index = 0; index < classes.count; index++)
        STW_MAP_AT(course->arena, &places, classes.items[index].class, 0)->number = index;
    for (uint32_t index = 0; index < landings->count; index++)
        STW_PUSH(course->arena, ranking,
                 (stw_ranked){STW_MAP_GET(&places, stw_class_of(snapshot, given[index].pod), 0).number, index});
    stw_rank(course->arena, &ranking);
    for (size_t index = 0; index < ranking.count; index++)
        landings->items[index] = given[ranking.items[index].id];
}

void stw_place_proposed(stw_course *course, stw_proposal *proposal, stw_pod_ids *refused)
{
    stw_landings *waiting = &proposal->landings;

    STW_RESERVE(course->arena, course->placements, waiting->count);
    for (size_t before = SIZE_MAX; waiting->count < before;) {
        size_t kept = 0;
        bool is_first = before == SIZE_MAX;

        before = waiting->count;
        STW_EACH (landing, *waiting) {
            const stw_class *class = stw_class_of(course->scene->snapshot, landing->pod);
            stw_node_id node = stw_try_proposed(course, proposal, landing->node, class);

            stw_trail_commit(course->sim);
            if (node != STW_NONE)
                stw_place(course, landing->pod, node);
            else if (stw_depends_on_order(class) || course->scene->pools.differ_in_weight) /* another may open it */
                waiting->items[kept++] = *landing;
            else
                STW_PUSH(course->arena, *refused, landing->pod);
        }
        waiting->count = kept;
        if (is_first)
            put_providers_first(course, waiting);
    }
    STW_EACH (landing, *waiting)
        STW_PUSH(course->arena, *refused, landing->pod);
}
