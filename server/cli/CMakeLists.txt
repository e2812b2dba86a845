drover_library(cli
  SOURCES check.cpp game_options.cpp health.cpp map.cpp plot.cpp replay.cpp route.cpp simulate.cpp
          svg.cpp token.cpp trace.cpp
  PUBLIC drover_recorder drover_service
  PRIVATE drover_json fmt::fmt)

drover_program(drover-server SOURCES main.cpp PRIVATE drover_cli)
