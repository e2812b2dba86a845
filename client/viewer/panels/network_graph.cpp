#include "client/viewer/panels/network_graph.h"

#include <fmt/format.h>

#include <numeric>

#include "client/viewer/panels/widgets.h"

namespace drover {

void NetworkGraph::observe(const ClientSession* session, Time now) {
  const double seconds = to_seconds(now - sampled_);
  if (seconds < 1. / kSamplesPerSecond) return;
  const bool playing = session != nullptr;
  const SessionCounters counters = playing ? session->counters() : SessionCounters{};
  if (counters.bytes_in < counted_.bytes_in) counted_ = {};
  const auto push = [](Series& series, double value) {
    // NOLINTNEXTLINE(modernize-use-ranges): that is C++23
    std::shift_left(series.begin(), series.end(), 1);
    series.back() = static_cast<float>(value);
  };
  push(round_trip_ms_, playing ? 1000 * session->epoch()->timeline.round_trip_s() : 0);
  push(delay_ms_, playing ? 1000 * session->epoch()->timeline.delay_s() : 0);
  push(snapshots_per_second_, static_cast<double>(counters.snapshots - counted_.snapshots) / seconds);
  push(kb_per_second_, static_cast<double>(counters.bytes_in - counted_.bytes_in) / seconds / 1000);
  samples_ = counted_.snapshots > 0 ? samples_ + 1 : 0;
  counted_ = counters;
  sampled_ = now;
}

float NetworkGraph::last_second(const Series& series) const {
  const auto count = static_cast<std::ptrdiff_t>(std::clamp<std::size_t>(samples_, 1, kSamplesPerSecond));
  return std::accumulate(series.end() - count, series.end(), 0.F) / static_cast<float>(count);
}

std::string NetworkGraph::summary(const ClientSession& session) const {
  return fmt::format("{}  ·  {:.0f} ms  ·  {:.0f} snapshots/s  ·  {:.1f} kB/s",
                     session.uses_udp() ? "UDP" : "WebSocket", round_trip_ms_.back(),
                     last_second(snapshots_per_second_), last_second(kb_per_second_));
}

void NetworkGraph::draw(const ClientSession& session) const {
  constexpr float kWidth = 240;
  const auto plot = [](const char* label, const Series& series, float value) {
    const float top = std::max(*std::ranges::max_element(series) * 1.2F, 1.F);
    reading(label, fmt::format("{:.1f}", value), {}, 0, kWidth);
    ImGui::PushID(label);
    ImGui::PlotLines("", series.data(), static_cast<int>(series.size()), 0, nullptr, 0, top, {kWidth, 36});
    ImGui::PopID();
  };
  plot("round trip, ms", round_trip_ms_, round_trip_ms_.back());
  plot("interpolation delay, ms", delay_ms_, delay_ms_.back());
  plot("snapshots a second", snapshots_per_second_, last_second(snapshots_per_second_));
  plot("received, kB/s", kb_per_second_, last_second(kb_per_second_));
  text(fmt::format("last {} s; {} corrections", kSamples / kSamplesPerSecond, session.counters().corrections),
       kFaintColor);
}

}  // namespace drover
