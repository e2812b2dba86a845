// Every setting of a kind, its states, its behaviours and its transitions.
#include <fmt/format.h>

#include "client/viewer/panels/setting_widgets.h"
#include "client/viewer/panels/tabs.h"
#include "client/viewer/panels/widgets.h"

namespace drover {
namespace {

void draw_settings(Tuning& tuning, const SettingsPath& place, const Settings& settings, std::uint32_t color) {
  for (const v1::Setting& setting : settings) {
    // The behaviour's row shows these two.
    if (place.behavior && (setting.key() == "weight" || setting.key() == "enabled")) continue;
    const bool tinted = place.behavior || setting.type() == v1::SETTING_TYPE_COLOR;
    if (const std::optional<Value> value = edit_setting(setting, tinted ? color : kAccentColor))
      tuning.set(place, setting.key(), *value);
  }
}

/// A behaviour's type and its target, which tells two behaviours of one type apart.
std::string title_of(const v1::BehaviorDescription& behavior) {
  const v1::Setting* target = find_setting(behavior.settings(), "target");
  const bool named = target != nullptr && !target->value().string_value().empty();
  return named ? behavior.type() + " " + target->value().string_value() : behavior.type();
}

std::string force_text(const v1::Explanation* explanation, const SettingsPath& place) {
  if (explanation == nullptr) return "";
  for (const v1::BehaviorPart& part : explanation->behaviors()) {
    if (part.state() == place.state && part.index() == place.behavior)
      return fmt::format("{:.{}f} N", length(from_wire(part.force())), length(from_wire(part.force())) < 100 ? 1 : 0);
  }
  return "";
}

void draw_behavior(Tuning& tuning, const SettingsPath& place, const v1::BehaviorDescription& behavior,
                   const std::string& force) {
  constexpr float kWeightWidth = 112;
  const v1::Setting* weight = find_setting(behavior.settings(), "weight");
  const v1::Setting* enabled = find_setting(behavior.settings(), "enabled");
  if (weight == nullptr || enabled == nullptr) return;
  const std::uint32_t color = behavior_color(!place.state.empty(), place.behavior.value_or(0));
  bool on = enabled->value().bool_value();
  if (toggle("##enabled", on, color)) tuning.set(place, "enabled", flag_value(on));
  ImGui::SameLine();
  const float room = ImGui::GetContentRegionAvail().x - kWeightWidth - ImGui::GetStyle().ItemSpacing.x;
  const bool open = fold(title_of(behavior), force, room, on);
  ImGui::SameLine();
  if (const std::optional<Value> value = edit_setting(*weight, on ? color : kFaintColor, kWeightWidth))
    tuning.set(place, "weight", *value);
  if (!open) return;
  ImGui::Indent(34);
  draw_settings(tuning, place, behavior.settings(), color);
  if (button("Remove", "Takes this behaviour from the kind")) tuning.remove_rule(place);
  ImGui::Unindent(34);
  ImGui::Spacing();
}

void draw_add_menu(Tuning& tuning, const SettingsPath& list) {
  menu("Add a behaviour", "", [&] {
    for (const v1::BehaviorDescription& type : tuning.description().behavior_types()) {
      const std::optional<google::protobuf::Struct> settings = starting_settings(type);
      ImGui::BeginDisabled(!settings);
      if (selectable(type.type(), false) && settings) tuning.add_behavior(list, *settings);
      ImGui::EndDisabled();
      if (!settings) tooltip("This world has nothing for it to follow");
    }
  });
}

void draw_transitions(Tuning& tuning, const KindInfo& kind, const std::string& state,
                      const google::protobuf::RepeatedPtrField<v1::TransitionDescription>& transitions) {
  for (int i = 0; i < transitions.size(); ++i) {
    const v1::Setting* to = find_setting(transitions[i].settings(), "to");
    draw_transition(tuning, {.kind = kind.name, .state = state, .transition = i}, transitions[i],
                    to != nullptr ? "to " + to->value().string_value() : "");
  }
  ImGui::PushID(("add transition " + state).c_str());
  menu("Add a transition", "", [&] {
    for (const v1::TransitionDescription& type : tuning.description().transition_types()) {
      const std::optional<google::protobuf::Struct> settings = starting_settings(type, kind, state);
      ImGui::BeginDisabled(!settings);
      if (selectable(type.when(), false) && settings) tuning.add_transition({kind.name, state}, *settings);
      ImGui::EndDisabled();
      if (!settings) tooltip("This kind has nothing for it to test");
    }
  });
  ImGui::PopID();
}

void draw_clone(Inspector& inspector, std::string& name) {
  constexpr float kButtonWidth = 70;
  ImGui::SetNextItemWidth(-kButtonWidth - ImGui::GetStyle().ItemSpacing.x);
  const bool entered = text_field("##clone", name, "name of a new kind like this", ImGuiInputTextFlags_CharsNoBlank);
  ImGui::SameLine();
  if (!button("Clone", "Makes a new type of NPC with these settings and behaviours", kButtonWidth) && !entered) return;
  const std::string wanted = name.empty() ? inspector.tools.kind + "_2" : name;
  inspector.tuning.clone_kind(wanted, inspector.tools.kind, [&inspector, &name, wanted] {
    inspector.tools.kind = wanted;
    inspector.tools.chosen = Tools::Tool::kSpawn;
    inspector.notices.add("Click on the world to spawn some " + wanted, Notices::Tone::kGood);
    name.clear();
  });
}

}  // namespace

void draw_behaviors(Inspector& inspector, const SettingsPath& list,
                    const google::protobuf::RepeatedPtrField<v1::BehaviorDescription>& behaviors,
                    const v1::Explanation* explanation) {
  ImGui::PushID(list.kind.c_str());
  ImGui::PushID(list.state.c_str());
  for (int i = 0; i < behaviors.size(); ++i) {
    const SettingsPath place{list.kind, list.state, i};
    ImGui::PushID(i);
    ImGui::BeginGroup();
    draw_behavior(inspector.tuning, place, behaviors[i], force_text(explanation, place));
    ImGui::EndGroup();
    if (explanation != nullptr && ImGui::IsItemHovered() && !ImGui::IsAnyItemActive()) inspector.pointed_at = place;
    ImGui::PopID();
  }
  draw_add_menu(inspector.tuning, list);
  ImGui::PopID();
  ImGui::PopID();
}

void draw_transition(Tuning& tuning, const SettingsPath& place, const v1::TransitionDescription& transition,
                     const std::string& note) {
  ImGui::PushID(fmt::format("transition {}/{}/{}", place.kind, place.state, place.transition.value_or(0)).c_str());
  if (fold(transition.summary(), note, ImGui::GetContentRegionAvail().x)) {
    ImGui::Indent();
    draw_settings(tuning, place, transition.settings(), kAccentColor);
    if (button("Remove", "Takes this transition from the kind")) tuning.remove_rule(place);
    ImGui::Unindent();
  }
  ImGui::PopID();
}

void draw_kind_menu(const WorldInfo& world, Tools& tools, float width) {
  const auto content = [&] {
    for (const KindInfo& kind : world.kinds) {
      kind_icon(kind);
      if (selectable(kind.name, kind.name == tools.kind)) tools.kind = kind.name;
    }
  };
  menu("Kind", tools.kind, content, width);
}

void draw_kinds_tab(const WorldInfo& world, Inspector& inspector, std::string& clone_name) {
  draw_kind_menu(world, inspector.tools, ImGui::GetContentRegionAvail().x - 76);
  ImGui::SameLine();
  if (button("Find one", "Selects one and follows it, wherever it is", 70)) inspector.find_one(inspector.tools.kind);
  const v1::KindDescription* kind = inspector.tuning.find_kind(inspector.tools.kind);
  const auto info = std::ranges::find(world.kinds, inspector.tools.kind, &KindInfo::name);
  if (kind == nullptr || info == world.kinds.end()) return;

  if (info != world.kinds.begin()) {  // players have no behaviours
    draw_clone(inspector, clone_name);
    heading(kind->states().empty() ? "Behaviours" : "In every state");
    draw_behaviors(inspector, {kind->name()}, kind->behaviors(), nullptr);
    if (!kind->states().empty()) draw_transitions(inspector.tuning, *info, "", kind->transitions());
  }
  for (const v1::StateDescription& state : kind->states()) {
    heading("State: " + state.name());
    draw_behaviors(inspector, {kind->name(), state.name()}, state.behaviors(), nullptr);
    draw_transitions(inspector.tuning, *info, state.name(), state.transitions());
    ImGui::PushID(state.name().c_str());
    draw_settings(inspector.tuning, {kind->name(), state.name()}, state.settings(), info->color);
    ImGui::PopID();
  }
  heading("Body");
  draw_settings(inspector.tuning, {kind->name()}, kind->settings(), info->color);
}

}  // namespace drover
