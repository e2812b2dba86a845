#include "common/geometry/path.h"

#include "common/geometry/polygon.h"

namespace drover {

Path::Path(std::span<const Vec2> points, bool loop) : loop_(loop) {
  const std::vector<Vec2> corners = without_repeats(points, loop);
  if (corners.size() < 2) return;
  for (std::size_t i = 0; i < corners.size() - (loop ? 0 : 1); ++i) {
    const Vec2 from = corners[i];
    const Vec2 to = corners[(i + 1) % corners.size()];
    segments_.push_back(
        {.from = from, .to = to, .direction = normalize(to - from), .length = distance(from, to), .start = length()});
  }
  for (std::uint32_t i = 0; i < segments_.size(); ++i) {
    if (ends_with(i)) break;
    const Vec2 before = segments_[i].direction;
    const Vec2 beyond = segments_[after(i)].direction;
    segments_[i].turn = distance(before, beyond) / std::max(drover::length(before + beyond), 1e-3F);
  }
}

std::vector<Vec2> Path::points() const {
  std::vector<Vec2> points;
  points.reserve(segments_.size() + 1);
  for (const Segment& segment : segments_) points.push_back(segment.from);
  if (!loop_ && !empty()) points.push_back(segments_.back().to);
  return points;
}

float Path::project(Vec2 point, float slack) const {
  const auto along = [point](const Segment& s) { return std::clamp(dot(point - s.from, s.direction), 0.F, s.length); };
  const auto gap = [&](const Segment& s) { return distance(point, s.at(along(s))); };
  const float least = gap(*std::ranges::min_element(segments_, {}, gap));
  auto found = std::ranges::find_if(segments_, [&](const Segment& s) { return gap(s) <= least + slack; });
  // Follow this pass into later segments for as long as the path keeps getting nearer to the point.
  while (along(*found) == found->length && found + 1 != segments_.end() && gap(*(found + 1)) < gap(*found)) ++found;
  return found->start + along(*found);
}

std::uint32_t Path::segment_at(float metres) const {
  const auto beyond = std::ranges::upper_bound(segments_, std::max(metres, 0.F), {}, &Segment::start);
  return static_cast<std::uint32_t>(beyond - segments_.begin() - 1);
}

Path::Place Path::travel(double metres) const {
  const double lap = loop_ ? length() : 2 * length();
  const auto into_lap = static_cast<float>(metres - lap * std::floor(metres / lap));
  const bool returning = into_lap > length();
  const float along = returning ? 2 * length() - into_lap : into_lap;
  const Segment& segment = segments_[segment_at(along)];
  return {segment.at(along - segment.start), returning ? -segment.direction : segment.direction};
}

}  // namespace drover
