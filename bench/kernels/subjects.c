#include "bench/kernels/subjects.h"

#include <stdio.h>

#include "io/read/read.h"
#include "kernel/scores/board.h"
#include "planners/scene/scene.h"

enum {
    CANDIDATE_BLOCKS = 64,
    CANDIDATES = CANDIDATE_BLOCKS * STW_LANES
};

struct bench_cluster {
    const char *path;
    void (*work)(bench_cluster *cluster);
    stw_arena arena;
    stw_state state, decoded;
    stw_simulation *sim;
    stw_board *board;
    uint16_t *sums; /* by place */
    stw_lanes *candidates;
    uint32_t listed[CANDIDATE_BLOCKS];
};

static size_t read_into(stw_state *state, const char *path)
{
    stw_reader reader = {.state = state, .threads = 1};

    state->interner = stw_interner_create();
    stw_read_path(&reader, path);
    return reader.changes;
}

static void release(stw_state *state)
{
    stw_interner *interner = state->interner;

    stw_state_release(state);
    stw_interner_destroy(interner);
    *state = (stw_state){0};
}

/* The first pods of the cluster, in cores and GiB. */
static void list_candidates(bench_cluster *cluster)
{
    const stw_snapshot *snapshot = cluster->sim->snapshot;

    cluster->candidates = STW_NEW(&cluster->arena, stw_lanes, CANDIDATE_BLOCKS);
    for (uint32_t index = 0; index < CANDIDATES; index++) {
        const stw_demand *asks = snapshot->classes.items[index % snapshot->classes.count].holds;
        stw_lanes *block = &cluster->candidates[index / STW_LANES];

        block->size[0][index % STW_LANES] = block->weight[0][index % STW_LANES] = (float)asks->cpu / 1000;
        block->size[1][index % STW_LANES] = block->weight[1][index % STW_LANES] = (float)asks->memory / (1 << 30);
        cluster->listed[index / STW_LANES] = index / STW_LANES;
    }
}

static void make_board(bench_cluster *cluster)
{
    stw_node_ids nodes = {0};

    for (stw_node_id node = 0; node < cluster->sim->node_count; node++)
        STW_PUSH(&cluster->arena, nodes, node);
    cluster->board = stw_board_create(&cluster->arena, cluster->sim, NULL, nodes, nodes.count);
    cluster->sums = stw_new_lines(cluster->board, 64 * cluster->board->words * sizeof *cluster->sums);
    bench_rate_nodes(cluster, 0);
}

static void load_and_work(void *context)
{
    bench_cluster *cluster = context;
    const stw_policy policy = {.threads = 1};

    read_into(&cluster->state, cluster->path);

    const stw_scene *scene = stw_set_scene(&cluster->arena, &cluster->state, &policy, STW_AS_FILTERS);

    if (!scene->census->node_count || !scene->census->pod_count)
        stw_fail("%s needs nodes and pods", cluster->path);
    cluster->sim = stw_simulation_create(&cluster->arena, scene->snapshot);
    list_candidates(cluster);
    make_board(cluster);
    cluster->work(cluster);
}

bool bench_with_cluster(const char *path, void (*work)(bench_cluster *cluster))
{
    bench_cluster cluster = {.path = path, .work = work};
    stw_failure failure;
    bool succeeded = stw_try(&failure, load_and_work, &cluster);

    if (!succeeded)
        (void)fprintf(stderr, "%s\n", failure.message);
    stw_arena_release(&cluster.arena);
    release(&cluster.state);
    return succeeded;
}

const char *bench_variant_name(size_t variant)
{
    return stw_vectors_at(variant) ? stw_vectors_at(variant)->name : NULL;
}

/* These are calls through a pointer, which no compiler can drop for their unused results. */
size_t bench_scan_nodes(bench_cluster *cluster, size_t variant)
{
    const stw_vectors *vectors = stw_vectors_at(variant);
    const stw_simulation *sim = cluster->sim;

    for (size_t first = 0; first < sim->node_count; first += 64) {
        vectors->at_least(&sim->free[STW_CPU][first], 1000);
        vectors->at_least(&sim->free[STW_MEMORY][first], 1 << 30);
    }
    return sim->node_count;
}

size_t bench_scan_candidates(bench_cluster *cluster, size_t variant)
{
    static const float room[STW_AXES] = {2, 8, 1, 1}, scarcity[STW_AXES] = {0.5F, 0.125F, 1, 1};

    stw_vectors_at(variant)->lightest(cluster->candidates, cluster->listed, CANDIDATE_BLOCKS, room, scarcity);
    return CANDIDATES;
}

/* For a pod of one core and 1 GiB, under the default profile. */
size_t bench_rate_nodes(bench_cluster *cluster, size_t variant)
{
    static const stw_rating rating = {{{1000, 1000, 1000, 1}, {1 << 30, 1 << 30, 1 << 30, 1}},
                                      .per_weight = 0.5,
                                      .weight_of_fit = 1,
                                      .weight_of_balance = 1};
    const stw_score_loops *loops = stw_vectors_at(variant)->scoring;
    const stw_board *board = cluster->board;

    STW_EACH_WORD (word, board->all)
        loops->rate(&board->tiles[STW_TILES_A_WORD * word], 0xff, &rating, &cluster->sums[64 * word]);
    return board->count;
}

size_t bench_find_best_nodes(bench_cluster *cluster, size_t variant)
{
    const stw_score_loops *loops = stw_vectors_at(variant)->scoring;
    const stw_board *board = cluster->board;
    int32_t greatest = loops->greatest(board->open, board->words, cluster->sums);

    loops->add_equal(board->open, board->words, cluster->sums, greatest, board->spare);
    return board->count;
}

size_t bench_look_up_classes(bench_cluster *cluster)
{
    const stw_census *census = cluster->sim->snapshot->census;
    size_t found = 0;

    for (stw_pod_id pod = 0; pod < census->pod_count; pod++) {
        stw_shape shape = *census->pods[pod]->shape;

        found += stw_intern(cluster->state.interner, &shape, sizeof shape) == census->pods[pod]->shape;
    }
    return found;
}

/* A drain's work without its search: each node goes, its pods land on the next, and all is taken back. */
size_t bench_bind_and_undo(bench_cluster *cluster)
{
    stw_simulation *sim = cluster->sim;
    size_t bound = 0;

    for (stw_node_id node = 0; node + 1 < sim->node_count; node++) {
        stw_mark mark = stw_trail_mark(sim);

        stw_remove_node(sim, node);
        STW_EACH_RESIDENT (pod, sim->snapshot->census, node) {
            stw_bind(sim, pod, node + 1);
            bound++;
        }
        stw_trail_undo(sim, mark);
    }
    return bound;
}

size_t bench_decode_file(bench_cluster *cluster)
{
    size_t objects = read_into(&cluster->decoded, cluster->path);

    release(&cluster->decoded);
    return objects;
}
