#include "server/service/options.h"

#include <algorithm>

namespace drover {

void resolve_options(ServiceOptions& options) {
  NetSettings& net = options.net;
  options.agones.max_clients = options.replication.max_clients;
  options.agones.sidecar_port = find_agones_sidecar();
  net.origins = Origins(options.allowed_origins);
  net.proxies = TrustedProxies(options.trusted_proxies);
  net.max_admin_message_bytes = std::max(net.max_admin_message_bytes, net.max_message_bytes);
  net.handshake_timeout = options.replication.hello_timeout;
  options.replication.udp = net.udp;
  options.replication.max_message_bytes = net.max_message_bytes;
  options.replication.max_admin_message_bytes = net.max_admin_message_bytes;
}

}  // namespace drover
