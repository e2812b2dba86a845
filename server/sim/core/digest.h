// A running 64-bit digest, for telling two runs of a simulation apart. It is not cryptographic.
#pragma once

#include <bit>
#include <cstdint>

#include "server/sim/core/declared_fields.h"

namespace drover {

class RunningDigest {
 public:
  /// For given bits this step is invertible, so changing any one word of a sequence always changes the digest.
  void add(std::uint64_t bits) { value_ = (std::rotl(value_, 29) ^ bits) * 0x9e3779b97f4a7c15 + 1; }
  [[nodiscard]] std::uint64_t value() const { return value_; }

  DROVER_FIELDS(hashed(value_))

 private:
  std::uint64_t value_ = 0;
};

}  // namespace drover
