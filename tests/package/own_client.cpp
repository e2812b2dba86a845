// Joins the server that its argument names, and plays until it is caught.
#include <drover/game_client.h>

#include <chrono>
#include <iostream>
#include <thread>

int main(int argc, char** argv) try {
  using Event = drover::GameClient::Event;
  drover::GameClient::Options options;
  if (argc > 1) options.server = argv[1];
  options.name = "Ann";
  drover::GameClient client(options);

  bool caught = false;
  for (int frame = 0; frame < 3600; ++frame) {
    for (const Event& event : client.update()) caught |= event.type == Event::Type::kContact;
    client.move_at({1, 0});
    for (const drover::Agent& agent : client.agents()) {
      if (!caught || !client.value_of(agent, "teeth")) continue;
      std::cout << "caught by a " << client.kinds()[agent.kind].name << " with "
                << client.value_of(agent, "teeth").value_or(0) << " teeth, " << client.state_of(agent) << " on night "
                << client.world_value("night").value_or(0) << '\n';
      return 0;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(16));
  }
  std::cerr << client.problem() << '\n';
  return 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
