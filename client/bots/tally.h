// What bots have counted over some stretch of time. Tallies of different threads and times add up.
#pragma once

#include <map>
#include <string>

#include "client/bots/histogram.h"
#include "client/sdk/client_session.h"

namespace drover {

struct Tally {
  std::size_t connected = 0;  ///< Bots that were welcomed for the first time.
  std::size_t dropped = 0;    ///< Sessions that ended without the bot's leaving.
  std::size_t resumed = 0;    ///< Times that a bot came back as the same player.
  std::size_t sessions = 0;
  std::size_t sessions_on_udp = 0;  ///< Sessions that were using UDP when they ended.
  std::size_t refused_as_full = 0;
  double bot_seconds = 0;  ///< Time in play, summed over the bots.
  std::uint64_t actions = 0;
  SessionCounters counters;
  Histogram input_latency;
  Histogram snapshot_gap;
  Histogram own_delay;                        ///< How late each pass over the bots began.
  std::map<std::string, std::size_t> errors;  ///< By cause.

  /// Adds what a session has counted since `before`.
  void add(const SessionCounters& now, const SessionCounters& before) {
    for (const auto counter :
         {&SessionCounters::snapshots, &SessionCounters::agent_states, &SessionCounters::deferred,
          &SessionCounters::snapshot_bytes, &SessionCounters::bytes_in, &SessionCounters::bytes_out,
          &SessionCounters::decode_errors, &SessionCounters::refused_datagrams, &SessionCounters::corrections,
          &SessionCounters::catches}) {
      counters.*counter += now.*counter - before.*counter;
    }
  }

  void add_error(const std::string& cause, std::size_t count = 1) {
    constexpr std::size_t kMaxCauses = 32;
    errors[errors.size() < kMaxCauses || errors.contains(cause) ? cause : "other causes"] += count;
  }

  void add(const Tally& more) {
    connected += more.connected;
    dropped += more.dropped;
    resumed += more.resumed;
    sessions += more.sessions;
    sessions_on_udp += more.sessions_on_udp;
    refused_as_full += more.refused_as_full;
    bot_seconds += more.bot_seconds;
    actions += more.actions;
    add(more.counters, {});
    input_latency.add(more.input_latency);
    snapshot_gap.add(more.snapshot_gap);
    own_delay.add(more.own_delay);
    for (const auto& [cause, count] : more.errors) add_error(cause, count);
  }
};

/// A tally's averages. Each is 0 if there is nothing to average.
struct Means {
  explicit Means(const Tally& tally)
      : snapshots_per_second(ratio(tally.counters.snapshots, tally.bot_seconds)),
        agents_per_snapshot(ratio(tally.counters.agent_states, tally.counters.snapshots)),
        deferred_per_snapshot(ratio(tally.counters.deferred, tally.counters.snapshots)),
        bits_per_update(ratio(8 * tally.counters.snapshot_bytes, tally.counters.agent_states)),
        down_kb_per_second(ratio(tally.counters.bytes_in, tally.bot_seconds) / 1000),
        up_kb_per_second(ratio(tally.counters.bytes_out, tally.bot_seconds) / 1000) {}

  template <typename Total, typename Count>
  static double ratio(Total total, Count count) {
    return count > 0 ? static_cast<double>(total) / static_cast<double>(count) : 0;
  }

  double snapshots_per_second;
  double agents_per_snapshot;
  double deferred_per_snapshot;
  double bits_per_update;
  double down_kb_per_second;
  double up_kb_per_second;
};

}  // namespace drover
