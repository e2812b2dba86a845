#include "tests/support/workloads.h"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

namespace drover {
namespace {

constexpr std::string_view kBoid = R"(
[kinds.boid]
max_speed = 9
max_force = 27
behaviors = [
  { type = "separation", radius = 5, angle = 270, weight = 1.5 },
  { type = "alignment", radius = 7.5, angle = 90 },
  { type = "cohesion", radius = 9, angle = 197 },
]
)";

constexpr std::string_view kWolf = R"(
[kinds.wolf]
max_speed = 6
behaviors = [
  { type = "pursue", target = "player", radius = 20 },
  { type = "separation", radius = 3 },
  { type = "wander", weight = 0.3 },
]
)";

std::string world_for(int agents, int tick_rate) {
  const double side = std::round(std::sqrt(agents * std::numbers::pi * 9 * 9 / 20));
  return fmt::format(
      "[world]\nsize = [{0}, {0}]\nedges = \"wrap\"\ntick_rate = {1}\n[player]\nspawn = [0, 0, {0}, {0}]\n", side,
      tick_rate);
}

std::string spawn(std::string_view kind, int count) {
  return fmt::format("[[spawns]]\nkind = \"{}\"\ncount = {}\nspeed = 2.7\n", kind, count);
}

}  // namespace

std::string flock_workload(int agents) { return world_for(agents, 30).append(kBoid) + spawn("boid", agents); }

std::string stream_workload(int agents) {
  return world_for(agents, 60).append(kBoid).append(kWolf) + spawn("boid", agents - agents / 20) +
         spawn("wolf", agents / 20);
}

}  // namespace drover
