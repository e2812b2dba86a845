// Questions about one outline. A long outline has an index, so that no answer costs a look at every piece.
#pragma once

#include <span>

#include "common/geometry/box_index.h"
#include "common/geometry/capsule.h"

namespace drover {

/// A disc's straight path, as a test for `BoxIndex::for_each_if`.
struct Sweep {
  Vec2 from;
  Vec2 move;
  float radius = 0;

  /// A long diagonal has a huge bounding box, so the box is also tested against the line itself.
  [[nodiscard]] bool may_touch(const Box& box) const {
    constexpr float kRounding = 0.001F;
    const Vec2 half = box.grown(radius + kRounding).size() / 2;
    return box.overlaps(Box::spanning(from, from + move).grown(radius)) &&
           std::abs(cross(move, box.center() - from)) <= half.x * std::abs(move.y) + half.y * std::abs(move.x);
  }
};

/// A view of an outline that is kept elsewhere.
struct Contour {
  /// With no more pieces than this, looking at all of them is quicker than an index.
  static constexpr std::size_t kMaxUnindexed = 32;

  std::span<const Capsule> pieces;
  const BoxIndex* index = nullptr;

  static BoxIndex make_index(std::span<const Capsule> pieces);

  [[nodiscard]] Box bounds() const;
  [[nodiscard]] Clearance nearest(Vec2 point) const;
  /// The least of `first_touch` over the pieces.
  [[nodiscard]] std::optional<float> first_touch(const Sweep& sweep) const;
  /// For the outline of a polygon.
  [[nodiscard]] bool encloses(Vec2 point) const;

 private:
  template <typename Test, typename Visit>
  void for_each_if(const Test& test, const Visit& visit) const {
    if (index != nullptr) return index->for_each_if(test, [&](std::uint32_t i) { visit(pieces[i]); });
    for (const Capsule& piece : pieces) visit(piece);
  }
};

}  // namespace drover
