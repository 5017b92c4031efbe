// Times the kernels on a cluster file, in any format: stowage_kernels [--benchmark_...] FILE
#include <benchmark/benchmark.h>

#include <functional>
#include <iostream>
#include <string>

#include "bench/kernels/subjects.h"

namespace
{

void add(const std::string &name, const std::function<size_t()> &round)
{
    benchmark::RegisterBenchmark(name.c_str(), [round](benchmark::State &state) {
        size_t handled = 0;

        while (state.KeepRunning())
            handled += round();
        state.SetItemsProcessed(static_cast<int64_t>(handled));
    });
}

void run(bench_cluster *cluster)
{
    for (size_t variant = 0; bench_variant_name(variant) != nullptr; variant++) {
        const std::string name = bench_variant_name(variant);

        add("scan_nodes/" + name, [=] { return bench_scan_nodes(cluster, variant); });
        add("scan_candidates/" + name, [=] { return bench_scan_candidates(cluster, variant); });
        add("rate_nodes/" + name, [=] { return bench_rate_nodes(cluster, variant); });
        add("find_best_nodes/" + name, [=] { return bench_find_best_nodes(cluster, variant); });
    }
    add("look_up_classes", [=] { return bench_look_up_classes(cluster); });
    add("bind_and_undo", [=] { return bench_bind_and_undo(cluster); });
    add("decode_file", [=] { return bench_decode_file(cluster); });
    benchmark::RunSpecifiedBenchmarks();
}

} // namespace

int main(int count, char **arguments)
{
    benchmark::Initialize(&count, arguments);
    if (count != 2) {
        std::cerr << "usage: stowage_kernels [--benchmark_...] FILE\n";
        return 2;
    }
    return bench_with_cluster(arguments[1], run) ? 0 : 2;
}
