#include "server/sim/steering/path_following.h"

#include "server/sim/steering/basic.h"

namespace drover {
namespace {

/// tan(half of 60 degrees). An agent found beyond a gentler corner than this need not go back to it.
constexpr float kGentleTurn = 0.58F;

/// How near a corner the agent turns for the next. Aiming two lags ahead keeps it from weaving.
float reach_at(float speed, const Limits& limits, float tolerance) {
  return std::max(tolerance, 2 * limits.lag_s * speed);
}

void join(const Self& self, const Path& path, float tolerance, PathProgress& progress) {
  const float metres = path.project(self.position, tolerance + kNearEnough);
  progress.segment = path.segment_at(metres);
  progress.along = metres - path.segments()[progress.segment].start;
}

void advance(const Self& self, const Path& path, float reach, PathProgress& progress) {
  for (std::size_t passed = 0; passed < path.segments().size(); ++passed) {
    const Path::Segment& segment = path.segments()[progress.segment];
    const float along = dot(self.position - segment.from, segment.direction);
    progress.along = std::clamp(along, 0.F, segment.length);
    const float to_corner = distance(self.position, segment.to);
    const bool beyond = along >= segment.length && (segment.turn < kGentleTurn || to_corner < 2 * reach);
    if (path.ends_with(progress.segment) || (to_corner > reach && !beyond)) return;
    progress = {.segment = path.after(progress.segment)};
  }
}

/// The most speed at which the corner at the end of a segment can be rounded within `tolerance`.
float corner_speed(const Path& path, std::uint32_t index, const Limits& limits, float tolerance) {
  const Path::Segment& segment = path.segments()[index];
  if (segment.turn < 1e-4F) return limits.max_speed;
  const float room = std::min({tolerance, segment.length / 2, path.segments()[path.after(index)].length / 2});
  const float by_force = std::sqrt(limits.max_acceleration * room / segment.turn);
  const float by_lag = room / (2 * limits.lag_s * std::min(segment.turn, 1.F));
  return std::min({by_force, std::max(by_lag, std::sqrt(by_lag * tolerance / (2 * limits.lag_s))), limits.max_speed});
}

/// The most speed from which it can still slow down for every corner ahead, and stop at the end.
float speed_limit(const Self& self, const Path& path, float tolerance, std::uint32_t index) {
  const Limits& limits = self.limits;
  float limit = limits.max_speed;
  float ahead = distance(self.position, path.segments()[index].to);
  for (std::size_t seen = 0; seen < path.segments().size(); ++seen) {
    if (path.ends_with(index)) return std::min(limit, approach_speed(limits, ahead));
    const float spare = approach_speed(limits, std::max(ahead - tolerance, 0.F));
    if (spare >= limit) break;
    limit = std::min(limit, length({corner_speed(path, index, limits, tolerance), spare}));
    index = path.after(index);
    ahead += path.segments()[index].length;
  }
  return limit;
}

}  // namespace

Steering follow_path(const Self& self, const Path& path, float tolerance, float pace, PathProgress& progress) {
  if (progress.segment == PathProgress::kNotStarted) join(self, path, tolerance, progress);
  const float speed = length(self.velocity);
  const float reach = reach_at(speed, self.limits, tolerance);
  advance(self, path, reach, progress);

  const Path::Segment& segment = path.segments()[progress.segment];
  const float braking = square(speed) / (2 * self.limits.max_acceleration);
  const float aim = std::min(progress.along + std::max(reach, braking), segment.length);
  if (aim == segment.length && path.ends_with(progress.segment)) {
    const Steering ending = arrive(self, segment.to);
    return Steering::settling(ending.value * pace, ending.urge * pace);
  }
  const float desired = std::min(speed_limit(self, path, tolerance, progress.segment), self.limits.max_speed * pace);
  return Steering::settling(normalize(segment.at(aim) - self.position) * desired, desired);
}

float guiding_pace(const Self& guide, const std::optional<Body>& companion, const Path& path,
                   const PathProgress& progress, float wait_distance) {
  if (!companion) return 0;
  const Vec2 offset = companion->position - guide.position;
  if (progress.segment != PathProgress::kNotStarted) {
    // One who has run on ahead is not waited for.
    constexpr float kCosineAhead = 0.7F;
    if (dot(normalize(offset), path.segments()[progress.segment].direction) > kCosineAhead) return 1;
  }
  constexpr float kSlowingShare = 0.3F;
  return std::clamp((wait_distance - length(offset)) / (kSlowingShare * wait_distance), 0.F, 1.F);
}

}  // namespace drover
