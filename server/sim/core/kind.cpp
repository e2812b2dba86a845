#include "server/sim/core/kind.h"

#include "server/sim/core/ticks.h"

namespace drover {
namespace {

void choose_look(KindDefinition& kind, KindId id) {
  // The colours differ in lightness as well as hue, and are legible on both dark and light grounds.
  constexpr std::array<std::uint32_t, 8> kColors{0xf2a93b, 0xe8554e, 0x4aa8e8, 0xb583e0,
                                                 0xd9cf4a, 0xe87fb5, 0x8a9bb0, 0x2fb8b0};
  constexpr std::array kFigures{Figure::kArrow, Figure::kDart, Figure::kDiamond, Figure::kSquare, Figure::kDisc};
  if (!kind.color) kind.color = Color{kColors.at((id - 1U) % kColors.size())};
  if (kind.figure == Figure::kAuto) kind.figure = kFigures.at((id - 1U) % kFigures.size());
}

std::uint32_t ticks_between_steerings(const KindDefinition& kind, Detail detail, float tick_s) {
  float rate = kind.steering_rate.value_or(kUnlimited);
  if (detail != Detail::kFull) rate = std::min(rate, kind.slow_rate);
  return static_cast<std::uint32_t>(std::max(std::round(1 / (rate * tick_s)), 1.F));
}

Limits limits_of(const KindDefinition& kind, float max_speed, Detail detail, float tick_s) {
  const std::uint32_t ticks = ticks_between_steerings(kind, detail, tick_s);
  const float dt_s = static_cast<float>(ticks) * tick_s;
  const bool kinematic = kind.motion == Motion::kKinematic;
  constexpr float kMinAcceleration = 1e-9F;  // so that dividing by it is safe
  const float acceleration = kinematic ? max_speed / dt_s : kind.max_force / kind.mass;
  return {.radius = kind.radius,
          .max_speed = max_speed,
          .max_acceleration = std::max(acceleration, kMinAcceleration),
          .lag_s = kinematic ? dt_s : std::max(kind.response_time_s, dt_s),
          .dt_s = dt_s,
          .ticks = ticks,
          .kinematic = kinematic};
}

std::shared_ptr<const StateChangeLabel> make_label(const StateDefinition& from, const Transition& transition) {
  using Measures = StateChangeLabel::Measures;
  const Transition::Rule& rule = transition.rule;
  Measures measures = Measures::kNothing;
  if (std::holds_alternative<Sees>(rule) || std::holds_alternative<Near>(rule)) measures = Measures::kDistance;
  if (std::holds_alternative<Below>(rule) || std::holds_alternative<Above>(rule)) measures = Measures::kValue;
  return std::make_shared<StateChangeLabel>(
      StateChangeLabel{from.name, transition.to, summary_of(transition), measures});
}

StateProgram make_program(const KindDefinition& kind, const StateDefinition& state, float dt_s) {
  const float max_speed = state.max_speed.value_or(kind.max_speed);
  StateProgram program{.behaviors = state.behaviors,
                       .own_behaviors = state.behaviors.size(),
                       .transitions = kind.transitions,
                       .min_ticks = ticks_in(state.min_time_s, dt_s),
                       .limits = limits_of(kind, max_speed, Detail::kFull, dt_s),
                       .slow_limits = limits_of(kind, max_speed, Detail::kSlow, dt_s)};
  std::ranges::copy(kind.behaviors, std::back_inserter(program.behaviors));
  std::ranges::copy(state.transitions, std::back_inserter(program.transitions));
  for (const Transition& transition : program.transitions) program.labels.push_back(make_label(state, transition));
  return program;
}

Kind make_kind(const KindDefinition& definition, float dt_s) {
  Kind kind{.definition = definition,
            .max_turn_rate = to_radians(definition.max_turn_rate_deg),
            .max_turn_acceleration = to_radians(definition.max_turn_acceleration_deg),
            // This makes the distance that a knock carries the same at any tick rate.
            .drift_kept = std::max(1 - dt_s / definition.fade_time_s, 0.F),
            .touches_walls = std::ranges::count(definition.contacts, kWalls, &Reference::index) > 0,
            .needs_blackboard = !definition.states.empty()};
  for (const StateDefinition& state : definition.states) {
    if (state.name == definition.initial_state) kind.initial_state = static_cast<StateId>(kind.programs.size());
    kind.programs.push_back(make_program(definition, state, dt_s));
  }
  if (kind.programs.empty()) kind.programs.push_back(make_program(definition, {}, dt_s));
  const StateProgram& fastest =
      *std::ranges::max_element(kind.programs, {}, [](const StateProgram& one) { return one.limits.max_speed; });
  kind.limits = fastest.limits;
  kind.slow_limits = fastest.slow_limits;
  return kind;
}

void set_detail_distances(Kind& kind, const PlayerSettings& player) {
  // A client keeps an agent a little beyond its view, and an agent takes a moment to get going.
  constexpr float kViewKept = 1.15F;
  constexpr float kSecondsToGetGoing = 0.5F;
  const float unseen = player.view_radius * kViewKept + player.max_speed * kSecondsToGetGoing + kind.limits.radius;
  kind.slow_distance = kind.definition.slow_distance.value_or(kUnlimited);
  kind.sleep_distance = std::max(kind.definition.sleep_distance.value_or(kUnlimited), unseen);
}

/// Works out what one program will need in each tick, and notes that on the program and on the kinds.
class ProgramAnalyzer {
 public:
  ProgramAnalyzer(const Definition& definition, std::vector<Kind>& kinds, KindId id, StateProgram& program)
      : definition_(definition), kinds_(kinds), kind_(kinds[id]), program_(program), id_(id) {}

