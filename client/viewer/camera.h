// What part of the world the window shows.
#pragma once

#include "common/geometry/vec2.h"

namespace drover {

struct Camera {
  Vec2 center;
  float height = 60;  ///< Metres from the window's top to its bottom.
  Vec2 window{1, 1};  ///< Pixels.
  Vec2 right{1, 0};   ///< The direction in the world that points right on the screen.
  float covered = 0;  ///< Pixels at the window's right that a panel hides. `center` is drawn in the middle of the rest.

  [[nodiscard]] float metres_per_pixel() const { return height / window.y; }
  /// The part of the window that no panel hides, in pixels.
  [[nodiscard]] Box uncovered() const { return {{}, {std::max(window.x - covered, 1.F), window.y}}; }

  [[nodiscard]] Vec2 to_world_offset(Vec2 pixels) const { return rotate(pixels, right) * metres_per_pixel(); }
  [[nodiscard]] Vec2 to_pixel_offset(Vec2 metres) const {
    return rotate(metres, {right.x, -right.y}) / metres_per_pixel();
  }
  [[nodiscard]] Vec2 to_world(Vec2 pixel) const { return center + to_world_offset(pixel - uncovered().center()); }
  [[nodiscard]] Vec2 to_pixel(Vec2 place) const { return uncovered().center() + to_pixel_offset(place - center); }

  /// A box in the world that holds all that the window shows.
  [[nodiscard]] Box bounds() const {
    return Box::spanning(to_world({}), to_world(window))
        .including(Box::spanning(to_world({window.x, 0}), to_world({0, window.y})));
  }

  /// Eases toward `target`, or jumps there if `target` is off the screen.
  void follow(Vec2 target, float seconds) {
    center = bounds().contains(target) ? lerp(target, center, remaining_after(seconds)) : target;
  }

  /// Eases round until the unit vector `up` points up the screen.
  void turn_to(Vec2 up, float seconds) {
    const Vec2 wanted = right_of(up);
    const float turn = std::atan2(cross(wanted, right), dot(wanted, right)) * remaining_after(seconds);
    right = rotate({std::cos(turn), std::sin(turn)}, wanted);
  }

  /// Keeps the view over a level of this size, but for a margin. A level that the view holds whole is centred.
  void stay_over(Vec2 level) {
    const Vec2 half = uncovered().size() * (metres_per_pixel() * (0.5F - kMargin));
    const Vec2 inset{std::min(half.x, level.x / 2), std::min(half.y, level.y / 2)};
    center = Box{inset, level - inset}.clamp(center);
  }

  /// The `height` at which the view holds a level of this size whole.
  [[nodiscard]] float height_to_frame(Vec2 level) const {
    return std::max(level.y, level.x * window.y / uncovered().size().x) / (1 - 2 * kMargin);
  }

  /// Each step is a notch of the wheel; positive zooms in.
  void zoom(float steps) { height = std::clamp(height * std::pow(0.85F, steps), 5.F, std::max(height, 5000.F)); }

 private:
  /// How far the view may pass a level's edge, as a share of the view, so that panels need not hide that edge.
  static constexpr float kMargin = 0.08F;

  static float remaining_after(float seconds) {
    constexpr float kEaseSeconds = 0.15F;
    return std::exp(-seconds / kEaseSeconds);
  }
};

}  // namespace drover
