// Joins a show to the clock and the sockets.
#pragma once

#include "server/net/server.h"
#include "server/service/http_command_queue.h"
#include "server/service/load_shedder.h"
#include "server/service/options.h"
#include "server/service/pacer.h"
#include "server/service/shutdown.h"
#include "server/service/status.h"

namespace drover {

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

  /// Until it is time to stop. Then it says goodbye to everyone.
  void run();

 private:
  void turn();
  LoadShedder::Cost beat(Time began);
  void finish_beat(Time began, const LoadShedder::Cost& cost, const ReplicationStatus& clients);
  void follow_rates(const GameStatus& game, Time now);
  void follow_shutdown(const ReplicationStatus& clients);
  void follow_agones();
  [[nodiscard]] std::optional<Refusal> reason_to_refuse_joins() const;
  void announce_load();
  void log_notes(Time now);
  void warn_of_trouble(const Status::Tick& tick);

  Parts parts_;
  const ServiceOptions& options_;
  Pacer pacer_;
  LoadShedder load_shedder_;
  bool draining_ = false;
  std::uint64_t shed_snapshots_ = 0;
  std::uint64_t failed_accepts_ = 0;
  Time next_warning_;
  // Each source and level has a limit of its own, so that a flood of one cannot hide a line of another.
  Log::Limit client_lines_;
  std::array<Log::Limit, kLogLevels> game_lines_;
};

}  // namespace drover
