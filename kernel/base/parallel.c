#include "kernel/base/parallel.h"

#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

#define MOST_HELPERS 255

typedef struct loop {
    int threads;
    size_t count;
    stw_task *task;
    void *context;
    const struct loop *outer; /* the loop whose task started this one */
    atomic_size_t next, first_failed;

    /* Under the team's lock. */
    int joined, busy; /* the helpers that came, and those of them still at work */
    struct loop *earlier;
    stw_failure *failure;
} loop;

typedef struct {
    locale_t locale;
    pthread_mutex_t lock;    /* of all below */
    pthread_cond_t has_work; /* for idle helpers */
    pthread_cond_t has_news; /* for threads that wait for the last tasks of their loops */
    loop *latest;
    int started, idle;
    bool is_full, is_dismissed;
    pthread_t helpers[MOST_HELPERS];
} team;

/* Part of this thread's call stack, not state. */
static _Thread_local team *own_team;
static _Thread_local const loop *own_loop;

typedef struct {
    const loop *loop;
    size_t index;
    int worker;
} call;

static void run_call(void *context)
{
    const call *each = context;

    each->loop->task(each->loop->context, each->index, each->worker);
}

static void take_tasks(loop *each, int worker)
{
    const loop *outer = own_loop;
    stw_failure failure;

    own_loop = each;
    for (size_t index; (index = each->next++) < each->count && index < each->first_failed;) {
        if (stw_try(&failure, run_call, &(call){each, index, worker}))
            continue;
        pthread_mutex_lock(&own_team->lock);
        if (index < each->first_failed) {
            each->first_failed = index;
            *each->failure = failure;
        }
        pthread_mutex_unlock(&own_team->lock);
    }
    own_loop = outer;
}

/* ---- With the team's lock held ---- */

static bool is_within(const loop *each, const loop *outer)
{
    while (each && each != outer)
        each = each->outer;
    return each == outer;
}

static bool wants_help(const loop *each)
{
    return each->joined + 1 < each->threads && each->next < each->count && each->first_failed == SIZE_MAX;
}

/* The earliest loop has the longest tasks. A null `outer` allows any. */
static loop *loop_to_join(const loop *outer)
{
    loop *found = NULL;

    for (loop *each = own_team->latest; each; each = each->earlier)
        if (wants_help(each) && is_within(each, outer))
            found = each;
    return found;
}

static void *serve(void *context);

/* One at a time: each that comes calls the next, so a short loop wakes few. */
static void call_helper(const loop *each)
{
    team *all = own_team;

    if (all->idle) {
        pthread_cond_signal(&all->has_work);
    } else if (!all->is_full && all->started + 1 < each->threads) {
        bool has_started = pthread_create(&all->helpers[all->started], NULL, serve, all) == 0;

        all->started += has_started;
        all->is_full = !has_started || all->started == MOST_HELPERS;
    }
}

static void join(loop *each)
{
    int worker = ++each->joined;
    const loop *next = loop_to_join(NULL);

    if (next)
        call_helper(next);
    each->busy++;
    pthread_mutex_unlock(&own_team->lock);
    take_tasks(each, worker);
    pthread_mutex_lock(&own_team->lock);
    if (!--each->busy)
        pthread_cond_broadcast(&own_team->has_news);
}

static void open_loop(loop *each)
{
    each->earlier = own_team->latest;
    own_team->latest = each;
    call_helper(each);
    if (each->outer)
        pthread_cond_broadcast(&own_team->has_news);
}

/* While it waits, it helps only with what the last tasks have started: other work could outlast them. */
static void close_loop(loop *each)
{
    loop **link = &own_team->latest;

    while (*link != each)
        link = &(*link)->earlier;
    *link = each->earlier;
    while (each->busy) {
        loop *inner = loop_to_join(each);

        if (inner)
            join(inner);
        else
            pthread_cond_wait(&own_team->has_news, &own_team->lock);
    }
}

/* ---- Teams and loops ---- */

static void *serve(void *context)
{
    team *all = own_team = context;

    uselocale(all->locale);
    pthread_mutex_lock(&all->lock);
    while (!all->is_dismissed) {
        loop *each = loop_to_join(NULL);

        if (each) {
            join(each);
        } else {
            all->idle++;
            pthread_cond_wait(&all->has_work, &all->lock);
            all->idle--;
        }
    }
    pthread_mutex_unlock(&all->lock);
    return NULL;
}

static void dismiss(team *all)
{
    pthread_mutex_lock(&all->lock);
    all->is_dismissed = true;
    pthread_mutex_unlock(&all->lock);
    pthread_cond_broadcast(&all->has_work);
    for (int helper = 0; helper < all->started; helper++)
        pthread_join(all->helpers[helper], NULL);
    pthread_cond_destroy(&all->has_news);
    pthread_cond_destroy(&all->has_work);
    pthread_mutex_destroy(&all->lock);
}

bool stw_try_with_team(stw_failure *failure, void (*work)(void *context), void *context)
{
    team *outer = own_team;
    team all = {uselocale((locale_t)0), PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                .has_news = PTHREAD_COND_INITIALIZER};

    own_team = &all;

    bool succeeded = stw_try(failure, work, context);

    own_team = outer;
    dismiss(&all);
    return succeeded;
}

static void run_loop(void *context)
{
    pthread_mutex_lock(&own_team->lock);
    open_loop(context);
    pthread_mutex_unlock(&own_team->lock);
    take_tasks(context, 0);
    pthread_mutex_lock(&own_team->lock);
    close_loop(context);
    pthread_mutex_unlock(&own_team->lock);
}

void stw_parallel_for(int threads, size_t count, stw_task *task, void *context)
{
    if (threads <= 1 || count <= 1) {
        for (size_t index = 0; index < count; index++)
            task(context, index, 0);
        return;
    }

    stw_failure failure;
    loop each = {threads, count, task, context, own_loop, .first_failed = SIZE_MAX, .failure = &failure};

    if (own_team)
        run_loop(&each);
    else
        stw_try_with_team(&failure, run_loop, &each);
    if (each.first_failed != SIZE_MAX)
        stw_fail_again(&failure);
}

typedef struct {
    size_t count, step;
    stw_range_task *task;
    void *context;
} ranges;

static void run_range(void *context, size_t index, int worker)
{
    const ranges *all = context;
    size_t first = index * all->step;

    all->task(all->context, first, all->count - first < all->step ? all->count : first + all->step, worker);
}

void stw_parallel_ranges(int threads, size_t count, size_t step, stw_range_task *task, void *context)
{
    stw_parallel_for(threads, (count + step - 1) / step, run_range, &(ranges){count, step, task, context});
}
