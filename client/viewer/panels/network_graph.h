// Graphs of the connection's recent round trip, delay, snapshot rate and bandwidth.
#pragma once

#include <array>

#include "client/sdk/client_session.h"

namespace drover {

class NetworkGraph {
 public:
  /// Samples the session's counters; call it every frame, with null while there is none.
  void observe(const ClientSession* session, Time now);

  /// One line.
  [[nodiscard]] std::string summary(const ClientSession& session) const;
  void draw(const ClientSession& session) const;

 private:
  static constexpr std::size_t kSamples = 120;
  static constexpr std::size_t kSamplesPerSecond = 4;

  /// Oldest first.
  using Series = std::array<float, kSamples>;

  [[nodiscard]] float last_second(const Series& series) const;

  Series round_trip_ms_{};
  Series delay_ms_{};
  Series snapshots_per_second_{};
  Series kb_per_second_{};
  std::size_t samples_ = 0;
  SessionCounters counted_;
  Time sampled_;
};

}  // namespace drover
