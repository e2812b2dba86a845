#include "server/service/status.h"

#include <fmt/format.h>

#include "common/data/json_text.h"
#include "common/text/utf8.h"

#include "common/program/command_line.h"

namespace drover {
namespace {

constexpr Duration kWindow = std::chrono::seconds(10);
/// With no tick, or no pass of replication, for this long the server is not healthy. That is three ticks at the slowest
/// rate.
constexpr Duration kMaxTimeBetweenTicks = std::chrono::seconds(3);

double percentile(const std::vector<double>& sorted, double share) {
  return sorted.empty() ? 0
                        : sorted[static_cast<std::size_t>(std::ceil(share * static_cast<double>(sorted.size()))) - 1];
}

/// As JSON. It is null without a state file.
std::string describe_state(const GameStatus& game) {
  if (!game.checkpoints) return "null";
  const CheckpointStatus& status = *game.checkpoints;
  return fmt::format(
      R"({{"checkpoints":{},"checkpoint_failures":{},"checkpoint_error":{},"checkpoint_tick":{},"store_keys":{}}})",
      status.written, status.failures, to_json(status.error.empty() ? Data{} : Data{valid_utf8(status.error)}, "error"),
      status.tick, game.store_keys);
}

}  // namespace

void Status::record(const Tick& tick) {
  const double took_s = to_seconds(tick.took);
  const std::scoped_lock lock(mutex_);
  totals_.late_ticks += tick.late ? 1 : 0;
  totals_.tick_time += tick.took;
  ++totals_.ticks_by_bound.at(std::ranges::lower_bound(kTickBoundsSeconds, took_s) - kTickBoundsSeconds.begin());
  recent_.push_back({tick.ended, took_s * 1000});
  while (tick.ended - recent_.front().ended >= kWindow) recent_.pop_front();
}

void Status::record(GameStatus game) {
  const std::scoped_lock lock(mutex_);
  totals_.game = std::move(game);
}

void Status::record(const Clients& clients) {
  const std::scoped_lock lock(mutex_);
  totals_.clients = clients;
}

Status::Totals Status::totals() const {
  const std::scoped_lock lock(mutex_);
  return totals_;
}

bool Status::is_healthy(Time now) const {
  const std::scoped_lock lock(mutex_);
  return !recent_.empty() && now - std::min(recent_.back().ended, totals_.clients.updated) < kMaxTimeBetweenTicks;
}

HttpResponse Status::health(Time now) const {
  return is_healthy(now) ? HttpResponse{200, "ok\n"} : HttpResponse{503, "the world is not ticking\n"};
}

HttpResponse Status::readiness(Time now) const {
  const Clients last = totals().clients;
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
  const GameStatus& game = totals.game;
  const ReplicationStatus& clients = totals.clients.replication;
  const ByThread<double>& load = totals.clients.load;
  return {.body = fmt::format(
              R"({{"version":"{}","tick":{},"tick_rate":{},"snapshot_rate":{},"late_ticks":{},)"
              R"("tick_ms":{{"p50":{:.3f},"p99":{:.3f},"max":{:.3f},"total":{:.3f}}},)"
              R"("load":{{"world":{:.3f},"replication":{:.3f},"sockets":{:.3f}}},"agents":{},"players":{},)"
              R"("players_away":{},"spectators":{},"waiting":{},"udp_clients":{},"refused_datagrams":{},)"
              R"("paused":{},"recording":{},"overloaded":{},"draining":{},"state":{}}})"
              "\n",
              version(), game.tick, game.tick_rate, game.snapshot_rate, totals.late_ticks, percentile(times, 0.5),
              percentile(times, 0.99), percentile(times, 1), to_seconds(totals.tick_time) * 1000, load.world,
              load.replication, load.sockets, game.agents, clients.players, clients.away, clients.spectators,
              clients.waiting, clients.on_udp, clients.refused_datagrams, game.paused, game.recording,
              totals.clients.overloaded, totals.clients.draining, describe_state(game)),
          .content_type = "application/json"};
}

}  // namespace drover
