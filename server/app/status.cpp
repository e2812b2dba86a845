#include "server/app/status.h"

#include <fmt/format.h>

#include "common/program/command_line.h"

namespace drover {
namespace {

constexpr std::int64_t kWindowSeconds = 10;
/// With no tick for this long the server is not healthy. It is three ticks at the slowest rate.
constexpr Duration kLongestSilence = std::chrono::seconds(3);

float percentile(const std::vector<float>& sorted, double share) {
  return sorted.empty() ? 0
                        : sorted[static_cast<std::size_t>(std::ceil(share * static_cast<double>(sorted.size()))) - 1];
}

}  // namespace

Status::Status(std::int64_t tick_rate) : tick_rate_(tick_rate), recent_ms_(kWindowSeconds * tick_rate) {}

void Status::record(const Tick& tick) {
  const std::scoped_lock lock(mutex_);
  last_ = tick;
  late_ticks_ += tick.late ? 1 : 0;
  recent_ms_[recorded_++ % recent_ms_.size()] = static_cast<float>(to_seconds(tick.took) * 1000);
}

HttpResponse Status::answer(const HttpRequest& request, Time now) const {
  if (request.path != "/healthz" && request.path != "/v1/status") {
    return {404, "no such route; this server has /healthz, /v1/status, and the WebSocket /v1/play\n"};
  }
  if (request.method != "GET" && request.method != "HEAD") return {405, "use GET\n"};
  return request.path == "/healthz" ? health(now) : report();
}

HttpResponse Status::health(Time now) const {
  const std::scoped_lock lock(mutex_);
  return recorded_ > 0 && now - last_.ended < kLongestSilence ? HttpResponse{200, "ok\n"}
                                                              : HttpResponse{503, "the world is not ticking\n"};
}

HttpResponse Status::report() const {
  std::unique_lock lock(mutex_);
  const Tick tick = last_;
  const std::uint64_t late_ticks = late_ticks_;
  std::vector<float> times = recent_ms_;
  times.resize(std::min(recorded_, times.size()));
  lock.unlock();

  std::ranges::sort(times);
  const HubStatus& clients = tick.clients;
  return {
      .body = fmt::format(
          R"({{"version":"{}","tick":{},"tick_rate":{},"late_ticks":{},"tick_ms":{{"p50":{:.3f},"p99":{:.3f},"max":{:.3f}}},)"
          R"("agents":{},"players":{},"players_away":{},"spectators":{},"udp_clients":{},"refused_datagrams":{}}})"
          "\n",
          version(), tick.number, tick_rate_, late_ticks, percentile(times, 0.5), percentile(times, 0.99),
          percentile(times, 1), tick.agents, clients.players, clients.away, clients.spectators, clients.on_udp,
          clients.refused_datagrams),
      .content_type = "application/json"};
}

}  // namespace drover
