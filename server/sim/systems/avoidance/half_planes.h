// For each lane, the velocities that an agent is allowed, and the one among them that is nearest to its preferred
// velocity.
#pragma once

#include <span>

#include "server/sim/core/lanes.h"

namespace drover {

/// Allows only `dot(normal, velocity) >= offset`.
struct HalfPlane {
  /// A plane with this offset forbids nothing.
  static constexpr float kNone = -1e9F;

  Vec2s normal;
  Floats offset{};

  static HalfPlane none() {
    HalfPlane plane;
    plane.offset.fill(kNone);
    return plane;
  }
};

class HalfPlanes {
 public:
  HalfPlanes(std::span<HalfPlane> planes, float max_speed) : planes_(planes), max_speed_(max_speed) {}

  /// In a lane where no velocity is allowed, each plane is relaxed until it allows standing still. The planes stay
  /// relaxed for later calls.
  Vec2s nearest(const Vec2s& preferred) {
    const Answer strict = solve(preferred);
    if (!in_any_lane([&](std::size_t i) { return strict.failed[i] > 0; })) return strict.velocity;
    for (HalfPlane& plane : planes_) {
      in_lanes([&](std::size_t i) {
        const float offset = plane.offset[i];
        plane.offset[i] = strict.failed[i] > 0 && offset > 0 ? 0 : offset;
      });
    }
    Answer lenient = solve(preferred);
    in_lanes([&](std::size_t i) { lenient.velocity.set(i, choose(lenient.failed[i] > 0, {}, lenient.velocity[i])); });
    return lenient.velocity;
  }

 private:
  struct Answer {
    Vec2s velocity;
    Floats failed{};  ///< 1 or 0.
  };

  /// The part of a plane's edge that is allowed, measured along it from the point nearest to standing still.
  struct Stretch {
    Floats least{};
    Floats most{};
  };

  static constexpr float kRounding = 1e-5F;

  /// An incremental linear program, which takes the planes one at a time. When the answer so far breaks one, the new
  /// answer lies on that plane's edge.
  [[nodiscard]] Answer solve(const Vec2s& preferred) const {
    Answer answer{preferred};
    for (std::size_t k = 0; k < planes_.size(); ++k) {
      const HalfPlane& plane = planes_[k];
      const auto is_broken = [&](std::size_t i) {
        return dot(plane.normal[i], answer.velocity[i]) < plane.offset[i] - kRounding;
      };
      if (!in_any_lane(is_broken)) continue;
      const Stretch stretch = allowed_along(plane, planes_.first(k));
      in_lanes([&](std::size_t i) {
        const bool broken = is_broken(i);
        const float offset = plane.offset[i];
        const float least = stretch.least[i];
        const float most = stretch.most[i];
        const Vec2 along = right_of(plane.normal[i]);
        const Vec2 on_edge = plane.normal[i] * offset + along * lesser(greater(dot(preferred[i], along), least), most);
        const float shortfall = greater(offset - max_speed_, least - most);
        answer.failed[i] = greater(answer.failed[i], broken && shortfall > 0 ? 1 : 0);
        answer.velocity.set(i, choose(broken, on_edge, answer.velocity[i]));
      });
    }
    return answer;
  }

  [[nodiscard]] Stretch allowed_along(const HalfPlane& plane, std::span<const HalfPlane> others) const {
    Stretch stretch;
    in_lanes([&](std::size_t i) {
      stretch.most[i] = std::sqrt(greater(square(max_speed_) - square(plane.offset[i]), 0));
      stretch.least[i] = -stretch.most[i];
    });
    for (const HalfPlane& other : others) {
      in_lanes([&](std::size_t i) {
        // Parallel planes give a limit that is far off, on whichever side is right.
        const float slope = cross(plane.normal[i], other.normal[i]);
        const float rate = slope + std::copysign(1e-12F, slope);
        const float limit =
            (other.offset[i] - kRounding - dot(other.normal[i], plane.normal[i]) * plane.offset[i]) / rate;
        stretch.least[i] = greater(stretch.least[i], rate > 0 ? limit : -kUnlimited);
        stretch.most[i] = lesser(stretch.most[i], rate > 0 ? kUnlimited : limit);
      });
    }
    return stretch;
  }

  std::span<HalfPlane> planes_;
  float max_speed_;
};

}  // namespace drover
