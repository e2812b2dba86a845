// Asks for the choice or the text that an action takes.
#pragma once

#include "client/viewer/player_controller.h"

namespace drover {

/// Draws nothing unless the controller has a prompt open.
void draw_action_prompt(const WorldInfo& world, PlayerController& controller);

}  // namespace drover
