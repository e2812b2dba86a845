// One frame's picture of the world: triangles, the words on them, and a legend that says what they mean.
#pragma once

#include <string>

#include "client/viewer/camera.h"
#include "client/viewer/mesh.h"

namespace drover {

struct Label {
  Vec2 at;    ///< In the world.
  Vec2 away;  ///< The side of that place, in the world, on which the text should lie.
  std::string text;
  std::uint32_t color = 0;
  /// If so, `at - away` is the hub of some arrows, and the text stands back from them, at the end of a line.
  bool callout = false;
};

struct LegendEntry {
  enum class Symbol : std::uint8_t { kNone, kArrow, kBoldArrow, kDashedArrow, kLine, kRing, kArea, kDiamond };

  Symbol symbol = Symbol::kNone;
  std::uint32_t color = 0;
  std::string text;
};

struct Sketch {
  /// More could not be read.
  static constexpr std::size_t kMaxLabels = 96;

  Mesh mesh;
  std::vector<Label> labels;  ///< The earlier have the first choice of room.
  std::vector<LegendEntry> legend;

  void clear() {
    mesh.clear();
    labels.clear();
    legend.clear();
  }

  void label(Label label) {
    if (labels.size() < kMaxLabels) labels.push_back(std::move(label));
  }
};

/// Where each label's box goes, in pixels, given its size. None covers another, or another's place, if there is room.
std::vector<Box> lay_out(std::span<const Label> labels, std::span<const Vec2> sizes, const Camera& camera);

}  // namespace drover
