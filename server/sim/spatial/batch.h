// A few hundred agents of one kind, which are steered together, one behaviour at a time.
#pragma once

#include <algorithm>
#include <array>

#include "server/sim/core/components.h"
#include "server/sim/core/lanes.h"

namespace drover {

/// Small enough for a batch's working columns to stay in the first-level cache.
inline constexpr std::size_t kBatchSize = 256;

/// Padded, so that a whole vector can be loaded or stored at any agent.
using BatchColumn = std::array<float, kBatchSize + kMaxLanes>;

struct Batch {
  /// Copies the agents out of the world's columns, leaving out of each velocity any drift from outside.
  Batch(const Agents& agents, const SlotColumn<MotionState>& motions, std::span<const Row> members)
      : count(members.size()), rows(members) {
    const Kinematics& now = agents.now;
    for (std::size_t i = 0; i < count; ++i) {
      const Row row = rows[i];
      const Tag& tag = agents.tags[row];
      x[i] = now.x[row];
      y[i] = now.y[row];
      vx[i] = now.vx[row];
      vy[i] = now.vy[row];
      hx[i] = now.hx[row];
      hy[i] = now.hy[row];
      id[i] = tag.id;
      if (!tag.has(Tag::Flag::kDrifting)) continue;
      vx[i] -= motions[tag.slot].drift.x;
      vy[i] -= motions[tag.slot].drift.y;
    }
  }

  /// A batch of mere points, at rest and with no rows, for sampling a field.
  explicit Batch(std::span<const Vec2> points) : count(points.size()) {
    std::ranges::transform(points, x.begin(), &Vec2::x);
    std::ranges::transform(points, y.begin(), &Vec2::y);
  }

  [[nodiscard]] std::size_t size() const { return count; }
  [[nodiscard]] Vec2 position(std::size_t i) const { return {x[i], y[i]}; }
  [[nodiscard]] Body body(std::size_t i) const { return {position(i), {vx[i], vy[i]}, {hx[i], hy[i]}, id[i]}; }

  std::size_t count;
  std::span<const Row> rows;
  BatchColumn x{}, y{}, vx{}, vy{}, hx{}, hy{};
  std::array<AgentId, kBatchSize> id{};
};

}  // namespace drover
