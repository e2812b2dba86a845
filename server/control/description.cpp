// Every setting with its declaration, from which an editor makes its sliders.
#include "server/control/answers.h"
#include "server/control/capture.h"
#include "server/control/translate.h"
#include "server/sim/definition/writer.h"

namespace drover {
namespace {

struct TypeOf {
  v1::SettingType operator()(const bool* /*value*/) const { return v1::SETTING_TYPE_FLAG; }
  v1::SettingType operator()(const float* /*value*/) const { return v1::SETTING_TYPE_NUMBER; }
  v1::SettingType operator()(const std::int64_t* /*value*/) const { return v1::SETTING_TYPE_WHOLE_NUMBER; }
  v1::SettingType operator()(const Choice& /*value*/) const { return v1::SETTING_TYPE_CHOICE; }
  v1::SettingType operator()(const Reference* /*value*/) const { return v1::SETTING_TYPE_CHOICE; }
  v1::SettingType operator()(const Target* /*value*/) const { return v1::SETTING_TYPE_TARGET; }
  v1::SettingType operator()(const std::vector<Reference>* /*value*/) const { return v1::SETTING_TYPE_NAMES; }
  v1::SettingType operator()(const Color* /*value*/) const { return v1::SETTING_TYPE_COLOR; }
  v1::SettingType operator()(const std::string* /*value*/) const { return v1::SETTING_TYPE_TEXT; }
  v1::SettingType operator()(const Vec2* /*value*/) const { return v1::SETTING_TYPE_POINT; }
  v1::SettingType operator()(const Box* /*value*/) const { return v1::SETTING_TYPE_AREA; }
  v1::SettingType operator()(const std::vector<std::string>* /*value*/) const { return v1::SETTING_TYPE_NAMES; }
  v1::SettingType operator()(const std::vector<Vec2>* /*value*/) const { return v1::SETTING_TYPE_POINTS; }
  v1::SettingType operator()(const void* /*value*/) const { return v1::SETTING_TYPE_UNSPECIFIED; }

  template <typename Value>
  v1::SettingType operator()(std::optional<Value>* /*value*/) const {
    return (*this)(static_cast<const Value*>(nullptr));
  }
};

template <typename Part>
void offer_names(const std::vector<Part>& parts, v1::Setting& out) {
  constexpr std::size_t kMaxOffered = 128;  // each setting repeats them
  for (const Part& part : std::span(parts).first(std::min(parts.size(), kMaxOffered))) out.add_choices(part.name);
}

class Describer {
 public:
  explicit Describer(const Definition& definition) : definition_(definition) {}

  template <typename Part, typename Description>
  void write_settings(Part part, Description& out, Part plain = {}) const {
    const Parameters given = parameters(part);
    const Parameters defaults = parameters(plain);
    for (std::size_t i = 0; i < given.size(); ++i) write_setting(given[i], defaults[i], *out.add_settings());
  }

  void write_behavior(const Behavior& behavior, v1::BehaviorDescription& out) const {
    out.set_type(std::string(behavior.type()));
    write_settings(behavior, out, Behavior{BehaviorRule::of_type(behavior.type())});
  }

  /// `states` are those that the transition may lead to.
  void write_transition(const Transition& transition, const std::vector<StateDefinition>& states,
                        v1::TransitionDescription& out) const {
    out.set_when(std::string(type_name(transition.rule)));
    out.set_summary(summary_of(transition));
    write_settings(transition, out, Transition{every_alternative<Transition::Rule>()[transition.rule.index()]});
    v1::Setting& to = *out.mutable_settings()->rbegin();
    to.set_type(v1::SETTING_TYPE_CHOICE);
    offer_names(states, to);
  }

  /// `owner` is the kind or one of its states.
  template <typename Owner, typename Description>
  void write_rules(const Owner& owner, const KindDefinition& kind, Description& out) const {
    for (const Behavior& behavior : owner.behaviors) write_behavior(behavior, *out.add_behaviors());
    for (const Transition& transition : owner.transitions)
      write_transition(transition, kind.states, *out.add_transitions());
  }

