// Notices SIGINT and SIGTERM, for programs that stop at the next turn of a loop.
#pragma once

#include <atomic>
#include <csignal>

namespace drover {

/// Returns a flag that the first signal sets. Sending that signal again ends the process at once.
inline const std::atomic<bool>& watch_for_stop_signal() {
  static std::atomic<bool> stop = false;
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { stop = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  return stop;
}

}  // namespace drover
