// Takes long runs of points out of TOML text before it is parsed. The parser would spend 60 bytes of memory on each
// byte of a large grid field.
#pragma once

#include <map>

#include "common/data/data.h"

namespace drover {

struct PackedText {
  /// With an empty list in place of each run. Everything stays on its line.
  std::string text;
  /// By the line and column of that empty list, each counted from 1.
  std::map<std::pair<std::uint32_t, std::uint32_t>, Data::Points> runs;
};

/// A run is at least `Data::kMinPackedPoints` items of one list, each a pair of plain decimal numbers.
PackedText pack_points(std::string_view toml);

}  // namespace drover
