// What one client has been told of states and values, so that it is sent only what changes.
#pragma once

#include "drover/v1/details.pb.h"
#include "server/replication/history.h"
#include "server/replication/token_bucket.h"

namespace drover {

class DetailsEncoder {
 public:
  DetailsEncoder(double bytes_per_second, Time now) : budget_(bytes_per_second, bytes_per_second, now) {}

  /// Writes what is news in the newest frame, and returns whether there is any. What the budget has no room for waits
  /// its turn, unless it is of the viewer's own player.
  bool write(const History& history, const View& view, Time now, v1::Details& out);

 private:
  struct Told {
    std::uint32_t slot = 0;
    std::uint32_t id = 0;
    std::uint32_t revision = 0;  ///< 0 until it has been.
  };

  void follow_view(const History& history, const View& view, v1::Details& out);

  TokenBucket budget_;
  std::vector<Told> told_;
  std::size_t next_ = 0;  ///< Where the budget last ran out.
  std::vector<float> world_values_;
};

}  // namespace drover
