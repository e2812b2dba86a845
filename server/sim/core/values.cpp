#include "server/sim/core/values.h"

#include <algorithm>

namespace drover {

Values::Values(const Definition& definition, std::size_t slots, const Values& earlier)
    : last_revision_(earlier.last_revision_) {
  std::size_t width = definition.player.values.size();
  bool has_states = false;
  for (const KindDefinition& kind : definition.kinds) {
    width = std::max(width, kind.values.size());
    has_states |= !kind.states.empty();
  }
  numbers_ = SlotColumn<float>(width, slots);
  revisions_ = SlotColumn<std::uint32_t>(width > 0 || has_states ? 1 : 0, slots);
}

void Values::reset(Slot slot) {
  numbers_.reset(slot);
  revisions_.reset(slot);
}

void Values::start(Slot slot, const KindDefinition& kind) {
  std::ranges::transform(kind.values, numbers_.of(slot).begin(), &ValueDefinition::initial);
  if (!kind.values.empty() || !kind.states.empty()) revise(slot);
}

void Values::set(Slot slot, std::size_t index, float value) {
  float& number = numbers_.of(slot)[index];
  if (number != value) revise(slot);
  number = value;
}

void Values::enable_revisions(std::size_t slots) {
  if (!revisions_.is_on()) revisions_ = SlotColumn<std::uint32_t>(1, slots);
}

void Values::revise(Slot slot) {
  last_revision_ = std::max(last_revision_ + 1, 1U);  // skips 0 when the count wraps
  revisions_[slot] = last_revision_;
}

}  // namespace drover
