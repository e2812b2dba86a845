// Writes the tuned scenario to a file on the viewer's machine.
#pragma once

#include <filesystem>

#include "client/viewer/inspector/unsaved_tuning.h"

namespace drover {

/// A save that the user has begun and not yet finished.
class PendingSave {
 public:
  explicit PendingSave(TunedScenario scenario);

  [[nodiscard]] const TunedScenario& scenario() const { return scenario_; }

  /// Writes the whole file or nothing, and returns whether it wrote. If the file exists, the first call only sets
  /// `asks_to_overwrite`, and a second call replaces the file.
  bool save();

  [[nodiscard]] bool asks_to_overwrite() const { return !asked_.empty() && asked_ == path; }
  /// Why the last try failed.
  [[nodiscard]] const std::string& problem() const { return problem_; }
  /// `path` made absolute, with `~` and symbolic links resolved.
  [[nodiscard]] std::filesystem::path file() const;
  /// The files that the scenario names and that do not lie beside `file()`.
  [[nodiscard]] std::vector<std::string> missing_files() const;

  std::string path;  ///< As the user has typed it.
  bool includes_placed_agents = false;

 private:
  TunedScenario scenario_;
  std::string asked_;
  std::string problem_;
};

}  // namespace drover
