drover_library(app
  SOURCES game.cpp game_options.cpp game_orders.cpp health.cpp inspect.cpp log.cpp map_report.cpp  plot.cpp
          routes.cpp
          serve.cpp simulate.cpp status.cpp svg.cpp trace.cpp watcher.cpp workers.cpp
  PUBLIC drover_control drover_match drover_net drover_program drover_recording drover_replication
  PRIVATE drover_json fmt::fmt spdlog::spdlog Threads::Threads)

include(${PROJECT_SOURCE_DIR}/cmake/Page.cmake)
drover_embed_page(${CMAKE_CURRENT_BINARY_DIR}/built_in_page.cpp)
target_sources(drover_app PRIVATE
  serve_options.cpp token.cpp service/admin_token.cpp service/agones.cpp service/command_desk.cpp
  service/doorman.cpp service/governor.cpp
  service/join_token.cpp service/metrics.cpp service/page.cpp service/shutdown.cpp service/site.cpp
  service/tick_loop.cpp ${CMAKE_CURRENT_BINARY_DIR}/built_in_page.cpp)
target_link_libraries(drover_app PRIVATE PkgConfig::sodium PkgConfig::prometheus)

target_sources(drover_app PRIVATE
  recording/recorder.cpp recording/replay.cpp recording/subcommand.cpp recording/tape.cpp recording/tree.cpp
  recording/verify.cpp)

drover_program(drover-server SOURCES main.cpp PRIVATE drover_app)
