drover_library(soak COLD bad_clients.cpp soak.cpp PUBLIC drover_test_support)
target_link_libraries(drover-tests PRIVATE drover_soak)

add_executable(drover-soak main.cpp)
drover_target_defaults(drover-soak)
target_link_libraries(drover-soak PRIVATE drover_soak)
add_dependencies(drover-soak drover-bots drover-server)
