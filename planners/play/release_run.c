#include "planners/play/release_run.h"

#include "kernel/simulation/shortfall.h"
#include "planners/admission/device_claims.h"
#include "planners/play/jobs.h"

#define LATEST_START 8

/* A pod that comes may have the name of one that leaves. */
static stw_str understudy_key(const stw_api_server *server, const stw_pod *pod)
{
    stw_str key = pod->key;

    while (stw_state_find(server->state, STW_PODS, key))
        key = stw_named(server, stw_format(server->scratch, "%s-new", key));
    return key;
}

static bool is_made(const stw_member *member)
{
    return member->fate == STW_COMES || member->fate == STW_PASSES;
}

/* What is terminating, and not stuck, is gone long before a rollout ends. */
static void drop_terminating_pods(const stw_api_server *server, stw_ledger *ledger)
{
    stw_pod_list going = {0};

    STW_EACH_ROW (stw_pod, pod, server->state, STW_PODS)
        if (stw_is_terminating(pod) && !stw_older_than(pod->details->deleted, 0, server->policy->now))
            STW_PUSH(server->scratch, going, *pod);
    STW_EACH (pod, going) {
        stw_refund(ledger->used, stw_charges_of_pod(ledger, pod->shape, pod->details), false);
        stw_release_claims(server, pod);
        stw_state_delete(server->state, STW_PODS, pod->key);
    }
}

stw_production stw_prepare_production(stw_arena *arena, stw_release *release)
{
    const stw_api_server *server = release->desk.server;
    stw_production production = {.ids = STW_NEW(arena, stw_pod_id *, release->updates.count)};
    stw_map understudies = {0};

    drop_terminating_pods(server, release->desk.ledger);
    STW_EACH (update, release->updates) {
        if (update->kind == STW_CRON_JOBS)
            continue;
        STW_PUSH(arena, production.updates, *update);
        STW_EACH (member, update->members) {
            if (!is_made(member))
                continue;
            member->pod.key = understudy_key(server, &member->pod);
            STW_MAP_AT(arena, &understudies, member->pod.key, 0)->number = STW_UNDERSTUDY;
            stw_state_put(server->state, STW_PODS, &member->pod);
        }
    }
    production.outset = stw_prepare_outset(arena, server->state, server->policy, release->desk.ledger, &understudies);
    STW_EACH (update, production.updates) {
        stw_pod_id *id = production.ids[update - production.updates.items] =
            STW_NEW(arena, stw_pod_id, update->members.count);

        STW_EACH (member, update->members)
            *id++ = stw_pod_named(production.outset.scene->census, member->pod.key);
    }
    return production;
}

static stw_troupe troupe_for(stw_sandbox *box, const stw_update *update, const stw_pod_id *ids, stw_settings_said said)
{
    stw_troupe troupe = {update, said, box, .actors = {0}};

    STW_RESERVE(box->arena, troupe.actors, update->members.count);
    STW_EACH (member, update->members)
        STW_PUSH(box->arena, troupe.actors,
                 (stw_actor){member, *ids++, is_made(member) ? STW_UNMADE : STW_ALIVE, STW_NONE, NULL});
    return troupe;
}

/* A paused Deployment still changes its size, and nothing else. */
static bool is_paused(const stw_update *update)
{
    if (update->kind != STW_DEPLOYMENTS || update->said.is_suspended <= 0)
        return false;
    STW_EACH (member, update->members)
        if (!member->is_updated)
            return true;
    return update->members.count && update->members.items->fate == STW_COMES;
}

/* How often, in thirds, a pod is gone before its controller looks again. */
static size_t haste_of(uint64_t seed)
{
    static const size_t thirds[] = {3, 0, 1};

    return thirds[seed % STW_COUNT_OF(thirds)];
}

/* A pod that has failed waits out a backoff, in which newer pods get ahead of it. */
static void schedule(stw_sandbox *box)
{
    stw_pod_ids *waiting = &box->queue.waiting;

    for (size_t count = stw_draw(&box->scheduler, 2) ? waiting->count : 0; count > 1; count--) {
        stw_pod_id *drawn = &waiting->items[stw_draw(&box->scheduler, count)], pod = *drawn;

        *drawn = waiting->items[count - 1];
        waiting->items[count - 1] = pod;
    }
    stw_work_off(&box->queue);
}

/* In one run in four, some controllers take so many rounds to start, as when a release is applied file by file. */
static bool is_late(const stw_release_run *run, const stw_troupe *troupe)
{
    uint64_t seed = run->box->scheduler.seed;

    return seed % 4 == 3 && run->rounds < stw_scramble(~seed, (uint64_t)(troupe - run->troupes.items)) % LATEST_START;
}

/* Returns whether anything has happened. */
static bool play_round(stw_release_run *run, bool ends_all_grace)
{
    stw_sandbox *box = run->box;
    size_t landings = box->queue.log.count, first = stw_draw(&box->scheduler, run->troupes.count);
    bool is_backwards = stw_draw(&box->scheduler, 2), has_acted = false, is_waiting = false;

    for (size_t turn = 0; turn < run->troupes.count; turn++) {
        stw_troupe *troupe =
            &run->troupes.items[(first + (is_backwards ? run->troupes.count - turn : turn)) % run->troupes.count];

        troupe->has_acted = false;
        if (!troupe->update->obstacle && !is_paused(troupe->update) && !is_late(run, troupe))
            stw_reconcile(troupe);
        if (ends_all_grace || stw_draw(&box->scheduler, 3) < haste_of(box->scheduler.seed))
            stw_let_go(troupe);
        if (troupe->has_acted && stw_draw(&box->scheduler, 2))
            schedule(box);
        has_acted |= troupe->has_acted;
        is_waiting |= is_late(run, troupe);
    }
    if (!has_acted || stw_draw(&box->scheduler, 2))
        schedule(box);
    run->rounds++;
    stw_trail_commit(box->sim);
    return has_acted || box->queue.log.count > landings || is_waiting;
}

