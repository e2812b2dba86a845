#include "server/service/serve.h"

#include <fmt/format.h>

#include "common/data/error.h"
#include "common/jobs/thread_pool.h"
#include "common/program/command_line.h"
#include "common/program/exit_status.h"
#include "common/program/file_limit.h"
#include "server/service/admin_token.h"
#include "server/service/hangup.h"
#include "server/service/http_routes.h"
#include "server/service/replication_loop.h"
#include "server/service/tick_loop.h"

namespace drover {
namespace {

using enum LogLevel;

/// Sockets never take the last descriptors, which a scenario or a recording may need.
std::size_t connections_that_fit(const ServiceOptions& options, Log& log) {
  constexpr std::size_t kAdmins = 128;
  constexpr std::uint64_t kOtherFiles = 32;
  const std::uint64_t files = raise_file_limit();
  const std::size_t room = files - std::min(kOtherFiles, files / 2);
  if (room < options.replication.max_clients)
    log.write(kWarning, fmt::format("only {} files may be open, too few for --max-clients; raise `ulimit -n`", files));
  return std::min(room, options.replication.max_clients + options.net.connections.handshakes + kAdmins);
}

void warn_of_exposure(const ServiceOptions& options, const Access& access, Log& log) {
  constexpr std::size_t kMinGoodTokenLength = 16;
  if (!is_exposed(options.net.bind)) return;
  if (!access.needs_tokens())
    log.write(kWarning, "listening beyond loopback with no tokens: anyone may join; see --token-secret-file");
  if (!options.net.tls)
    log.write(kWarning, "listening beyond loopback with no TLS: tokens and keys can be overheard; see --tls-cert");
  if (access.admin_token().size() < kMinGoodTokenLength)
    log.write(kWarning, "the admin token is short enough to guess; use 16 random characters or more");
}

void log_token_location(const AdminTokenFile& file, Log& log) {
  if (file.path().empty()) {
    return log.write(kWarning, "nobody can send commands, as no folder will hold an admin token; give --admin-token");
  }
  log.write(kInfo, fmt::format("made an admin token; to read it{}: cat {}",
                               is_in_container() ? " (from outside, after `docker exec CONTAINER`)" : "",
                               file.path().string()));
}

void reload_access(Access& access, Server& server, Log& log) {
  try {
    access.reload();
    server.set_tls(access.tls());
    log.write(kInfo, "reloaded the certificate and the secrets");
  } catch (const std::exception& error) {
    log.write(kError, fmt::format("the certificate and the secrets stay as they were: {}", error.what()));
  }
}

}  // namespace

int serve(ServiceOptions options, const std::string& title, const GameOpener& open) {
  resolve_options(options);
  catch_hangups();
  Access access(options.access);
  options.net.tls = access.tls();
  // A wrapper such as `timeout` sends its signal twice, and a person presses Ctrl+C twice.
  Shutdown shutdown(options.drain, std::chrono::seconds(options.saves_at_stop ? 5 : 0));
  const std::atomic<bool> never_stop = false;
  const ParallelFor parallel_for =
      make_parallel_for(static_cast<int>(options.threads), options.saves_at_stop ? never_stop : shutdown.stop());
  const std::unique_ptr<GameSource> game = open(parallel_for);

  Log log(options.log_level, options.log_format == "json" ? Log::Format::kJson : Log::Format::kText);
  options.net.connections.total = connections_that_fit(options, log);
  Status status;
  status.record(game->status());
  NetCounters counters;
  HttpCommandQueue commands;
  HttpRoutes routes(status, counters, commands, access);
  Server server(options.net, routes, counters);

  const GameStatus opening = game->status();
  log.write(kInfo, fmt::format("drover {} is serving {}: {} agents at {} Hz on {} threads", version(), in_quotes(title),
                               opening.agents, opening.tick_rate, options.threads));
  access.warn_of_empty_variables(log);
  warn_of_exposure(options, access, log);
  std::optional<AdminTokenFile> token_file;
  if (options.access.admin_token.source.empty())
    log_token_location(token_file.emplace(access.admin_token(), options.net.bind, server.port()), log);
  log.write(kInfo, fmt::format("listening on {}://{}{}{}", options.net.tls ? "wss" : "ws", server.address(), kPlayPath,
                               options.net.udp ? ", and for UDP" : ""));
  const HangupListener hangups([&] { reload_access(access, server, log); });
  std::optional<Agones> agones;
  if (options.agones.sidecar_port != 0) agones.emplace(options.agones, status, log);

  TickChannel channel;
  BusyClock world_busy;
  channel.post(game->take_output());
  const ReplicationLoop replication(
      {channel, world_busy, server, commands, status, counters, shutdown, log, access, agones}, options);
  TickLoop({*game, channel, world_busy, status, shutdown, log}).run();
  const std::optional<CheckpointStatus> checkpoints = game->status().checkpoints;
  return checkpoints && !checkpoints->error.empty() ? kExitFailure : kExitSuccess;
}

}  // namespace drover
