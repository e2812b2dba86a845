#include "server/sim/systems/steering/path_following.h"

#include "server/sim/systems/steering/basic.h"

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

/// Joins the path if need be, and returns the agent's position as seen from the path. In a wrapping world, an agent
/// that has strayed over an edge is still beside its path.
Vec2 locate(const Self& self, const Path& path, const Arena& arena, float tolerance, PathProgress& progress) {
  if (progress.segment == PathProgress::kNotStarted) join(self, path, tolerance, progress);
  if (arena.edges() != Edges::kWrap) return self.position;
  const Vec2 place = path.segments()[progress.segment].at(progress.along);
  return place + arena.offset(place, self.position);
}

Vec2 corner_of(const Path::Segment& segment, const Arena& arena, float radius) {
  return arena.edges() == Edges::kWall ? arena.confine(segment.to, radius) : segment.to;
}

/// The first place from `along` on where the body fits, or the segment's length if there is none.
float first_clear(const Path::Segment& segment, float along, const Arena& arena, float radius) {
  const float stride = std::max(radius, segment.length / 256);
  // An obstacle just beyond counts too, or the aim would pull the agent back each time that it began to go round.
  const float beyond = along + radius + 2 * kNearEnough;
  if (beyond < segment.length && !arena.is_clear(arena.confine(segment.at(beyond), radius), radius)) along = beyond;
  while (along < segment.length && !arena.is_clear(arena.confine(segment.at(along), radius), radius)) along += stride;
  return std::min(along, segment.length);
}

/// Whether an obstacle covers the segment from just ahead of the agent to its end.
bool ends_in_obstacle(const Self& self, const Path::Segment& segment, float ahead, const Arena& arena) {
  const float radius = self.limits.radius;
  return arena.has_walls() &&
         distance(self.position, segment.at(std::min(ahead, segment.length))) < 8 * radius + 4 * kNearEnough &&
         !arena.is_clear(arena.confine(segment.to, radius), radius) &&
         first_clear(segment, ahead, arena, radius) == segment.length;
}

/// Whether an agent that is wide of the corner at the end of a segment has drawn level with that corner.
bool is_abreast(const Self& self, const Path& path, std::uint32_t index, Vec2 corner, const Arena& arena, float room) {
  const Vec2 offset = self.position - corner;
  if (length_squared(offset) >= square(room)) return false;
  const Vec2 through = path.segments()[index].direction + path.segments()[path.after(index)].direction;
  const bool is_level = dot(offset, through) > 0 || length_squared(offset) < square(room / 3);
  return is_level && arena.is_open(self.position, corner, 0, false);
}

void advance(const Self& self, const Path& path, const Arena& arena, float tolerance, float reach, float crowd_room,
             PathProgress& progress) {
  for (std::size_t passed = 0; passed < path.segments().size(); ++passed) {
    const Path::Segment& segment = path.segments()[progress.segment];
    const float along = dot(self.position - segment.from, segment.direction);
    progress.along = std::clamp(along, 0.F, segment.length);
    const Vec2 corner = corner_of(segment, arena, self.limits.radius);
    const float to_corner = distance(self.position, corner);
    // A kinematic agent comes up to a sharp corner at full speed, and needs no room to turn.
    const bool near = to_corner <= (self.limits.kinematic && segment.turn >= kGentleTurn ? tolerance : reach);
    const bool beyond = along >= segment.length && (segment.turn < kGentleTurn || to_corner < 2 * reach);
    if (path.ends_with(progress.segment) ||
        !(near || beyond || is_abreast(self, path, progress.segment, corner, arena, crowd_room) ||
          ends_in_obstacle(self, segment, progress.along + reach, arena)))
      return;
    progress = {.segment = path.after(progress.segment)};
  }
}

/// The highest speed at which the corner at the end of a segment can be rounded within `tolerance`.
float corner_speed(const Path& path, std::uint32_t index, const Limits& limits, float tolerance) {
  const Path::Segment& segment = path.segments()[index];
  if (segment.turn < 1e-4F) return limits.max_speed;
  const float room = std::min({tolerance, segment.length / 2, path.segments()[path.after(index)].length / 2});
  const float by_force = std::sqrt(limits.max_acceleration * room / segment.turn);
  const float by_lag = room / (2 * limits.lag_s * std::min(segment.turn, 1.F));
  return std::min({by_force, std::max(by_lag, std::sqrt(by_lag * tolerance / (2 * limits.lag_s))), limits.max_speed});
}

