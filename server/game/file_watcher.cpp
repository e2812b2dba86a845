#include "server/game/file_watcher.h"

#include <sys/stat.h>

namespace drover {

FileWatcher::FileWatcher() : thread_([this](const std::stop_token& stop) { run(stop); }) {}

// Stamps are polled, because inotify does not cross a container's mounts, and loses track of a file that an editor
// saves by renaming.
FileWatcher::Stamp FileWatcher::stamp_of(const std::string& file) {
  struct stat info{};
  if (stat(file.c_str(), &info) != 0 || !S_ISREG(info.st_mode)) return {};
  return {info.st_mtim.tv_sec, info.st_mtim.tv_nsec, info.st_size, static_cast<std::int64_t>(info.st_ino)};
}

void FileWatcher::clear() {
  const std::scoped_lock lock(mutex_);
  stamps_.clear();
  saves_ = {};
  ++clearings_;
}

void FileWatcher::add(const std::string& file) {
  const Stamp stamp = stamp_of(file);
  const std::scoped_lock lock(mutex_);
  stamps_.emplace(file, stamp);
}

bool FileWatcher::watches(const std::string& file) {
  const std::scoped_lock lock(mutex_);
  return stamps_.contains(file);
}

std::set<std::string> FileWatcher::take_changes() {
  const std::scoped_lock lock(mutex_);
  return saves_.take(Clock::now());
}

void FileWatcher::run(const std::stop_token& stop) {
  constexpr Duration kPollInterval = std::chrono::milliseconds(100);
  std::condition_variable_any sleeper;
  std::unique_lock lock(mutex_);
  while (!sleeper.wait_for(lock, stop, kPollInterval, [&] { return stop.stop_requested(); })) {
    std::map<std::string, Stamp> fresh = stamps_;
    const std::uint64_t clearings = clearings_;
    lock.unlock();
    for (auto& [file, stamp] : fresh) stamp = stamp_of(file);
    lock.lock();
    if (clearings != clearings_) continue;

    for (const auto& [file, stamp] : fresh) {
      if (stamps_[file] == stamp) continue;
      stamps_[file] = stamp;
      saves_.on_change(file, Clock::now());
    }
  }
}

}  // namespace drover
