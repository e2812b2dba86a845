// Runs a game against the real clock, and connects it to the sockets.
#pragma once

#include "server/net/server.h"
#include "server/service/http_command_queue.h"
#include "server/service/load_shedder.h"
#include "server/service/options.h"
#include "server/service/pacer.h"
#include "server/service/shutdown.h"
#include "server/service/status.h"

namespace drover {

/// The loop wakes when a tick is due, and at least every 20 ms. Each iteration:
///
/// 1. hands the game what has arrived from sockets and HTTP, and lets it carry out commands;
/// 2. if a tick is due, advances the game, captures a frame if a snapshot is due, and writes snapshots;
/// 3. decides whether to admit new clients, and hands the sockets what is to be sent;
/// 4. after a tick, records its cost for the load shedder and the status, and moves the deadline on by one period.
///
/// Only this thread touches the game, and it never waits for a socket, a disk or the log. A tick that overruns delays
/// the next but never lengthens its time step. Optional work has deadlines within the period: snapshots beyond the
/// tick's share stop at half of it, and the extra ticks of a fast or stepping game at three quarters.
class TickLoop {
 public:
  struct Parts {
    GameSource& game;
    Server& server;
    HttpCommandQueue& commands;
    Status& status;
    const NetCounters& counters;
    Shutdown& shutdown;
    Log& log;
    const std::optional<Agones>& agones;
  };

  TickLoop(const Parts& parts, const ServiceOptions& options);

  /// Runs until a signal stops the server, and then sends every client a Goodbye.
  void run();

 private:
  void iterate();
  LoadShedder::Cost run_tick(Time began);
  void finish_tick(Time began, const LoadShedder::Cost& cost, const ReplicationStatus& clients);
  void update_rates(const GameStatus& game, Time now);
  void update_draining(const ReplicationStatus& clients);
  void update_public_udp_port();
  [[nodiscard]] std::optional<Refusal> reason_to_refuse_joins() const;
  void log_load();
  void write_log_lines(Time now);
  void warn_of_trouble(const Status::Tick& tick);

  Parts parts_;
  const ServiceOptions& options_;
  Pacer pacer_;
  LoadShedder load_shedder_;
  bool draining_ = false;
  std::uint64_t shed_snapshots_ = 0;
  std::uint64_t failed_accepts_ = 0;
  Time next_warning_;
  // Each source and level has a limit of its own, so that a flood from one source cannot hide the lines of another.
  Log::Limit client_lines_;
  std::array<Log::Limit, kLogLevels> game_lines_;
};

}  // namespace drover
