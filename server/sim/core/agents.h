// Where agents are stored: hot columns in cell order, and the rest in records that stay put.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "server/sim/core/agent.h"
#include "server/sim/core/execution.h"
#include "server/sim/definition/ids.h"

namespace drover {

/// The columns that a tick rewrites.
struct Kinematics {
  std::vector<float> x, y, vx, vy, hx, hy;

  [[nodiscard]] Vec2 position(Row row) const { return {x[row], y[row]}; }
  [[nodiscard]] Vec2 velocity(Row row) const { return {vx[row], vy[row]}; }
  [[nodiscard]] Vec2 heading(Row row) const { return {hx[row], hy[row]}; }
  void set_position(Row row, Vec2 value) {
    x[row] = value.x;
    y[row] = value.y;
  }
  void set_velocity(Row row, Vec2 value) {
    vx[row] = value.x;
    vy[row] = value.y;
  }
  void set_heading(Row row, Vec2 value) {
    hx[row] = value.x;
    hy[row] = value.y;
  }
  void resize(std::size_t rows);
};

/// The column that goes with an agent from row to row unchanged.
struct Tag {
  AgentId id = kNoAgent;
  Slot slot = 0;
  KindId kind = 0;
  StateId state = 0;
  // These spare the others a look at their records and minds.
  bool drifting : 1 = false;
  bool attentive : 1 = false;  ///< Whether its mind has a target.
};

struct PathProgress {
  static constexpr std::uint32_t kNotStarted = ~0U;

  std::uint32_t segment = kNotStarted;
  float along = 0;  ///< Metres into that segment.
};

/// What an agent remembers. A tick touches it only for behaviours that need it.
struct Record {
  Vec2 goal;
  Vec2 drift;   ///< The part of its velocity that comes from outside, and fades.
  Vec2 anchor;  ///< Where it last made headway.
  PathProgress progress;
  AgentId hunting = kNoAgent;
  AgentId leader = kNoAgent;
  float turn_rate = 0;   ///< rad/s
  float sight = 0;       ///< How far it looks for bodies to avoid; 0 until it first has.
  float opposed = 0;     ///< How much cross-traffic has held it up of late, from 0 to 1.
  float waited_s = 0;    ///< Stalled against a settled crowd.
  bool settled = false;  ///< Whether it has come to rest in the crowd at its destination.
  bool has_goal = false;
  std::uint8_t stalls = 0;  ///< Checks in a row that found no headway.
  std::uint8_t jumps = 0;   ///< Counts its wraps and teleports, and wraps itself.
};

class Agents {
 public:
  Kinematics now;
  Kinematics next;  ///< Written during a tick, and of no meaning between ticks.
  std::vector<Tag> tags;

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(tags.size()); }
  /// One more than the highest slot that has been used.
  [[nodiscard]] std::uint32_t slots() const { return static_cast<std::uint32_t>(records_.size()); }
  [[nodiscard]] AgentId next_id() const { return next_id_; }

  [[nodiscard]] Body body(Row row) const {
    return {now.position(row), now.velocity(row), now.heading(row), tags[row].id};
  }
  [[nodiscard]] Record& record(Row row) { return records_[tags[row].slot]; }
  [[nodiscard]] const Record& record(Row row) const { return records_[tags[row].slot]; }
  [[nodiscard]] bool is_taken(Slot slot) const { return rows_[slot] != kGone; }
  [[nodiscard]] const Record& record_in(Slot slot) const { return records_[slot]; }
  [[nodiscard]] Row row_of(Slot slot) const { return rows_[slot]; }
  [[nodiscard]] std::optional<Row> find(AgentId id) const;

  /// Gives it the next id, whatever `body.id` says.
  Row add(KindId kind, const Body& body);
  void remove(Row row);

  /// Moves the agent in row `order[i]` to row `i`.
  void reorder(std::span<const std::uint32_t> order, const Execution& execution);

  template <typename Visit>
  void for_each_in_id_order(Visit&& visit) const {
    for (const Entry& entry : directory_) {
      if (entry.slot != kGone) visit(rows_[entry.slot]);
    }
  }

 private:
  static constexpr std::uint32_t kGone = ~0U;

  struct Entry {
    AgentId id = kNoAgent;
    Slot slot = kGone;
  };

  std::vector<Tag> spare_tags_;
  std::vector<Record> records_;  ///< By slot.
  std::vector<Row> rows_;        ///< By slot.
  std::vector<Slot> free_slots_;
  std::vector<Entry> directory_;  ///< By rising id, which is the order of arrival. At most half are gone.
  AgentId next_id_ = 1;
};

}  // namespace drover
