#include "server/game/recent_frames.h"

namespace drover {
namespace {

/// Beyond the longest rewind, an action may have waited this long inside the server.
constexpr Duration kKeptFor = kMaxRewind + std::chrono::milliseconds(100);
constexpr std::size_t kMaxKeptBytes = std::size_t{256} << 20U;

PointGrid index_slots(const Frame& frame) {
  std::vector<float> x(frame.agents.size());
  std::vector<float> y(frame.agents.size());
  for (std::size_t slot = 0; slot < frame.agents.size(); ++slot) {
    x[slot] = frame.agents[slot].position().x;
    y[slot] = frame.agents[slot].position().y;
  }
  PointGrid grid;
  grid.build(x, y);
  return grid;
}

float find_longest_step(const Frame& before, const Frame& after) {
  float longest_squared = 0;
  for (std::size_t slot = 0; slot < std::min(before.agents.size(), after.agents.size()); ++slot) {
    const AgentState& from = before.agents[slot];
    const AgentState& to = after.agents[slot];
    if (from.id == to.id && from.jumps == to.jumps)
      longest_squared = std::max(longest_squared, length_squared(to.position() - from.position()));
  }
  return std::sqrt(longest_squared);
}

}  // namespace

void RecentFrames::push(std::shared_ptr<const Frame> frame) {
  const std::size_t affordable = kMaxKeptBytes / (frame->bytes() + 1);
  const Time oldest_needed = frame->due - kKeptFor;
  frames_.push_front({std::move(frame)});
  while (frames_.size() > 2 && (frames_.size() > affordable || frames_.end()[-2].frame->due <= oldest_needed))
    frames_.pop_back();
}

std::vector<RecentFrames::PastPosition> RecentFrames::rewind(Time moment, const Box& area) {
  std::size_t age = 0;
  while (age + 1 < frames_.size() && frames_[age].frame->due > moment) ++age;
  Kept& kept = frames_[age];
  const Frame& before = *kept.frame;
  const Frame& after = *frames_[age > 0 ? age - 1 : 0].frame;
  const Frame& newest = *frames_.front().frame;
  if (!kept.grid) kept.grid = index_slots(before);
  if (!kept.longest_step && age > 0) kept.longest_step = find_longest_step(before, after);

  std::vector<std::uint32_t> slots;
  const PointGrid& grid = *kept.grid;
  grid.for_each_run(area.grown(kept.longest_step.value_or(0) + 0.01F), [&](PointGrid::Run run) {
    slots.insert(slots.end(), grid.order().begin() + run.begin, grid.order().begin() + run.end);
  });
  std::ranges::sort(slots);

  const auto share = static_cast<float>(
      std::clamp(to_seconds(moment - before.due) / std::max(to_seconds(after.due - before.due), 1e-6), 0., 1.));
  std::vector<PastPosition> seen;
  for (const std::uint32_t slot : slots) {
    const AgentState& from = before.agents[slot];
    if (from.id == 0 || slot >= newest.agents.size() || newest.agents[slot].id != from.id) continue;
    const AgentState& to = after.agents[slot];
    const Vec2 position = lerp(from.position(), to.position(), to.jumps == from.jumps ? share : 0);
    if (area.contains(position)) seen.push_back({from.id, position});
  }
  return seen;
}

}  // namespace drover
