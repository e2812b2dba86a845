#include "common/geometry/contour.h"

#include "common/geometry/polygon.h"

namespace drover {

BoxIndex Contour::make_index(std::span<const Capsule> pieces) {
  std::vector<Box> boxes(pieces.size());
  std::ranges::transform(pieces, boxes.begin(), &Capsule::bounds);
  return BoxIndex(boxes);
}

Box Contour::bounds() const {
  if (index != nullptr) return index->bounds();
  Box box;
  for (const Capsule& piece : pieces) box = box.including(piece.bounds());
  return box;
}

Clearance Contour::nearest(Vec2 point) const {
  Clearance best;
  const auto offer = [&](const Capsule& piece) {
    if (const Clearance gap = clearance(piece, point); gap.distance < best.distance) best = gap;
  };
  // The index is not searched nearest first, so a few samples give it a good bound to start from.
  constexpr std::size_t kSamples = 16;
  for (std::size_t i = 0; index != nullptr && i < kSamples; ++i) offer(pieces[i * pieces.size() / kSamples]);
  for_each_if([&](const Box& box) { return length_squared(box.clamp(point) - point) <= square(best.distance); }, offer);
  return best;
}

std::optional<float> Contour::first_touch(const Sweep& sweep) const {
  std::optional<float> first;
  for_each_if([&](const Box& box) { return sweep.may_touch(box); },
              [&](const Capsule& piece) {
                const std::optional<float> touch = drover::first_touch(piece, sweep.from, sweep.radius, sweep.move);
                if (touch && *touch < first.value_or(kUnlimited)) first = touch;
              });
  return first;
}

bool Contour::encloses(Vec2 point) const {
  bool inside = false;
  for_each_if([&](const Box& box) { return box.overlaps({point, {kUnlimited, point.y}}); },
              [&](const Capsule& edge) { inside = inside != passes_right_of(edge.a, edge.b, point); });
  return inside;
}

}  // namespace drover