  void run() {
    if (kind_.definition.avoidance) sense_within(6 * kind_.definition.radius);
    for (Transition& transition : program_.transitions) note_references(parameters(transition));
    for (Behavior& behavior : program_.behaviors) {
      program_.pass_of_behavior.push_back(0);
      if (!behavior.acts()) continue;
      note_references(parameters(behavior));
      note_traits(behavior.rule);
    }
    if (program_.navigation) program_.detouring.reset();
  }

 private:
  void sense_within(float radius) { kind_.sensing_radius = std::max(kind_.sensing_radius, radius); }

  void note_traits(const BehaviorRule& rule) {
    const BehaviorTraits traits = rule.traits();
    program_.has_destination |= traits.destination != Destination::kNone;
    if (const auto* targeted = rule.as<Targeted>(); targeted != nullptr && traits.destination == Destination::kTarget) {
      program_.goes_to_goal |= targeted->target.is == Target::Is::kGoal;
      program_.hunts |= targeted->target.is == Target::Is::kKind || program_.goes_to_goal;
    }
    kind_.follows_leader |= traits.memory == Memory::kLeader;
    if (traits.detours && !program_.detouring) program_.detouring = program_.pass_of_behavior.size() - 1;
    if (const auto* navigation = rule.as<Navigation>()) program_.navigation = *navigation;
    if (const auto* neighbors = rule.as<NeighborRule>(); neighbors != nullptr && traits.sum)
      add_sum(*traits.sum, *neighbors);
  }

  /// Finds the targets, kinds, paths and fields that a behaviour or a transition names.
  void note_references(const Parameters& declared) {
    for (const Parameter& parameter : declared) {
      if (const auto* target = std::get_if<Target*>(&parameter.value)) note_target(**target);
      if (const auto* one = std::get_if<Reference*>(&parameter.value)) note_reference(**one, parameter.refers_to);
      // A list of kinds only filters neighbours, so it needs no index of the nearest.
      const auto* list = std::get_if<std::vector<Reference>*>(&parameter.value);
      if (list == nullptr || parameter.refers_to == Reference::To::kKind) continue;
      for (const Reference& reference : **list) note_reference(reference, parameter.refers_to);
    }
  }

  void note_target(const Target& target) {
    kind_.needs_blackboard |= target.is == Target::Is::kHome;
    if (target.is != Target::Is::kKind) return;
    for (const Reference& group : target.groups()) note_reference(group, Reference::To::kGroup);
  }

  void note_reference(const Reference& reference, Reference::To to) {
    if (reference.name.empty()) return;
    switch (to) {
      case Reference::To::kKind:
      case Reference::To::kGroup:
      case Reference::To::kContact:
        if (is_kind(reference.index)) kinds_[reference.index].is_targeted = true;
        kind_.seeks_enemies |= reference.index == kEnemies;
        kind_.seeks_allies |= reference.index == kAllies;
        break;
      case Reference::To::kPath: program_.path = reference.index; break;
      case Reference::To::kField: {
        const auto* repel = std::get_if<RepelField>(&definition_.fields[reference.index].rule);
        if (repel != nullptr && repel->from_agents()) sense_within(repel->reach());
        break;
      }
    }
  }

  /// Puts the sum in the first pass that does not make such a sum yet.
  void add_sum(NeighborSum sum, const NeighborRule& rule) {
    const std::uint8_t pass = passes_used_.at(NeighborQuery::index_of(sum))++;
    if (pass == program_.passes.size()) program_.passes.emplace_back(kinds_.size());
    program_.pass_of_behavior.back() = pass;
    sense_within(rule.sight.radius);

    const ViewCone cone = ViewCone::of(rule.sight);
    NeighborQuery& query = program_.passes[pass];
    for (const Reference& of : rule.of) query.add(sum, cone, static_cast<KindId>(of.index));
    if (!rule.of.empty()) return;
    for (std::size_t of = 0; of < kinds_.size(); ++of) {
      if (sum == NeighborSum::kAway || of == id_) query.add(sum, cone, static_cast<KindId>(of));
    }
  }

  const Definition& definition_;
  std::vector<Kind>& kinds_;
  Kind& kind_;
  StateProgram& program_;
  KindId id_;
  std::array<std::uint8_t, NeighborQuery::kSums> passes_used_{};  ///< By sum.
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
                             .fade_time_s = player.fade_time_s,
                             .team = player.team,
                             .sight = player.sight.value_or(player.view_radius),
                             .color = Color{0x5ad18a},
                             .figure = Figure::kDisc,
                             .values = player.values},
                            dt_s));
  for (const KindDefinition& kind : definition.kinds) kinds.push_back(make_kind(kind, dt_s));
  for (std::size_t id = 1; id < kinds.size(); ++id) {
    choose_look(kinds[id].definition, static_cast<KindId>(id));
    set_detail_distances(kinds[id], player);
    kinds[id].first_program = kinds[id - 1].first_program + static_cast<std::uint32_t>(kinds[id - 1].programs.size());
    for (StateProgram& program : kinds[id].programs)
      ProgramAnalyzer(definition, kinds, static_cast<KindId>(id), program).run();
  }
  return kinds;
}

}  // namespace drover
