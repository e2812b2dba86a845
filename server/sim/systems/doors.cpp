#include "server/sim/systems/doors.h"

namespace drover {

std::vector<std::size_t> find_due_doors(const Tables& tables, std::span<const DoorState> doors, std::uint64_t tick) {
  std::vector<std::size_t> due;
  for (const std::size_t index : tables.timed_doors) {
    const ObstacleDefinition& obstacle = tables.definition.obstacles[index];
    const std::optional<float> timer_s = doors[index].open ? obstacle.open_for_s : obstacle.closed_for_s;
    if (timer_s && tables.seconds_in(tick - doors[index].moved_tick) >= *timer_s) due.push_back(index);
  }
  return due;
}

}  // namespace drover
