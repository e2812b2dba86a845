// The client's copy of the agents in its view, from either encoding, with enough history to interpolate.
//
// The replica holds two things. `frames_` is a ring of the last `kFramesKept` frames, each with the states that were
// received for it, by seat. These frames are the baselines of later deltas, and the samples between which agents are
// interpolated. `latest_` says for each seat which frame has its newest state. A byte budget can leave an agent out of
// many frames in a row, so a newest state whose frame leaves the ring is moved to `evicted_`.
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

  /// What a frame said of a seat.
  struct Sample {
    const AgentState* state = nullptr;
    double time_s = 0;

    [[nodiscard]] bool is_agent() const { return state != nullptr && state->id != 0; }
  };

  Replica(std::uint32_t tick_rate, std::size_t kinds) : tick_rate_(tick_rate), kinds_(kinds) {}

  void set_kind_count(std::size_t kinds) { kinds_ = kinds; }

  /// `time_s` is the snapshot's time on the server's clock. The seats change only if the result is `kApplied`.
  Result apply(const v1::Snapshot& snapshot, double time_s);

  /// These five describe the snapshot that `apply` has just applied. The updates are a state for each seat from the
  /// first on, as in `SeatUpdates`.
  [[nodiscard]] std::span<const AgentState> updates() const { return updates_; }
  [[nodiscard]] std::uint32_t first_updated_seat() const { return first_updated_seat_; }
  [[nodiscard]] std::span<const Removal> removals() const { return removals_; }
  [[nodiscard]] std::size_t agents_updated() const { return agents_updated_; }
  [[nodiscard]] bool began_frame() const { return began_frame_; }

  /// Calls `visit(const AgentState&)` with the newest state of each agent in view.
  template <typename Visit>
  void for_each_agent(const Visit& visit) const {
    for (std::size_t seat = 0; seat < latest_.size(); ++seat) {
      if (const Sample newest = newest_sample(seat); newest.is_agent()) visit(*newest.state);
    }
  }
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

  struct Latest {
    std::uint32_t id = 0;     ///< 0 if the seat is empty.
    std::uint32_t frame = 0;  ///< The low bits of the frame's number.
  };

  struct Evicted {
    AgentState agent;
    double time_s = 0;
  };

  [[nodiscard]] const StoredFrame* find(std::uint64_t number) const;
  [[nodiscard]] Sample newest_sample(std::size_t seat) const {
    const StoredFrame& frame = frames_[latest_[seat].frame % kFramesKept];
    if (static_cast<std::uint32_t>(frame.number) == latest_[seat].frame && seat < frame.seats.size())
      return {&frame.seats[seat], frame.time_s};
    return latest_[seat].id != 0 ? Sample{&evicted_[seat].agent, evicted_[seat].time_s} : Sample{};
  }
  Result read_compact(const v1::Snapshot& snapshot, std::uint64_t number);
  Result read_columns(const v1::AgentColumns& columns);
  void evict(const StoredFrame& frame);
  void store(StoredFrame& frame);
  void update_latest(std::uint64_t frame);

  std::uint32_t tick_rate_;
  std::size_t kinds_;
  std::array<StoredFrame, kFramesKept> frames_;
  std::vector<Latest> latest_;
  std::vector<Evicted> evicted_;  ///< By seat, and empty until it is needed.
  std::uint64_t newest_ = 0;
  std::uint64_t last_complete_frame_ = 0;  ///< No agent's newest state is in an older frame than this.

  SeatUpdates decoded_;  ///< Where a part is decoded, before anything is stored.
  std::span<const AgentState> updates_;
  std::uint32_t first_updated_seat_ = 0;
  std::vector<Removal> removals_;
  std::size_t agents_updated_ = 0;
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
