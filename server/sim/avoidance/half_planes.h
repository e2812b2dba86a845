// The velocities that an agent is allowed, and the nearest of them to the one that it wants.
#pragma once

#include <array>
#include <optional>

#include "common/geometry/vec2.h"

namespace drover {

class HalfPlanes {
 public:
  static constexpr std::size_t kMost = 24;

  explicit HalfPlanes(float max_speed) : max_speed_(max_speed) {}

  /// Allows only `dot(normal, velocity) >= offset`. One that no possible velocity breaks is not kept.
  void add(Vec2 normal, float offset) {
    if (offset > -max_speed_ && count_ < kMost) planes_[count_++] = {normal, offset};
  }

  /// If no velocity is allowed, it gives up as much of each plane as forbids standing still, for this and later calls.
  Vec2 nearest(Vec2 wanted) {
    if (const std::optional<Vec2> velocity = solve(wanted)) return *velocity;
    for (std::size_t i = 0; i < count_; ++i) planes_[i].offset = std::min(planes_[i].offset, 0.F);
    return solve(wanted).value_or(Vec2{});
  }

 private:
  struct Plane {
    Vec2 normal;
    float offset = 0;
  };

  static constexpr float kRounding = 1e-5F;

  /// Takes the planes one at a time. When the answer so far breaks one, the new answer lies on that plane's edge.
  [[nodiscard]] std::optional<Vec2> solve(Vec2 wanted) const {
    Vec2 velocity = wanted;
    for (std::size_t i = 0; i < count_; ++i) {
      const Plane& plane = planes_[i];
      if (dot(plane.normal, velocity) >= plane.offset - kRounding) continue;
      if (plane.offset > max_speed_) return std::nullopt;
      const Vec2 foot = plane.normal * plane.offset;
      const Vec2 along = right_of(plane.normal);
      float most = std::sqrt(square(max_speed_) - square(plane.offset));
      float least = -most;
      for (std::size_t j = 0; j < i; ++j) {
        // Parallel planes give a limit that is far off, on whichever side is right.
        const float rate = dot(planes_[j].normal, along);
        const float limit =
            (planes_[j].offset - kRounding - dot(planes_[j].normal, foot)) / (rate + std::copysign(1e-12F, rate));
        least = std::max(least, std::signbit(rate) ? least : limit);
        most = std::min(most, std::signbit(rate) ? limit : most);
      }
      if (least > most) return std::nullopt;
      velocity = foot + along * std::clamp(dot(wanted, along), least, most);
    }
    return velocity;
  }

  float max_speed_;
  std::size_t count_ = 0;
  std::array<Plane, kMost> planes_;
};

}  // namespace drover
