#include "server/sim/definition/kind_check.h"

#include "server/sim/definition/parameter_check.h"

namespace drover {
namespace {

void check_behavior(Behavior& behavior, const KindDefinition& kind, const Names& names, const std::string& key) {
  check_values(parameters(behavior), names, key);
  const Targeted* needs_body = std::get_if<MatchHeading>(&behavior.rule);
  if (const auto* follow = std::get_if<FollowLeader>(&behavior.rule)) needs_body = follow;
  require(needs_body == nullptr || needs_body->target.is == Target::Is::kKind, key_in(key, "target"),
          "must be \"player\" or a kind's name, since a point has no heading");
  const auto* navigate = std::get_if<Navigate>(&behavior.rule);
  require(navigate == nullptr || navigate->target.is != Target::Is::kKind || navigate->target.kind.name != kind.name,
          key_in(key, "target"), "cannot be its own kind, since each would already be there; use arrive");
}

/// An agent remembers one place on a path, one leader and one way.
bool is_exclusive(const Behavior& behavior) {
  return behavior.enabled &&
         (std::holds_alternative<FollowPath>(behavior.rule) || std::holds_alternative<FollowLeader>(behavior.rule) ||
          std::holds_alternative<Navigate>(behavior.rule));
}

/// `taken` holds the exclusive types that act alongside these. Returns it with theirs added.
std::set<std::string_view> check_behaviors(std::vector<Behavior>& behaviors, std::set<std::string_view> taken,
                                           const KindDefinition& kind, const Names& names, const std::string& owner) {
  const std::string list = key_in(owner, "behaviors");
  require_at_most(kMaxBehaviors, behaviors.size(), list);
  for (std::size_t i = 0; i < behaviors.size(); ++i) {
    check_behavior(behaviors[i], kind, names, key_at(list, i));
    const std::string_view type = type_name(behaviors[i].rule);
    if (is_exclusive(behaviors[i]) && !taken.insert(type).second)
      throw DefinitionError(key_at(list, i), "is a second " + std::string(type) + "; set enabled = false on one");
  }
  return taken;
}

void check_transitions(std::vector<Transition>& transitions, const KindDefinition& kind, const Names& names,
                       const WorldSettings& world, const std::string& owner) {
  const std::string list = key_in(owner, "transitions");
  require_at_most(kMaxStates, transitions.size(), list);
  for (std::size_t i = 0; i < transitions.size(); ++i) {
    Transition& transition = transitions[i];
    const std::string key = key_at(list, i);
    check_values(parameters(transition), names, key);
    transition.to_index =
        static_cast<std::uint8_t>(index_named(kind.states, transition.to, "state", key_in(key, "to")));
    Compared* compared = std::get_if<Below>(&transition.rule);
    if (compared == nullptr) compared = std::get_if<Above>(&transition.rule);
    if (compared == nullptr) continue;
    compared->index = index_named(compared->of == Compared::Of::kWorld ? world.values : kind.values, compared->value,
                                  "value", key_in(key, "value"));
  }
}

}  // namespace

void check_kind(KindDefinition& kind, const Names& names, const WorldSettings& world) {
  const std::string key = key_in("kinds", kind.name);
  const std::string states = key_in(key, "states");
  check_values(parameters(kind), names, key);
  check_declared_values(kind.values, names, key);
  require_at_most(kMaxStates, kind.states.size(), states);
  if (!kind.initial_state.empty()) index_named(kind.states, kind.initial_state, "state", key_in(key, "initial_state"));
  const std::set<std::string_view> taken = check_behaviors(kind.behaviors, {}, kind, names, key);
  check_transitions(kind.transitions, kind, names, world, key);

  for (StateDefinition& state : kind.states) {
    check_name(state.name, states);
    const std::string state_key = key_in(states, state.name);
    check_values(parameters(state), names, state_key);
    check_behaviors(state.behaviors, taken, kind, names, state_key);
    check_transitions(state.transitions, kind, names, world, state_key);
  }
}

void check_declared_values(std::vector<ValueDefinition>& values, const Names& names, const std::string& owner) {
  const std::string table = key_in(owner, "values");
  require_at_most(kMaxValues, values.size(), table);
  for (ValueDefinition& value : values) {
    check_name(value.name, table);
    const std::string key = key_in(table, value.name);
    check_values(parameters(value), names, key);
    require(value.initial >= value.min.value_or(-kUnlimited) && value.initial <= value.max.value_or(kUnlimited), key,
            "must start from its min to its max; set initial");
  }
}

}  // namespace drover
