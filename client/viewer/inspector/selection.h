// The agent that is being inspected, and what the server has said of it.
#pragma once

#include <deque>

#include "client/sdk/replica.h"
#include "client/viewer/camera.h"
#include "common/wire/world_info.h"
#include "drover/v1/explanation.pb.h"

namespace drover {

/// The agent nearest to `place`, among those that `place` is on or within a few pixels of. Null if there is none.
const AgentView* pick(std::span<const AgentView> agents, const WorldInfo& world, const Camera& camera, Vec2 place);

/// The NPC with the next id after `id`, or before it, wrapping round at the end. 0 if there are no NPCs.
std::uint32_t next_agent(std::span<const AgentView> agents, std::uint32_t id, bool forward);

class AgentSelection {
 public:
  /// 0 for none.
  [[nodiscard]] std::uint32_t id() const { return id_; }
  void select(std::uint32_t id);

  /// Stores an explanation. An explanation of any agent but the selected one is ignored.
  void add(std::uint64_t tick, const v1::Explanation& explanation);
  /// Drawing runs behind the server, so this picks the stored explanation nearest to the `tick` that is being drawn.
  void show(double tick, std::span<const AgentView> agents, const WorldInfo& world);

  /// Null until an explanation has arrived.
  [[nodiscard]] const v1::Explanation* explanation() const {
    return explanations_.empty() ? nullptr : &explanations_.front().second;
  }
  /// The selected agent as it is drawn, or if it is out of view, as it was explained.
  [[nodiscard]] const std::optional<AgentView>& agent() const { return agent_; }
  [[nodiscard]] bool is_in_view() const { return in_view_; }
  /// Newtons: the recent peak of the forces that take effect, which sets the scale of their arrows.
  [[nodiscard]] float force_scale() const { return force_scale_; }

 private:
  std::uint32_t id_ = 0;
  std::deque<std::pair<std::uint64_t, v1::Explanation>> explanations_;  ///< By rising tick.
  std::optional<AgentView> agent_;
  bool in_view_ = false;
  float force_scale_ = 0;
};

}  // namespace drover
