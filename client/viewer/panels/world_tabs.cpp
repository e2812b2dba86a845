// The pages that are about the world as a whole: overlays, the scenario, and where a tick's time goes.
#include <fmt/format.h>

#include <numeric>

#include "client/viewer/panels/tabs.h"
#include "client/viewer/panels/widgets.h"

namespace drover {
namespace {

void draw_obstacle(Tuning& tuning, int index, const std::string& name) {
  constexpr float kButtonWidth = 58;
  ImGui::AlignTextToFramePadding();
  text(name.empty() ? fmt::format("obstacle {}", index) : name);
  ImGui::SameLine(ImGui::GetContentRegionMax().x - (name.empty() ? kButtonWidth : 3 * kButtonWidth + 4));
  v1::Command command;
  if (!name.empty()) {
    for (const bool open : {true, false}) {
      if (button(open ? "Open" : "Close", "", kButtonWidth)) {
        command.mutable_set_door()->set_name(name);
        command.mutable_set_door()->set_open(open);
      }
      ImGui::SameLine(0, 2);
    }
  }
  if (button("Remove", "", kButtonWidth)) command.mutable_remove_obstacle()->set_index(index);
  if (command.what_case() != v1::Command::WHAT_NOT_SET) tuning.change(std::move(command));
}

void draw_obstacles(Tuning& tuning) {
  const auto& names = tuning.description().obstacles();
  if (names.empty()) return;
  heading("Obstacles and doors, newest first");
  ImGuiListClipper rows;
  rows.Begin(names.size(), ImGui::GetFrameHeightWithSpacing());
  while (rows.Step()) {
    for (int row = rows.DisplayStart; row < rows.DisplayEnd; ++row) {
      const int index = names.size() - 1 - row;
      ImGui::PushID(index);
      draw_obstacle(tuning, index, names[index]);
      ImGui::PopID();
    }
  }
}

float total_of(const std::vector<float>& sample) { return std::accumulate(sample.begin(), sample.end(), 0.F); }
std::uint32_t system_color(std::size_t index) { return behavior_color(false, static_cast<std::uint32_t>(index)); }

/// A column for each sample, newest at the right, stacked by system.
void draw_stack(const TickTimes& times, float top_ms) {
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, 150});
  const Box plot{from_imgui(ImGui::GetItemRectMin()), from_imgui(ImGui::GetItemRectMax())};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(to_imgui(plot.min), to_imgui(plot.max), to_color(kFieldColor, 0.6F), 4);
  const float width = plot.size().x / TickTimes::kSamples;
  float x = plot.max.x - width * static_cast<float>(times.samples().size());
  for (const std::vector<float>& sample : times.samples()) {
    float y = plot.max.y;
    for (std::size_t i = 0; i < sample.size(); ++i) {
      const float above = y - sample[i] / top_ms * plot.size().y;
      list.AddRectFilled({x, above}, {x + width, y}, to_color(system_color(i), 0.9F));
      y = above;
    }
    x += width;
  }
  list.AddText({plot.min.x + 6, plot.min.y + 3}, to_color(kFaintColor), fmt::format("{:.3g} ms", top_ms).c_str());
}

}  // namespace

void draw_overlays_tab(Inspector& inspector) {
  const auto offer = [](const char* label, bool& on, const char* help) {
    toggle(label, on);
    tooltip(help);
  };
  Layers& layers = inspector.layers;
  heading("The selected agent");
  offer("Velocities", layers.explanation.velocities, "What it has, and what its behaviours want");
  offer("Forces", layers.explanation.forces, "Each behaviour's, and their sum cut to max_force");
  offer("Fields of view and neighbours", layers.explanation.sight, "In the colour of the behaviour that looks");
  offer("Targets, paths and predictions", layers.explanation.marks, "The points that its behaviours work out");
  offer("Avoidance constraints", layers.explanation.constraints, "The velocities that it may not take");
  heading("The world");
  offer("Trails", layers.trails, "T");
  offer("States", layers.states, "Writes each agent's state over it");
  if (inspector.is_replay()) return;
  offer("Paths", layers.paths, "All that the scenario declares");
  offer("Flow field", layers.flow_field, "That of the selected agent, or else the most used (F)");
  offer("Vector fields", layers.vector_fields, "G");
  if (!layers.vector_fields) return;
  menu("Field", inspector.shown_field.empty() ? "the sum of all" : inspector.shown_field, [&] {
    if (selectable("the sum of all", inspector.shown_field.empty())) inspector.shown_field.clear();
    for (const std::string& name : inspector.tuning.description().fields()) {
      if (selectable(name, name == inspector.shown_field)) inspector.shown_field = name;
    }
  });
}

void draw_world_tab(Inspector& inspector) {
  const v1::Description& description = inspector.tuning.description();
  const bool unsaved = inspector.tuning.has_unsaved_changes();
  heading("Scenario");
  menu("Load", description.scenario(), [&] {
    if (unsaved) paragraph("Loading discards your unsaved changes.", kWarningColor);
    for (const std::string& name : description.scenarios()) {
      if (selectable(name, name == description.scenario())) inspector.load(name);
    }
  });
  if (button("Save as TOML…", "Ctrl+S", 0, unsaved)) inspector.handle_shortcut(Shortcut::kSave, {});
  if (unsaved) {
    ImGui::SameLine();
    text("There are unsaved changes", kWarningColor);
  }
  draw_obstacles(inspector.tuning);
}

void draw_timing_tab(const WorldInfo& world, const TickTimes& times) {
  constexpr std::size_t kAveraged = 4;
  heading("Tick time by system");
  if (times.samples().empty()) return paragraph("Waiting for the world to tick.");
  float top_ms = 1e-3F;
  for (const std::vector<float>& sample : times.samples()) top_ms = std::max(top_ms, total_of(sample));
  draw_stack(times, 1.15F * top_ms);

  std::vector<float> mean(times.names().size());
  const std::size_t count = std::min(times.samples().size(), kAveraged);
  for (std::size_t age = 1; age <= count; ++age) {
    for (std::size_t i = 0; i < mean.size(); ++i)
      mean[i] += times.samples()[times.samples().size() - age][i] / static_cast<float>(count);
  }
  const float total_ms = std::max(total_of(mean), 1e-9F);
  for (std::size_t i = mean.size(); i-- > 0;)
    reading(times.names()[i], fmt::format("{:.3f} ms", mean[i]), mean[i] / total_ms, system_color(i));
  const float period_ms = 1000 / static_cast<float>(world.tick_rate);
  reading("in all", fmt::format("{:.3f} ms, {:.1f}% of a tick", total_ms, 100 * total_ms / period_ms));
}

}  // namespace drover
