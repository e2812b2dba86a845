// What the systems can ask of any behaviour, beyond the settings that a definition sees.
#pragma once

#include "server/sim/spatial/world_view.h"

namespace drover {

class Annotator;
class SteeringBatch;

class SteeringModel : public BehaviorModel {
 public:
  virtual void steer(SteeringBatch& batch) const = 0;
  /// Tells the inspector what the behaviour looked at.
  virtual void explain(Annotator& annotator) const = 0;
  /// How far the agent will go before this behaviour stops or turns it. Nothing if the behaviour will do neither.
  [[nodiscard]] virtual std::optional<float> distance_to_stop(const WorldView& world, Row row) const = 0;
  /// How far the agent still is from where this behaviour ends. Nothing if the behaviour has no end.
  [[nodiscard]] virtual std::optional<float> distance_to_arrival(const WorldView& world, Row row) const = 0;
};

/// Every model is made by `behavior_types`, which makes only steering models.
inline const SteeringModel& steering_model(const Behavior& behavior) {
  return static_cast<const SteeringModel&>(behavior.rule.model());
}

}  // namespace drover
