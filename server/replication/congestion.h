// A client's byte budget, which shrinks when its path is congested and recovers when it is not.
#pragma once

#include <optional>
#include <utility>

#include "server/replication/token_bucket.h"

namespace drover {

/// Takes a queue that builds up, or heavy loss, for congestion. The light, random loss of a radio link is not.
class Congestion {
 public:
  Congestion(double most_bytes_per_second, std::uint32_t snapshot_rate, Time now);

  /// The bytes that may be sent now.
  double allowance(Time now);
  void on_sent(std::size_t bytes) { bucket_.spend(static_cast<double>(bytes)); }
  void on_round_trip(Duration round_trip);
  /// The fate of one frame's parts.
  void on_outcome(unsigned delivered, unsigned lost);
  /// The client has moved to another transport, whose delays may be quite different.
  void on_new_path() { least_round_trip_.reset(); }

  struct Fates {
    std::uint64_t delivered = 0;
    std::uint64_t lost = 0;
  };
  /// Of the parts judged since the last call.
  Fates take_fates() { return std::exchange(fates_, {}); }

  [[nodiscard]] double bytes_per_second() const { return rate_; }
  /// How long a part may go unacknowledged before it counts as lost.
  [[nodiscard]] Duration patience() const { return 2 * round_trip_ + std::chrono::milliseconds(200); }

 private:
  void review(Time now);

  double most_;
  double rate_;
  double burst_s_;
  TokenBucket bucket_;
  Fates fates_;
  Duration round_trip_ = std::chrono::milliseconds(500);  ///< Smoothed.
  std::optional<Duration> least_round_trip_;

  // Since the last review.
  Time reviewed_;
  std::optional<Duration> recent_least_;
  unsigned delivered_ = 0;
  unsigned lost_ = 0;
};

}  // namespace drover
