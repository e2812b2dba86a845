// The script errors and the results of reloads that the server has sent to this admin.
#pragma once

#include <deque>

#include "client/viewer/notices.h"
#include "drover/v1/event.pb.h"

namespace drover {

class Diagnostics {
 public:
  struct Entry {
    std::string text;
    bool is_problem = false;
    std::uint64_t tick = 0;  ///< Of the latest time.
    std::size_t times = 1;
  };

  /// Also shows the diagnostic as a notice.
  void add(const v1::Event& event, Notices& notices) {
    constexpr std::size_t kMaxEntries = 100;
    Entry entry{event.diagnostic().text(), event.diagnostic().is_problem(), event.tick()};
    const auto earlier = std::ranges::find(entries_, entry.text, &Entry::text);
    if (earlier != entries_.end()) {
      // The server repeats its last few problems to each new session.
      if (entry.is_problem && earlier->tick == entry.tick) return;
      entry.times += earlier->times;
      entries_.erase(earlier);
    }
    notices.add(entry.text, entry.is_problem ? Notices::Tone::kBad : Notices::Tone::kGood);
    if (entries_.size() == kMaxEntries) entries_.pop_back();
    entries_.push_front(std::move(entry));
  }

  void clear() { entries_.clear(); }
  /// Newest first.
  [[nodiscard]] const std::deque<Entry>& all() const { return entries_; }

 private:
  std::deque<Entry> entries_;
};

}  // namespace drover
