#include <fmt/format.h>

#include "common/program/exit_status.h"
#include "common/program/http_get.h"
#include "server/cli/subcommands.h"

namespace drover {

int check_health(const NetSettings& server) {
  const std::string host = local_host_for(server.bind);
  constexpr unsigned kUpgradeRequired = 426;
  HttpReply reply = http_get(host, server.port, "/healthz");
  // The certificate is for the server's public name, and this asks nothing secret of its own machine.
  if (reply.status == kUpgradeRequired)
    reply = http_call({.host = host, .port = server.port, .path = "/healthz", .tls = make_unverified_client_tls()});
  if (reply.status == 200) {
    fmt::print("ok\n");
    return kExitSuccess;
  }
  const std::string cause = reply.status == 0 ? reply.body : fmt::format("/healthz answered {}", reply.status);
  throw std::runtime_error(fmt::format("the server at {} port {} is not healthy: {}", host, server.port, cause));
}

}  // namespace drover
