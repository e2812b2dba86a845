#include "client/viewer/player_controller.h"

namespace drover {

bool PlayerController::apply_controls(const Controls& controls, Vec2 aim, ClientSession& session, Time now) {
  const WorldInfo& world = session.epoch()->world;
  const std::size_t actions = std::min(world.actions.size(), kActionKeys);
  const bool keys = controls.direction != Vec2{};
  if (keys || steering_by_keys_) {
    session.move_at(normalize(controls.direction) * world.player().max_speed);
  } else if ((controls.left.held && actions < 1) || (controls.right.held && actions < 2)) {
    session.move_to(aim);
  }
  steering_by_keys_ = keys;

  std::bitset<kActionKeys> wanted = controls.actions;
  if (controls.left.held) wanted.set(0);
  if (controls.right.held) wanted.set(1);
  bool acted = false;
  for (std::size_t i = 0; i < actions; ++i) {
    // If the rate is raised or the world is replaced, the action must not wait out the old interval.
    const Duration interval = from_seconds(1 / std::clamp<double>(world.actions[i].rate, 1e-3, 30));
    Time& ready = ready_.at(i);
    ready = std::min(ready, now + interval);
    if (!wanted[i] || now < ready) continue;
    session.act(world.actions[i].name, aim, now);
    // Counting from when the action was due keeps the full rate, whatever the frame rate.
    ready = (now - ready < interval / 4 ? ready : now) + interval;
    acted = true;
  }
  return acted;
}

}  // namespace drover
