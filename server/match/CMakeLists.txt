drover_library(match
  SOURCES match.cpp admin_edit.cpp
  COLD saved_match.cpp scenario_merge.cpp scenario_reload.cpp tuning.cpp
  PUBLIC drover_rules drover_scenario)

drover_facade(simulation SOURCES simulation.cpp PRIVATE drover_match)
