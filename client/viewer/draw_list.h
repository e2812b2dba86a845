// What one frame draws of the world: triangles, text labels, and a legend.
#pragma once

#include <string>

#include "client/viewer/camera.h"
#include "client/viewer/mesh.h"

namespace drover {

struct Label {
  Vec2 at;    ///< In the world.
  Vec2 away;  ///< The direction from `at`, in the world, in which the text should lie.
  std::string text;
  std::uint32_t color = 0;
  /// If set, `at - away` is the hub of some arrows, and the text is placed clear of them, at the end of a leader line.
  bool callout = false;
};

struct LegendEntry {
  enum class Symbol : std::uint8_t { kNone, kArrow, kBoldArrow, kDashedArrow, kLine, kRing, kArea, kDiamond };

  Symbol symbol = Symbol::kNone;
  std::uint32_t color = 0;
  std::string text;
};

struct DrawList {
  /// More labels than this would be unreadable.
  static constexpr std::size_t kMaxLabels = 96;

  Mesh mesh;
  std::vector<Label> labels;  ///< Earlier labels have the first choice of room.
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

/// Places each label's box, in pixels, given its size. Where there is room, no box covers another box or the point that
/// a callout marks.
std::vector<Box> lay_out(std::span<const Label> labels, std::span<const Vec2> sizes, const Camera& camera);

}  // namespace drover
