// The tick loop, which joins the game to the clock and the sockets.
#include <fmt/format.h>

#include <thread>

#include "common/program/command_line.h"
#include "common/program/exit_status.h"
#include "common/program/file_limit.h"
#include "common/program/stop_signal.h"
#include "server/app/game.h"
#include "server/app/log.h"
#include "server/app/pacer.h"
#include "server/app/status.h"
#include "server/app/subcommands.h"
#include "server/app/workers.h"

#include "server/sim/definition/problem.h"

namespace drover {
namespace {

/// At a slow tick rate, clients are still answered this often.
constexpr Duration kLongestSleep = std::chrono::milliseconds(20);
/// Sockets beyond the clients' own: HTTP requests, and handshakes under way.
constexpr std::size_t kSpareConnections = 1024;

class TickLoop {
 public:
  TickLoop(Game& game, Server& server, Status& status, Log& log)
      : game_(game),
        server_(server),
        status_(status),
        log_(log),
        pacer_(game.world().definition().world.tick_rate, game.world().definition().world.snapshots_per_second(),
               Clock::now()) {}

  void run(const std::atomic<bool>& stop) {
    try {
      while (!stop) {
        std::this_thread::sleep_until(std::min(pacer_.due(), Clock::now() + kLongestSleep));
        turn();
      }
    } catch (const Interrupted&) {
      log_.write(Log::Level::kDebug, "a tick was cut short");
    }
    log_.write(Log::Level::kInfo, "stopping");
    game_.hub().receive(server_.take_inbound(), Clock::now());
    game_.hub().shut_down(Clock::now());
    server_.send(game_.hub().take_outbound(Clock::now()));
  }

 private:
  void turn() {
    const Time began = Clock::now();
    const bool ticking = began >= pacer_.due();
    game_.hub().receive(server_.take_inbound(), began);
    if (ticking) game_.step(began);
    if (ticking && pacer_.snapshot_is_due()) game_.publish(pacer_.due(), Clock::now());
    server_.send(game_.hub().take_outbound(Clock::now()));
    log_clients(began);
    if (ticking) finish_tick(began);
  }

  void finish_tick(Time began) {
    const World& world = game_.world();
    log_events(began);
    const Time ended = Clock::now();
    const bool late = pacer_.finish_tick(ended);
    status_.record({world.tick(), world.agents().size(), game_.hub().status(), ended - began, late, ended});
    if (ended - pacer_.due() < Pacer::kMostCatchUp || ended < next_warning_) return;
    log_.write(Log::Level::kWarning, fmt::format("falling behind the clock: tick {} took {:.1f} ms", world.tick(),
                                                 to_seconds(ended - began) * 1000));
    next_warning_ = ended + std::chrono::seconds(10);
  }

  void log_clients(Time now) {
    for (const HubNote& note : game_.hub().take_notes()) {
      const std::string who = note.player != 0 ? fmt::format("player {}", note.player) : "client";
      const std::string name = note.name.empty() ? "" : fmt::format(" {}", in_quotes(note.name));
      log_.write_limited(Log::Level::kInfo, fmt::format("{}{} at {} {}", who, name, note.peer, note.what), now);
    }
  }

  void log_events(Time now) {
    if (!log_.shows(Log::Level::kDebug)) return;
    for (const Event& event : game_.events()) {
      if (const auto* stuck = std::get_if<Stuck>(&event)) {
        log_.write_limited(Log::Level::kDebug,
                           fmt::format("agent {} is stuck at {}", stuck->agent, to_text(stuck->position)), now);
      } else if (const auto* lost = std::get_if<Unreachable>(&event)) {
        log_.write_limited(Log::Level::kDebug,
                           fmt::format("agent {} cannot reach {}", lost->agent, to_text(lost->destination)), now);
      }
    }
  }

  Game& game_;
  Server& server_;
  Status& status_;
  Log& log_;
  Pacer pacer_;
  Time next_warning_;
};

/// Fills in the settings that both layers need and the user gives once.
void reconcile(ServeOptions& options) {
  options.replication.udp = options.net.udp;
  options.replication.max_message_bytes = options.net.max_message_bytes;
  options.net.handshake_timeout = options.replication.hello_timeout;
  options.net.max_connections = options.replication.max_clients + kSpareConnections;
}

}  // namespace

int serve(ServeOptions options) {
  reconcile(options);
  const std::atomic<bool>& stop = watch_for_stop_signal();
  const Execution execution{.parallel_for = make_parallel_for(static_cast<int>(options.threads), stop)};
  Game game(open_scenario(options.scenario, execution), options.replication, execution);
  const std::int64_t tick_rate = game.world().definition().world.tick_rate;

  Log log(options.log_level);
  if (const std::uint64_t files = raise_file_limit(); files < options.replication.max_clients) {
    log.write(Log::Level::kWarning,
              fmt::format("only {} files may be open, fewer than --max-clients; raise `ulimit -n`", files));
  }
  Status status(tick_rate);
  Server server(options.net, [&status](const HttpRequest& request) { return status.answer(request, Clock::now()); });
  log.write(Log::Level::kInfo,
            fmt::format("drover {} is serving {}: {} agents at {} Hz on {} threads", version(),
                        in_quotes(options.scenario), game.world().agents().size(), tick_rate, options.threads));
  log.write(Log::Level::kInfo, fmt::format("listening on ws://{}{}{}", server.address(), kPlayPath,
                                           options.net.udp ? ", and for UDP" : ""));
  TickLoop(game, server, status, log).run(stop);
  return kExitSuccess;
}

}  // namespace drover
