// The pages of the inspector's panel.
#pragma once

#include "client/viewer/presenter.h"

namespace drover {

void draw_agent_tab(const WorldInfo& world, Presenter& presenter);
/// `clone_name` is what the user has typed so far.
void draw_kinds_tab(const WorldInfo& world, Inspector& inspector, std::string& clone_name);
void draw_overlays_tab(const WorldInfo& world, Inspector& inspector);
void draw_world_tab(const WorldInfo& world, Presenter& presenter);
void draw_timing_tab(const WorldInfo& world, const TickTimes& times);

/// A row for each behaviour of a kind, or of one of its states. With an explanation, each row shows its force.
void draw_behaviors(Inspector& inspector, const SettingsPath& list,
                    const google::protobuf::RepeatedPtrField<v1::BehaviorDescription>& behaviors,
                    const v1::Explanation* explanation);
/// A row for a transition, with `note` at its right, which expands to the transition's settings.
void draw_transition(Tuning& tuning, const SettingsPath& place, const v1::TransitionDescription& transition,
                     const std::string& note);
/// Why the selected agent is in its state, and what would take it out.
void draw_decisions(const WorldInfo& world, const KindInfo& kind, Inspector& inspector,
                    const v1::Explanation& explanation);
/// A declared value that the user can drag or type. `agent` is 0 for one of the world's values.
void draw_value_editor(Inspector& inspector, std::uint32_t agent, const ValueInfo& info, float value);
/// Chooses the kind that the tools and the editor work on.
void draw_kind_menu(const WorldInfo& world, Tools& tools, float width = 0);

}  // namespace drover
