// Works the user's own player: movement, and the actions that the world declares.
#pragma once

#include "client/sdk/client_session.h"
#include "client/viewer/controls.h"

namespace drover {

class Pilot {
 public:
  /// The left button does the world's first action and the right its second; one with no action runs to `aim`.
  /// A held action repeats at its declared rate. Returns whether any was done.
  bool obey(const Controls& controls, Vec2 aim, ClientSession& session, Time now);

 private:
  std::array<Time, kActionKeys> ready_{};
  bool steering_by_keys_ = false;
};

}  // namespace drover
