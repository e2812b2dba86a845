// The frames that may still be on players' screens, so that an action is judged against what its player saw.
#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "common/geometry/point_grid.h"
#include "common/wire/frame.h"

namespace drover {

class RecentFrames {
 public:
  struct PastPosition {
    std::uint32_t id = 0;
    Vec2 position;
  };

  /// Keeps the frame until no action can refer to it, or until the frames take too much memory.
  void push(std::shared_ptr<const Frame> frame);
  void clear() { frames_.clear(); }
  [[nodiscard]] bool empty() const { return frames_.empty(); }

  /// Where a client drew the agents at a recent moment. Lists only those that were within `area` and are in the newest
  /// frame too. The first call for a frame builds an index, and later calls cost only as much as they find.
  std::vector<PastPosition> rewind(Time moment, const Box& area);

 private:
  struct Kept {
    std::shared_ptr<const Frame> frame;
    std::optional<PointGrid> grid;      ///< Of the frame's slots.
    std::optional<float> longest_step;  ///< To the next frame, of an agent that does not jump.
  };

  std::deque<Kept> frames_;  ///< Newest first.
};

}  // namespace drover