  void write_kind(const KindDefinition& kind, v1::KindDescription& out) const {
    out.set_name(kind.name);
    write_settings(kind, out);
    v1::Setting& initial_state = *std::ranges::find(*out.mutable_settings(), "initial_state", &v1::Setting::key);
    initial_state.set_type(v1::SETTING_TYPE_CHOICE);
    offer_names(kind.states, initial_state);
    if (kind.states.empty()) out.mutable_settings()->RemoveLast();
    write_rules(kind, kind, out);
    for (const StateDefinition& state : kind.states) {
      v1::StateDescription& wire = *out.add_states();
      wire.set_name(state.name);
      write_settings(state, wire);
      write_rules(state, kind, wire);
    }
  }

 private:
  void write_setting(const Parameter& parameter, const Parameter& plain, v1::Setting& out) const {
    out.set_key(std::string(parameter.key));
    out.set_type(std::visit(TypeOf{}, parameter.value));
    to_wire(to_data(parameter.value), *out.mutable_value());
    to_wire(to_data(plain.value), *out.mutable_default_value());
    out.set_help(std::string(parameter.help));
    out.set_unit(std::string(parameter.unit));
    out.set_min(parameter.range.min);
    out.set_max(parameter.range.max);
    out.set_required(parameter.required);
    write_choices(parameter, out);
  }

  void write_choices(const Parameter& parameter, v1::Setting& out) const {
    if (const auto* choice = std::get_if<Choice>(&parameter.value)) {
      for (const std::string_view name : choice->names) out.add_choices(std::string(name));
      return;
    }
    const bool is_target = out.type() == v1::SETTING_TYPE_TARGET;
    if (!is_target && out.type() != v1::SETTING_TYPE_CHOICE && out.type() != v1::SETTING_TYPE_NAMES) return;
    if (parameter.refers_to == Reference::To::kPath) return offer_names(definition_.paths, out);
    if (parameter.refers_to == Reference::To::kField) return offer_names(definition_.fields, out);
    out.add_choices(std::string(kPlayerKindName));
    offer_names(definition_.kinds, out);
    if (!is_target && parameter.refers_to == Reference::To::kKind) return;
    for (const char* group : {"enemy", "ally", "owner"}) out.add_choices(group);
    if (!is_target) return out.add_choices("walls");
    for (const char* place : {"goal", "home", "last_seen"}) out.add_choices(place);
  }

  const Definition& definition_;
};

}  // namespace

void describe_settings(const Definition& definition, v1::Description& out) {
  const Describer describer(definition);
  v1::KindDescription& player = *out.add_kinds();
  player.set_name(std::string(kPlayerKindName));
  describer.write_settings(definition.player, player);
  for (const KindDefinition& kind : definition.kinds) describer.write_kind(kind, *out.add_kinds());
  for (const BehaviorRule& rule : behavior_types()) describer.write_behavior({rule}, *out.add_behavior_types());
  for (const PathDefinition& path : definition.paths) {
    v1::PathDescription& wire = *out.add_paths();
    wire.set_name(path.name);
    wire.set_loop(path.loop);
    for (const Vec2 point : path.points) to_wire(point, *wire.add_points());
  }
  for (const FieldDefinition& field : definition.fields) out.add_fields(field.name);
  for (const ObstacleDefinition& obstacle : definition.obstacles) {
    out.add_obstacles(obstacle.name);
    out.add_obstacle_ids(obstacle.id);
  }
  for (const Transition::Rule& rule : every_alternative<Transition::Rule>())
    describer.write_transition({rule}, {}, *out.add_transition_types());
  for (const ZoneDefinition& zone : definition.zones) to_wire(std::array{describe(zone)}, *out.mutable_zones());
}

}  // namespace drover
