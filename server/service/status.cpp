#include "server/service/status.h"

#include <fmt/format.h>

#include "common/program/command_line.h"

namespace drover {
namespace {

constexpr Duration kWindow = std::chrono::seconds(10);
/// With no tick for this long the server is not healthy. That is three ticks at the slowest rate.
constexpr Duration kMaxTimeBetweenTicks = std::chrono::seconds(3);

double percentile(const std::vector<double>& sorted, double share) {
  return sorted.empty() ? 0
                        : sorted[static_cast<std::size_t>(std::ceil(share * static_cast<double>(sorted.size()))) - 1];
}

}  // namespace

void Status::record(const Tick& tick) {
  const double took_s = to_seconds(tick.took);
  const std::scoped_lock lock(mutex_);
  totals_.last = tick;
  totals_.late_ticks += tick.late ? 1 : 0;
  totals_.tick_time += tick.took;
  ++totals_.ticks_by_bound.at(std::ranges::lower_bound(kTickBoundsSeconds, took_s) - kTickBoundsSeconds.begin());
  recent_.push_back({tick.ended, took_s * 1000});
  while (tick.ended - recent_.front().ended >= kWindow) recent_.pop_front();
}

Status::Totals Status::totals() const {
  const std::scoped_lock lock(mutex_);
  return totals_;
}

bool Status::is_healthy(Time now) const {
  const std::scoped_lock lock(mutex_);
  return !recent_.empty() && now - recent_.back().ended < kMaxTimeBetweenTicks;
}

HttpResponse Status::health(Time now) const {
  return is_healthy(now) ? HttpResponse{200, "ok\n"} : HttpResponse{503, "the world is not ticking\n"};
}

HttpResponse Status::readiness(Time now) const {
  const Tick last = totals().last;
  if (last.draining) return {503, "draining\n"};
  return last.overloaded ? HttpResponse{503, "overloaded\n"} : health(now);
}

HttpResponse Status::report() const {
  std::unique_lock lock(mutex_);
  const Totals totals = totals_;
  std::vector<double> times(recent_.size());
  std::ranges::transform(recent_, times.begin(), &Timing::took_ms);
  lock.unlock();

  std::ranges::sort(times);
  const Tick& tick = totals.last;
  const ReplicationStatus& clients = tick.clients;
  return {.body = fmt::format(R"({{"version":"{}","tick":{},"tick_rate":{},"late_ticks":{},)"
                              R"("tick_ms":{{"p50":{:.3f},"p99":{:.3f},"max":{:.3f}}},"agents":{},"players":{},)"
                              R"("players_away":{},"spectators":{},"udp_clients":{},"refused_datagrams":{},)"
                              R"("paused":{},"recording":{},"overloaded":{},"draining":{}}})"
                              "\n",
                              version(), tick.game.tick, tick.game.tick_rate, totals.late_ticks, percentile(times, 0.5),
                              percentile(times, 0.99), percentile(times, 1), tick.game.agents, clients.players,
                              clients.away, clients.spectators, clients.on_udp, clients.refused_datagrams,
                              tick.game.paused, tick.game.recording, tick.overloaded, tick.draining),
          .content_type = "application/json"};
}

}  // namespace drover
