#include "server/net/addresses.h"

namespace drover {

namespace ip = boost::asio::ip;

ip::address unmapped(const ip::address& address) {
  return address.is_v6() && address.to_v6().is_v4_mapped() ? make_address_v4(ip::v4_mapped, address.to_v6()) : address;
}

std::string address_group(const ip::address& address) {
  if (const ip::address plain = unmapped(address); plain.is_v4()) return plain.to_string();
  ip::address_v6::bytes_type bytes = address.to_v6().to_bytes();
  std::fill(bytes.begin() + 8, bytes.end(), 0);
  return ip::address_v6(bytes).to_string();
}

std::string to_text(const ip::tcp::endpoint& endpoint) {
  const ip::address address = unmapped(endpoint.address());
  std::string host = address.to_string();
  if (address.is_v6()) host.insert(0, 1, '[').push_back(']');
  return host + ":" + std::to_string(endpoint.port());
}

}  // namespace drover
