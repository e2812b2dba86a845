// Puts a show before clients: the sockets, the tick loop, and all that an operator sees of them.
#pragma once

#include "common/program/command_line.h"
#include "server/game/game_source.h"
#include "server/net/server.h"
#include "server/service/agones.h"
#include "server/service/authenticator.h"
#include "server/sim/core/execution.h"

namespace drover {

struct ServeOptions {
  std::int64_t threads = 1;
  std::string log_level = "info";
  std::string log_format = "text";
  NetSettings net;
  ReplicationSettings replication;
  Credentials credentials;
  std::string tls_certificate;
  std::string tls_key;
  std::string allowed_origins;
  AgonesOptions agones;
  bool shed_load = true;
  Duration drain = std::chrono::seconds(5);
};

void declare_threads(CommandLine& command, std::int64_t& threads);
/// These options, and any declared after them, fall back on environment variables.
void declare(CommandLine& command, ServeOptions& options);
/// Checks what no one option can show, reads the TLS files, and gives both layers what the user gave once.
/// Throws std::invalid_argument.
void reconcile(ServeOptions& options);

using GameOpener = std::function<std::unique_ptr<GameSource>(const ReplicationSettings&, const Execution&)>;

/// Serves until a signal, and returns the exit status. `title` names the show in the log.
int serve(ServeOptions options, const std::string& title, const GameOpener& open);

}  // namespace drover
