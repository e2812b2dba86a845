// A polyline whose segments are measured once, so that a point at a given distance along it is cheap to find.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/geometry/vec2.h"

namespace drover {

class Path {
 public:
  struct Segment {
    Vec2 from;
    Vec2 to;
    Vec2 direction;
    float length = 0;
    float start = 0;  ///< Metres along the path at `from`.
    float turn = 0;   ///< tan(half the angle) that the path turns through at `to`.

    [[nodiscard]] Vec2 at(float along) const { return from + direction * along; }
  };

  Path() = default;
  /// Repeated points are dropped. With fewer than two different points the path is empty.
  Path(std::span<const Vec2> points, bool loop);

  [[nodiscard]] bool empty() const { return segments_.empty(); }
  [[nodiscard]] bool loops() const { return loop_; }
  [[nodiscard]] float length() const { return empty() ? 0 : segments_.back().start + segments_.back().length; }
  [[nodiscard]] std::span<const Segment> segments() const { return segments_; }
  [[nodiscard]] std::vector<Vec2> points() const;
  [[nodiscard]] bool is_same_as(const Path& other) const { return loop_ == other.loop_ && points() == other.points(); }

  [[nodiscard]] bool ends_with(std::uint32_t segment) const { return !loop_ && segment + 1 == segments_.size(); }
  [[nodiscard]] std::uint32_t after(std::uint32_t segment) const {
    return segment + 1 == segments_.size() ? 0 : segment + 1;
  }

  /// How many metres along the path its nearest point to `point` lies. Where the path passes `point` more than once,
  /// the earlier pass wins unless a later pass is nearer by more than `slack`.
  [[nodiscard]] float project(Vec2 point, float slack = 0) const;

  /// The index of the segment that holds the point `metres` along the path.
  [[nodiscard]] std::uint32_t segment_at(float metres) const;

  struct Place {
    Vec2 position;
    Vec2 direction;
  };
  /// The position and direction after travelling `metres`: round and round a loop, or to and fro on an open path.
  [[nodiscard]] Place travel(double metres) const;

 private:
  std::vector<Segment> segments_;
  bool loop_ = false;
};

}  // namespace drover
