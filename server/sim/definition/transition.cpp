#include "server/sim/definition/transition.h"

namespace drover {
namespace {

constexpr Range kWaits{0, 1e6};

Parameters looking(Targeted& rule, std::string_view help) {
  return {{"target", &rule.target, help, "", kCoordinates, true},
          {"radius", &rule.sight.radius, "How far it looks", "m", kReaches},
          {"angle", &rule.sight.angle_deg, "Its whole field of view, centred on its heading", "degrees", {0, 360}}};
}

Parameters declare(Sees& rule) { return looking(rule, "What it looks out for"); }

Parameters declare(Loses& rule) {
  Parameters declared = looking(rule, "What it keeps in sight");
  declared.push_back({"seconds", &rule.seconds, "How long it must have seen none", "s", kWaits});
  return declared;
}

Parameters declare(Spaced& rule) {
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

Parameters declare(Compared& rule) {
  return {{.key = "value", .value = &rule.value, .help = "The value's name", .required = true},
          {"threshold", &rule.threshold, "What it is compared with; being equal is not enough", "", kNumbers, true},
          {"of", Choice::of(rule.of, {"self", "world"}), "Whose value it is"}};
}

}  // namespace

Parameters parameters(Transition& transition) {
  Parameters declared = std::visit([](auto& rule) { return declare(rule); }, transition.rule);
  declared.push_back({.key = "to", .value = &transition.to, .help = "The state that it enters", .required = true});
  return declared;
}

}  // namespace drover
