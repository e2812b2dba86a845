#include "server/sim/definition/kind_check.h"

#include "server/sim/definition/parameter_check.h"

namespace drover {
namespace {

/// The types of the behaviours that use each of an agent's memories.
using MemoryUsers = std::map<Memory, std::string_view>;

/// `users` covers the behaviours that act alongside these. Returns it with these behaviours added.
MemoryUsers check_behaviors(std::vector<Behavior>& behaviors, MemoryUsers users, const KindDefinition& kind,
                            const Names& names, const std::string& owner) {
  const std::string list = key_in(owner, "behaviors");
  require_at_most(kMaxBehaviors, behaviors.size(), list);
  for (std::size_t i = 0; i < behaviors.size(); ++i) {
    Behavior& behavior = behaviors[i];
    const std::string key = key_at(list, i);
    check_values(parameters(behavior), names, key);
    behavior.rule.model().check(kind.name, key);

    const Memory memory = behavior.rule.traits().memory;
    if (!behavior.enabled || memory == Memory::kNone) continue;
    const auto [user, is_first] = users.emplace(memory, behavior.type());
    if (!is_first)
      throw DefinitionError(key, "is a second " + std::string(user->second) + "; set enabled = false on one");
  }
  return users;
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
    ValueTest* value_test = std::get_if<Below>(&transition.rule);
    if (value_test == nullptr) value_test = std::get_if<Above>(&transition.rule);
    if (value_test == nullptr) continue;
    value_test->index = index_named(value_test->of == ValueTest::Of::kWorld ? world.values : kind.values,
                                    value_test->value, "value", key_in(key, "value"));
  }
}

}  // namespace

void check_kind(KindDefinition& kind, const Names& names, const WorldSettings& world) {
  const std::string key = key_in("kinds", kind.name);
  const std::string states = key_in(key, "states");
  check_values(parameters(kind), names, key);
  check_declared_values(kind.values, names, key);
  require(!world.fog || !kind.sleep_distance, key_in(key, "sleep_distance"),
          "cannot be used with fog, under which players see agents at any distance; use slow_distance");
  require_at_most(kMaxStates, kind.states.size(), states);
  if (!kind.initial_state.empty()) index_named(kind.states, kind.initial_state, "state", key_in(key, "initial_state"));
  const MemoryUsers users = check_behaviors(kind.behaviors, {}, kind, names, key);
  check_transitions(kind.transitions, kind, names, world, key);

  for (StateDefinition& state : kind.states) {
    check_name(state.name, states);
    const std::string state_key = key_in(states, state.name);
    check_values(parameters(state), names, state_key);
    check_behaviors(state.behaviors, users, kind, names, state_key);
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
