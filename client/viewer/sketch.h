// One frame's picture of the world: triangles, the words on them, and a legend that says what they mean.
#pragma once

#include <string>

#include "client/viewer/mesh.h"

namespace drover {

struct Label {
  Vec2 at;    ///< In the world.
  Vec2 away;  ///< The side of that place, in the world, on which the text should lie.
  std::string text;
  std::uint32_t color = 0;
};

struct LegendEntry {
  enum class Symbol : std::uint8_t { kNone, kArrow, kBoldArrow, kDashedArrow, kLine, kRing, kArea, kDiamond };

  Symbol symbol = Symbol::kNone;
  std::uint32_t color = 0;
  std::string text;
};

struct Sketch {
  /// More could not be read.
  static constexpr std::size_t kMostLabels = 96;

  Mesh mesh;
  std::vector<Label> labels;  ///< The earlier have the first choice of room.
  std::vector<LegendEntry> legend;

  void clear() {
    mesh.clear();
    labels.clear();
    legend.clear();
  }

  void label(Label label) {
    if (labels.size() < kMostLabels) labels.push_back(std::move(label));
  }
};

/// A box of `size` beside `anchor`, on its side `away` if there is room, and clear of those `taken`. All in pixels.
inline Box find_room(Vec2 anchor, Vec2 away, Vec2 size, std::span<const Box> taken) {
  constexpr float kGap = 5;
  constexpr int kTries = 9;
  const Vec2 side = normalize(away, {0, -1});
  const Vec2 edge = side / std::max(std::abs(side.x), std::abs(side.y));
  const Vec2 center = anchor + side * kGap + Vec2{edge.x * size.x, edge.y * size.y} / 2;
  const Box wanted{center - size / 2, center + size / 2};
  const float row = std::copysign(size.y + 1, side.y);
  for (int i = 0; i < kTries; ++i) {
    const int rows = i % 2 == 1 ? (i + 1) / 2 : -i / 2;
    const Box tried = wanted.moved({0, static_cast<float>(rows) * row});
    if (std::ranges::none_of(taken, [&](const Box& other) { return other.overlaps(tried); })) return tried;
  }
  return wanted;
}

}  // namespace drover
