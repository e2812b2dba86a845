// Notices, on a thread of its own, when files are saved.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace drover {

class FileWatcher {
 public:
  FileWatcher();

  /// Replaces the list of files that are watched.
  void watch(std::vector<std::string> files);
  /// Returns true once for each save: when a file has changed, and then stayed the same for one polling interval.
  bool take_change() { return changed_.exchange(false); }

 private:
  void run(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::vector<std::string> files_;
  std::atomic<bool> changed_ = false;
  std::jthread thread_;
};

}  // namespace drover
