// A way to load a scenario again, and a watch on the files that its last load looked for.
#pragma once

#include "server/game/file_watcher.h"
#include "server/scenario/scenario.h"

namespace drover {

class WatchedScenario {
 public:
  using Source = std::function<Scenario(const Files::Observer&)>;

  /// Unless it `watches`, the scenario is loaded again only on command.
  explicit WatchedScenario(Source source, bool watches = true) : source_(std::move(source)) {
    if (watches) watcher_.emplace();
  }

  /// Any thread may call this. If the load fails, the files that it had looked for by then are still watched.
  Scenario load() {
    if (!watcher_) return source_({});
    watcher_->clear();
    return source_([&watcher = *watcher_](const std::filesystem::path& file) {
      std::error_code ignored;
      watcher.add(std::filesystem::absolute(file, ignored).lexically_normal().string());
    });
  }

  [[nodiscard]] bool watches() const { return watcher_.has_value(); }
  [[nodiscard]] bool watches(const std::string& file) { return watcher_ && watcher_->watches(file); }
  /// Returns the changed files once for each save.
  std::set<std::string> take_changes() { return watcher_ ? watcher_->take_changes() : std::set<std::string>(); }

 private:
  Source source_;
  std::optional<FileWatcher> watcher_;
};

}  // namespace drover
