// Percentiles of any number of durations, in fixed memory.
#pragma once

#include <array>
#include <cstdint>

#include "common/wire/protocol.h"

namespace drover {

/// Percentiles are accurate to within 1%.
class Histogram {
 public:
  void add(Duration duration);
  void add(const Histogram& other);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  /// `share` is from 0 to 1. With nothing added, the answer is 0.
  [[nodiscard]] double percentile_ms(double share) const;

 private:
  std::array<std::uint64_t, 2048> buckets_{};
  std::uint64_t count_ = 0;
};

}  // namespace drover
