// The proxies that may say, in X-Forwarded-For, whom they are forwarding.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace drover {

class TrustedProxies {
 public:
  /// Trusts none.
  TrustedProxies() = default;
  /// Takes addresses and networks, with commas or spaces between. Throws std::invalid_argument.
  explicit TrustedProxies(std::string_view list);

  [[nodiscard]] bool contains(std::string_view address) const;
  /// The client behind `peer`. Each proxy appends the address that it sees, and a client can write anything before
  /// that. So the list is read from its end, for as long as it is a trusted proxy that wrote the entry.
  [[nodiscard]] std::string client_of(std::string peer, std::string_view forwarded_for) const;

 private:
  /// IPv4 is held in IPv6's form.
  struct Network {
    std::array<unsigned char, 16> first{};
    unsigned prefix_bits = 0;
  };

  std::vector<Network> networks_;
};

}  // namespace drover
