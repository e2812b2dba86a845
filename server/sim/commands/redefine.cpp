#include "server/sim/commands/redefine.h"

#include "server/sim/definition/writer.h"
#include "server/sim/state/obstacles.h"
#include "server/sim/systems/state_machine/transitions.h"

namespace drover {
namespace {

/// All that the planner's grids and plans depend on.
std::vector<Data> navigation_of(std::span<const Kind> kinds) {
  std::vector<Data> facts;
  for (const Kind& kind : kinds) {
    for (const Conduct& conduct : kind.conducts) {
      if (!conduct.navigate) continue;
      facts.emplace_back(kind.definition.name);
      facts.emplace_back(kind.limits.radius);
      facts.emplace_back(&conduct - kind.conducts.data());
      facts.push_back(to_data(Behavior{*conduct.navigate}));
    }
  }
  return facts;
}

template <typename Part>
std::optional<std::size_t> find_named(const std::vector<Part>& parts, const std::string& name) {
  const auto found = std::ranges::find(parts, name, &Part::name);
  return found != parts.end() ? std::optional<std::size_t>(found - parts.begin()) : std::nullopt;
}

/// What one of a kind's old states becomes.
struct Succession {
  StateId state = 0;
  bool same_course =
      false;  ///< Whether it has behaviours of the same types, after the same targets, and avoids as before.
  bool same_path = false;
};

std::vector<Data> course_of(const Conduct& conduct) {
  std::vector<Data> course;
  for (const Behavior& behavior : conduct.behaviors) {
    if (!behavior.acts()) continue;
    const Data settings = to_data(behavior);
    for (const char* key : {"type", "target"}) {
      if (const Data* value = settings.find(key)) course.push_back(*value);
    }
  }
  return course;
}

/// The old world, while its agents are carried over.
class Handover {
 public:
  Handover(State& state, std::span<const Kind> old_kinds, std::span<const Path> old_paths)
      : state_(state), old_kinds_(old_kinds) {
    for (std::size_t id = 0; id < old_kinds.size(); ++id) {
      const Kind& was = old_kinds[id];
      Kind& is = state.kinds[id];
      is.members = was.members;
      std::vector<Succession>& successions = successions_.emplace_back();
      for (std::size_t i = 0; i < was.conducts.size(); ++i) {
        const auto kept =
            was.has_states() ? find_named(is.definition.states, was.definition.states[i].name) : std::nullopt;
        const auto next = static_cast<StateId>(kept.value_or(is.initial_state));
        const std::optional<std::uint32_t> from = was.conducts[i].path;
        const std::optional<std::uint32_t> to = is.conducts[next].path;
        successions.push_back({next,
                               was.definition.avoidance == is.definition.avoidance &&
                                   course_of(was.conducts[i]) == course_of(is.conducts[next]),
                               from && to && old_paths[*from].is_same_as(state.paths[*to])});
      }
    }
  }

  void carry(Row row, const Values& old_values) {
    Tag& tag = state_.agents.tags[row];
    const Succession& succession = successions_[tag.kind][tag.state];
    tag.state = succession.state;
    if (!succession.same_course) forget_way(state_, row);
    if (!succession.same_path) state_.agents.record(row).progress = {};

    const KindDefinition& kind = state_.kinds[tag.kind].definition;
    state_.values.start(tag.slot, kind);
    for (std::size_t i = 0; i < kind.values.size(); ++i) {
      if (const auto kept = find_named(old_kinds_[tag.kind].definition.values, kind.values[i].name))
        state_.values.set(tag.slot, i, kind.values[i].clamp(old_values.of(tag.slot)[*kept]));
    }
  }

 private:
  State& state_;
  std::span<const Kind> old_kinds_;
  std::vector<std::vector<Succession>> successions_;  ///< By kind and old state.
};

bool are_alike(std::span<const Kind> some, std::span<const Kind> others) {
  const auto settings = [](const Kind& kind) { return to_data(kind.definition); };
  return std::ranges::equal(some, others, {}, settings, settings);
}

}  // namespace

void redefine(State& state, Definition definition) {
  std::vector<Kind> kinds = make_kinds(definition);
  if (navigation_of(kinds) != navigation_of(state.kinds)) {
    state.planner.lay_grids(state.arena, kinds);
    std::ranges::fill(state.navigators, Navigator{});
  }

  const Definition old = std::exchange(state.definition, std::move(definition));
  const std::vector<Kind> old_kinds = std::exchange(state.kinds, std::move(kinds));
  const std::vector<Path> old_paths = std::exchange(state.paths, make_paths(state.definition));
  const Values old_values = std::exchange(state.values, state.values.successor(state.definition));
  const bool kinds_changed =
      !are_alike(old_kinds, state.kinds) || old.player.view_radius != state.definition.player.view_radius;
  state.names = Names(state.definition);
  state.field_senses = make_field_senses(state.definition);
  state.jobs.clear();
  if (std::ranges::any_of(state.kinds, &Kind::needs_mind)) state.wake_minds();

  Handover handover(state, old_kinds, old_paths);
  for (Row row = 0; row < state.agents.size(); ++row) handover.carry(row, old_values);
  if (kinds_changed) state.events.emplace_back(KindsChanged{});
  if (!kinds_changed) state.values = old_values;  // so that clients are not sent them all again

  replace_obstacles(state, old, old_paths);
  const auto has_grown = [](const Kind& was, const Kind& is) { return is.limits.radius > was.limits.radius; };
  if (std::ranges::mismatch(old_kinds, state.kinds, std::not_fn(has_grown)).in1 != old_kinds.end())
    clear_bodies_from(state, {{}, state.arena.size()});
}

}  // namespace drover
