# A user's project. The tests build it against the installed package, apart from the rest of the tree.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)

find_package(drover 0.1 REQUIRED)

add_executable(own_server own_server.cpp)
target_link_libraries(own_server PRIVATE drover::simulation)

add_executable(own_client own_client.cpp)
target_link_libraries(own_client PRIVATE drover::client)

add_library(plugin MODULE plugin.cpp)
target_link_libraries(plugin PRIVATE drover::simulation drover::client)

add_executable(plugin_host plugin_host.cpp)
target_link_libraries(plugin_host PRIVATE ${CMAKE_DL_LIBS})
