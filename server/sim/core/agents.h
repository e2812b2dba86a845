// Which agents exist, and the columns that every tick reads. The columns are sorted by cell, so an agent's row changes.
// What an agent remembers is in components.h, by slot.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/sim/core/agent.h"
#include "server/sim/core/declared_fields.h"
#include "server/sim/core/execution.h"
#include "server/sim/definition/ids.h"

namespace drover {

/// Position, velocity and heading, by row.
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

  DROVER_FIELDS(saved(x, y, vx, vy, hx, hy))
};

/// Who is in a row.
struct Tag {
  /// Facts that are copied here from the components, so that hot loops skip those components for most agents.
  enum class Flag : std::uint8_t {
    kDrifting = 1,  ///< `MotionState::drift` is not zero.
    kHasFocus = 2,  ///< `Blackboard::focus` names an agent.
    kWoken = 4,     ///< Its `Wakefulness` applies.
    kSlow = 8,      ///< This and the next hold its level of detail.
    kAsleep = 16,
  };

  AgentId id = kNoAgent;
  Slot slot = 0;
  KindId kind = 0;
  StateId state = 0;
  std::uint8_t flags = 0;

  [[nodiscard]] bool has(Flag flag) const { return (flags & static_cast<unsigned>(flag)) != 0; }
  void set(Flag flag, bool value) {
    const auto bit = static_cast<unsigned>(flag);
    flags = static_cast<std::uint8_t>(value ? flags | bit : flags & ~bit);
  }

  [[nodiscard]] Detail detail() const { return static_cast<Detail>(flags / static_cast<unsigned>(Flag::kSlow)); }
  void set_detail(Detail level) {
    constexpr auto kUnit = static_cast<unsigned>(Flag::kSlow);
    flags = static_cast<std::uint8_t>(flags % kUnit + static_cast<unsigned>(level) * kUnit);
  }

  DROVER_FIELDS(saved(id, kind, state), hashed(slot, flags))
};

class Agents {
 public:
  Kinematics now;
  std::vector<Tag> tags;  ///< By row.

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(tags.size()); }
  /// One more than the highest slot that has been used.
  [[nodiscard]] std::uint32_t slots() const { return static_cast<std::uint32_t>(rows_.size()); }
  [[nodiscard]] AgentId next_id() const { return next_id_; }
  [[nodiscard]] std::uint32_t population(KindId kind) const {
    return kind < populations_.size() ? populations_[kind] : 0;
  }

  [[nodiscard]] Body body(Row row) const {
    return {now.position(row), now.velocity(row), now.heading(row), tags[row].id};
  }
  [[nodiscard]] Slot slot_of(Row row) const { return tags[row].slot; }
  [[nodiscard]] bool is_taken(Slot slot) const { return rows_[slot] != kGone; }
  [[nodiscard]] Row row_of(Slot slot) const { return rows_[slot]; }
  [[nodiscard]] std::optional<Row> find(AgentId id) const;
  /// Like `find`, but throws DefinitionError about `key` if no agent has the id.
  [[nodiscard]] Row find_living(AgentId id, const std::string& key) const;

  /// Gives the new agent the next id, whatever `body.id` says.
  Row add(KindId kind, const Body& body);
  /// Passes over ids, so that the next is `id`, which must not be below `next_id`.
  void skip_to(AgentId id) { next_id_ = id; }
  /// The agent in the last row takes the removed agent's row.
  void remove(Row row);

  /// Moves the agent in row `order[i]` to row `i`. The two spare arguments are working memory, and are left with a row
  /// for each agent.
  void reorder(std::span<const std::uint32_t> order, const Execution& execution, Kinematics& spare_kinematics,
               std::vector<Tag>& spare_tags);

  template <typename Visit>
  void for_each_in_id_order(Visit&& visit) const {
    for (const Entry& entry : directory_) {
      if (entry.slot != kGone) visit(rows_[entry.slot]);
    }
  }

  DROVER_FIELDS(saved(now, tags, next_id_), hashed(free_slots_), derived(rows_, directory_, populations_))

 private:
  static constexpr std::uint32_t kGone = ~0U;

  struct Entry {
    AgentId id = kNoAgent;
    Slot slot = kGone;
  };

  std::vector<Row> rows_;  ///< By slot.
  std::vector<Slot> free_slots_;
  std::vector<Entry> directory_;            ///< By rising id. At most half of the entries are of removed agents.
  std::vector<std::uint32_t> populations_;  ///< By kind.
  AgentId next_id_ = 1;
};

}  // namespace drover
