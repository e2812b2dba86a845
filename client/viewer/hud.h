// The text and graphs over the world.
#pragma once

#include <array>

#include "client/sdk/client.h"

namespace drover {

class Hud {
 public:
  /// Samples the session's counters; call it every frame.
  void observe(const Client& client, Time now);
  void draw(const Client& client, const Endpoint& server, std::span<const AgentView> agents) const;

  void toggle_graph() { show_graph_ = !show_graph_; }
  void toggle_panels() { show_panels_ = !show_panels_; }

 private:
  static constexpr std::size_t kSamples = 120;
  static constexpr std::size_t kSamplesPerSecond = 4;

  /// Oldest first.
  using Series = std::array<float, kSamples>;

  void draw_status(const ClientSession& session, std::size_t agents) const;
  void draw_graph(const ClientSession& session) const;
  [[nodiscard]] float last_second(const Series& series) const;

  bool show_graph_ = false;
  bool show_panels_ = true;
  Series round_trip_ms_{};
  Series delay_ms_{};
  Series snapshots_per_second_{};
  Series kb_per_second_{};
  std::size_t samples_ = 0;
  SessionCounters counted_;
  Time sampled_;
};

/// One line on the connection, for the window's title and the log.
std::string describe(const Client& client, const Endpoint& server);

}  // namespace drover
