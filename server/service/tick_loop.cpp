#include "server/service/tick_loop.h"

#include <fmt/format.h>

#include <thread>

#include "common/data/error.h"
#include "common/jobs/thread_pool.h"

namespace drover {
namespace {

using enum LogLevel;

/// At a slow tick rate, clients are still answered this often.
constexpr Duration kMaxSleep = std::chrono::milliseconds(20);
constexpr Duration kWarningInterval = std::chrono::seconds(10);

Pacer pacer_for(const GameStatus& game, Time start) { return {game.tick_rate, game.snapshot_rate, start}; }

}  // namespace

TickLoop::TickLoop(const Parts& parts, const ServiceOptions& options)
    : parts_(parts), options_(options), pacer_(pacer_for(parts.game.status(), Clock::now())) {}

void TickLoop::run() {
  try {
    while (!parts_.shutdown.stop()) {
      std::this_thread::sleep_until(std::min(pacer_.due(), Clock::now() + kMaxSleep));
      iterate();
    }
  } catch (const Interrupted&) {
    parts_.log.write(kDebug, "a tick was cut short");
  }
  write_log_lines(Clock::now());
  parts_.log.write(kInfo, "stopping");
  ReplicationServer& replication = parts_.game.replication();
  replication.receive(parts_.server.take_inbound(), Clock::now());
  replication.shut_down(Clock::now());
  parts_.server.send(replication.take_outbound(Clock::now()));
}

void TickLoop::iterate() {
  ReplicationServer& replication = parts_.game.replication();
  const Time began = Clock::now();
  replication.receive(parts_.server.take_inbound(), began);
  parts_.commands.exchange(parts_.game, parts_.server);
  parts_.game.poll(began);
  std::optional<LoadShedder::Cost> cost;
  if (began >= pacer_.due()) cost = run_tick(began);
  const ReplicationStatus clients = replication.status();
  update_draining(clients);
  update_public_udp_port();
  replication.refuse_joins(reason_to_refuse_joins());
  parts_.server.send(replication.take_outbound(Clock::now()));
  write_log_lines(began);
  if (cost) finish_tick(began, *cost, clients);
}

LoadShedder::Cost TickLoop::run_tick(Time began) {
  // Ticks beyond the first only fill time that is spare, and so are no sign of overload.
  const Time spare_until = pacer_.due() + pacer_.period() * 3 / 4;
  std::optional<Time> first_tick_ended;
  parts_.game.advance(began, [&] {
    const Time now = Clock::now();
    if (!first_tick_ended) first_tick_ended = now;
    return now < spare_until;
  });
  const Time advanced = Clock::now();
  if (pacer_.snapshot_is_due()) {
    if (load_shedder_.decide_snapshot() == LoadShedder::Decision::kSend) {
      parts_.game.publish(pacer_.due());
    } else {
      ++shed_snapshots_;
    }
  }
  parts_.game.send_snapshots({Clock::now(), pacer_.ticks_to_next_snapshot(),
                              [until = pacer_.due() + pacer_.period() / 2] { return Clock::now() < until; }});
  return {.world = first_tick_ended.value_or(advanced) - began, .snapshots = Clock::now() - advanced};
}

void TickLoop::finish_tick(Time began, const LoadShedder::Cost& cost, const ReplicationStatus& clients) {
  const Time ended = Clock::now();
  if (options_.shed_load) {
    const bool changed = load_shedder_.record(cost, pacer_.period(), ended);
    if (changed) log_load();
  }
  const bool late = pacer_.finish_tick(ended);
  const Status::Tick tick{.game = parts_.game.status(),
                          .clients = clients,
                          .took = ended - began,
                          .late = late,
                          .ended = ended,
                          .overloaded = load_shedder_.is_overloaded(),
                          .draining = draining_,
                          .shed_snapshots = shed_snapshots_};

  parts_.status.record(tick);
  warn_of_trouble(tick);
  update_rates(tick.game, ended);
}

void TickLoop::update_rates(const GameStatus& game, Time now) {
  if (!pacer_.has_rates(game.tick_rate, game.snapshot_rate)) pacer_ = pacer_for(game, now);
}

void TickLoop::update_draining(const ReplicationStatus& clients) {
  const std::size_t present = clients.players + clients.spectators;
  parts_.shutdown.set_has_clients(present > 0);
  if (draining_ || !parts_.shutdown.is_draining()) return;
  draining_ = true;
  v1::Event notice;
  notice.mutable_message()->set_text("The server is shutting down.");
  parts_.game.replication().send_message(0, notice);
  parts_.log.write(kInfo, fmt::format("draining: {} clients may stay for {} s; a second signal ends that", present,
                                      to_seconds(parts_.shutdown.grace())));
}

void TickLoop::update_public_udp_port() {
  if (parts_.agones && options_.replication.public_udp_port == 0)
    parts_.game.replication().set_public_udp_port(parts_.agones->public_udp_port());
}

std::optional<Refusal> TickLoop::reason_to_refuse_joins() const {
  if (draining_ || (parts_.agones && parts_.agones->is_retired()))
    return Refusal{v1::GOODBYE_REASON_SHUTTING_DOWN, "the server is shutting down"};
  if (load_shedder_.is_overloaded())
    return Refusal{v1::GOODBYE_REASON_OVERLOADED, "the server is overloaded; try again soon"};
  return std::nullopt;
}

void TickLoop::log_load() {
  if (!load_shedder_.is_overloaded()) return parts_.log.write(kInfo, "no longer overloaded");
  const unsigned stride = load_shedder_.stride();
  parts_.log.write(kWarning, fmt::format("overloaded, at {:.0f}% of the time that ticks have: refusing joins{}",
                                         load_shedder_.load() * 100,
                                         stride > 1 ? fmt::format(", and sending 1 snapshot in {}", stride) : ""));
}

void TickLoop::write_log_lines(Time now) {
  for (const ClientLogLine& entry : parts_.game.replication().take_log_lines()) {
    const std::string who = entry.player != 0 ? fmt::format("player {}", entry.player) : "client";
    const std::string name = entry.name.empty() ? "" : fmt::format(" {}", in_quotes(entry.name));
    parts_.log.write(kInfo, fmt::format("{}{} at {} {}", who, name, entry.peer, entry.what), client_lines_, now);
  }
  for (const GameLogLine& entry : parts_.game.take_log_lines())
    parts_.log.write(entry.level, entry.line, game_lines_.at(static_cast<std::size_t>(entry.level)), now);
}

void TickLoop::warn_of_trouble(const Status::Tick& tick) {
  if (tick.ended < next_warning_) return;
  const auto warn = [&](const std::string& line) {
    parts_.log.write(kWarning, line);
    next_warning_ = tick.ended + kWarningInterval;
  };
  if (tick.ended - pacer_.due() >= Pacer::kMaxCatchUp)
    warn(fmt::format("falling behind the clock: tick {} took {:.1f} ms", tick.game.tick, to_seconds(tick.took) * 1000));
  const std::uint64_t failed = parts_.counters.total(RejectReason::kOutOfDescriptors);
  if (failed > failed_accepts_) warn("out of file descriptors, so new connections must wait; raise `ulimit -n`");
  failed_accepts_ = failed;
}

}  // namespace drover
