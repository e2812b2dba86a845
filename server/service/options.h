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
  bool finishes_tick = false;  ///< Whether a stop waits for the tick, as it must if a checkpoint is to follow.
  Duration drain = std::chrono::seconds(5);
};

/// Parses the options that are lists, looks for an Agones sidecar, and copies the settings that the sockets and
/// replication share to both. Throws std::invalid_argument.
void resolve_options(ServiceOptions& options);

}  // namespace drover
