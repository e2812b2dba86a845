// The server's end of one session's datagrams.
#pragma once

#include "common/wire/datagram.h"
#include "common/wire/traffic.h"
#include "drover/v1/datagram.pb.h"

namespace drover {

/// Sends nothing but a small challenge to an address until the client has answered from it, so a client cannot aim
/// the server at a third party.
class UdpChannel {
 public:
  /// Takes the channel's id and keys from the offer that the client is sent.
  explicit UdpChannel(const v1::UdpOffer& offer);

  /// A fresh offer with random keys.
  static v1::UdpOffer make_offer(std::uint32_t id, std::uint16_t port);

  [[nodiscard]] std::uint32_t id() const { return id_; }
  std::optional<std::string> open(std::string_view datagram) { return opener_.open(datagram); }

  [[nodiscard]] bool is_proven(const Address& address) const { return proven_ == address; }
  /// Answers an authentic datagram that came from an address that is not proven.
  void challenge(const Datagram& cause, Outbound& out);
  void on_answer(const Address& from, std::uint64_t nonce);

  /// Sends to the proven address. Returns false if there is none, or if the channel's nonces are used up.
  bool send(std::string_view message, Outbound& out);

 private:
  struct Pending {
    Address address;
    std::uint64_t nonce = 0;
  };

  std::uint32_t id_;
  Opener opener_;
  Sealer sealer_;
  std::optional<Address> proven_;
  std::optional<Pending> pending_;
  Time next_challenge_ = Time::min();
};

}  // namespace drover
