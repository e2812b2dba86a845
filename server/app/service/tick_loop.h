// Joins a show to the clock and the sockets.
#pragma once

#include "server/app/pacer.h"
#include "server/app/serve.h"
#include "server/app/service/command_desk.h"
#include "server/app/service/governor.h"
#include "server/app/service/shutdown.h"
#include "server/app/status.h"
#include "server/net/server.h"

namespace drover {

class TickLoop {
 public:
  struct Parts {
    Show& show;
    Server& server;
    CommandDesk& desk;
    Status& status;
    const NetCounters& counters;
    Shutdown& shutdown;
    Log& log;
    const std::optional<Agones>& agones;
  };

  TickLoop(const Parts& parts, const ServeOptions& options);

  /// Until it is time to stop. Then it says goodbye to everyone.
  void run();

 private:
  void turn();
  Governor::Cost beat(Time began);
  void finish_beat(Time began, const Governor::Cost& cost, const HubStatus& clients);
  void follow_rates(const ShowStatus& show, Time now);
  void follow_shutdown(const HubStatus& clients);
  void follow_agones();
  [[nodiscard]] std::optional<Refusal> reason_to_refuse_joins() const;
  void announce_load();
  void log_notes(Time now);
  void warn_of_trouble(const Status::Tick& tick);

  Parts parts_;
  const ServeOptions& options_;
  Pacer pacer_;
  Governor governor_;
  bool draining_ = false;
  std::uint64_t shed_snapshots_ = 0;
  std::uint64_t failed_accepts_ = 0;
  Time next_warning_;
  // Each source and level has a limit of its own, so that a flood of one cannot hide a line of another.
  Log::Limit client_lines_;
  std::array<Log::Limit, Log::kLevels> show_lines_;
};

}  // namespace drover
