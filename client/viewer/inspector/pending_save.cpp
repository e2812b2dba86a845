#include "client/viewer/inspector/pending_save.h"

#include <cstdlib>

#include "common/program/output_file.h"

namespace drover {

namespace fs = std::filesystem;

PendingSave::PendingSave(TunedScenario scenario) : scenario_(std::move(scenario)) {
  std::string stem = fs::path(scenario_.name).stem();
  if (stem.empty()) stem = "scenario";
  if (!stem.ends_with("-tuned")) stem += "-tuned";
  // Saved beside the original, the copy finds the same map and script. But the server may be on another machine.
  std::error_code ignored;
  const fs::path original = scenario_.text.path();
  path = (fs::is_regular_file(original, ignored) ? original.parent_path() : fs::path()) / (stem + ".toml");
}

fs::path PendingSave::file() const {
  const std::size_t first = path.find_first_not_of(" \t");
  if (first == std::string::npos) return {};
  std::string typed = path.substr(first, path.find_last_not_of(" \t") + 1 - first);
  const char* home = std::getenv("HOME");  // NOLINT(concurrency-mt-unsafe): nothing sets variables
  if (typed.starts_with("~/") && home != nullptr) typed.replace(0, 1, home);
  // Resolve symbolic links, since only a regular file can be replaced atomically.
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(typed, error), error);
  return error ? fs::path(typed) : resolved;
}

bool PendingSave::save() {
  problem_.clear();
  try {
    const fs::path target = file();
    if (target.empty()) throw std::runtime_error("give the file a name");
    const fs::file_status status = fs::status(target);
    if (exists(status) && !is_regular_file(status)) throw std::runtime_error(target.string() + " is not a file");
    if (exists(status) && !asks_to_overwrite()) {
      asked_ = path;
      return false;
    }
    OutputFile output(target);
    output.write(scenario_.text.toml());
    if (includes_placed_agents) output.write(scenario_.placed.to_toml());
    output.commit();
    return true;
  } catch (const std::exception& error) {
    problem_ = error.what();
    return false;
  }
}

std::vector<std::string> PendingSave::missing_files() const {
  std::vector<std::string> missing;
  std::error_code ignored;
  for (const std::string& name : scenario_.text.files()) {
    if (!fs::exists(file().parent_path() / name, ignored)) missing.push_back(name);
  }
  return missing;
}

}  // namespace drover
