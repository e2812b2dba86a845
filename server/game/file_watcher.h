// Notices, on a thread of its own, when files are saved.
#pragma once

#include <array>
#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>
#include <utility>

#include "common/wire/protocol.h"

namespace drover {

/// Gathers changes to files into saves. A save may be made in two writes, or to two files.
class SaveDebouncer {
 public:
  void on_change(const std::string& file, Time now) {
    changed_.insert(file);
    settles_at_ = now + std::chrono::milliseconds(500);
  }

  /// The files that have changed, once none has changed for half a second.
  std::set<std::string> take(Time now) {
    return now < settles_at_ ? std::set<std::string>() : std::exchange(changed_, {});
  }

 private:
  std::set<std::string> changed_;
  Time settles_at_;
};

/// Any thread may call any member.
class FileWatcher {
 public:
  FileWatcher();

  /// Stops watching every file, and forgets any change.
  void clear();
  /// Notes how the file is now, even if it does not exist. Call this before reading the file, so that no save can fall
  /// between the two.
  void add(const std::string& file);
  [[nodiscard]] bool watches(const std::string& file);
  /// Returns the changed files once for each save.
  std::set<std::string> take_changes();

 private:
  /// A file's modification time, size and inode, or zeros if there is no such file.
  using Stamp = std::array<std::int64_t, 4>;

  static Stamp stamp_of(const std::string& file);
  void run(const std::stop_token& stop);

  std::mutex mutex_;
  std::map<std::string, Stamp> stamps_;
  SaveDebouncer saves_;
  std::uint64_t clearings_ = 0;
  std::jthread thread_;
};

}  // namespace drover
