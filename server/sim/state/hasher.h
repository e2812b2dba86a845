// Folds values into a digest: numbers, the standard containers, and any type that has declared its fields.
#pragma once

#include <optional>
#include <ranges>
#include <type_traits>
#include <utility>

#include "common/geometry/vec2.h"
#include "server/sim/core/digest.h"
#include "server/sim/core/random.h"

namespace drover {

class Hasher {
 public:
  [[nodiscard]] std::uint64_t value() const { return scramble(digest_.value()); }

  // The visitor for DROVER_FIELDS.
  void saved(const auto&... fields) { (add(fields), ...); }
  void hashed(const auto&... fields) { (add(fields), ...); }
  void derived(const auto&... /*fields*/) {}

  /// A number is widened to 64 bits, and a container adds its length, so the hash is the same on every platform.
  template <typename Value>
  void add(const Value& value) {
    if constexpr (std::is_same_v<Value, char>) {
      digest_.add(static_cast<unsigned char>(value));  // whether char is signed depends on the platform
    } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      digest_.add(static_cast<std::uint64_t>(value));
    } else if constexpr (std::ranges::sized_range<Value>) {
      add(std::ranges::size(value));
      for (const auto& item : value) add(item);
    } else {
      value.visit_fields(*this);
    }
  }

  void add(float number) { digest_.add(bits_of(number)); }
  void add(Vec2 point) { digest_.add(bits_of(point.x) << 32U | bits_of(point.y)); }
  void add(const Box& box) { hashed(box.min, box.max); }

  template <typename Value>
  void add(const std::optional<Value>& value) {
    add(value.has_value());
    if (value) add(*value);
  }

  template <typename First, typename Second>
  void add(const std::pair<First, Second>& pair) {
    hashed(pair.first, pair.second);
  }

 private:
  static std::uint64_t bits_of(float number) { return std::bit_cast<std::uint32_t>(number); }

  RunningDigest digest_;
};

}  // namespace drover
