// Writes the tuned scenario to a file on the viewer's machine.
#pragma once

#include <filesystem>

#include "drover/v1/reply.pb.h"

namespace drover {

/// A save that the user has begun and not yet finished.
class Saving {
 public:
  Saving(v1::ScenarioText scenario, const std::string& name);

  /// Writes the whole file or nothing, and says which. A file that is there is replaced only by a second call, which
  /// is the user's answer to `asks_to_overwrite`.
  bool save();

  [[nodiscard]] bool asks_to_overwrite() const { return !asked_.empty() && asked_ == path; }
  /// Why the last try failed.
  [[nodiscard]] const std::string& problem() const { return problem_; }
  /// Where `path` leads.
  [[nodiscard]] std::filesystem::path file() const;
  /// Those that the scenario names and that do not lie beside that file.
  [[nodiscard]] std::vector<std::string> missing_files() const;

  std::string path;  ///< As the user has typed it.

 private:
  v1::ScenarioText scenario_;
  std::string asked_;
  std::string problem_;
};

}  // namespace drover
