drover_library(match SOURCES match.cpp admin_edit.cpp PUBLIC drover_rules drover_scenario)

drover_facade(simulation SOURCES simulation.cpp PRIVATE drover_match)
