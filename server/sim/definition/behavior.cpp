#include "server/sim/definition/behavior.h"

#include <algorithm>
#include <stdexcept>

#include "common/data/error.h"

namespace drover {
namespace {

Parameters sight_parameters(Sight& sight) {
  return {{"radius", &sight.radius, "How far it looks", "m", kReaches},
          {"angle", &sight.angle_deg, "Its whole field of view, centred on its heading", "degrees", {0, 360}}};
}

}  // namespace

Parameters Targeted::target_parameters(std::string_view target_help, const Parameters& more) {
  const Parameter own{.key = "target", .value = &target, .help = target_help, .range = kCoordinates, .required = true};
  return joined(joined({own}, sight_parameters(sight)), more);
}

void Targeted::require_agent_target(const std::string& key) const {
  require(target.is == Target::Is::kKind, key_in(key, "target"),
          "must be \"player\" or a kind's name, since a point has no heading");
}

Parameters NeighborRule::neighbor_parameters(std::string_view of_help, const Parameters& more) {
  return joined(joined(sight_parameters(sight), {{"of", &of, of_help}}), more);
}

Parameter prediction_parameter(float& seconds) {
  return {"max_prediction", &seconds, "The furthest that it looks into the future", "s", kLookAheads};
}

Parameter stop_distance_parameter(float& metres) {
  return {"stop_distance", &metres, "How far short of the target it stops", "m", kDistances};
}

BehaviorRule::BehaviorRule() : BehaviorRule(behavior_types().front()) {}
BehaviorRule::BehaviorRule(std::unique_ptr<BehaviorModel> model) : model_(std::move(model)) {}
BehaviorRule::BehaviorRule(const BehaviorRule& other) : model_(other.model_->clone()) {}
BehaviorRule::BehaviorRule(BehaviorRule&& other) noexcept = default;
BehaviorRule& BehaviorRule::operator=(BehaviorRule&& other) noexcept = default;
BehaviorRule::~BehaviorRule() = default;

BehaviorRule& BehaviorRule::operator=(const BehaviorRule& other) {
  if (this != &other) model_ = other.model_->clone();
  return *this;
}

BehaviorRule BehaviorRule::of_type(std::string_view type) {
  const auto found = std::ranges::find(behavior_types(), type, &BehaviorRule::type);
  if (found == behavior_types().end()) throw std::invalid_argument("no behaviour has the type " + std::string(type));
  return *found;
}

bool BehaviorRule::operator==(const BehaviorRule& other) const {
  return type() == other.type() && same_values(model_->parameters(), other.model_->parameters());
}

Parameters parameters(Behavior& behavior) {
  return joined(behavior.rule.parameters(), {{"weight", &behavior.weight, "Scales its steering", "", {0, 1000}},
                                             {"enabled", &behavior.enabled, "Whether it acts"}});
}

}  // namespace drover