stw_release_run stw_run_release(stw_arena *arena, const stw_production *production, const stw_settings_said *settings,
                                uint64_t seed)
{
    stw_release_run run = {.box = stw_open_sandbox(arena, &production->outset, seed)};

    STW_EACH (pod, production->outset.waiting)
        STW_PUSH(arena, run.box->queue.waiting, *pod);
    for (size_t index = 0; index < production->updates.count; index++)
        STW_PUSH(arena, run.troupes,
                 troupe_for(run.box, &production->updates.items[index], production->ids[index], settings[index]));
    while (play_round(&run, false) || play_round(&run, true) || stw_grow_sandbox(run.box))
        continue;
    return run;
}

/* Whether it is a Job of which more pods have been preempted than it allows. */
static bool has_failed(const stw_troupe *troupe)
{
    const stw_sandbox *box = troupe->box;
    const stw_workload *job = troupe->update->kind == STW_JOBS
                                  ? stw_state_find(box->outset->scene->state, STW_JOBS, troupe->update->name.key)
                                  : NULL;
    int64_t failures = 0;

    if (!job || stw_ignores_disruption(job))
        return false;
    STW_EACH (victim, box->queue.victims)
        STW_EACH (actor, troupe->actors)
            failures += actor->id == *victim && !stw_is_to_go(actor);
    return failures > stw_failures_allowed(job);
}

/* A gang of its new pods that is short at the end, or null. They may have landed while old ones still counted. */
static const stw_gang *broken_gang(const stw_troupe *troupe)
{
    const stw_sandbox *box = troupe->box;
    const stw_gang *last = NULL;

    STW_EACH (actor, troupe->actors) {
        const stw_gang *gang = actor->id == STW_NONE ? NULL : stw_gang_of(&box->scheduler.gangs, actor->id);

        if (!gang || gang == last || actor->member->fate != STW_COMES || !stw_is_running(troupe, actor))
            continue;
        if (stw_shortfall(box->sim, gang, box->dead))
            return gang;
        last = gang;
    }
    return NULL;
}

stw_progress stw_progress_of(const stw_troupe *troupe)
{
    if (has_failed(troupe) || broken_gang(troupe))
        return (stw_progress){0};

    stw_progress progress = {.is_done = !troupe->update->obstacle && !is_paused(troupe->update)};

    STW_EACH (actor, troupe->actors) {
        if (stw_is_to_go(actor))
            continue;
        progress.is_done &= stw_is_running(troupe, actor);
        progress.updated += stw_is_running(troupe, actor) && actor->member->is_updated;
    }
    return progress;
}

static const char *description_of(stw_arena *arena, const stw_troupe *troupe, const stw_actor *actor)
{
    const stw_member *member = actor->member;
    bool has_old_pods = false;

    if (troupe->update->kind == STW_DAEMON_SETS && member->pod.pin)
        return stw_format(arena, "its pod for %s", member->pod.pin);
    if (troupe->update->kind == STW_STATEFUL_SETS)
        return stw_format(arena, "its pod number %lld", (long long)member->slot);
    STW_EACH (each, troupe->actors)
        has_old_pods |= stw_is_to_go(each) && each->life == STW_ALIVE;
    return has_old_pods && stw_leeway_of(troupe->update, &troupe->said).surge ? "its surge pod" : "its next pod";
}

static const char *trouble_of(stw_arena *arena, const stw_troupe *troupe, const stw_actor *actor)
{
    stw_sandbox *box = troupe->box;

    if (actor->life == STW_UNMADE && stw_refusal_of(&actor->member->pod))
        return stw_format(arena, "is refused: %s", stw_refusal_of(&actor->member->pod));
    if (actor->life == STW_UNMADE && actor->denied)
        return stw_format(arena, "is refused: %s",
                          stw_word_overdraft(arena, box->outset->ledger, box->used, actor->denied));
    if (actor->life != STW_ALIVE || stw_is_running(troupe, actor))
        return NULL;
    if (actor->id == STW_NONE)
        return "waits behind a scheduling gate";
    STW_EACH (waiting, box->queue.waiting)
        if (*waiting == actor->id)
            return stw_format(arena, "has no node: %s", stw_why_waiting(arena, box, actor->id));
    return "is preempted or evicted";
}

const char *stw_why_stalled(stw_arena *arena, const stw_troupe *troupe)
{
    if (troupe->update->obstacle)
        return troupe->update->obstacle;
    if (is_paused(troupe->update))
        return "it is paused";
    if (has_failed(troupe))
        return "a pod is preempted, and " STW_JOB_FAILS;
    STW_EACH (actor, troupe->actors) {
        const char *trouble = trouble_of(arena, troupe, actor);

        if (trouble)
            return stw_format(arena, "%s %s", description_of(arena, troupe, actor), trouble);
    }
    return broken_gang(troupe) ? stw_why_gang_is_short(arena, troupe->box, broken_gang(troupe))
                               : "its controller can do no more";
}
