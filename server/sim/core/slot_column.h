// The one container for whatever each agent keeps beside its position and velocity.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "server/sim/core/declared_fields.h"
#include "server/sim/definition/ids.h"

namespace drover {

/// Holds `width` values for every slot. A width of 0 switches the column off, so that a world pays no memory for a
/// component that none of its kinds uses.
template <typename Value>
class SlotColumn {
 public:
  explicit SlotColumn(std::size_t width = 1, std::size_t slots = 0) : width_(width), values_(width * slots) {}

  [[nodiscard]] bool is_on() const { return width_ > 0; }
  [[nodiscard]] std::size_t width() const { return width_; }

  /// For a column whose width is 1.
  [[nodiscard]] Value& operator[](Slot slot) { return values_[slot]; }
  [[nodiscard]] const Value& operator[](Slot slot) const { return values_[slot]; }

  /// All the values of one slot. It is empty if the column is off.
  [[nodiscard]] std::span<Value> of(Slot slot) { return std::span(values_).subspan(slot * width_, width_); }
  [[nodiscard]] std::span<const Value> of(Slot slot) const { return std::span(values_).subspan(slot * width_, width_); }

  /// The values of all slots, free ones included.
  [[nodiscard]] std::span<Value> all() { return values_; }

  /// Gives a slot default values. The column grows if the slot is new.
  void reset(Slot slot) {
    values_.resize(std::max(values_.size(), (slot + 1) * width_));
    for (Value& value : of(slot)) value = {};
  }

  DROVER_FIELDS(saved(values_), derived(width_))

 private:
  std::size_t width_;
  std::vector<Value> values_;
};

}  // namespace drover
