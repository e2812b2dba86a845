drover_library(sim
  SOURCES
    agents.cpp apply.cpp command.cpp edits.cpp kind.cpp motion.cpp obstacles.cpp players.cpp queries.cpp redefine.cpp
    rehearsal.cpp spawning.cpp state.cpp values.cpp world.cpp zones.cpp
    definition/behavior.cpp definition/check.cpp definition/data.cpp definition/definition.cpp definition/field.cpp
    definition/kind_check.cpp definition/names.cpp definition/parameter_check.cpp definition/problem.cpp
    definition/reader.cpp definition/table_reader.cpp definition/transition.cpp definition/writer.cpp
    avoidance/avoidance.cpp avoidance/kernels.cpp avoidance/neighbor_search.cpp avoidance/separation.cpp
    fields/fields.cpp
    navigation/a_star.cpp navigation/flow_field.cpp navigation/nav_grid.cpp navigation/navigate.cpp
    navigation/planner.cpp
    states/decide.cpp
    steering/cover.cpp steering/formation.cpp steering/nearest.cpp steering/neighbor_sums.cpp
    steering/obstacle_avoidance.cpp steering/path_following.cpp steering/stations.cpp steering/steer.cpp
    steering/wander.cpp
  PUBLIC drover_geometry
  PRIVATE PkgConfig::hwy)
