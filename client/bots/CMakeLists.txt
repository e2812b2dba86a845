drover_library(bots
  SOURCES bot.cpp histogram.cpp report.cpp swarm.cpp
  PUBLIC drover_program drover_sdk
  PRIVATE drover_json fmt::fmt)

drover_program(drover-bots SOURCES main.cpp PRIVATE drover_bots fmt::fmt)
