// Decides which frame is sent next, and to whom.
#pragma once

#include "server/replication/session_table.h"

namespace drover {

/// Snapshots go out in rounds. A round sends one frame to every client, a few clients at a time, so that its caller can
/// read inputs in between. A round is always finished, and the next takes the newest frame. So when rounds take longer
/// than frames, every client gets the same lower rate, each round costs no more than before, and no backlog builds up.
class SnapshotScheduler {
 public:
  SnapshotScheduler(EpochContext& context, SessionTable& table) : context_(context), table_(table) {}

  void on_frame(std::shared_ptr<const Frame> frame);
  /// Drops all frames, since a new world has begun.
  void clear();

  /// Sends up to `max_clients` snapshots, and begins a round first if none is under way.
  void send(std::size_t max_clients, Time now, const ParallelFor& parallel_for, Outbound& out);

  /// While a round is under way, it holds pointers to connections, so the table must not be swept.
  [[nodiscard]] bool is_in_round() const { return served_ < round_.size(); }
  [[nodiscard]] bool has_work() const { return is_in_round() || next_frame_; }
  // These two count from the server's start.
  [[nodiscard]] std::uint64_t skipped_frames() const { return skipped_frames_; }
  [[nodiscard]] const CongestionControl::PartCounts& part_counts() const { return part_counts_; }

 private:
  struct Recipient {
    int band = 0;
    float x = 0;
    ConnectionId id = 0;
    Connection* client = nullptr;
  };

  void begin_round(const ParallelFor& parallel_for);

  EpochContext& context_;
  SessionTable& table_;
  Fog fog_;
  std::shared_ptr<const Frame> next_frame_;
  std::vector<Recipient> round_;
  std::size_t served_ = 0;
  std::uint64_t skipped_frames_ = 0;
  CongestionControl::PartCounts part_counts_;
};

}  // namespace drover
