find_package(benchmark CONFIG REQUIRED)

add_executable(drover-bench)
set(sources crowd_bench.cpp game_bench.cpp replication_bench.cpp simulation_bench.cpp state_bench.cpp)
drover_target_defaults(drover-bench)
# Google Benchmark names each case with __COUNTER__, which recent clang calls an extension.
target_compile_options(drover-bench PRIVATE -Wno-pedantic)
target_link_libraries(drover-bench PRIVATE benchmark::benchmark_main drover_test_support)

if(DROVER_VIEWER)
  list(APPEND sources viewer_bench.cpp)
  target_link_libraries(drover-bench PRIVATE drover_viewer)
endif()

# DetourCrowd, to measure against, if it is installed.
find_path(DETOUR_INCLUDE_DIR DetourCrowd.h PATH_SUFFIXES recastnavigation)
find_library(DETOUR_LIBRARY Detour)
find_library(DETOUR_CROWD_LIBRARY DetourCrowd)
if(DETOUR_INCLUDE_DIR AND DETOUR_LIBRARY AND DETOUR_CROWD_LIBRARY)
  list(APPEND sources detour_bench.cpp)
  target_include_directories(drover-bench SYSTEM PRIVATE ${DETOUR_INCLUDE_DIR})
  target_link_libraries(drover-bench PRIVATE ${DETOUR_CROWD_LIBRARY} ${DETOUR_LIBRARY})
endif()

drover_sources(drover-bench SOURCES ${sources})

# Writes a workload's scenario, for the benchmarks that run the real programs.
add_executable(drover-workload workload.cpp)
drover_target_defaults(drover-workload)
target_link_libraries(drover-workload PRIVATE drover_test_support)
add_dependencies(drover-bench drover-workload)
