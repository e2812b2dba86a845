// What a compact client is sent: changes from what it has acknowledged, within its budget.
#pragma once

#include "common/wire/compact_writer.h"
#include "drover/v1/snapshot.pb.h"
#include "server/replication/congestion.h"
#include "server/replication/interest_set.h"
#include "server/replication/shared_deltas.h"

namespace drover {

class DeltaEncoder {
 public:
  DeltaEncoder(double bytes_per_second, std::uint32_t tick_rate, std::uint32_t snapshot_rate, Time now)
      : tick_rate_(tick_rate), congestion_(bytes_per_second, snapshot_rate, now) {}

  /// Encodes the newest frame as one or more parts, each of which fits a datagram once it is in a sealed Snapshot.
  /// Returns how many agents in view were left out.
  std::uint32_t write(const History& history, const SharedDeltas& shared, const View& view, Time now,
                      std::vector<std::string>& parts);

  void acknowledge(const v1::Ack& ack, Time now);

  [[nodiscard]] Congestion& congestion() { return congestion_; }

 private:
  /// Neighbouring seats, of which one part carried all that were taken.
  struct Span {
    Seat first = 0;
    Seat end = 0;
    std::uint8_t part = 0;
  };

  struct Sent {
    std::uint64_t frame = 0;
    Time time;
    std::uint64_t unacknowledged = 0;  ///< A bit for each part.
    unsigned parts = 0;
    bool whole = false;  ///< Whether nothing was left out.
    std::vector<Span> spans;
  };

  /// Acknowledgements are honoured for this many frames, which is as long as a removal can take to be confirmed.
  static constexpr std::uint32_t kFramesLogged = 256;

  struct Entries {
    std::span<compact::Entry> by_seat;  ///< Good until this thread makes more.
    double bits = 0;                    ///< Estimated.
    compact::Header tuned;              ///< For the next frame.
  };

  void take_acknowledgements();
  Entries make_entries(const History& history, const SharedDeltas& shared, const View& view);
  /// Returns the first seat for which there was no room.
  std::size_t write_parts(const compact::SnapshotContent& content, bool whole, Time now,
                          std::vector<std::string>& parts);
  void log_scattered(std::span<const compact::Entry> entries, Span part, Sent& sent);
  void judge_old_frames(Time now);

  std::uint32_t tick_rate_;
  Congestion congestion_;
  InterestSet interest_;
  compact::Header header_;
  std::vector<Sent> log_{kFramesLogged};  ///< A ring, by frame.
  /// By frame. The seats learn of these in `write`, which runs in parallel and needs them in the cache anyway.
  std::vector<std::pair<std::uint32_t, Span>> acknowledged_;
  std::uint64_t newest_ = 0;
  std::uint64_t newest_acknowledged_ = 0;
  /// The newest frames that left nothing out: of those sent, and of those acknowledged in full. Nearly all frames are
  /// whole, and these spare a pass over the seats for each.
  std::uint64_t whole_sent_ = 0;
  std::uint64_t whole_acknowledged_ = 0;
  std::uint64_t unjudged_ = 0;  ///< The oldest frame not yet counted as delivered or lost.
};

}  // namespace drover
