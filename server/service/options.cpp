#include "server/service/options.h"

#include <algorithm>

#include "common/program/exit_status.h"
#include "server/service/join_token.h"

namespace drover {
namespace {

void check_credentials(const Credentials& credentials) {
  const auto fits_a_header = [](char letter) { return letter >= ' ' && letter <= '~'; };
  const std::string& admin = credentials.admin_token;
  if (!std::ranges::all_of(admin, fits_a_header) || admin.starts_with(' ') || admin.ends_with(' '))
    throw UsageError("the admin token must be one line of printable ASCII, with no space at either end");
  if (!credentials.token_secret.empty()) return check_token_secret(credentials.token_secret);
  if (!credentials.token_audience.empty()) throw UsageError("--token-audience needs --token-secret");
}

}  // namespace

void resolve_options(ServiceOptions& options) {
  NetSettings& net = options.net;
  check_credentials(options.credentials);
  if (options.tls_certificate.empty() != options.tls_key.empty())
    throw UsageError("--tls-cert and --tls-key must be given together");
  if (!options.tls_key.empty()) net.tls = make_server_tls(options.tls_certificate, options.tls_key);
  options.agones.sidecar_port = find_agones_sidecar();
  net.origins = Origins(options.allowed_origins);
  net.max_admin_message_bytes = std::max(net.max_admin_message_bytes, net.max_message_bytes);
  net.handshake_timeout = options.replication.hello_timeout;
  options.replication.udp = net.udp;
  options.replication.max_message_bytes = net.max_message_bytes;
  options.replication.max_admin_message_bytes = net.max_admin_message_bytes;
}

}  // namespace drover
