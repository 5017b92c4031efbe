#include "planners/play/sandbox.h"

#include "planners/reasons/diagnosis.h"
#include "planners/rehearse/diagnose.h"
#include "planners/rehearse/itinerary.h"
#include "planners/rehearse/orders.h"
#include "planners/rehearse/scoresheets.h"
#include "planners/up/scale_up.h"

/* Copying a simulation costs one of the scheduler's steps for so many pods, and packing a pod costs so many. */
#define PODS_COPIED_PER_STEP 4
#define STEPS_TO_PACK_A_POD 16

static void place_pending_pods(stw_arena *arena, stw_outset *outset)
{
    stw_scheduler scheduler = stw_scheduler_for(arena, outset->scene, outset->start);
    stw_queue queue = {&scheduler, .replaces_victims = true, .waiting = outset->waiting};

    stw_scheduler_start(&scheduler);
    stw_work_off(&queue);
    outset->waiting = queue.waiting;
}

/* A gang that needs every member needs its old pods or their understudies, and not both. */
static void discount_understudies(stw_scene *scene, const stw_map *understudies)
{
    STW_EACH (gang, scene->gangs.list) {
        size_t count = 0;

        STW_EACH (pod, gang->members)
            count += STW_MAP_GET(understudies, scene->census->pods[*pod]->key, 0).number == STW_UNDERSTUDY;
        if (stw_needs_every_member(gang))
            gang->minimum =
                STW_MAX(gang->stated_minimum, (int64_t)STW_MAX(count, gang->members.count + gang->absent - count));
    }
}

stw_outset stw_prepare_outset(stw_arena *arena, const stw_state *state, const stw_policy *policy, stw_ledger *ledger,
                              const stw_map *understudies)
{
    stw_policy *own = STW_COPY(arena, policy, 1);

    own->placement = STW_SCHEDULER_PLACEMENT;
    own->plays_a_change = true;

    stw_scene *scene = stw_set_scene(arena, state, own, STW_AS_AUTOSCALER);
    const stw_census *census = scene->census;
    stw_itinerary itinerary = stw_itinerary_start(arena, scene, true);
    stw_outset outset = {scene, stw_simulation_copy(arena, itinerary.start), .ledger = ledger,
                         .charges = STW_NEW(arena, const stw_charges *, scene->snapshot->classes.count)};

    discount_understudies(scene, understudies);
    STW_EACH (class, scene->snapshot->classes)
        outset.charges[class->id] = stw_charges_of_pod(ledger, class->shape, class->details);
    for (stw_pod_id pod = (stw_pod_id)census->pending_count; understudies->count && pod < census->pod_count; pod++)
        if (outset.start->nodes[pod] != STW_NONE && STW_MAP_GET(understudies, census->pods[pod]->key, 0).number)
            stw_unbind(outset.start, pod);
    STW_EACH (pod, itinerary.homeless)
        if (!STW_MAP_GET(understudies, census->pods[*pod]->key, 0).number)
            STW_PUSH(arena, outset.waiting, *pod);
    if (outset.waiting.count)
        place_pending_pods(arena, &outset);
    outset.is_waiting = STW_NEW(arena, bool, census->pod_count);
    STW_EACH (pod, outset.waiting)
        outset.is_waiting[*pod] = true;
    return outset;
}

void stw_follow_plan(stw_arena *arena, stw_outset *outset, const stw_plan *plan)
{
    for (int stage = 1; stage <= STW_MOST_STAGES; stage++) {
        STW_EACH (node, plan->new_nodes) {
            stw_offering_id offering = node->stage == stage ? stw_offering_for(outset->scene, node) : STW_NO_OFFERING;

            if (stw_is_offering(offering))
                STW_PUSH(arena, outset->planned, (stw_planned_node){offering, stage});
        }
    }
}

stw_sandbox *stw_open_sandbox(stw_arena *arena, const stw_outset *outset, uint64_t seed)
{
    const stw_scene *scene = outset->scene;
    stw_sandbox *box = STW_NEW(arena, stw_sandbox, 1);

    *box = (stw_sandbox){outset,
                         arena,
                         stw_simulation_copy(arena, outset->start),
                         .used = STW_COPY(arena, outset->ledger->used, outset->ledger->lines.count),
                         .usage = stw_usage_start(arena, scene),
                         .dead = STW_NEW(arena, uint64_t, stw_words_for(scene->census->node_count))};
    box->scratch = stw_arena_child(arena);
    box->scratch->is_large = false;
    box->scheduler = stw_scheduler_for(arena, scene, box->sim);
    box->scheduler.closed = box->dead;
    box->scheduler.seed = seed;
    box->scheduler.is_older = stw_scramble(~seed, UINT32_MAX) % 2;
    box->scheduler.steps = scene->census->pod_count / PODS_COPIED_PER_STEP;
    box->queue =
        (stw_queue){&box->scheduler, .replaces_victims = true, .allows_overtaking = stw_allows_overtaking(seed)};
    stw_scheduler_start(&box->scheduler);
    return box;
}

const stw_charge *stw_make_pod(stw_sandbox *box, stw_pod_id pod)
{
    const stw_charge *over = stw_pay(box->outset->ledger, box->used, stw_charges_in(box, pod));

    if (!over)
        STW_PUSH(box->arena, box->queue.waiting, pod);
    return over;
}

void stw_unmake_pod(stw_sandbox *box, stw_pod_id pod)
{
    stw_pod_ids *waiting = &box->queue.waiting;
    size_t kept = 0;

    if (box->sim->nodes[pod] != STW_NONE) {
        stw_retire(&box->queue, pod);
        return;
    }
    STW_EACH (each, *waiting)
        if (*each != pod)
            waiting->items[kept++] = *each;
    waiting->count = kept;
}

