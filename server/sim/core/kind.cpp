#include "server/sim/core/kind.h"

#include <type_traits>

namespace drover {
namespace {

void choose_look(KindDefinition& kind, KindId id) {
  // Apart in lightness as well as hue, and legible on both dark and light grounds.
  constexpr std::array<std::uint32_t, 8> kColors{0xf2a93b, 0xe8554e, 0x4aa8e8, 0xb583e0,
                                                 0xd9cf4a, 0xe87fb5, 0x8a9bb0, 0x2fb8b0};
  constexpr std::array kFigures{Figure::kArrow, Figure::kDart, Figure::kDiamond, Figure::kSquare, Figure::kDisc};
  if (!kind.color) kind.color = Color{kColors.at((id - 1U) % kColors.size())};
  if (kind.figure == Figure::kAuto) kind.figure = kFigures.at((id - 1U) % kFigures.size());
}

Limits limits_of(const KindDefinition& kind, float max_speed, float dt_s) {
  const bool kinematic = kind.motion == Motion::kKinematic;
  constexpr float kMinAcceleration = 1e-9F;  // so that dividing by it is safe
  const float acceleration = kinematic ? max_speed / dt_s : kind.max_force / kind.mass;
  return {.radius = kind.radius,
          .max_speed = max_speed,
          .max_acceleration = std::max(acceleration, kMinAcceleration),
          .lag_s = kinematic ? dt_s : std::max(kind.response_time_s, dt_s),
          .dt_s = dt_s,
          .kinematic = kinematic};
}

Conduct make_conduct(const KindDefinition& kind, const StateDefinition& state, float dt_s) {
  Conduct conduct{.behaviors = state.behaviors,
                  .own_behaviors = state.behaviors.size(),
                  .transitions = kind.transitions,
                  .least_ticks = ticks_in(state.min_time_s, dt_s),
                  .limits = limits_of(kind, state.max_speed.value_or(kind.max_speed), dt_s)};
  std::ranges::copy(kind.behaviors, std::back_inserter(conduct.behaviors));
  std::ranges::copy(state.transitions, std::back_inserter(conduct.transitions));
  return conduct;
}

Kind make_kind(const KindDefinition& definition, float dt_s) {
  Kind kind{.definition = definition,
            .max_turn_rate = to_radians(definition.max_turn_rate_deg),
            .max_turn_acceleration = to_radians(definition.max_turn_acceleration_deg),
            // This makes the distance that a knock carries the same at any tick rate.
            .drift_kept = std::max(1 - dt_s / definition.fade_time_s, 0.F),
            .needs_mind = !definition.states.empty()};
  for (const StateDefinition& state : definition.states) {
    if (state.name == definition.initial_state) kind.initial_state = static_cast<StateId>(kind.conducts.size());
    kind.conducts.push_back(make_conduct(definition, state, dt_s));
  }
  if (kind.conducts.empty()) kind.conducts.push_back(make_conduct(definition, {}, dt_s));
  kind.limits =
      std::ranges::max_element(kind.conducts, {}, [](const Conduct& one) { return one.limits.max_speed; })->limits;
  return kind;
}

template <typename... Rules>
bool is_one_of(const Behavior& behavior) {
  return (std::holds_alternative<Rules>(behavior.rule) || ...);
}

/// Notes on the kinds what one conduct of one of them will need each tick.
class Preparer {
 public:
  Preparer(const Definition& definition, std::vector<Kind>& kinds, KindId id, Conduct& conduct)
      : definition_(definition), kinds_(kinds), kind_(kinds[id]), conduct_(conduct), id_(id) {}

  void prepare() {
    if (kind_.definition.avoidance) kind_.sensing_radius = std::max(kind_.sensing_radius, 6 * kind_.definition.radius);
    for (const Transition& transition : conduct_.transitions)
      std::visit([this](const auto& rule) { note(rule); }, transition.rule);
    for (const Behavior& behavior : conduct_.behaviors) {
      conduct_.pass_of_behavior.push_back(0);
      if (!behavior.acts()) continue;
      std::visit([this](const auto& rule) { note(rule); }, behavior.rule);
      conduct_.strives |=
          is_one_of<Seek, Pursue, Arrive, Hide, Interpose, FollowLeader, FollowPath, FollowField, Navigate>(behavior);
    }
  }

