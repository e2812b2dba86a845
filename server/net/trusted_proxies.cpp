#include "server/net/trusted_proxies.h"

#include <boost/asio/ip/network_v6.hpp>
#include <charconv>
#include <optional>

#include "server/net/addresses.h"

namespace drover {
namespace {

namespace ip = boost::asio::ip;

std::optional<ip::address> parse_address(std::string_view text) {
  boost::system::error_code error;
  const ip::address address = ip::make_address(std::string(text), error);
  return error ? std::nullopt : std::optional(unmapped(address));
}

/// Some proxies add the port, as in `192.0.2.7:50712` or `[2001:db8::7]:50712`.
std::optional<ip::address> parse_forwarded(std::string_view entry) {
  entry.remove_prefix(std::min(entry.find_first_not_of(" \t"), entry.size()));
  entry = entry.substr(0, entry.find_first_of(" \t"));
  if (entry.starts_with('[')) return parse_address(entry.substr(1, entry.find(']') - 1));
  return parse_address(entry.find(':') == entry.rfind(':') ? entry.substr(0, entry.find(':')) : entry);
}

std::array<unsigned char, 16> first_in_network(const ip::address& address, unsigned prefix_bits) {
  const ip::address_v6 full = address.is_v4() ? make_address_v6(ip::v4_mapped, address.to_v4()) : address.to_v6();
  return ip::network_v6(full, static_cast<std::uint16_t>(prefix_bits)).network().to_bytes();
}

}  // namespace

TrustedProxies::TrustedProxies(std::string_view list) {
  while (!list.empty()) {
    const std::string_view entry = list.substr(0, list.find_first_of(", \t\r\n"));
    list.remove_prefix(std::min(entry.size() + 1, list.size()));
    if (entry.empty()) continue;
    const std::size_t slash = entry.find('/');
    const std::optional<ip::address> address = parse_address(entry.substr(0, slash));
    const unsigned width = entry.find(':') == std::string_view::npos ? 32 : 128;
    unsigned bits = width;
    const bool has_good_prefix =
        slash == std::string_view::npos ||
        std::from_chars(entry.begin() + slash + 1, entry.end(), bits) == std::from_chars_result{entry.end(), {}};
    if (!address || !has_good_prefix || bits > width) {
      throw std::invalid_argument("--trusted-proxies takes addresses and networks, such as 10.0.0.0/8, not \"" +
                                  std::string(entry) + "\"");
    }
    bits += 128 - width;
    networks_.push_back({first_in_network(*address, bits), bits});
  }
}

bool TrustedProxies::contains(std::string_view address) const {
  const std::optional<ip::address> parsed = networks_.empty() ? std::nullopt : parse_address(address);
  return std::ranges::any_of(networks_, [&](const Network& network) {
    return parsed && first_in_network(*parsed, network.prefix_bits) == network.first;
  });
}

std::string TrustedProxies::client_of(std::string peer, std::string_view forwarded_for) const {
  while (!forwarded_for.empty() && contains(peer)) {
    const std::size_t comma = forwarded_for.rfind(',');
    const bool is_first = comma == std::string_view::npos;
    const std::optional<ip::address> earlier = parse_forwarded(forwarded_for.substr(is_first ? 0 : comma + 1));
    if (!earlier) break;
    peer = earlier->to_string();
    forwarded_for = forwarded_for.substr(0, is_first ? 0 : comma);
  }
  return peer;
}

}  // namespace drover
