// The numbers that a scenario declares, as they stand.
#pragma once

#include <span>
#include <vector>

#include "server/sim/definition/definition.h"

namespace drover {

class Values {
 public:
  Values() = default;
  /// Gives the world's their initial values.
  explicit Values(const Definition& definition);
  /// For the same world under another definition. Every agent has yet to be started.
  [[nodiscard]] Values successor(const Definition& definition) const;

  /// Whether no agent has a state or a value, so that nothing is kept for any.
  [[nodiscard]] bool is_unused() const { return unused_; }
  /// The most that a kind has.
  [[nodiscard]] std::size_t stride() const { return stride_; }
  [[nodiscard]] std::span<const float> of(Slot slot) const {
    return std::span(numbers_).subspan(slot * stride_, stride_);
  }
  /// Changes whenever the agent's state or values do; 0 if it has neither.
  [[nodiscard]] std::uint32_t revision(Slot slot) const { return revisions_[slot]; }

  void start(Slot slot, const KindDefinition& kind);
  void set(Slot slot, std::size_t index, float value);
  void revise(Slot slot);

  std::vector<float> world;

 private:
  bool unused_ = true;
  std::size_t stride_ = 0;
  std::vector<float> numbers_;
  std::vector<std::uint32_t> revisions_;
  std::uint32_t last_revision_ = 0;
};

}  // namespace drover
