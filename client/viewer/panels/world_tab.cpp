// The scenario as a whole: loading, saving, undoing, its values, its script's errors, and its obstacles.
#include <fmt/format.h>

#include "client/viewer/panels/tabs.h"
#include "client/viewer/panels/widgets.h"

namespace drover {
namespace {

void draw_scenario(Inspector& inspector) {
  const v1::Description& description = inspector.tuning.description();
  const bool unsaved = inspector.tuning.unsaved().exists();
  heading("Scenario");
  menu("Load", description.scenario(), [&] {
    if (unsaved) paragraph("Loading takes your unsaved changes off the server.", kWarningColor);
    for (const std::string& name : description.scenarios()) {
      if (selectable(name, name == description.scenario())) inspector.load(name);
    }
  });
  const auto offer_step = [&](const char* label, const char* keys, EditHistory::Direction direction) {
    const EditHistory::Edit* edit = inspector.tuning.history().next(direction);
    ImGui::SameLine();
    ImGui::BeginDisabled(edit == nullptr);
    if (button(label, edit != nullptr ? fmt::format("{} {} ({})", label, edit->summary, keys) : keys))
      inspector.tuning.step(direction);
    ImGui::EndDisabled();
  };
  if (button("Save as TOML…", "Ctrl+S", 0, unsaved)) inspector.handle_shortcut(Shortcut::kSave, {});
  offer_step("Undo", "Ctrl+Z", EditHistory::Direction::kUndo);
  offer_step("Redo", "Ctrl+Y", EditHistory::Direction::kRedo);
  if (unsaved) text("There are unsaved changes", kWarningColor);
}

void draw_diagnostics(Diagnostics& diagnostics) {
  if (diagnostics.all().empty()) return;
  heading("Script errors and reloads, newest first");
  for (const Diagnostics::Entry& entry : diagnostics.all()) {
    paragraph(entry.times > 1 ? fmt::format("{} ({} times)", entry.text, entry.times) : entry.text,
              entry.is_problem ? kBadColor : kFaintColor);
  }
  if (button("Clear", "")) diagnostics.clear();
}

void draw_world_values(const WorldInfo& world, Presenter& presenter) {
  const std::span<const float> values = presenter.world_details().world_values();
  if (values.empty()) return;
  heading("Values");
  ImGui::PushID("values");
  for (std::size_t i = 0; i < std::min(world.values.size(), values.size()); ++i)
    draw_value_editor(presenter.inspector(), 0, world.values[i], values[i]);
  ImGui::PopID();
}

void draw_obstacle(Inspector& inspector, int index) {
  constexpr float kButtonWidth = 58;
  const v1::Description& description = inspector.tuning.description();
  const std::string& name = description.obstacles(index);
  const std::uint32_t id = description.obstacle_ids(index);
  const bool is_open = description.obstacles_open(index);
  const float room = ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x;
  ImGui::BeginGroup();
  if (name.empty()) {
    reading(fmt::format("obstacle {}", index), "", 0, 0, room - kButtonWidth);
  } else {
    reading(name, is_open ? "open" : "closed", 0, 0, room - 2 * kButtonWidth - 2);
    ImGui::SameLine();
    if (button(is_open ? "Close###door" : "Open###door", "", kButtonWidth)) inspector.tuning.set_door(name, !is_open);
  }
  ImGui::SameLine(0, name.empty() ? -1 : 2);
  if (button("Remove", "", kButtonWidth)) inspector.tuning.remove_obstacle(id);
  ImGui::EndGroup();
  if (ImGui::IsItemHovered()) inspector.pointed_obstacle = id;
}

void draw_obstacles(Inspector& inspector) {
  const v1::Description& description = inspector.tuning.description();
  const int count =
      std::min({description.obstacles_size(), description.obstacle_ids_size(), description.obstacles_open_size()});
  if (count == 0) return;
  heading("Obstacles and doors, newest first");
  ImGuiListClipper rows;
  rows.Begin(count, ImGui::GetFrameHeightWithSpacing());
  while (rows.Step()) {
    for (int row = rows.DisplayStart; row < rows.DisplayEnd; ++row) {
      ImGui::PushID(count - 1 - row);
      draw_obstacle(inspector, count - 1 - row);
      ImGui::PopID();
    }
  }
}

}  // namespace

void draw_world_tab(const WorldInfo& world, Presenter& presenter) {
  Inspector& inspector = presenter.inspector();
  draw_scenario(inspector);
  draw_diagnostics(inspector.diagnostics);
  draw_world_values(world, presenter);
  draw_obstacles(inspector);
}

}  // namespace drover
