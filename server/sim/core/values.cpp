#include "server/sim/core/values.h"

#include <algorithm>

namespace drover {

Values::Values(const Definition& definition) : stride_(definition.player.values.size()) {
  for (const ValueDefinition& value : definition.world.values) world.push_back(value.initial);
  for (const KindDefinition& kind : definition.kinds) {
    stride_ = std::max(stride_, kind.values.size());
    unused_ &= kind.states.empty();
  }
  unused_ &= stride_ == 0;
}

Values Values::successor(const Definition& definition) const {
  Values next(definition);
  next.world = world;
  next.last_revision_ = last_revision_;
  return next;
}

void Values::start(Slot slot, const KindDefinition& kind) {
  if (unused_) return;
  if (slot >= revisions_.size()) {
    revisions_.resize(slot + 1);
    numbers_.resize(revisions_.size() * stride_);
  }
  for (std::size_t i = 0; i < stride_; ++i)
    numbers_[slot * stride_ + i] = i < kind.values.size() ? kind.values[i].initial : 0;
  revisions_[slot] = 0;
  if (!kind.values.empty() || !kind.states.empty()) revise(slot);
}

void Values::set(Slot slot, std::size_t index, float value) {
  if (std::exchange(numbers_[slot * stride_ + index], value) != value) revise(slot);
}

void Values::revise(Slot slot) {
  last_revision_ = std::max(last_revision_ + 1, 1U);
  revisions_[slot] = last_revision_;
}

}  // namespace drover
