// The dialogue that saves the tuned scenario, and the offer to save tuning that the server has lost.
#pragma once

#include "client/viewer/inspector/inspector.h"

namespace drover {

/// Draws each while it applies, connected or not. `area` is the part of the window that no panel hides.
void draw_save_dialogs(Inspector& inspector, const Box& area);

}  // namespace drover