 private:
  template <typename Rule>
  void note(const Rule& rule) {
    if constexpr (std::is_base_of_v<Targeted, Rule> || std::is_base_of_v<Spaced, Rule>) look_for(rule.target);
    if constexpr (std::is_same_v<Rule, Navigate>) conduct_.navigate = rule;
    if constexpr (std::is_same_v<Rule, Interpose>) look_for(rule.other);
    if constexpr (std::is_same_v<Rule, Seek> || std::is_same_v<Rule, Pursue> || std::is_same_v<Rule, Arrive> ||
                  std::is_same_v<Rule, Navigate>) {
      conduct_.hunts |= rule.target.is == Target::Is::kKind || rule.target.is == Target::Is::kGoal;
    }
  }
  void note(const Separation& rule) { add_sum(Senses::kAway, rule); }
  void note(const Alignment& rule) { add_sum(Senses::kFlow, rule); }
  void note(const Cohesion& rule) { add_sum(Senses::kCenter, rule); }
  void note(const FollowPath& rule) {
    conduct_.path = rule.path.index;
    if (!rule.wait_for.name.empty()) kinds_[rule.wait_for.index].is_targeted = true;
  }
  void note(const FollowField& rule) {
    for (const Reference& field : rule.fields) {
      const auto* repel = std::get_if<RepelField>(&definition_.fields[field.index].rule);
      if (repel != nullptr && repel->from_agents())
        kind_.sensing_radius = std::max(kind_.sensing_radius, repel->reach());
    }
  }

  void look_for(const Target& target) {
    if (target.is == Target::Is::kKind) kinds_[target.kind.index].is_targeted = true;
    kind_.needs_mind |= target.is == Target::Is::kHome;
  }

  void add_sum(Senses::Sum sum, const Neighborly& rule) {
    const std::uint8_t pass = uses_.at(sum)++;
    if (pass == conduct_.passes.size()) conduct_.passes.emplace_back(kinds_.size());
    conduct_.pass_of_behavior.back() = pass;
    kind_.sensing_radius = std::max(kind_.sensing_radius, rule.sight.radius);

    const ViewCone cone = ViewCone::of(rule.sight);
    Senses& senses = conduct_.passes[pass];
    for (const Reference& of : rule.of) senses.add(sum, cone, static_cast<KindId>(of.index));
    for (std::size_t of = 0; of < kinds_.size() && rule.of.empty(); ++of) {
      if (sum == Senses::kAway || of == id_) senses.add(sum, cone, static_cast<KindId>(of));
    }
  }

  const Definition& definition_;
  std::vector<Kind>& kinds_;
  Kind& kind_;
  Conduct& conduct_;
  KindId id_;
  std::array<std::uint8_t, Senses::kSums> uses_{};
};

}  // namespace

std::vector<Kind> make_kinds(const Definition& definition) {
  const float dt_s = 1 / static_cast<float>(definition.world.tick_rate);
  const PlayerSettings& player = definition.player;
  std::vector<Kind> kinds;
  kinds.push_back(make_kind({.name = std::string(kPlayerKindName),
                             .radius = player.radius,
                             .mass = player.mass,
                             .max_speed = player.max_speed,
                             .color = Color{0x5ad18a},
                             .figure = Figure::kDisc,
                             .values = player.values},
                            dt_s));
  for (const KindDefinition& kind : definition.kinds) kinds.push_back(make_kind(kind, dt_s));
  for (std::size_t id = 1; id < kinds.size(); ++id) {
    choose_look(kinds[id].definition, static_cast<KindId>(id));
    for (Conduct& conduct : kinds[id].conducts) Preparer(definition, kinds, static_cast<KindId>(id), conduct).prepare();
  }
  return kinds;
}

std::vector<Senses> make_field_senses(const Definition& definition) {
  std::vector<Senses> passes;
  for (const FieldDefinition& field : definition.fields) {
    const auto* repel = std::get_if<RepelField>(&field.rule);
    const bool from_agents = repel != nullptr && repel->from_agents();
    Senses& senses = passes.emplace_back(from_agents ? definition.kinds.size() + 1 : 0);
    if (from_agents) senses.add(Senses::kAway, {.radius = repel->reach()}, static_cast<KindId>(repel->from.index));
  }
  return passes;
}

}  // namespace drover
