#include "client/sdk/endpoint.h"

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace drover {
namespace {

/// The URL may be the page's, or the WebSocket's own.
void read_path(std::string_view path, Endpoint& endpoint) {
  path = path.substr(0, path.find('#'));
  endpoint.query = path.substr(std::min(path.find('?'), path.size()));
  path.remove_suffix(endpoint.query.size());
  if (path.ends_with('/')) path.remove_suffix(1);
  if (path.ends_with(kPlayPath)) path.remove_suffix(kPlayPath.size());
  endpoint.prefix = path;
}

}  // namespace

Endpoint Endpoint::parse(std::string_view text) {
  const std::string refusal =
      "the server's address must be HOST:PORT, with a port from 1 to 65535, not \"" + std::string(text) + "\"";
  constexpr std::uint16_t kHttpsPort = 443;
  const bool secure = text.starts_with("wss://") || text.starts_with("https://");
  for (const std::string_view scheme : {"ws://", "wss://", "http://", "https://"}) {
    if (text.starts_with(scheme)) text.remove_prefix(scheme.size());
  }
  if (text.empty() || text.substr(0, text.find('?')).find("://") != std::string_view::npos)
    throw std::invalid_argument(refusal);
  std::string_view host = text.substr(0, text.find_first_of("/?#"));
  if (std::ranges::any_of(text, [](char letter) { return static_cast<unsigned char>(letter) <= ' '; }))
    throw std::invalid_argument(refusal);

  Endpoint endpoint = secure ? Endpoint{.port = kHttpsPort, .tls = make_client_tls()} : Endpoint{};
  read_path(text.substr(host.size()), endpoint);
  const std::size_t colon = host.rfind(':');
  const bool port_alone = host.find_first_not_of("0123456789") == std::string_view::npos;
  if (port_alone || (colon != std::string_view::npos && (colon == host.find(':') || host[colon - 1] == ']'))) {
    const std::string_view port = port_alone ? host : host.substr(colon + 1);
    const auto result = std::from_chars(port.data(), port.data() + port.size(), endpoint.port);
    if (result.ec != std::errc() || result.ptr != port.data() + port.size() || endpoint.port == 0)
      throw std::invalid_argument(refusal);
    host = host.substr(0, port_alone ? 0 : colon);
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (!host.empty()) endpoint.host = host;
  return endpoint;
}

std::string Endpoint::to_text() const {
  std::string text = host;
  if (host.find(':') != std::string::npos) text.insert(0, 1, '[').push_back(']');
  return text + ":" + std::to_string(port);
}

}  // namespace drover
