// The client's copy of the agents in its view, from either encoding, with enough history to interpolate.
//
// The replica holds two things. `frames_` is a ring of the last `kFramesKept` frames, each with the states that were
// received for it, by seat. These frames are the baselines of later deltas, and the samples between which agents are
// interpolated. `latest_` holds the newest state of each seat, however old: a byte budget can leave an agent out of
// many frames in a row.
//
// Parts may be lost, repeated or reordered. Invariants:
// - A part is decoded in full before anything is stored, so a bad part changes no seat and no frame.
// - `write_ack` reports only stored parts, so the server never picks a baseline that the client did not receive.
// - A late part is stored in its frame, but never replaces a newer state in `latest_`.
// - Frame numbers are unwrapped to 64 bits, and 0 means no frame.
#pragma once

#include "common/wire/compact_reader.h"
#include "drover/v1/snapshot.pb.h"

namespace drover {

/// An agent at some moment between snapshots.
struct AgentView {
  std::uint32_t id = 0;
  std::uint16_t kind = 0;
  Vec2 position;
  Vec2 velocity;
  Vec2 heading;  ///< A unit vector.
};

struct Removal {
  std::uint32_t id = 0;
  bool died = false;  ///< False if the agent only left the view. Always false in a plain session, which cannot tell.
};

class Replica {
 public:
  enum class Result : std::uint8_t { kApplied, kIgnored, kMalformed };

  /// The newest state received for a seat.
  struct SeatState {
    AgentState agent;  ///< With id 0 if the seat is empty.
    std::uint64_t frame = 0;
    double time_s = 0;
  };

  Replica(std::uint32_t tick_rate, std::size_t kinds) : tick_rate_(tick_rate), kinds_(kinds) {}

  void set_kind_count(std::size_t kinds) { kinds_ = kinds; }

  /// `time_s` is the snapshot's time on the server's clock. The seats change only if the result is `kApplied`.
  Result apply(const v1::Snapshot& snapshot, double time_s);

  /// These three describe the snapshot that `apply` has just applied.
  [[nodiscard]] std::span<const SeatUpdate> updates() const { return updates_; }
  [[nodiscard]] std::span<const Removal> removals() const { return removals_; }
  [[nodiscard]] bool began_frame() const { return began_frame_; }

  [[nodiscard]] std::span<const SeatState> seats() const { return latest_; }
  /// The low 32 bits are the frame's number on the wire. 0 before the first frame.
  [[nodiscard]] std::uint64_t newest_frame() const { return newest_; }

  void write_ack(v1::Ack& ack) const;

  /// Every agent as it was at `time_s`: interpolated between the snapshots on either side, or extrapolated a little
  /// past the last. `time_rate` is the number of world seconds in a real second, so a paused world is not extrapolated.
  void sample(double time_s, float time_rate, std::vector<AgentView>& agents) const;
  /// The world's tick at `time_s`, with a fraction.
  [[nodiscard]] double tick_at(double time_s, float time_rate) const;

 private:
  struct StoredFrame {
    std::uint64_t number = 0;
    std::uint64_t tick = 0;
    double time_s = 0;
    std::uint64_t parts = 0;  ///< A bit for each part that has been applied.
    std::vector<AgentState> seats;
  };

  [[nodiscard]] const StoredFrame* find(std::uint64_t number) const;
  Result read_compact(const v1::Snapshot& snapshot, std::uint64_t number);
  Result read_columns(const v1::AgentColumns& columns);
  void store(StoredFrame& frame);

  std::uint32_t tick_rate_;
  std::size_t kinds_;
  std::array<StoredFrame, kFramesKept> frames_;
  std::vector<SeatState> latest_;
  std::uint64_t newest_ = 0;

  std::vector<SeatUpdate> updates_;
  std::vector<Removal> removals_;
  bool began_frame_ = false;

  // A plain session has no seats on the wire, so the replica assigns them.
  struct SeatAssignment {
    std::uint32_t id = 0;
    std::uint32_t seat = 0;
  };
  std::vector<SeatAssignment> assignments_;  ///< By rising id.
  std::vector<std::uint32_t> free_seats_;
};

}  // namespace drover
