#include "server/game/watcher.h"

#include <sys/stat.h>
#include <algorithm>
#include <array>
#include <map>

namespace drover {
namespace {

constexpr auto kInterval = std::chrono::milliseconds(100);

/// Polling, since change notices do not cross a container's mounts, and editors save by renaming. Zeros if it is gone.
using Stamp = std::array<std::int64_t, 4>;

Stamp stamp_of(const std::string& file) {
  struct stat facts{};
  if (stat(file.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode)) return {};
  return {facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec, facts.st_size, static_cast<std::int64_t>(facts.st_ino)};
}

}  // namespace

Watcher::Watcher() : thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Watcher::watch(std::vector<std::string> files) {
  const std::scoped_lock lock(mutex_);
  files_ = std::move(files);
  wake_.notify_one();
}

void Watcher::run(const std::stop_token& stop) {
  std::map<std::string, Stamp> stamps;
  bool stirred = false;
  while (!stop.stop_requested()) {
    std::vector<std::string> files;
    {
      std::unique_lock lock(mutex_);
      wake_.wait_for(lock, stop, kInterval, [&] { return stamps.empty() && !files_.empty(); });
      files = files_;
    }
    std::map<std::string, Stamp> fresh;
    bool moving = false;
    for (const std::string& file : files) {
      const Stamp stamp = fresh[file] = stamp_of(file);
      moving |= stamps.contains(file) && stamps[file] != stamp;
    }
    stamps = std::move(fresh);
    if (stirred && !moving) changed_ = true;
    stirred = moving;
  }
}

}  // namespace drover
