#include "server/app/game.h"

#include "server/control/capture.h"

namespace drover {

Game::Game(World world, const ReplicationSettings& settings, Execution execution, Hub::Counters first)
    : world_(std::move(world)), execution_(std::move(execution)), hub_(settings, *this, describe(world_), first) {}

void Game::step(Time now) {
  world_.step();
  events_.assign(world_.events().begin(), world_.events().end());
  world_.clear_events();
  bool obstacles_changed = false;
  for (const Event& event : events_) {
    if (const auto* contact = std::get_if<Contact>(&event))
      hub_.tell(contact->player, to_wire(*contact, world_.tick()), now);
    obstacles_changed |= std::holds_alternative<ObstaclesChanged>(event);
  }
  if (obstacles_changed) hub_.change_obstacles(world_.arena());
}

void Game::publish(Time due, Time now) {
  hub_.publish(
      [this](Frame& frame) { capture(world_, execution_, frame); }, due, now,
      [this](std::size_t count, const std::function<void(std::size_t)>& job) { execution_.for_each(count, job); });
}

void Game::replace_world(World world, Time now) {
  world_ = std::move(world);
  hub_.begin_epoch(describe(world_), now);
}

void Game::submit(v1::Command command, Answer answer) {
  v1::Reply reply;
  reply.set_id(command.id());
  reply.set_tick(world_.tick());
  reply.set_error("this server takes no commands");
  answer(std::move(reply));
}

ShowStatus Game::status() const {
  const WorldSettings& world = world_.definition().world;
  return {world_.tick(), world_.agents().size(), world.tick_rate, world.snapshots_per_second()};
}

Host::Joined Game::join(const std::string& /*name*/) {
  const Outcome outcome = world_.apply(Join{});
  return {outcome.agent, outcome.refusal.value_or("")};
}

void Game::leave(std::uint32_t player) { world_.apply(Despawn{player}); }
void Game::move(std::uint32_t player, Vec2 wanted) { world_.apply(MovePlayer{player, wanted}); }
Vec2 Game::position_of(std::uint32_t player) const { return world_.find(player).value_or(Body{}).position; }

}  // namespace drover
