// Simulates latency, jitter, loss and duplication: for the viewer and the bots, and for tests in virtual time.
#pragma once

#include <algorithm>
#include <map>
#include <random>
#include <string>

#include "common/wire/protocol.h"

namespace drover {

/// Applies to each direction on its own.
struct Impairment {
  double latency_ms = 0;
  double jitter_ms = 0;  ///< Each packet's delay is uniform within the latency plus or minus this.
  double loss_percent = 0;
  double duplicate_percent = 0;

  friend bool operator==(const Impairment&, const Impairment&) = default;
};

class DelayLine {
 public:
  /// A stream never loses, repeats or reorders packets. As with TCP, a loss delays the stream by a round trip instead.
  enum class Carries : std::uint8_t { kDatagrams, kStream };

  DelayLine(const Impairment& impairment, Carries carries, std::uint32_t seed)
      : impairment_(impairment), carries_(carries), random_(seed) {}

  void set(const Impairment& impairment) { impairment_ = impairment; }

  void push(std::string bytes, Time now) {
    const bool lost = chance(impairment_.loss_percent);
    if (carries_ == Carries::kStream) {
      constexpr double kLossDetectionMs = 50;
      const Time arrival =
          arrival_of(now) + from_seconds(lost ? (2 * impairment_.latency_ms + kLossDetectionMs) / 1000 : 0);
      waiting_.emplace(waiting_.empty() ? arrival : std::max(arrival, waiting_.rbegin()->first), std::move(bytes));
    } else if (!lost) {
      if (chance(impairment_.duplicate_percent)) waiting_.emplace(arrival_of(now), bytes);
      waiting_.emplace(arrival_of(now), std::move(bytes));
    }
  }

  /// Hands `deliver` each packet that has arrived by `now`.
  template <typename Deliver>
  void pop(Time now, Deliver&& deliver) {
    while (!waiting_.empty() && waiting_.begin()->first <= now)
      deliver(std::move(waiting_.extract(waiting_.begin()).mapped()));
  }

 private:
  double draw() { return static_cast<double>(random_()) / 0x1p32; }
  bool chance(double percent) { return percent > 0 && draw() * 100 < percent; }
  Time arrival_of(Time now) {
    if (impairment_.latency_ms == 0 && impairment_.jitter_ms == 0) return now;
    return now + from_seconds(std::max(impairment_.latency_ms + impairment_.jitter_ms * (2 * draw() - 1), 0.) / 1000);
  }

  Impairment impairment_;
  Carries carries_;
  std::multimap<Time, std::string> waiting_;
  std::mt19937 random_;
};

/// The four channels between a client and its server: the WebSocket and UDP, each in both directions.
struct ImpairedPath {
  ImpairedPath(const Impairment& impairment, std::uint32_t seed)
      : stream_up(impairment, DelayLine::Carries::kStream, 4 * seed),
        stream_down(impairment, DelayLine::Carries::kStream, 4 * seed + 1),
        datagrams_up(impairment, DelayLine::Carries::kDatagrams, 4 * seed + 2),
        datagrams_down(impairment, DelayLine::Carries::kDatagrams, 4 * seed + 3) {}

  DelayLine stream_up;
  DelayLine stream_down;
  DelayLine datagrams_up;
  DelayLine datagrams_down;
};

}  // namespace drover
