// Knows whether the server's tuning has been saved, and keeps a copy of it for when the server loses it or is down.
#pragma once

#include <optional>

#include "client/viewer/inspector/placed_agents.h"

namespace drover {

/// All that a save writes.
struct TunedScenario {
  std::string name;
  v1::ScenarioText text;
  PlacedAgents placed;
};

class UnsavedTuning {
 public:
  /// Takes the server's latest word on its tuning. Returns whether the tuning that it had before is gone.
  bool observe(const v1::Tuning& tuning);
  void keep_copy(TunedScenario copy);
  void on_saved(const v1::Tuning& tuning);

  /// Whether the server has tuning that this viewer has not saved.
  [[nodiscard]] bool exists() const { return is_unsaved(current_); }
  [[nodiscard]] bool needs_copy() const;
  /// The latest copy of the server's unsaved tuning. Null if there is none.
  [[nodiscard]] const TunedScenario* copy() const { return copy_ && exists() ? &*copy_ : nullptr; }

  /// The latest tuning that the server lost before it was saved. Null if there is none.
  [[nodiscard]] const TunedScenario* lost() const { return lost_.empty() ? nullptr : &lost_.back(); }
  void discard_lost();

 private:
  [[nodiscard]] bool is_unsaved(const v1::Tuning& tuning) const;

  v1::Tuning current_;
  v1::Tuning saved_;
  std::optional<TunedScenario> copy_;
  std::vector<TunedScenario> lost_;
};

}  // namespace drover