/// The highest speed from which the agent can still slow down for every corner ahead, and stop at the end.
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

Steering follow_path(Self self, const Path& path, const Arena& arena, float tolerance, float pace, float crowd_room,
                     PathProgress& progress) {
  self.position = locate(self, path, arena, tolerance, progress);
  const float speed = length(self.velocity);
  const float reach = reach_at(speed, self.limits, tolerance);
  advance(self, path, arena, tolerance, reach, crowd_room, progress);

  const Path::Segment& segment = path.segments()[progress.segment];
  const float braking = square(speed) / (2 * self.limits.max_acceleration);
  const float aim = first_clear(segment, progress.along + std::max(reach, braking), arena, self.limits.radius);
  if (aim == segment.length && path.ends_with(progress.segment)) {
    Steering ending = arrive(self, segment.to);
    ending.value = ending.value * pace;
    ending.desired_speed *= pace;
    return ending;
  }
  float desired = std::min(speed_limit(self, path, tolerance, progress.segment), self.limits.max_speed * pace);
  if (self.limits.kinematic && segment.turn >= kGentleTurn)
    desired = std::min(desired, distance(self.position, segment.to) / self.limits.dt_s);
  Steering steering = Steering::settling(normalize(segment.at(aim) - self.position) * desired, desired);
  // Where a path passes its own end early, an agent must not settle against those who have finished.
  const Vec2 end = path.segments().back().to;
  if (!path.loops() && path.length() - segment.start - aim < 2 * distance(self.position, end))
    steering.destination = end;
  return steering.aimed_at(segment.at(aim));
}

Steering follow_path_with_pauses(Self self, const Path& path, const Arena& arena, float tolerance, float pace,
                                 float crowd_room, float pause_s, PathProgress& progress) {
  constexpr float kStandingSpeed = 0.1F;  // m/s
  if (progress.paused_s >= pause_s) {
    if (path.ends_with(progress.segment)) return follow_path(self, path, arena, tolerance, pace, crowd_room, progress);
    progress = {.segment = path.after(progress.segment)};
  }
  self.position = locate(self, path, arena, tolerance, progress);
  const Limits& limits = self.limits;
  const Path::Segment& segment = path.segments()[progress.segment];
  progress.along = std::clamp(dot(self.position - segment.from, segment.direction), 0.F, segment.length);

  const float speed = length(self.velocity);
  const float ahead = progress.along + reach_at(speed, limits, tolerance);
  const Vec2 corner = corner_of(segment, arena, limits.radius);
  const float to_corner = distance(self.position, corner);
  const bool has_stopped_there = to_corner <= tolerance && speed < kStandingSpeed;
  const bool can_get_no_nearer = to_corner < crowd_room / 3 || ends_in_obstacle(self, segment, ahead, arena);
  if (progress.paused_s > 0 || has_stopped_there || can_get_no_nearer) {
    progress.paused_s += limits.dt_s;
    return Steering::settling({}).aimed_at(corner);
  }
  const float along = first_clear(segment, ahead, arena, limits.radius);
  const Vec2 aim = along == segment.length ? corner : segment.at(along);
  const float desired = std::min({approach_speed(limits, to_corner), to_corner / limits.dt_s, limits.max_speed * pace});
  return Steering::settling(normalize(aim - self.position) * desired, desired).aimed_at(aim);
}

float guiding_pace(const Self& guide, const std::optional<Body>& companion, const Path& path,
                   const PathProgress& progress, float wait_distance) {
  if (!companion) return 0;
  const Vec2 offset = companion->position - guide.position;
  if (progress.segment != PathProgress::kNotStarted) {
    // A companion who has run on ahead is not waited for.
    constexpr float kCosineAhead = 0.7F;
    if (dot(normalize(offset), path.segments()[progress.segment].direction) > kCosineAhead) return 1;
  }
  constexpr float kSlowingShare = 0.3F;
  return std::clamp((wait_distance - length(offset)) / (kSlowingShare * wait_distance), 0.F, 1.F);
}

}  // namespace drover
