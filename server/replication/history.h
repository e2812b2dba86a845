// The recent frames, which all clients share, and a spatial index of the newest.
#pragma once

#include <deque>
#include <functional>

#include "common/geometry/point_grid.h"
#include "common/wire/frame.h"

namespace drover {

/// A disc of the world that a client is looking at.
struct View {
  Vec2 center;
  float radius = 0;
  std::uint32_t player = 0;  ///< Whose hunters matter most; 0 for a spectator.
};

class History {
 public:
  /// Frames are counted from `first_number`, in 64 bits here and by the low 32 on the wire.
  History(std::size_t max_bytes, std::uint64_t first_number) : max_bytes_(max_bytes), next_number_(first_number) {}

  /// Adds the next frame. `fill` must overwrite all of it, because an old frame's memory is reused.
  void push(const std::function<void(Frame&)>& fill);
  /// Uses up a number without making a frame.
  void skip();
  void clear() { frames_.clear(); }

  /// These three are valid only after `push`, and not after `skip` or `clear`.
  [[nodiscard]] std::uint64_t number() const { return next_number_ - 1; }
  [[nodiscard]] const Frame& newest() const { return frames_.front(); }
  [[nodiscard]] std::uint32_t highest_id() const { return highest_id_; }

  /// The frame `age` before the newest, if it is still kept.
  [[nodiscard]] const Frame* frame_at_age(std::uint64_t age) const {
    return age < frames_.size() ? &frames_[age] : nullptr;
  }

  struct PastPosition {
    std::uint32_t id = 0;
    Vec2 position;
  };

  /// Where a client drew the agents at a recent moment. Lists only those that were within `area` and are still alive.
  [[nodiscard]] std::vector<PastPosition> rewind(Time moment, const Box& area) const;

  /// Calls `visit(slot, squared distance)` for each agent of the newest frame within the view.
  template <typename Visit>
  void for_each_in(const View& view, const Visit& visit) const {
    for_each_in(view, [](std::uint32_t /*slot*/) { return false; }, visit);
  }

  /// The same, leaving out each agent for which `is_known(slot)` is true.
  template <typename Test, typename Visit>
  void for_each_in(const View view, const Test is_known, const Visit& visit) const {
    grid_.for_each_run(Box::around(view.center, view.radius + 0.01F), [&](PointGrid::Run run) {
      for (const Place& place : std::span(places_).subspan(run.begin, run.end - run.begin)) {
        if (is_known(place.slot)) continue;
        const float squared = length_squared(place.position - view.center);
        if (squared <= square(view.radius)) visit(place.slot, squared);
      }
    });
  }

 private:
  struct Place {
    Vec2 position;
    std::uint32_t slot = 0;
  };

  void index_newest();

  std::size_t max_bytes_;
  std::uint64_t next_number_;
  std::deque<Frame> frames_;  ///< Newest first.
  std::uint32_t highest_id_ = 0;
  PointGrid grid_;
  std::vector<Place> places_;  ///< In the grid's order.
  std::vector<float> x_, y_;
  std::vector<std::uint32_t> slots_;
};

}  // namespace drover
