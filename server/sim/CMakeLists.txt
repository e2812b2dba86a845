drover_library(sim
  SOURCES core/agents.cpp core/kind.cpp core/values.cpp spatial/nearest.cpp spatial/queries.cpp state/obstacles.cpp
          state/world_state.cpp systems/avoidance/avoidance.cpp systems/avoidance/overlap.cpp systems/motion.cpp
          systems/navigation/a_star.cpp systems/navigation/flow_field.cpp systems/navigation/nav_grid.cpp
          systems/navigation/navigate.cpp systems/navigation/planner.cpp systems/players.cpp
          systems/state_machine/transitions.cpp systems/steering/cover.cpp systems/steering/fields.cpp
          systems/steering/formation.cpp systems/steering/formation_slots.cpp systems/steering/obstacle_avoidance.cpp
          systems/steering/path_following.cpp systems/steering/steer.cpp systems/zones.cpp world.cpp
  COLD commands/apply.cpp commands/command.cpp commands/edits.cpp commands/redefine.cpp commands/spawning.cpp
       definition/behavior.cpp definition/check.cpp definition/definition.cpp definition/field.cpp
       definition/kind_check.cpp definition/names.cpp definition/parameter_check.cpp definition/reader.cpp
       definition/transition.cpp definition/writer.cpp inspect/explain.cpp
  ALONE spatial/neighbor_sums.cpp systems/avoidance/kernels.cpp systems/avoidance/neighbor_search.cpp
        systems/steering/wander_targets.cpp
  PUBLIC drover_data drover_geometry
  PRIVATE PkgConfig::hwy)
