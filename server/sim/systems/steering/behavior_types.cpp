// Joins each struct in behaviors/ to the interfaces through which the rest of the simulation uses it, and checks while
// compiling that the struct defines all that its traits promise.
#include <concepts>

#include "server/sim/systems/steering/behaviors/all.h"
#include "server/sim/systems/steering/steering_model.h"

namespace drover {
namespace {

template <typename Rule>
concept HasRequiredMembers = requires(Rule rule, const Rule constant, SteeringBatch& batch, Annotator& annotator) {
  { Rule::kType } -> std::convertible_to<std::string_view>;
  { Rule::kTraits } -> std::convertible_to<BehaviorTraits>;
  { rule.parameters() } -> std::same_as<Parameters>;
  constant.steer(batch);
  constant.explain(annotator);
};

template <typename Rule>
concept HasDistanceToStop = requires { &Rule::distance_to_stop; };
template <typename Rule>
concept HasDistanceToArrival = requires { &Rule::distance_to_arrival; };

/// The gap between an agent's centre and the surface of its target. It is unlimited if the target is out of sight.
float distance_to_target(const WorldView& world, Row row, const Targeted& rule) {
  const Body self = world.agents.body(row);
  const std::optional<Body> target = find_target(world, row, self, rule.target, ViewCone::of(rule.sight));
  if (!target || !world.arena.is_open(self.position, target->position)) return kUnlimited;
  const std::optional<Row> other = world.agents.find(target->id);
  return distance(self.position, target->position) - (other ? world.kind_of(*other).limits.radius : 0);
}

/// It derives from the behaviour's struct so that `BehaviorRule::as` can reach that struct and its bases.
template <HasRequiredMembers Rule>
class ModelOf final : public SteeringModel, public Rule {
  static constexpr Destination kDestination = Rule::kTraits.destination;

  static_assert(Rule::kTraits.brakes == HasDistanceToStop<Rule>, "`brakes` goes with `distance_to_stop`");
  static_assert((kDestination == Destination::kOwn) == HasDistanceToArrival<Rule>,
                "`Destination::kOwn` goes with `distance_to_arrival`");
  static_assert(kDestination != Destination::kTarget || std::derived_from<Rule, Targeted>,
                "`Destination::kTarget` needs the base `Targeted`");
  static_assert(Rule::kTraits.sum.has_value() == std::derived_from<Rule, NeighborRule>,
                "`sum` goes with the base `NeighborRule`");
  static_assert((Rule::kTraits.memory == Memory::kNavigator) == std::derived_from<Rule, Navigation>,
                "`Memory::kNavigator` goes with the base `Navigation`");

 public:
  [[nodiscard]] std::unique_ptr<BehaviorModel> clone() const override { return std::make_unique<ModelOf>(*this); }
  [[nodiscard]] std::string_view type() const override { return Rule::kType; }
  [[nodiscard]] BehaviorTraits traits() const override { return Rule::kTraits; }
  Parameters parameters() override { return Rule::parameters(); }
  void steer(SteeringBatch& batch) const override { Rule::steer(batch); }
  void explain(Annotator& annotator) const override { Rule::explain(annotator); }

  void check([[maybe_unused]] const std::string& kind, [[maybe_unused]] const std::string& key) const override {
    if constexpr (requires { &Rule::check; }) Rule::check(kind, key);
  }

  [[nodiscard]] std::optional<float> distance_to_stop([[maybe_unused]] const WorldView& world,
                                                      [[maybe_unused]] Row row) const override {
    if constexpr (HasDistanceToStop<Rule>) {
      return Rule::distance_to_stop(world, row);
    } else {
      return std::nullopt;
    }
  }

  [[nodiscard]] std::optional<float> distance_to_arrival([[maybe_unused]] const WorldView& world,
                                                         [[maybe_unused]] Row row) const override {
    if constexpr (kDestination == Destination::kOwn) {
      return Rule::distance_to_arrival(world, row);
    } else if constexpr (kDestination != Destination::kTarget) {
      return std::nullopt;
    } else if constexpr (requires { &Rule::stop_distance; }) {
      return distance_to_target(world, row, *this) - Rule::stop_distance;
    } else {
      return distance_to_target(world, row, *this);
    }
  }
};

template <typename... Rules>
std::vector<BehaviorRule> make_rules(BehaviorTypes<Rules...> /*types*/) {
  return {BehaviorRule(std::make_unique<ModelOf<Rules>>())...};
}

}  // namespace

const std::vector<BehaviorRule>& behavior_types() {
  static const std::vector<BehaviorRule> kTypes = make_rules(AllBehaviors{});
  return kTypes;
}

}  // namespace drover
