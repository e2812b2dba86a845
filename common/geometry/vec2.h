// Points, directions and boxes in the plane.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace drover {

inline constexpr float kUnlimited = std::numeric_limits<float>::infinity();

struct Vec2 {
  float x = 0;
  float y = 0;

  friend constexpr bool operator==(Vec2, Vec2) = default;
  friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
  friend constexpr Vec2 operator*(Vec2 a, float scale) { return {a.x * scale, a.y * scale}; }
  friend constexpr Vec2 operator/(Vec2 a, float scale) { return {a.x / scale, a.y / scale}; }
  constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
  constexpr Vec2& operator-=(Vec2 other) { return *this = *this - other; }
};

constexpr float square(float value) { return value * value; }
constexpr float dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
/// Positive when `b` points to the right of `a`, in the sense of `right_of`.
constexpr float cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
/// `v` turned a quarter turn from +x toward +y. Since y grows downward, that is to the right of `v` on a screen.
constexpr Vec2 right_of(Vec2 v) { return {-v.y, v.x}; }
/// Turns `v` by the heading of the unit vector `turn`.
constexpr Vec2 rotate(Vec2 v, Vec2 turn) { return turn * v.x + right_of(turn) * v.y; }
constexpr Vec2 lerp(Vec2 from, Vec2 to, float share) { return from + (to - from) * share; }
constexpr float length_squared(Vec2 v) { return dot(v, v); }
inline float length(Vec2 v) { return std::sqrt(length_squared(v)); }
inline float distance(Vec2 a, Vec2 b) { return length(b - a); }
inline bool is_finite(Vec2 v) { return std::isfinite(v.x) && std::isfinite(v.y); }

/// The unit vector along `v`, or `fallback` where `v` is too short to have a direction.
inline Vec2 normalize(Vec2 v, Vec2 fallback = {}) {
  const float squared = length_squared(v);
  return squared > 1e-20F ? v / std::sqrt(squared) : fallback;
}

inline Vec2 truncate(Vec2 v, float max_length) {
  const float squared = length_squared(v);
  return squared > square(max_length) ? v * (max_length / std::sqrt(squared)) : v;
}

/// An axis-aligned box. A default box is empty, and grows by `including`.
struct Box {
  Vec2 min{kUnlimited, kUnlimited};
  Vec2 max{-kUnlimited, -kUnlimited};

  friend constexpr bool operator==(const Box&, const Box&) = default;

  static constexpr Box around(Vec2 center, float reach) { return Box{center, center}.grown(reach); }
  static constexpr Box spanning(Vec2 a, Vec2 b) { return Box{a, a}.including(b); }

  [[nodiscard]] constexpr Vec2 size() const { return max - min; }
  [[nodiscard]] constexpr Vec2 center() const { return (min + max) * 0.5F; }
  [[nodiscard]] constexpr Box grown(float margin) const {
    return {min - Vec2{margin, margin}, max + Vec2{margin, margin}};
  }
  [[nodiscard]] constexpr Box moved(Vec2 offset) const { return {min + offset, max + offset}; }
  [[nodiscard]] constexpr Box including(const Box& other) const {
    return {{std::min(min.x, other.min.x), std::min(min.y, other.min.y)},
            {std::max(max.x, other.max.x), std::max(max.y, other.max.y)}};
  }
  [[nodiscard]] constexpr Box including(Vec2 point) const { return including(Box{point, point}); }
  [[nodiscard]] constexpr bool overlaps(const Box& other) const {
    return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y && other.min.y <= max.y;
  }
  [[nodiscard]] constexpr bool contains(Vec2 point) const { return overlaps({point, point}); }
  [[nodiscard]] constexpr Vec2 clamp(Vec2 point) const {
    return {std::max(min.x, std::min(point.x, max.x)), std::max(min.y, std::min(point.y, max.y))};
  }
};

}  // namespace drover
