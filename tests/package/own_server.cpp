// Steps a world until a wolf has caught a player.
#include <drover/simulation.h>

#include <iostream>

int main() try {
  using Event = drover::Simulation::Event;
  drover::Simulation world = drover::Simulation::parse(R"(
    world.size = [100, 100]
    kinds.wolf = { values.teeth = 42, behaviors = [{ type = "pursue", target = "player" }] })");
  const std::uint32_t player = world.join("Ann");
  const std::uint32_t wolf = world.spawn("wolf", {20, 50});
  world.command("define_kind", "name = 'wolf'\nsettings.max_speed = 12");
  std::cout << "a shot hits " << world.ray({50, 50}, {0, 50}, player).agent << " of " << world.agents().size() << '\n';

  for (bool caught = false; !caught && world.tick() < 6000;) {
    world.move_player(player, {60, 50});
    world.step();
    for (const Event& event : world.take_events()) caught |= event.type == Event::Type::kContact;
  }
  std::cout << "caught at x = " << world.find(player).value_or(drover::Agent{}).position.x << " by "
            << world.value(wolf, "teeth") << " teeth\n";
  world.despawn(99);
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
}
