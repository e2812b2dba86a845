// The strip that controls time and the camera, with a seek bar in a replay.
#pragma once

#include "client/viewer/presenter.h"

namespace drover {

inline constexpr float kToolbarWidth = 736;  ///< Pixels, at most, when it is on one row.

inline bool has_toolbar(const Inspector& inspector) { return inspector.open || inspector.is_replay(); }
/// In pixels.
float toolbar_height(const Inspector& inspector, const Camera& camera);

void draw_toolbar(const ClientSession::Epoch& epoch, Presenter& presenter);

}  // namespace drover
