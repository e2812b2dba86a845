#include "server/game/file_watcher.h"

#include <sys/stat.h>
#include <algorithm>
#include <array>
#include <map>

namespace drover {
namespace {

constexpr auto kPollInterval = std::chrono::milliseconds(100);

/// A file's modification time, size and inode, or zeros if the file is gone. Stamps are polled, because inotify does
/// not cross a container's mounts, and loses track of a file that an editor saves by renaming.
using Stamp = std::array<std::int64_t, 4>;

Stamp stamp_of(const std::string& file) {
  struct stat info{};
  if (stat(file.c_str(), &info) != 0 || !S_ISREG(info.st_mode)) return {};
  return {info.st_mtim.tv_sec, info.st_mtim.tv_nsec, info.st_size, static_cast<std::int64_t>(info.st_ino)};
}

}  // namespace

FileWatcher::FileWatcher() : thread_([this](const std::stop_token& stop) { run(stop); }) {}

void FileWatcher::watch(std::vector<std::string> files) {
  const std::scoped_lock lock(mutex_);
  files_ = std::move(files);
  wake_.notify_one();
}

void FileWatcher::run(const std::stop_token& stop) {
  std::map<std::string, Stamp> stamps;
  bool was_changing = false;
  while (!stop.stop_requested()) {
    std::vector<std::string> files;
    {
      std::unique_lock lock(mutex_);
      wake_.wait_for(lock, stop, kPollInterval, [&] { return stamps.empty() && !files_.empty(); });
      files = files_;
    }
    std::map<std::string, Stamp> fresh;
    bool is_changing = false;
    for (const std::string& file : files) {
      const Stamp stamp = stamp_of(file);
      fresh[file] = stamp;
      is_changing |= stamps.contains(file) && stamps[file] != stamp;
    }
    stamps = std::move(fresh);
    if (was_changing && !is_changing) changed_ = true;
    was_changing = is_changing;
  }
}

}  // namespace drover
