// Notices, on a thread of its own, when files are saved.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace drover {

class Watcher {
 public:
  Watcher();

  /// In place of any that it was watching.
  void watch(std::vector<std::string> files);
  /// Whether one has changed since this last said so, and has then held still.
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
