add_subdirectory(systems/steering/behaviors)

drover_library(sim
  SOURCES
    core/agents.cpp core/components.cpp core/values.cpp
    spatial/agent_grid.cpp spatial/agent_index.cpp spatial/displacements.cpp spatial/near_walls.cpp
    spatial/nearest.cpp spatial/queries.cpp spatial/query_index.cpp spatial/swept_index.cpp
    spatial/targets.cpp spatial/team_index.cpp
    systems/doors.cpp systems/level_of_detail.cpp systems/motion.cpp systems/players.cpp systems/touches.cpp
    systems/zones.cpp
    systems/avoidance/avoidance.cpp systems/avoidance/crowd.cpp systems/avoidance/overlap.cpp
    systems/navigation/a_star.cpp systems/navigation/flow_field.cpp systems/navigation/nav_grid.cpp
    systems/navigation/goal_nodes.cpp systems/navigation/narrow_gaps.cpp systems/navigation/navigate.cpp
    systems/navigation/planner.cpp
    systems/state_machine/states.cpp systems/state_machine/transitions.cpp
    systems/steering/annotator.cpp systems/steering/cover.cpp systems/steering/fields.cpp
    systems/steering/formation_slots.cpp systems/steering/obstacle_avoidance.cpp systems/steering/path_following.cpp
    systems/steering/steer.cpp systems/steering/steering_batch.cpp
    saving/columns.cpp saving/restore.cpp saving/save.cpp
    state/hash.cpp
    world.cpp
  COLD
    definition/behavior.cpp definition/check.cpp definition/definition.cpp definition/field.cpp
    definition/kind_check.cpp definition/names.cpp definition/parameter_check.cpp definition/reader.cpp
    definition/transition.cpp definition/writer.cpp
    core/kind.cpp core/tables.cpp
    state/definition_hash.cpp state/obstacles.cpp state/world_state.cpp
    commands/apply.cpp commands/command.cpp commands/edits.cpp commands/redefine.cpp commands/spawning.cpp
    commands/quick_edits.cpp commands/staged_edit.cpp
    inspect/decisions.cpp inspect/dry_run.cpp inspect/explain.cpp inspect/sampling.cpp
  ALONE
    spatial/neighbor_sums.cpp systems/avoidance/kernels.cpp systems/avoidance/neighbor_search.cpp
    systems/steering/behavior_types.cpp systems/steering/wander_targets.cpp
  PUBLIC drover_data drover_geometry
  PRIVATE PkgConfig::hwy)
target_include_directories(drover_sim PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}>) # for behaviors/all.h
