// What a client has been told of its world beside the agents' motion: states, values, names and the pace of time.
#pragma once

#include <span>
#include <unordered_map>

#include "drover/v1/details.pb.h"
#include "drover/v1/world.pb.h"

namespace drover {

class WorldDetails {
 public:
  /// For a moment after a kind has changed, these may not match its lists of states and values.
  struct Details {
    std::uint32_t state = 0;
    std::vector<float> values;
  };

  WorldDetails() { pace_.set_time_scale(1); }

  void apply(const v1::Details& message) {
    for (const std::uint32_t id : message.forget()) details_.erase(id);
    for (const v1::AgentDetails& agent : message.agents())
      details_[agent.id()] = {agent.state(), {agent.values().begin(), agent.values().end()}};
    if (!message.world_values().empty())
      world_values_.assign(message.world_values().begin(), message.world_values().end());
  }

  void apply(const v1::Roster& message) {
    for (const v1::PlayerName& player : message.joined()) names_[player.id()] = player.name();
    for (const std::uint32_t id : message.left()) names_.erase(id);
  }

  void apply(const v1::Pace& message) { pace_ = message; }

  /// Null if the agent has no state or values, or they have yet to come.
  [[nodiscard]] const Details* details_of(std::uint32_t agent) const {
    const auto found = details_.find(agent);
    return found != details_.end() ? &found->second : nullptr;
  }

  /// Empty until they have come.
  [[nodiscard]] std::span<const float> world_values() const { return world_values_; }
  /// Of the players that are connected, if the session asked for them.
  [[nodiscard]] const std::unordered_map<std::uint32_t, std::string>& names() const { return names_; }
  [[nodiscard]] const v1::Pace& pace() const { return pace_; }
  /// The world's seconds in a real one.
  [[nodiscard]] float time_rate() const { return pace_.paused() || !(pace_.time_scale() > 0) ? 0 : pace_.time_scale(); }

 private:
  std::unordered_map<std::uint32_t, Details> details_;
  std::vector<float> world_values_;
  std::unordered_map<std::uint32_t, std::string> names_;
  v1::Pace pace_;
};

}  // namespace drover
