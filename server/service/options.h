// Everything that an operator can set about serving, whatever the game.
#pragma once

#include "server/net/server.h"
#include "server/replication/settings.h"
#include "server/service/access.h"
#include "server/service/agones.h"

namespace drover {

struct ServiceOptions {
  std::int64_t threads = 1;
  std::string log_level = "info";
  std::string log_format = "text";
  NetSettings net;
  ReplicationSettings replication;
  AccessOptions access;
  std::string allowed_origins;
  std::string trusted_proxies;
  AgonesOptions agones;
  bool shed_load = true;
  bool saves_at_stop = false;  ///< A stop then waits for the tick, since half a tick cannot be saved.
  Duration drain = std::chrono::seconds(5);
};

/// Parses the options that are lists, looks for an Agones sidecar, and copies the settings that the sockets and
/// replication share to both. Throws std::invalid_argument.
void resolve_options(ServiceOptions& options);

}  // namespace drover
