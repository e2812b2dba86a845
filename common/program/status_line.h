// One line of progress that redraws itself, shown only when standard error is a terminal.
#pragma once

#include <chrono>
#include <string>

namespace drover {

class StatusLine {
 public:
  StatusLine();
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { clear(); }

  /// Whether it is time to draw again. Always false if standard error is not a terminal.
  [[nodiscard]] bool due() const { return on_terminal_ && std::chrono::steady_clock::now() >= next_draw_; }
  /// A bar filled to `share`, from 0 to 1, and then `text`.
  void draw(double share, const std::string& text);
  void clear();

 private:
  bool on_terminal_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace drover
