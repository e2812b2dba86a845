#include "server/sim/definition/transition.h"

namespace drover {
namespace {

constexpr Range kWaits{0, 1e6};

Parameters declare(Sees& rule) { return rule.target_parameters("What it looks out for"); }

Parameters declare(Loses& rule) {
  return rule.target_parameters("What it keeps in sight",
                                {{"seconds", &rule.seconds, "How long it must have seen none", "s", kWaits}});
}

Parameters declare(DistanceTest& rule) {
  return {{"target", &rule.target, "From what, seen or not", "", kCoordinates, true},
          {"distance", &rule.distance, "Between centres", "m", kDistances, true}};
}

Parameters declare(Strays& rule) { return {{"distance", &rule.distance, "From home", "m", kDistances, true}}; }
Parameters declare(After& rule) { return {{"seconds", &rule.seconds, "In the state", "s", kWaits, true}}; }
Parameters declare(Arrives& rule) {
  return {{"distance", &rule.distance, "How far short still counts", "m", kDistances}};
}
Parameters declare(IsStuck& /*rule*/) { return {}; }
Parameters declare(Touches& /*rule*/) { return {}; }

Parameters declare(ValueTest& rule) {
  return {{.key = "value", .value = &rule.value, .help = "The value's name", .required = true},
          {"threshold", &rule.threshold, "What it is compared with; being equal is not enough", "", kNumbers, true},
          {"of", Choice::of(rule.of, {"self", "world"}), "Whose value it is"}};
}

}  // namespace

bool Transition::operator==(const Transition& other) const {
  Transition a = *this;
  Transition b = other;
  return rule.index() == other.rule.index() && same_values(parameters(a), parameters(b));
}

Parameters parameters(Transition& transition) {
  Parameters declared = std::visit([](auto& rule) { return declare(rule); }, transition.rule);
  declared.push_back({.key = "to", .value = &transition.to, .help = "The state that it enters", .required = true});
  return declared;
}

}  // namespace drover
