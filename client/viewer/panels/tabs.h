// The pages of the inspector's panel.
#pragma once

#include "client/viewer/presenter.h"

namespace drover {

void draw_agent_tab(const WorldInfo& world, Presenter& presenter);
/// `clone_name` is what the user has typed so far.
void draw_kinds_tab(const WorldInfo& world, Inspector& inspector, std::string& clone_name);
void draw_overlays_tab(Inspector& inspector);
void draw_world_tab(Inspector& inspector);
void draw_timing_tab(const WorldInfo& world, const TickTimes& times);

/// A row for each behaviour of a kind, or of one of its states. With an explanation, each row shows its force.
void draw_behaviors(Inspector& inspector, const SettingsPath& list,
                    const google::protobuf::RepeatedPtrField<v1::BehaviorDescription>& behaviors,
                    const v1::Explanation* explanation);
/// Chooses the kind that the tools and the editor work on.
void draw_kind_menu(const WorldInfo& world, Tools& tools, float width = 0);

}  // namespace drover
