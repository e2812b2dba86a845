// The selected agent's decisions and numbers, and the behaviours that are steering it.
#include <fmt/format.h>

#include "client/viewer/panels/tabs.h"
#include "client/viewer/panels/widgets.h"

namespace drover {
namespace {

void draw_stepping(Presenter& presenter) {
  const auto offer = [&](const char* label, const char* help, Shortcut shortcut) {
    if (button(label, help)) presenter.inspector().handle_shortcut(shortcut, presenter.agents());
  };
  offer("Previous", "Shift+Tab", Shortcut::kPreviousAgent);
  ImGui::SameLine();
  offer("Next", "Tab", Shortcut::kNextAgent);
  if (presenter.inspector().selection.id() == 0 || presenter.inspector().is_replay()) return;
  ImGui::SameLine();
  offer("Remove", "Despawns this agent (Delete)", Shortcut::kRemoveAgent);
}

void draw_empty_selection(const WorldInfo& world, Presenter& presenter) {
  paragraph("Click an agent to see why it moves, or press Tab to step through them.", kTextColor);
  draw_stepping(presenter);
  if (presenter.inspector().is_replay()) return;
  heading("Or find one, wherever it is");
  for (const KindInfo& kind : std::span(world.kinds).subspan(1)) {
    kind_icon(kind);
    if (selectable(kind.name, false)) presenter.inspector().find_one(kind.name);
  }
}

void draw_motion(const AgentView& agent, const v1::Explanation* explanation) {
  const Vec2 position = explanation != nullptr ? from_wire(explanation->agent().position()) : agent.position;
  const auto vector = [](const char* name, Vec2 v, const char* unit) {
    reading(name, fmt::format("({:.2f}, {:.2f})    {:.2f} {}", v.x, v.y, length(v), unit));
  };
  reading("position", fmt::format("({:.2f}, {:.2f}) m", position.x, position.y));
  if (explanation == nullptr) return vector("velocity", agent.velocity, "m/s");
  const v1::Agent& facts = explanation->agent();
  if (!facts.detail().empty() && facts.detail() != "full") reading("level of detail", facts.detail());
  if (facts.speed_scale() != 1) reading("speed scale", fmt::format("{:.3g}", facts.speed_scale()));
  vector("velocity", from_wire(explanation->agent().velocity()), "m/s");
  vector("desired", from_wire(explanation->desired_velocity()), "m/s");
  vector("sum of forces", from_wire(explanation->wanted_force()), "N");
  vector("net force", from_wire(explanation->force()), "N");
}

void draw_values(const KindInfo& kind, const v1::Agent& agent, Inspector& inspector) {
  if (kind.values.empty()) return;
  heading("Values");
  ImGui::PushID("values");
  for (const ValueInfo& info : kind.values) {
    if (const auto value = agent.values().find(info.name); value != agent.values().end())
      draw_value_editor(inspector, agent.id(), info, value->second);
  }
  ImGui::PopID();
}

/// For a replay, which has only the details that every client is sent.
void draw_recorded_details(const KindInfo& kind, const WorldDetails::Details& details) {
  if (kind.states.empty() && kind.values.empty()) return;
  heading(kind.values.empty() ? "State" : "State and values");
  if (details.state < kind.states.size()) reading("state", kind.states[details.state]);
  for (std::size_t i = 0; i < std::min(kind.values.size(), details.values.size()); ++i)
    value_reading(kind.values[i], details.values[i]);
}

/// Draws nothing for an agent that has no team or owner.
void draw_allegiance(const v1::Explanation* explanation, const WorldDetails::Details* details) {
  const WorldDetails::Details told = details != nullptr ? *details : WorldDetails::Details{};
  const std::uint32_t team = explanation != nullptr ? explanation->agent().team() : told.team;
  const std::uint32_t owner = explanation != nullptr ? explanation->agent().owner() : told.owner;
  if (team == 0 && owner == 0) return;
  heading("Side");
  if (team != 0) reading("team", std::to_string(team));
  if (owner != 0) reading("owner", fmt::format("player {}", owner));
  if (explanation != nullptr && explanation->agent().target() != 0)
    reading("target", std::to_string(explanation->agent().target()));
}

void draw_steering(Inspector& inspector, const v1::Explanation& explanation) {
  const v1::KindDescription* kind = inspector.tuning.find_kind(explanation.agent().kind());
  if (kind == nullptr) return;
  heading("Behaviours of every " + kind->name());
  draw_behaviors(inspector, {kind->name()}, kind->behaviors(), &explanation);
  for (const v1::StateDescription& state : kind->states()) {
    if (state.name() != explanation.agent().state()) continue;
    heading("And in the state " + state.name());
    draw_behaviors(inspector, {kind->name(), state.name()}, state.behaviors(), &explanation);
  }
  ImGui::Spacing();
  paragraph("Point at a behaviour to see it alone. Click its name for its settings.");
}

}  // namespace

void draw_agent_tab(const WorldInfo& world, Presenter& presenter) {
  Inspector& inspector = presenter.inspector();
  const std::optional<AgentView> agent = inspector.selection.agent();
  if (!agent) return draw_empty_selection(world, presenter);
  const KindInfo& kind = world.kinds[agent->kind];
  push_font(large_font());
  kind_icon(kind);
  text(fmt::format("{} {}", kind.name, agent->id));
  ImGui::PopFont();
  draw_stepping(presenter);

  // Read after drawing the buttons, which may have changed the selection.
  const v1::Explanation* explanation = inspector.selection.explanation();
  const WorldDetails::Details* details = presenter.world_details().details_of(agent->id);
  if (explanation != nullptr) {
    if (!explanation->agent().trouble().empty()) paragraph("In trouble: " + explanation->agent().trouble(), kBadColor);
    if (explanation->has_decisions()) draw_decisions(world, kind, inspector, *explanation);
    draw_values(kind, explanation->agent(), inspector);
  } else if (details != nullptr) {
    draw_recorded_details(kind, *details);
  }
  heading("Motion");
  draw_motion(*agent, explanation);
  draw_allegiance(explanation, details);
  if (explanation != nullptr && agent->kind != 0) draw_steering(inspector, *explanation);
}

}  // namespace drover
