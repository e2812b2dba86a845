// The client's copy of the agents in its view, from either encoding, with enough history to interpolate.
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
  bool died = false;  ///< Otherwise it has only left the view. A plain session cannot tell, and says false.
};

class Replica {
 public:
  enum class Result : std::uint8_t { kApplied, kIgnored, kMalformed };

  /// The newest that has been heard of a seat.
  struct SeatState {
    AgentState agent;  ///< With id 0 if the seat is empty.
    std::uint64_t frame = 0;
    double time_s = 0;
  };

  Replica(std::uint32_t tick_rate, std::size_t kinds) : tick_rate_(tick_rate), kinds_(kinds) {}

  void set_kind_count(std::size_t kinds) { kinds_ = kinds; }

  /// `time_s` is the snapshot's time on the server's clock. Unless it is applied, nothing changes.
  Result apply(const v1::Snapshot& snapshot, double time_s);

  /// Of the last snapshot that was applied.
  [[nodiscard]] std::span<const SeatUpdate> updates() const { return updates_; }
  [[nodiscard]] std::span<const Removal> removals() const { return removals_; }
  [[nodiscard]] bool began_frame() const { return began_frame_; }

  [[nodiscard]] std::span<const SeatState> seats() const { return known_; }
  /// The low 32 bits are the number on the wire. 0 before the first.
  [[nodiscard]] std::uint64_t newest_frame() const { return newest_; }

  void write_ack(v1::Ack& ack) const;

  /// Every agent as it was at `time_s`: between the snapshots on either side, or a little way past the last.
  /// `time_rate` is the world's seconds in a real one, so that nothing runs on while it is paused.
  void sample(double time_s, float time_rate, std::vector<AgentView>& agents) const;
  /// The world's tick at `time_s`, with a fraction.
  [[nodiscard]] double tick_at(double time_s, float time_rate) const;

 private:
  struct Past {
    std::uint64_t number = 0;
    std::uint64_t tick = 0;
    double time_s = 0;
    std::uint64_t parts = 0;  ///< A bit for each that has come.
    std::vector<AgentState> seats;
  };

  [[nodiscard]] const Past* find(std::uint64_t number) const;
  Result read_compact(const v1::Snapshot& snapshot, std::uint64_t number);
  Result read_columns(const v1::AgentColumns& columns);
  void store(Past& frame);

  std::uint32_t tick_rate_;
  std::size_t kinds_;
  std::array<Past, kFramesKept> frames_;
  std::vector<SeatState> known_;
  std::uint64_t newest_ = 0;

  std::vector<SeatUpdate> updates_;
  std::vector<Removal> removals_;
  bool began_frame_ = false;

  // A plain session has no seats on the wire, so they are given out here.
  struct Seated {
    std::uint32_t id = 0;
    std::uint32_t seat = 0;
  };
  std::vector<Seated> seated_;  ///< By rising id.
  std::vector<std::uint32_t> free_seats_;
};

}  // namespace drover
