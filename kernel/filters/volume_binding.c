/* Bound volumes must reach the node, and waiting claims must find a volume there or be able to get a new one. */
#include "kernel/filters/volume_binding.h"

#include "kernel/filters/filter.h"
#include "kernel/state/matching.h"

/* One pod's claims choosing on one node. */
typedef struct {
    const stw_simulation *sim;
    stw_node_id node;
    stw_str only; /* if not null, the name of the one free volume to consider */
    stw_volume_choices made;
} choosing;

static bool is_chosen(const choosing *round, const stw_volume_record *volume)
{
    STW_EACH (choice, round->made)
        if (choice->volume == volume)
            return true;
    return false;
}

bool stw_volume_suits(const stw_volume *volume, const stw_pvc *claim)
{
    return stw_can_hold(volume, claim) && !(claim->terms.access_modes & ~volume->terms.access_modes) &&
           (!claim->selector || stw_selects(claim->selector, volume->labels));
}

static bool suits(const choosing *round, const stw_volume_record *record, const stw_pvc *claim)
{
    return !round->sim->volume_taken[record->rank] && stw_set_has(record->affinity, round->sim->models[round->node]) &&
           stw_volume_suits(record->volume, claim) && !is_chosen(round, record) &&
           (!round->only || round->only == record->volume->key);
}

static const stw_volume_record *first_suiting(const choosing *round, const stw_volume_records *volumes,
                                              const stw_pvc *claim)
{
    if (volumes)
        STW_EACH (volume, *volumes)
            if (suits(round, *volume, claim))
                return *volume;
    return NULL;
}

bool stw_is_choosing(const stw_simulation *sim, const stw_pvc_record *claim)
{
    const stw_pvc_binding *binding = &sim->bindings[claim->number];

    return !claim->claim->selected_node && !binding->volume && binding->provisioned_on == STW_NONE;
}

static const stw_volume_record *existing_volume(const choosing *round, const stw_pvc_record *claim)
{
    stw_model_id model = round->sim->models[round->node];

    if (!stw_is_choosing(round->sim, claim))
        return NULL;
    STW_EACH (reserved, claim->reserved)
        if (!is_chosen(round, *reserved))
            return stw_set_has((*reserved)->affinity, model) ? *reserved : NULL;
    if (!claim->shelf)
        return NULL;

    const stw_volume_record *local =
        first_suiting(round, STW_MAP_GET(&claim->shelf->local, model, 0).pointer, claim->claim);
    const stw_volume_record *widespread = first_suiting(round, &claim->shelf->widespread, claim->claim);

    return !local || (widespread && widespread->rank < local->rank) ? widespread : local;
}

/* Whether earlier volumes, the pod's own among them, have left too little of the pool. kube-scheduler does not add up
 * one pod's, so neither does an answer about its filters alone. */
static bool is_used_up(const choosing *round, const stw_pvc_record *claim)
{
    const stw_simulation *sim = round->sim;
    const stw_storage_pool *pool = stw_pool_for(claim, sim->models[round->node]);

    if (!pool || !claim->claim->terms.size || !stw_is_choosing(sim, claim))
        return false;

    __int128 used = stw_stored_in(sim, pool, round->node);

    if (!used && !sim->snapshot->options.moves_pods)
        return false;
    STW_EACH (choice, round->made) {
        if (choice->claim == claim)
            return false;
        if (!choice->volume && stw_is_choosing(sim, choice->claim) &&
            stw_pool_for(choice->claim, sim->models[round->node]) == pool)
            used += choice->claim->claim->terms.size;
    }
    return used && used + claim->claim->terms.size > pool->size;
}

static stw_refusal judge_provisioning(const choosing *round, const stw_pvc_record *claim)
{
    const stw_simulation *sim = round->sim;
    stw_node_id node = round->node;
    stw_model_id model = sim->models[node];
    stw_node_id provisioned_on = sim->bindings[claim->number].provisioned_on;
    stw_str selected = claim->claim->selected_node;

    if ((selected && selected != sim->snapshot->models[model]->key) ||
        (provisioned_on != STW_NONE && provisioned_on != node) || !stw_set_has(claim->provisionable, model))
        return STW_NO_VOLUME_TO_BIND;
    return stw_set_has(claim->with_capacity, model) && !is_used_up(round, claim) ? STW_FITS : STW_NO_FREE_STORAGE;
}

/* Each use of a claim that still waits chooses in turn. `round->made` has room for them all. */
static stw_refusal choose_all(choosing *round, const stw_class *class)
{
    STW_EACH (each, class->constraints->waiting_pvcs) {
        if (stw_volume_of(round->sim, *each))
            continue;

        stw_volume_choice choice = {*each, existing_volume(round, *each)};
        stw_refusal refusal = choice.volume ? STW_FITS : judge_provisioning(round, *each);

        if (refusal)
            return refusal;
        round->made.items[round->made.count++] = choice;
    }
    return STW_FITS;
}

void stw_choose_volumes(stw_arena *arena, const stw_simulation *sim, const stw_class *class, stw_node_id node,
                        stw_volume_choices *choices)
{
    choices->count = 0;
    STW_RESERVE(arena, *choices, class->constraints->waiting_pvcs.count);

    choosing round = {.sim = sim, .node = node, .made = *choices};

    choose_all(&round, class);
    STW_EACH (choice, round.made) {
        bool is_repeat = sim->bindings[choice->claim->number].provisioned_on != STW_NONE;

        STW_EACH (earlier, *choices)
            is_repeat |= earlier->claim == choice->claim;
        if (!is_repeat)
            choices->items[choices->count++] = *choice;
    }
}

