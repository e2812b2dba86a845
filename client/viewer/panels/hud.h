// What everyone sees over the world: labels, legends, declared values, messages and the keys.
#pragma once

#include "client/viewer/panels/network_graph.h"
#include "client/viewer/presenter.h"

namespace drover {

void draw_hud(const ClientSession& session, Presenter& presenter, const NetworkGraph& network);

/// The one part of the HUD that is also drawn while there is no session.
void draw_viewer_notices(const Notices& notices);

/// Drawn over the HUD while the server does not answer.
void draw_problem(const std::string& problem);

}  // namespace drover
