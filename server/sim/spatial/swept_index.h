// Finds the agents whose bodies have passed through a place during this tick.
#pragma once

#include "common/geometry/box_index.h"
#include "server/sim/spatial/world_view.h"

namespace drover {

/// The grid has the agents where they were before the move. Searching it further by the longest step would let one fast
/// or large body make every search wide, so such bodies are indexed apart.
class SweptIndex {
 public:
  /// `next` has the agents where they are after the move.
  SweptIndex(const WorldView& world, const Kinematics& next);

  /// Fills `rows`, rising, with those agents and perhaps some others nearby.
  void find(const Box& box, std::vector<Row>& rows) const;

 private:
  const WorldView& world_;
  float usual_reach_ = 0;
  std::vector<Row> outliers_;
  BoxIndex outlier_index_;
};

}  // namespace drover
