#include "client/viewer/panels/inspector_panel.h"

#include <fmt/format.h>

#include "client/viewer/panels/tabs.h"
#include "client/viewer/panels/widgets.h"

namespace drover {
namespace {

using Tool = Tools::Tool;

/// A slider on which equal steps are equal ratios.
bool ratio_slider(const char* name, const std::string& shown, float& value, float least, float most) {
  float position = std::log(value / least) / std::log(most / least);
  const bool moved = slider(name, shown, position);
  if (moved) value = least * std::pow(most / least, position);
  return moved;
}

bool targets_goal(const v1::KindDescription& kind) {
  const auto any_in = [](const auto& owner) {
    return std::ranges::any_of(owner.behaviors(), [](const v1::BehaviorDescription& behavior) {
      const v1::Setting* target = find_setting(behavior.settings(), "target");
      return target != nullptr && target->value().string_value() == "goal";
    });
  };
  return any_in(kind) || std::ranges::any_of(kind.states(), any_in);
}

void draw_goal_options(const WorldInfo& world, Inspector& inspector) {
  Tools& tools = inspector.tools;
  const std::optional<AgentView>& agent = inspector.selection.agent();
  if (agent) toggle("For a whole kind", tools.whole_kind);
  const bool for_one = agent && !tools.whole_kind;
  if (!for_one) draw_kind_menu(world, tools);
  const v1::KindDescription* kind = inspector.tuning.find_kind(for_one ? world.kinds[agent->kind].name : tools.kind);
  if (kind == nullptr || targets_goal(*kind)) return paragraph("Click where to go.");
  paragraph(fmt::format("No behaviour of {} has the goal as its target.", kind->name()), kWarningColor);
  if (!button("Add navigate to the goal", "")) return;
  google::protobuf::Struct settings;
  (*settings.mutable_fields())["type"] = text_value("navigate");
  (*settings.mutable_fields())["target"] = text_value("goal");
  inspector.tuning.add_behavior({kind->name()}, settings);
}

void draw_tools(const WorldInfo& world, Inspector& inspector) {
  constexpr std::array kNames{"Select", "Spawn", "Goal", "Obstacle", "Move"};
  constexpr std::array kHelp{"A click selects an agent (Esc)", "A click spawns agents", "A click gives agents a goal",
                             "A click drops an obstacle", "A click teleports an agent"};
  Tools& tools = inspector.tools;
  int chosen = static_cast<int>(tools.chosen);

  if (segments(kNames, chosen, 0, kHelp)) tools.chosen = static_cast<Tool>(chosen);
  switch (tools.chosen) {
    case Tool::kSelect: return;
    case Tool::kSpawn:
      draw_kind_menu(world, tools);
      if (auto count = static_cast<float>(tools.count);
          ratio_slider("Count", std::to_string(tools.count), count, 1, 1000))
        tools.count = static_cast<int>(std::lround(count));
      return;
    case Tool::kGoal: return draw_goal_options(world, inspector);
    case Tool::kObstacle:
      if (ratio_slider("Radius", fmt::format("{:g} m", tools.obstacle_radius), tools.obstacle_radius, 0.25F, 25))
        tools.obstacle_radius = std::round(4 * tools.obstacle_radius) / 4;
      return;
    case Tool::kMove: return paragraph("Click where to put the selected agent, or with none, your player.");
  }
}

}  // namespace

void InspectorPanel::draw(const ClientSession::Epoch& epoch, Presenter& presenter) {
  Inspector& inspector = presenter.inspector();
  const Box free = presenter.camera().uncovered();
  ImGui::SetNextWindowPos({free.max.x, 0});
  ImGui::SetNextWindowSize({Presenter::kInspectorWidth, free.max.y});
  ImGui::SetNextWindowBgAlpha(1);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::Begin("inspector", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar();
  if (!inspector.is_replay()) draw_tools(epoch.world, inspector);
  draw_tabs(epoch.world, presenter);
  if (!ImGui::IsAnyItemActive()) inspector.tuning.end_gesture();
  ImGui::End();
}

void InspectorPanel::draw_tabs(const WorldInfo& world, Presenter& presenter) {
  constexpr std::array kNames{"Agent", "Overlays", "Kinds", "World", "Timing"};
  Inspector& inspector = presenter.inspector();
  // Selecting an agent leaves the World and Timing tabs, which show nothing about an agent.
  const std::uint32_t selected = inspector.selection.id();
  if (std::exchange(selected_, selected) != selected && selected != 0 && tab_ >= Tab::kWorld) tab_ = Tab::kAgent;
  const std::span names = std::span(kNames).first(inspector.is_replay() ? 2 : kNames.size());
  int chosen = std::min(static_cast<int>(tab_), static_cast<int>(names.size()) - 1);
  tabs(names, chosen);
  tab_ = static_cast<Tab>(chosen);
  inspector.shows_tick_times = tab_ == Tab::kTiming;

  ImGui::Spacing();
  ImGui::BeginChild(names[chosen]);
  switch (tab_) {
    case Tab::kAgent: draw_agent_tab(world, presenter); break;
    case Tab::kOverlays: draw_overlays_tab(world, inspector); break;
    case Tab::kKinds: draw_kinds_tab(world, inspector, clone_name_); break;
    case Tab::kWorld: draw_world_tab(world, presenter); break;
    case Tab::kTiming: draw_timing_tab(world, inspector.tick_times); break;
  }
  ImGui::EndChild();
}

}  // namespace drover
