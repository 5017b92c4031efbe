stowage_require(benchmark libbenchmark-dev benchmark/benchmark.h benchmark)

add_executable(stowage_kernels kernels/main.cpp kernels/subjects.c)
target_link_libraries(stowage_kernels PRIVATE stowage_internal external::benchmark)
