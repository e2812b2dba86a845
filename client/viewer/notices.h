// Lines of text that show for a while and fade.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <string>

#include "common/text/utf8.h"

namespace drover {

class Notices {
 public:
  enum class Tone : std::uint8_t { kPlain, kGood, kBad };

  struct Notice {
    std::string text;
    Tone tone = Tone::kPlain;
    float seconds_left = 0;
  };

  /// A repeat renews the first, and the oldest gives way when there are many.
  void add(const std::string& text, Tone tone = Tone::kPlain) {
    constexpr std::size_t kMaxNotices = 4;
    constexpr std::size_t kMaxTextBytes = 400;
    constexpr float kLettersPerSecond = 20;
    const std::string shown(truncate_utf8(text, kMaxTextBytes));
    std::erase_if(notices_, [&](const Notice& notice) { return notice.text == shown; });
    if (notices_.size() == kMaxNotices) notices_.pop_front();
    notices_.push_back({shown, tone, 3 + static_cast<float>(shown.size()) / kLettersPerSecond});
  }

  void age(float seconds) {
    for (Notice& notice : notices_) notice.seconds_left -= seconds;
    std::erase_if(notices_, [](const Notice& notice) { return notice.seconds_left <= 0; });
  }

  /// Oldest first.
  [[nodiscard]] const std::deque<Notice>& all() const { return notices_; }

 private:
  std::deque<Notice> notices_;
};

}  // namespace drover
