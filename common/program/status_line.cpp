#include "common/program/status_line.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>

namespace drover {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

StatusLine::StatusLine() : on_terminal_(isatty(STDERR_FILENO) != 0) {}

void StatusLine::draw(double share, const std::string& text) {
  constexpr std::size_t kBarWidth = 20;
  const auto filled = static_cast<std::size_t>(std::clamp(share, 0., 1.) * kBarWidth);
  std::string line = "[";
  line.append(filled, '#').append(kBarWidth - filled, '-').append("] ").append(text);
  std::cerr << kEraseLine + line.substr(0, terminal_width() - 1) << std::flush;
  drawn_ = true;
  next_draw_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
}

void StatusLine::clear() {
  if (drawn_) std::cerr << kEraseLine << std::flush;
  drawn_ = false;
}

}  // namespace drover
