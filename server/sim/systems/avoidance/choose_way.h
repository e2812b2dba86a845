// Turns each agent's preferred velocity toward the way that has the most free room, as in the model of Moussaïd,
// Helbing and Theraulaz. This is what makes agents overtake, spread over the width of a corner, and form lanes.
#pragma once

#include "common/geometry/trigonometry.h"
#include "server/sim/systems/avoidance/avoidance_batch.h"

namespace drover {

/// The ways that an agent tries, in radians to the right of its intent. Straight on is first.
inline constexpr std::array kWays{0.F, 0.25F, -0.25F, 0.55F, -0.55F, 0.9F, -0.9F, 1.3F, -1.3F};
/// The same as unit vectors, worked out once and not for each batch.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization,readability-identifier-naming): a constant that cannot throw
inline const std::array kWayTurns = []() noexcept {
  std::array<Vec2, kWays.size()> turns{};
  std::ranges::transform(kWays, turns.begin(), [](float angle) { return direction_of(angle); });
  return turns;
}();

/// What lies along each way.
struct Outlook {
  /// By way: one over the seconds until the agent would first meet a neighbour, or 0 if it would meet none.
  std::array<Floats, kWays.size()> urgency{};
  Floats oncoming{};  ///< From 0 to 1: how squarely a neighbour ahead is coming the other way.
};

inline Outlook look_ahead(const AvoidanceBatch& batch, const Floats& seconds) {
  // Added to each gap, as a share of the two radii, so that brushing past a neighbour does not count as a wall.
  constexpr float kMinGap = 0.22F;
  // How far to the side an oncoming neighbour still counts, in the two radii.
  constexpr float kOncomingWidth = 2;

  Outlook outlook;
  Vec2s way;
  Floats meeting_range{};
  std::array<Vec2s, kWays.size()> velocities;
  in_lanes([&](std::size_t i) {
    way.set(i, unit(batch.preferred[i]));
    meeting_range[i] = 2 * seconds[i] * dot(way[i], batch.preferred[i]);
  });
  for (std::size_t w = 0; w < kWays.size(); ++w) {
    in_lanes([&, turn = kWayTurns[w]](std::size_t i) { velocities[w].set(i, rotate(batch.preferred[i], turn)); });
  }
  // The relative velocities that hit a neighbour form a cone. These are the inward normals of its two edges.
  Vec2s left_edge;
  Vec2s right_edge;
  Vec2s closing;
  for (const Neighbors& other : batch.neighbors()) {
    in_lanes([&, radius = batch.limits.radius](std::size_t i) {
      const float both = radius + other.radius[i];
      const float gap = greater(other.gap[i], 0);
      const Vec2 toward = other.toward[i];
      const Vec2 aside = right_of(toward) * std::sqrt(gap * (gap + 2 * both));
      left_edge.set(i, toward * both + aside);
      right_edge.set(i, toward * both - aside);
      // A far lighter neighbour is going to make way, and so blocks less.
      const float blocking = lesser(4 * batch.own.inverse_mass[i] / greater(other.inverse_mass[i], 1e-30F), 1);
      closing.set(i, toward * (blocking / (gap + kMinGap * both)));
      const float in_line = kOncomingWidth * both - std::abs(cross(way[i], toward)) * (gap + both);
      const bool is_ahead = lesser(lesser(dot(toward, way[i]), meeting_range[i] - gap), in_line) > 0;
      outlook.oncoming[i] = greater(outlook.oncoming[i], is_ahead ? -dot(way[i], other.way[i]) : 0);
    });
    for (std::size_t w = 0; w < kWays.size(); ++w) {
      in_lanes([&](std::size_t i) {
        const Vec2 relative = velocities[w][i] - other.velocity[i];
        const bool hits = lesser(dot(relative, left_edge[i]), dot(relative, right_edge[i])) > 0;
        outlook.urgency[w][i] = greater(outlook.urgency[w][i], hits ? dot(relative, closing[i]) : 0);
      });
    }
  }
  return outlook;
}

/// A way's worth is the progress that it allows within the look-ahead, plus a bonus for keeping right.
inline Floats best_ways(const Outlook& outlook, const Floats& seconds) {
  // What a wholly blocked way is still worth, so that the straightest wins when all are blocked.
  constexpr float kBlocked = 0.04F;
  // The bonus for each radian to the right, up to `kMaxRight`: on a free way, and what oncoming traffic adds.
  constexpr float kKeepRight = 0.05F;
  constexpr float kKeepRightOfOncoming = 0.45F;
  constexpr float kMaxRight = 0.9F;

  Floats best{};
  Floats angles{};
  best.fill(-kUnlimited);
  for (std::size_t w = 0; w < kWays.size(); ++w) {
    in_lanes([&, angle = kWays[w], forward = kWayTurns[w].x](std::size_t i) {
      const float free = 1 / greater(outlook.urgency[w][i] * seconds[i], 1);
      const float bonus = (kKeepRight * free + kKeepRightOfOncoming * outlook.oncoming[i]) * lesser(angle, kMaxRight);
      const float worth = (free + kBlocked) * forward + bonus;
      angles[i] = worth > best[i] ? angle : angles[i];
      best[i] = greater(best[i], worth);
    });
  }
  return angles;
}

inline void choose_way(AvoidanceBatch& batch) {
  constexpr float kSmoothingSeconds = 0.25F;
  // Within this many radii of its destination an agent turns less and less, or it would circle that place.
  constexpr float kStraightApproach = 5;
  // The share of its turn that a stalled agent makes, unless it meets oncoming traffic. So a queue waits, and does not
  // pace from side to side.
  constexpr float kStalledTurn = 0.4F;
  // Added whenever straight on is not free, so that nothing is ever exactly head-on. In radians.
  constexpr float kTieBreak = 0.28F;
  // An aimless agent makes only this turn, and does not remember it, since its turns add up from tick to tick.
  constexpr float kAimlessTieBreak = 0.03F;

  Floats seconds{};
  in_lanes([&](std::size_t i) {
    seconds[i] = lesser(batch.horizon_s, greater(batch.left[i], 0) / greater(length(batch.preferred[i]), 1e-6F));
  });
  const Outlook outlook = look_ahead(batch, seconds);
  const Floats angles = best_ways(outlook, seconds);
  in_lanes([&, limits = batch.limits](std::size_t i) {
    const float restless = lesser(greater(kStalledTurn + 1.25F * batch.pace[i], outlook.oncoming[i]), 1);
    const float far = lesser(greater(batch.left[i], 0) / (kStraightApproach * limits.radius), 1);
    const float hindered = outlook.urgency[0][i] * seconds[i] > 1 ? 1 : 0;
    const float wanted = (angles[i] * far + hindered * kTieBreak) * restless;
    const float smoothed = batch.turn[i] + (wanted - batch.turn[i]) * lesser(limits.dt_s / kSmoothingSeconds, 1);
    const float turn = batch.aimless[i] > 0 ? hindered * kAimlessTieBreak : smoothed;
    batch.turn[i] = std::abs(turn) > 1e-4F ? turn : 0;  // so that an agent which is left alone steers exactly as asked
  });
  in_lanes([&](std::size_t i) {
    // No agent turns further into a wall that it is up against. At a door post, that would hold it there for good.
    const Vec2 straight = batch.preferred[i];
    const Vec2 turned = rotate(straight, direction_of(batch.turn[i]));
    const bool is_into_wall = dot(batch.off_wall[i], turned) < lesser(dot(batch.off_wall[i], straight), 0);
    batch.preferred.set(i, choose(is_into_wall, straight, turned));
  });
}

}  // namespace drover
