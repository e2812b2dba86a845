// The fuzz targets, on their seeds and on each input with which the fuzzer has found a fault.
#include <gmock/gmock.h>

#include "tests/fuzz/targets.h"
#include "tests/support/process.h"

namespace drover {
namespace {

TEST(FuzzTargets, TakeTheirSeedsAndAllThatOnceBrokeThem) {
  for (const auto& [name, target] : fuzz_targets()) {
    std::vector<std::string> inputs = target.seeds();
    EXPECT_FALSE(inputs.empty()) << name;
    std::error_code none;
    for (const auto& file : std::filesystem::directory_iterator(source_folder() / "tests/fuzz/findings" / name, none))
      inputs.push_back(read_text(file));
    for (const std::string& input : inputs) EXPECT_NO_THROW(target.run(input)) << name;
  }
}

}  // namespace

}  // namespace drover
