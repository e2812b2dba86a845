// What the tick thread publishes about itself, and the HTTP routes that read it.
#pragma once

#include <mutex>
#include <vector>

#include "server/net/server.h"
#include "server/replication/hub.h"

namespace drover {

class Status {
 public:
  explicit Status(std::int64_t tick_rate);

  struct Tick {
    std::uint64_t number = 0;
    std::size_t agents = 0;
    HubStatus clients;
    Duration took{};
    bool late = false;
    Time ended;
  };
  void record(const Tick& tick);

  /// Safe on any thread.
  [[nodiscard]] HttpResponse answer(const HttpRequest& request, Time now) const;

 private:
  [[nodiscard]] HttpResponse health(Time now) const;
  [[nodiscard]] HttpResponse report() const;

  std::int64_t tick_rate_;
  mutable std::mutex mutex_;
  Tick last_;
  std::uint64_t late_ticks_ = 0;
  std::vector<float> recent_ms_;  ///< A ring of the last ten seconds' ticks.
  std::size_t recorded_ = 0;
};

}  // namespace drover
