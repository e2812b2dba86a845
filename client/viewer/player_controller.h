// Turns the user's controls into moves and actions of their own player.
#pragma once

#include "client/sdk/client_session.h"
#include "client/viewer/controls.h"

namespace drover {

class PlayerController {
 public:
  /// The left button does the world's first action, and the right button its second. A button with no action runs the
  /// player to `aim`. A held action repeats at its declared rate. Returns whether any action was done.
  bool apply_controls(const Controls& controls, Vec2 aim, ClientSession& session, Time now);

 private:
  std::array<Time, kActionKeys> ready_{};
  bool steering_by_keys_ = false;
};

}  // namespace drover
