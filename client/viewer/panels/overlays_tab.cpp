// The switches for what the inspector draws over the world. Each is offered only where it has something to draw.
#include <fmt/format.h>

#include "client/viewer/panels/tabs.h"
#include "client/viewer/panels/widgets.h"

namespace drover {
namespace {

void offer(const char* label, bool& on, const char* help) {
  toggle(label, on);
  tooltip(help);
}

void draw_agent_switches(ExplanationLayers& layers) {
  heading("The selected agent");
  offer("Velocities", layers.velocities, "What it has, and what its behaviours want");
  offer("Forces", layers.forces, "Each behaviour's, and their sum cut to max_force");
  offer("Fields of view and neighbours", layers.sight, "In the colour of the behaviour that looks");
  offer("Targets, paths and predictions", layers.marks, "The points that its behaviours work out");
  offer("Avoidance constraints", layers.constraints, "The velocities that it may not take");
}

void draw_field_menu(Inspector& inspector) {
  menu("Field", inspector.shown_field.empty() ? "the sum of all" : inspector.shown_field, [&] {
    if (selectable("the sum of all", inspector.shown_field.empty())) inspector.shown_field.clear();
    for (const std::string& name : inspector.tuning.description().fields()) {
      if (selectable(name, name == inspector.shown_field)) inspector.shown_field = name;
    }
  });
}

void draw_agents_in_trouble(Inspector& inspector) {
  constexpr int kMaxRows = 50;
  const v1::FoundAgents& found = inspector.in_trouble;
  heading(fmt::format("In trouble: {}", found.total()));
  for (int i = 0; i < std::min(found.agents_size(), kMaxRows); ++i) {
    const v1::Agent& agent = found.agents(i);
    const std::string row = fmt::format("{} {}: {}", agent.kind(), agent.id(), agent.trouble());
    if (!selectable(row, agent.id() == inspector.selection.id())) continue;
    inspector.select(agent.id());
    inspector.set_camera(CameraMode::kFollow, {});
  }
}

}  // namespace

void draw_overlays_tab(const WorldInfo& world, Inspector& inspector) {
  Layers& layers = inspector.layers;
  const v1::Description& description = inspector.tuning.description();
  const bool has_states = std::ranges::any_of(world.kinds, [](const KindInfo& kind) { return !kind.states.empty(); });
  if (!inspector.is_replay()) draw_agent_switches(layers.explanation);
  heading("The world");
  offer("Trails", layers.trails, "T");
  if (has_states) offer("States", layers.states, "Writes each agent's state over it");
  if (inspector.is_replay()) return;
  if (has_states) {
    offer("Sight cones", layers.sight_cones, "What each agent's sees and loses transitions watch");
    offer("Near and far ranges", layers.near_ranges, "The distances of each agent's near and far transitions");
  }
  if (!description.zones().empty()) offer("Zones", layers.zones, "All of them, with a colour or not");
  if (!description.paths().empty()) offer("Paths", layers.paths, "All that the scenario declares");
  offer("Flow field", layers.flow_field, "That of the selected agent, or else the most used (F)");
  offer("Vector fields", layers.vector_fields, "G");
  if (layers.vector_fields) draw_field_menu(inspector);
  offer("Agents in trouble", layers.trouble, "Those that are stuck, wait for a route or cannot reach their target");
  if (layers.trouble) draw_agents_in_trouble(inspector);
}

}  // namespace drover