/* The score of the choice's storage class, or -1 unless it is the first of that class with a volume. */
static int class_score(const stw_volume_choices *choices, const stw_volume_choice *first)
{
    unsigned __int128 requested = 0, offered = 0;

    if (!first->volume)
        return -1;
    STW_EACH (choice, *choices) {
        if (!choice->volume || choice->claim->claim->terms.storage_class != first->claim->claim->terms.storage_class)
            continue;
        if (choice < first)
            return -1;
        requested += (uint64_t)choice->claim->claim->terms.size;
        offered += (uint64_t)choice->volume->volume->terms.size;
    }
    return offered ? (int)(100 * requested / offered) : 100;
}

int stw_capacity_score(const stw_volume_choices *choices)
{
    int sum = 0, classes = 0;

    STW_EACH (choice, *choices) {
        int score = class_score(choices, choice);

        sum += STW_MAX(score, 0);
        classes += score >= 0;
    }
    return classes ? (2 * sum + classes) / (2 * classes) : 0;
}

stw_refusal stw_judge_volume(const stw_simulation *sim, const stw_pvc_record *claim, stw_str name, stw_node_id node,
                             const stw_volume_record **volume)
{
    *volume = name ? existing_volume(&(choosing){.sim = sim, .node = node, .only = name}, claim) : NULL;
    if (!name)
        return judge_provisioning(&(choosing){.sim = sim, .node = node}, claim);
    return *volume && (*volume)->volume->key == name ? STW_FITS : STW_NO_VOLUME_TO_BIND;
}

/* Smallest first, and in the pod's order among equals. */
static void add_waiting(stw_arena *arena, stw_constraints *constraints, const stw_pvc_record *claim)
{
    size_t position = constraints->waiting_pvcs.count;

    STW_PUSH(arena, constraints->waiting_pvcs, claim);
    for (; position && constraints->waiting_pvcs.items[position - 1]->claim->terms.size > claim->claim->terms.size;
         position--)
        constraints->waiting_pvcs.items[position] = constraints->waiting_pvcs.items[position - 1];
    constraints->waiting_pvcs.items[position] = claim;
}

static stw_traits prepare(stw_builder *builder, stw_class *class)
{
    if (!class->details->pvcs)
        return STW_NEVER_REFUSES;
    STW_EACH (each, class->constraints->pvcs) {
        const stw_pvc_record *claim = *each;

        if (claim && claim->is_waiting)
            add_waiting(builder->arena, stw_constraints_of(builder, class), claim);
        else if (claim)
            class->reach = stw_intersect(&builder->index.sets, class->reach,
                                         claim->volume ? claim->volume->affinity : builder->index.sets.none);
    }
    if (class->constraints->waiting_pvcs.count > STW_MOST_WAITING_PVCS)
        stw_fail("Pod %s: more than %d of its claims are unbound", class->first_pod, STW_MOST_WAITING_PVCS);
    return class->constraints->waiting_pvcs.count ? STW_ALL_TRAITS & ~STW_PACKABLE : STW_ALL_TRAITS;
}

static stw_refusal test(const stw_simulation *sim, const stw_class *class, stw_node_id node)
{
    stw_volume_choice made[STW_MOST_WAITING_PVCS];
    bool any_missing = false;

    STW_EACH (claim, class->constraints->pvcs) {
        const stw_volume_record *volume = stw_volume_of(sim, *claim);

        any_missing |= (*claim)->is_bound && !volume;
        if (volume && !stw_set_has(volume->affinity, sim->models[node]))
            return STW_VOLUME_ELSEWHERE;
    }

    stw_refusal refusal = choose_all(&(choosing){.sim = sim, .node = node, .made.items = made}, class);

    return !refusal && any_missing ? STW_VOLUME_MISSING : refusal;
}

static void reserve(stw_simulation *sim, stw_pod_id pod, stw_node_id node, stw_volume_choices *volumes)
{
    const stw_class *class = stw_class_of(sim->snapshot, pod);

    if (!volumes || !class->constraints->waiting_pvcs.count)
        return;
    stw_choose_volumes(sim->arena, sim, class, node, volumes);
    STW_EACH (choice, *volumes)
        stw_bind_pvc(sim, choice->claim, choice->volume, node);
}

static bool same_on_model(const stw_simulation *sim, const stw_class *class, stw_node_id node, stw_model_id model)
{
    STW_EACH (claim, class->constraints->waiting_pvcs) {
        const stw_volume_record *volume = stw_volume_of(sim, *claim);

        if (stw_pool_for(*claim, model) != stw_pool_for(*claim, sim->models[node]))
            return false;
        if (volume ? !stw_set_has(volume->affinity, model)
                   : !stw_set_has((*claim)->provisionable, model) || !stw_set_has((*claim)->with_capacity, model))
            return false;
    }
    return true;
}

const stw_filter stw_volume_binding = {"VolumeBinding", .prepare = prepare, .test = test, .reserve = reserve,
                                       .same_on_model = same_on_model};
