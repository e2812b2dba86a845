// The current values of the numbers that a scenario declares for its agents.
#pragma once

#include "server/sim/core/slot_column.h"
#include "server/sim/definition/definition.h"

namespace drover {

class Values {
 public:
  Values() = default;
  /// Empty storage with room for the kinds of `definition`, whose revisions go on from those of `earlier`. Every agent
  /// must then be started.
  Values(const Definition& definition, std::size_t slots, const Values& earlier);

  /// The agent's values, padded with zeros to the most that any kind has.
  [[nodiscard]] std::span<const float> of(Slot slot) const { return numbers_.of(slot); }
  /// Changes whenever the agent's state, values or allegiance change. It is 0 if the agent has had none of those.
  [[nodiscard]] std::uint32_t revision(Slot slot) const { return revisions_.is_on() ? revisions_[slot] : 0; }

  void reset(Slot slot);
  /// Gives an agent the initial values of its kind. Its slot must have been reset.
  void start(Slot slot, const KindDefinition& kind);
  void set(Slot slot, std::size_t index, float value);
  void enable_revisions(std::size_t slots);
  /// Gives the agent a new revision.
  void revise(Slot slot);

  DROVER_FIELDS(saved(numbers_), hashed(revisions_, last_revision_))

 private:
  SlotColumn<float> numbers_{0};
  SlotColumn<std::uint32_t> revisions_{0};  ///< On if any kind has a state or a value, or any agent an allegiance.
  std::uint32_t last_revision_ = 0;
};

}  // namespace drover
