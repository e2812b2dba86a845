// What part of the world the window shows.
#pragma once

#include "common/geometry/vec2.h"

namespace drover {

struct Camera {
  Vec2 center;
  float height = 60;  ///< Metres from the window's top to its bottom.
  Vec2 window{1, 1};  ///< Pixels.

  [[nodiscard]] float metres_per_pixel() const { return height / window.y; }
  [[nodiscard]] Vec2 to_world(Vec2 pixel) const { return center + (pixel - window / 2) * metres_per_pixel(); }
  [[nodiscard]] Box bounds() const { return {to_world({}), to_world(window)}; }

  /// Eases toward `target`, and jumps if that is off the screen.
  void follow(Vec2 target, float seconds) {
    constexpr float kEaseSeconds = 0.15F;
    center = bounds().contains(target) ? lerp(target, center, std::exp(-seconds / kEaseSeconds)) : target;
  }

  /// Each step is a notch of the wheel; positive zooms in.
  void zoom(float steps) { height = std::clamp(height * std::pow(0.85F, steps), 5.F, 5000.F); }
};

}  // namespace drover
