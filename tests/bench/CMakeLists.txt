find_package(benchmark CONFIG REQUIRED)

add_executable(drover-bench replication_bench.cpp simulation_bench.cpp)
drover_target_defaults(drover-bench)
target_link_libraries(drover-bench PRIVATE benchmark::benchmark_main drover_test_support)

# Writes a workload's scenario, for the benchmarks that run the real programs.
add_executable(drover-workload workload.cpp)
drover_target_defaults(drover-workload)
target_link_libraries(drover-workload PRIVATE drover_test_support)
add_dependencies(drover-bench drover-workload)
