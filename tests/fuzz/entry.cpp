// libFuzzer's entry points. DROVER_FUZZ names the target, whose seeds are written to the folder DROVER_CORPUS.
#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "tests/fuzz/targets.h"

namespace {

const drover::FuzzTarget* target = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, concurrency-mt-unsafe)
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* name = std::getenv("DROVER_FUZZ");
  const char* corpus = std::getenv("DROVER_CORPUS");
  target = &drover::fuzz_targets().at(name != nullptr ? name : "");
  if (corpus == nullptr) return 0;
  for (int i = 0; const std::string& seed : target->seeds())
    std::ofstream(corpus + ("/seed" + std::to_string(++i))) << seed;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  target->run({bytes, size});
  return 0;
}
// NOLINTEND(readability-identifier-naming, concurrency-mt-unsafe)
