// Keeps a program from writing over the files that it reads.
#pragma once

#include <string>
#include <vector>

namespace drover {

struct OutputPath {
  std::string option;  ///< As in "--trace".
  std::string path;
};

/// Throws UsageError if an output is, by any name or link, one of the inputs or another output. Empty paths are
/// ignored.
void check_outputs(const std::vector<OutputPath>& outputs, const std::vector<std::string>& inputs);

}  // namespace drover
