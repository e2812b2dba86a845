// What a load test has measured.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "client/bots/histogram.h"
#include "client/sdk/client_session.h"

namespace drover {

/// From the server's /v1/status.
struct ServerFigures {
  double ticks_per_second = 0;  ///< Over the run.
  double late_tick_percent = 0;
  double tick_p50_ms = 0;  ///< Over the run's last ten seconds.
  double tick_p99_ms = 0;
};

struct LoadTestResults {
  std::size_t bots = 0;
  std::size_t connected = 0;  ///< Bots that were welcomed at least once.
  std::size_t dropped = 0;    ///< Sessions that ended without the bot's leaving.
  std::size_t sessions = 0;
  std::size_t sessions_on_udp = 0;  ///< Sessions that were using UDP when they ended.
  double seconds = 0;
  double bot_seconds = 0;  ///< Time in play, summed over the bots.
  std::uint64_t actions = 0;
  SessionCounters counters;
  Histogram input_latency;
  Histogram snapshot_gap;
  std::map<std::string, std::size_t> errors;  ///< By cause.
  double cpu_share = 0;                       ///< The fraction of one core that the tester used. It has one thread.
  Histogram own_delay;                        ///< How late each pass over the bots began.
  std::optional<ServerFigures> server;

  void add(const SessionCounters& more) {
    for (const auto counter :
         {&SessionCounters::snapshots, &SessionCounters::agent_states, &SessionCounters::deferred,
          &SessionCounters::snapshot_bytes, &SessionCounters::bytes_in, &SessionCounters::bytes_out,
          &SessionCounters::decode_errors, &SessionCounters::refused_datagrams, &SessionCounters::corrections,
          &SessionCounters::catches}) {
      counters.*counter += more.*counter;
    }
  }
};

}  // namespace drover
