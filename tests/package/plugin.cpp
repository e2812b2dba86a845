// A shared library that holds both of Drover's libraries, as a game engine's plugin would.
#include <drover/game_client.h>
#include <drover/simulation.h>

#include <chrono>
#include <iostream>
#include <thread>

namespace {

void simulate_horde() {
  drover::Simulation world = drover::Simulation::load("horde");  // it has a map, and rules in Lua
  world.join("Ann");
  while (world.tick() < 60) world.step();
  std::cout << "simulated " << world.tick() << " ticks\n";
}

bool join(const char* server) {
  drover::GameClient::Options options;
  options.server = server;
  drover::GameClient client(options);
  for (int frame = 0; frame < 3600; ++frame) {
    client.update();
    if (!client.agents().empty()) {
      std::cout << "joined\n";
      return true;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(16));
  }
  std::cerr << client.problem() << '\n';
  return false;
}

}  // namespace

/// Returns an exit status.
extern "C" int run_plugin(const char* server) try {
  simulate_horde();
  return join(server) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
