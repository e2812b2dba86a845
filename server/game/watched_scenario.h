// A way to load a scenario, and a watch on the files that its last load looked for.
#pragma once

#include "server/game/file_watcher.h"
#include "server/scenario/scenario.h"

namespace drover {

class WatchedScenario {
 public:
  using Source = std::function<Scenario(const Files::Observer&)>;

  explicit WatchedScenario(Source source) : source_(std::move(source)) {}

  /// Any thread may call this. If the load fails, the files that it had looked for by then are still watched.
  Scenario load() {
    watcher_.clear();
    return source_([this](const std::filesystem::path& file) {
      std::error_code ignored;
      watcher_.add(std::filesystem::absolute(file, ignored).lexically_normal().string());
    });
  }

  [[nodiscard]] FileWatcher& files() { return watcher_; }

 private:
  Source source_;
  FileWatcher watcher_;
};

}  // namespace drover
