#include "common/program/output_paths.h"

#include <filesystem>

#include "common/program/exit_status.h"

namespace drover {
namespace {

namespace fs = std::filesystem;

/// Where writing to the path would make a file. That may be through a link to a file that does not exist yet.
fs::path destination_of(fs::path path) {
  constexpr int kMaxLinks = 40;
  std::error_code error;
  for (int links = 0; links < kMaxLinks && fs::is_symlink(path, error); ++links)
    path = path.parent_path() / fs::read_symlink(path, error);
  return fs::weakly_canonical(fs::absolute(path, error), error);
}

bool is_same_file(const std::string& a, const std::string& b) {
  if (a.empty() || b.empty()) return false;
  std::error_code ignored;
  if (a == b || fs::equivalent(a, b, ignored)) return true;
  const fs::path destination = destination_of(a);
  return !fs::exists(a, ignored) && !destination.empty() && destination == destination_of(b);
}

}  // namespace

void check_outputs(const std::vector<OutputPath>& outputs, const std::vector<std::string>& inputs) {
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    const auto refuse = [&](const std::string& other) {
      return UsageError(other + " and " + output->option + " are the same file, " + output->path +
                        "; one would overwrite the other");
    };
    for (const std::string& input : inputs) {
      if (is_same_file(output->path, input)) throw refuse("the input " + input);
    }
    for (auto earlier = outputs.begin(); earlier != output; ++earlier) {
      if (is_same_file(output->path, earlier->path)) throw refuse(earlier->option);
    }
  }
}

}  // namespace drover
