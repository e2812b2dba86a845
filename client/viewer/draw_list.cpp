#include "client/viewer/draw_list.h"

#include "common/geometry/trigonometry.h"

namespace drover {
namespace {

/// 0, 1, -1, 2, -2 and so on.
float outward(int attempt) {
  const int steps = (attempt + 1) / 2;
  return static_cast<float>(attempt % 2 == 1 ? steps : -steps);
}

Box beside(Vec2 point, Vec2 side, Vec2 size) {
  constexpr float kGap = 5;
  const Vec2 edge = side / std::max(std::abs(side.x), std::abs(side.y));
  const Vec2 center = point + side * kGap + Vec2{edge.x * size.x, edge.y * size.y} / 2;
  return {center - size / 2, center + size / 2};
}

/// The box to try at a given attempt. Later attempts move a callout round its hub, and any other label up or down.
Box candidate(const Label& label, Vec2 size, const Camera& camera, int attempt) {
  constexpr float kClearPixels = 140;
  constexpr float kStridePixels = 12;
  const Vec2 at = camera.to_pixel(label.at);
  const Vec2 away = camera.to_pixel_offset(label.away);
  const Vec2 side = normalize(away, {0, -1});
  if (!label.callout) return beside(at, side, size).moved({0, outward(attempt) * std::copysign(size.y + 1, side.y)});
  const float radius = std::max(length(away), kClearPixels);
  const Vec2 turned = rotate(side, direction_of(outward(attempt) * kStridePixels / radius));
  return beside(at - away + turned * radius, turned, size);
}

}  // namespace

std::vector<Box> lay_out(std::span<const Label> labels, std::span<const Vec2> sizes, const Camera& camera) {
  std::vector<Box> taken;
  for (const Label& label : labels) {
    if (label.callout) taken.push_back(Box::around(camera.to_pixel(label.at), 3));
  }
  const auto places = std::ssize(taken);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    Box room = candidate(labels[i], sizes[i], camera, 0);
    for (int attempt = 0; attempt < (labels[i].callout ? 40 : 5); ++attempt) {
      const Box tried = candidate(labels[i], sizes[i], camera, attempt);
      if (std::ranges::any_of(taken, [&](const Box& other) { return other.overlaps(tried); })) continue;
      room = tried;
      break;
    }
    taken.push_back(room);
  }
  return {taken.begin() + places, taken.end()};
}

}  // namespace drover
