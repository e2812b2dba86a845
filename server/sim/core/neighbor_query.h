// What one pass over an agent's neighbours is to add up.
#pragma once

#include <array>
#include <vector>

#include "server/sim/core/view_cone.h"
#include "server/sim/definition/ids.h"

namespace drover {

/// A pass makes up to one of each `NeighborSum`. Each sum has its own field of view and its own kinds of neighbour.
class NeighborQuery {
 public:
  static constexpr std::size_t kSums = 3;

  static constexpr unsigned index_of(NeighborSum sum) { return static_cast<unsigned>(sum); }
  static constexpr unsigned bit_of(NeighborSum sum) { return 1U << index_of(sum); }

  explicit NeighborQuery(std::size_t kinds) : reaches_(kinds, Reach{-1, -1, -1, -1}) {}

  /// Makes `sum` take in the neighbours of one kind that are within `cone`.
  void add(NeighborSum sum, const ViewCone& cone, KindId of) {
    reaches_[of][index_of(sum)] = square(cone.radius);
    min_bearings_[index_of(sum)] = cone.edge.x * std::abs(cone.edge.x);
    radius_ = std::max(radius_, std::min(cone.radius, 2 * kMaxWorldSide));
    wanted_ |= bit_of(sum);
    is_all_round_ = is_all_round_ && cone.is_all_round();
  }

  /// The bits of the sums that are in use.
  [[nodiscard]] unsigned wanted() const { return wanted_; }
  /// Whether no sum has a field of view.
  [[nodiscard]] bool is_all_round() const { return is_all_round_; }
  /// The radius of the widest sum.
  [[nodiscard]] float radius() const { return radius_; }
  /// The signed square of the cosine at the edge of a sum's field of view.
  [[nodiscard]] float min_bearing(NeighborSum sum) const { return min_bearings_[index_of(sum)]; }
  /// The squared radius within which a sum counts neighbours of one kind. It is negative if the sum ignores that kind.
  [[nodiscard]] float reach(NeighborSum sum, KindId of) const { return reaches_[of][index_of(sum)]; }

 private:
  using Reach = std::array<float, 4>;  ///< By sum, and padded to a power of two.

  std::vector<Reach> reaches_;  ///< By kind.
  std::array<float, kSums> min_bearings_{};
  float radius_ = 0;
  unsigned wanted_ = 0;
  bool is_all_round_ = true;
};

}  // namespace drover
