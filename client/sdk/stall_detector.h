// Notices that the server has stopped taking a client's inputs, whichever direction of the link has failed.
#pragma once

#include <algorithm>

#include "common/wire/protocol.h"

namespace drover {

class StallDetector {
 public:
  /// Starts at a Welcome. The first input gets longer, since the round trip is not known yet.
  StallDetector(std::uint32_t snapshot_rate, Time now)
      : patience_(from_seconds(std::max(1., 1.5 / snapshot_rate))),
        progressed_(now + std::chrono::milliseconds(1500)),
        answered_(now) {}

  void on_input_sent(Time now) { waiting_since_ = std::min(waiting_since_, now); }
  /// A snapshot has acknowledged another input.
  void on_progress(Time now, bool has_more_pending) {
    progressed_ = answered_ = now;
    waiting_since_ = has_more_pending ? now : Time::max();
  }
  void on_pong(Time now) { answered_ = now; }

  [[nodiscard]] bool is_stalled(Time now) const { return now - patience_ > std::max(progressed_, waiting_since_); }
  /// When a message last made the round trip. A server whose world is slow still answers pings.
  [[nodiscard]] Time last_answered() const { return answered_; }

 private:
  Duration patience_;
  Time progressed_;
  Time answered_;
  Time waiting_since_ = Time::max();
};

}  // namespace drover
