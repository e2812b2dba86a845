// What a compact client is sent: changes from what it has acknowledged, within its budget.
#pragma once

#include "common/wire/compact_writer.h"
#include "drover/v1/snapshot.pb.h"
#include "server/replication/congestion_control.h"
#include "server/replication/interest_set.h"
#include "server/replication/shared_deltas.h"

namespace drover {

/// Each frame, the encoder makes an entry for every seat: a delta from the seat's baseline, a fresh agent, or a
/// removal. If the entries exceed the client's budget, `keep_most_needed` turns some into skips. The entries are cut
/// into parts, and a log remembers which seats each part carried. When a part is acknowledged, its frame becomes the
/// baseline of those seats. Nothing is retransmitted: a lost part only leaves its seats with older baselines.
///
/// A frame is *whole* if it carried every seat, and nearly all frames are. Whole frames are tracked by two counters in
/// place of a pass over the seats. There are five frame counters, and none ever decreases:
///
/// - `newest_sent_` is the frame that was last written, or 0 before the first. No other counter exceeds it. It turns
///   the wire's 32-bit frame numbers back into 64 bits.
/// - `newest_acknowledged_` is the newest frame of which any part is acknowledged. Most baselines are in that frame, so
///   it chooses the table of shared deltas.
/// - `newest_whole_sent_` is the newest whole frame. No seat has waited to be sent since before then.
/// - `newest_whole_acknowledged_` is the newest whole frame with every part acknowledged, and is at most
///   `newest_whole_sent_`. It acknowledges every seat, so older acknowledgements add nothing. Both whole counters start
///   just before the first frame.
/// - `oldest_uncounted_` is the oldest frame whose parts congestion control has not yet counted as delivered or lost.
class DeltaEncoder {
 public:
  DeltaEncoder(double bytes_per_second, std::uint32_t tick_rate, std::uint32_t snapshot_rate, Time now)
      : tick_rate_(tick_rate), congestion_(bytes_per_second, snapshot_rate, now) {}

  /// Encodes the newest frame as one or more parts, each of which fits a datagram once it is in a sealed Snapshot.
  /// Returns how many agents in view were left out.
  std::uint32_t write(const History& history, const SharedDeltas& shared, const View& view, Time now,
                      std::vector<std::string>& parts);

  void acknowledge(const v1::Ack& ack, Time now);

  [[nodiscard]] CongestionControl& congestion() { return congestion_; }

 private:
  /// A run of seats, from `first` up to `end`. The part carried an entry for every occupied seat in the run.
  struct Span {
    Seat first = 0;
    Seat end = 0;
    std::uint8_t part = 0;
  };

  struct SentFrame {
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
    std::span<compact::Entry> by_seat;  ///< Valid until this thread's next `make_entries`.
    double bits = 0;                    ///< Estimated.
    compact::Header tuned;              ///< The coding parameters that would have suited these entries best.
  };

  void apply_acknowledgements();
  Entries make_entries(const History& history, const SharedDeltas& shared, const View& view);
  /// Returns the first seat for which there was no room.
  std::size_t write_parts(const compact::SnapshotContent& content, bool whole, Time now,
                          std::vector<std::string>& parts);
  /// For a frame that is not whole: logs the runs of seats that the part did not skip.
  void log_spans(std::span<const compact::Entry> entries, Span part, SentFrame& sent);
  void count_losses(Time now);

  std::uint32_t tick_rate_;
  CongestionControl congestion_;
  InterestSet interest_;
  compact::Header header_;
  std::vector<SentFrame> log_{kFramesLogged};  ///< A ring, by frame.
  /// Acknowledged spans with their frames. They are applied in `write`, which runs in parallel and has the seats in the
  /// cache anyway.
  std::vector<std::pair<std::uint32_t, Span>> acknowledged_;
  std::uint64_t newest_sent_ = 0;
  std::uint64_t newest_acknowledged_ = 0;
  std::uint64_t newest_whole_sent_ = 0;
  std::uint64_t newest_whole_acknowledged_ = 0;
  std::uint64_t oldest_uncounted_ = 0;
};

}  // namespace drover
