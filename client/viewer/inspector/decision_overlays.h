// The overlays that show what makes agents change state, and which agents cannot get on.
#pragma once

#include "client/sdk/replica.h"
#include "client/sdk/world_details.h"
#include "client/viewer/draw_list.h"
#include "common/wire/world_info.h"
#include "drover/v1/reply.pb.h"

namespace drover {

/// Holds references, and so lasts for only one frame.
struct DecisionOverlays {
  const v1::Description& description;
  const WorldInfo& world;
  const WorldDetails& world_details;
  std::span<const AgentView> agents;
  const Camera& camera;
  DrawList& draw_list;

  /// What each agent's `sees` and `loses` transitions watch in its present state.
  void add_sight_cones() const;
  /// The distances at which each agent's `near` and `far` transitions fire in its present state.
  void add_near_ranges() const;
  /// Rings and labels the agents that are stuck, waiting for a route or cannot reach their target.
  void add_trouble(const v1::FoundAgents& found) const;
};

}  // namespace drover
