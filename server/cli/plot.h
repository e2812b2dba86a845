// A picture of where agents went during a simulation.
#pragma once

#include <string>

#include "server/cli/svg.h"
#include "server/sim/world.h"

namespace drover {

/// Follows a bounded number of agents at a bounded number of ticks, so a plot of any run stays small.
class Plot {
 public:
  Plot(const World& world, std::uint64_t ticks);

  /// To be called with the first state and after each tick.
  void record(const World& world);
  void mark_stuck(Vec2 position);
  [[nodiscard]] std::string to_svg(const World& world) const;

 private:
  struct Trail {
    AgentId agent = kNoAgent;
    KindId kind = 0;
    std::uint8_t jumps = 0;
    std::vector<std::vector<Vec2>> segments;  ///< A jump, as across the world's edge, starts a new segment.
  };

  [[nodiscard]] Box view(const World& world) const;
  void draw_trails(const World& world, Svg& svg) const;

  std::uint64_t ticks_;
  std::uint64_t stride_;
  std::vector<Trail> trails_;
  std::vector<Vec2> stuck_;
};

}  // namespace drover
