#include "client/connection_options.h"
#include "client/viewer/viewer.h"
#include "common/program/exit_status.h"
#include "common/program/stop_signal.h"

namespace drover {
namespace {

int run(std::span<const char* const> arguments) {
  CommandLine command("drover-client", "Plays on a Drover server, watches it, or inspects and tunes it.");
  ViewerOptions options;
  std::string name;
  bool spectate = false;
  ConnectionOptions connection(command);
  command.text("--name", name, "NAME", "The player's, as others see it");
  command.flag("--spectate", spectate, "Moves a camera, and has no body");
  command.number("--width", options.window.x, 320, 8192, "Of the window, in pixels");
  command.number("--height", options.window.y, 240, 8192, "Of the window, in pixels");
  command.number("--frame-rate", options.frame_rate, 5, 500, "Frames a second");
  command.number("--scale", options.scale, 1, 4, "Enlarges the window and all in it, for a dense screen");
  command.use_environment();
  command.secret("--admin-token", options.admin_token, "The server's, which unlocks the inspector");
  if (!command.parse(arguments)) return kExitSuccess;
  if (name.size() > kMaxNameBytes)
    throw UsageError("--name is past the limit of " + std::to_string(kMaxNameBytes) + " bytes");

  options.client = connection.take();
  options.client.session.name = name;
  options.client.session.spectator = spectate;
  options.address = connection.address();
  options.token = connection.token();
  if (connection.has_authority()) options.authority = options.client.server.tls;
  options.client.session.names = true;
  run_viewer(options, watch_for_stop_signal());
  return kExitSuccess;
}

}  // namespace
}  // namespace drover

int main(int argc, char** argv) {
  return drover::run_program("drover-client", [&] { return drover::run({argv, static_cast<std::size_t>(argc)}); });
}
