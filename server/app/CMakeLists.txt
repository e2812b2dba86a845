drover_library(app
  SOURCES game.cpp game_options.cpp health.cpp inspect.cpp log.cpp map_report.cpp plot.cpp routes.cpp
          serve.cpp simulate.cpp status.cpp svg.cpp trace.cpp workers.cpp
  PUBLIC drover_control drover_net drover_program drover_replication drover_scenario
  PRIVATE drover_json fmt::fmt spdlog::spdlog Threads::Threads)

drover_program(drover-server SOURCES main.cpp PRIVATE drover_app)
