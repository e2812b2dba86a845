// Sends one client the states and values of the agents in its view, and after that only their changes.
#pragma once

#include "drover/v1/details.pb.h"
#include "server/replication/history.h"
#include "server/replication/token_bucket.h"

namespace drover {

class DetailsEncoder {
 public:
  DetailsEncoder(double bytes_per_second, Time now) : budget_(bytes_per_second, bytes_per_second, now) {}

  /// Writes what has changed as of the newest frame, and returns whether anything has. Agents that the budget has no
  /// room for wait for a later frame, in round-robin order. The client's own player never waits.
  bool write(const History& history, const View& view, Time now, v1::Details& out);

 private:
  struct Tracked {
    std::uint32_t slot = 0;
    std::uint32_t id = 0;
    std::uint32_t revision = 0;  ///< The last that was sent, or 0.
  };

  void update_tracked(const History& history, const View& view, v1::Details& out);

  TokenBucket budget_;
  std::vector<Tracked> tracked_;
  std::size_t next_ = 0;  ///< The index in `tracked_` at which the budget last ran out.
  std::vector<float> world_values_;
};

}  // namespace drover
