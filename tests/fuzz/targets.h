// Each parser of the project, with all that it feeds, as a function of some bytes.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace drover {

struct FuzzTarget {
  /// Refusing the bytes is fine. Any other exception, a crash or a hang is a fault.
  std::function<void(std::string_view)> run;
  /// Good inputs to start from.
  std::function<std::vector<std::string>()> seeds;
};

const std::map<std::string, FuzzTarget>& fuzz_targets();

}  // namespace drover
