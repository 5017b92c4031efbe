/* What the kernel benchmarks time. The internal headers are C only, so this stands between them and Google Benchmark.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A workload file, read and indexed. */
typedef struct bench_cluster bench_cluster;

/* Loads the file, runs the work and frees all. Returns false, with the cause on standard error, if anything fails. */
bool bench_with_cluster(const char *path, void (*work)(bench_cluster *cluster));

/* The vector variants that this processor has; null past the last. */
const char *bench_variant_name(size_t variant);

/* Each does one round, and returns how many things it has handled. */
size_t bench_scan_nodes(bench_cluster *cluster, size_t variant);      /* nodes, for cpu and memory */
size_t bench_scan_candidates(bench_cluster *cluster, size_t variant); /* pods, for the best to fill a node */
size_t bench_rate_nodes(bench_cluster *cluster, size_t variant);      /* nodes, for room, fit and balance */
size_t bench_find_best_nodes(bench_cluster *cluster, size_t variant); /* nodes, for those with the best score */
size_t bench_look_up_classes(bench_cluster *cluster);                 /* pods */
size_t bench_bind_and_undo(bench_cluster *cluster);                   /* pods */
size_t bench_decode_file(bench_cluster *cluster);                     /* objects */

#ifdef __cplusplus
}
#endif