/* No search then finds them, and they still count as domains. */
static void toggle_dead_nodes(const stw_sandbox *box, stw_simulation *sim)
{
    for (size_t word = 0; word < stw_words_for(sim->snapshot->node_count); word++)
        sim->present[word] ^= box->dead[word];
}

static const stw_course *pack(stw_arena *scratch, const stw_sandbox *box, const stw_pod_ids *pods)
{
    const stw_scene *scene = box->outset->scene;
    size_t added = box->sim->node_count - scene->census->node_count;
    stw_course *course = STW_NEW(scratch, stw_course, 1);

    *course = (stw_course){scene,
                           scratch,
                           stw_simulation_copy(scratch, box->sim),
                           stw_usage_copy(scratch, &box->usage),
                           .added = {STW_NEW(scratch, stw_added_node, added), added, added},
                           .landings = STW_NEW(scratch, uint8_t, scene->census->pod_count),
                           .room_indexes.arena = scratch};
    toggle_dead_nodes(box, course->sim);
    return stw_scale_up_quickly(course, pods);
}

static void add_node(stw_sandbox *box, stw_offering_id offering)
{
    stw_usage_open(&box->usage, offering, 1);
    stw_add_node(box->sim, stw_offering_at(box->outset->scene, offering)->template);
}

static void use_new_nodes(stw_sandbox *box)
{
    stw_scheduler_see_nodes(&box->scheduler, 0);
    stw_note_relief(&box->queue);
    stw_work_off(&box->queue);
}

static void add_planned_stage(stw_sandbox *box)
{
    const stw_planned_node *planned = box->outset->planned.items;
    int stage = planned[box->planned_added].stage;

    for (; box->planned_added < box->outset->planned.count && planned[box->planned_added].stage == stage;
         box->planned_added++)
        if (!stw_why_not_open(&box->usage, planned[box->planned_added].offering))
            add_node(box, planned[box->planned_added].offering);
    use_new_nodes(box);
}

bool stw_grow_sandbox(stw_sandbox *box)
{
    const stw_scene *scene = box->outset->scene;
    size_t nodes = box->sim->node_count, landings = box->queue.log.count;
    stw_pod_ids pods = {0};

    STW_EACH (pod, box->queue.waiting)
        if (!box->outset->is_waiting[*pod])
            STW_PUSH(box->arena, pods, *pod);
    if (scene->policy->no_new_nodes || !stw_offering_count(scene) || !pods.count)
        return false;
    if (box->planned_added < box->outset->planned.count) {
        add_planned_stage(box);
        return true;
    }

    stw_arena *scratch = stw_arena_child(box->arena);
    const stw_course *packed = pack(scratch, box, &pods);

    box->scheduler.steps += scene->census->pod_count / PODS_COPIED_PER_STEP + STEPS_TO_PACK_A_POD * pods.count;
    for (stw_node_id node = (stw_node_id)nodes; node < packed->sim->node_count; node++) {
        stw_offering_id offering = stw_offering_in(packed, node);

        if (!stw_is_shunned(&box->usage, offering))
            add_node(box, offering);
    }
    stw_arena_release(scratch);
    if (box->sim->node_count == nodes)
        return false;
    use_new_nodes(box);
    return box->queue.log.count > landings;
}

double stw_list_growth(stw_arena *arena, const stw_sandbox *box, stw_growths *growths)
{
    const stw_scene *scene = box->outset->scene;
    size_t existing = scene->census->node_count;

    if (box->sim->node_count == existing)
        return 0;

    stw_limit_usage usage = stw_usage_start(box->arena, scene);
    bool *is_used = STW_NEW(box->arena, bool, box->sim->node_count - existing);

    STW_EACH (landing, box->queue.log) {
        if (landing->node >= existing && !is_used[landing->node - existing]) {
            is_used[landing->node - existing] = true;
            stw_usage_open(&usage, stw_offering_of_model(scene, box->sim->models[landing->node]), 1);
        }
    }
    STW_EACH (group, scene->groups.list) {
        int64_t added = stw_added_to(&usage, (stw_group_id)(group - scene->groups.list.items));

        if (added)
            STW_PUSH(arena, *growths, (stw_growth){group->name, group->size, group->size + added});
    }
    return stw_net_weight(&usage);
}

const char *stw_why_gang_is_short(stw_arena *arena, const stw_sandbox *box, const stw_gang *gang)
{
    stw_squad squad = {.gang = gang};

    STW_EACH (pod, box->queue.waiting)
        if (stw_gang_of(&box->scheduler.gangs, *pod) == gang)
            STW_PUSH(box->arena, squad.pods, *pod);
    return stw_why_gang_waits(arena, &box->queue, &squad);
}

const char *stw_why_waiting(stw_arena *arena, stw_sandbox *box, stw_pod_id pod)
{
    const stw_gang *gang = stw_gang_of(&box->scheduler.gangs, pod);
    const char *of_its_gang = gang ? stw_why_gang_is_short(arena, box, gang) : NULL;

    if (of_its_gang)
        return of_its_gang;

    stw_survey survey = stw_new_survey(box->arena, box->sim);

    toggle_dead_nodes(box, box->sim);

    const char *message = stw_diagnose(box->arena, box->sim, stw_class_of(box->sim->snapshot, pod), &survey).message;

    toggle_dead_nodes(box, box->sim);
    return stw_format(arena, "%.*s", (int)strlen(message) - (message[strlen(message) - 1] == '.'), message);
}
