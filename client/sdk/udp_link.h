// The client's end of a session's datagrams, and its judgement of whether they are getting through.
#pragma once

#include "common/wire/datagram.h"
#include "common/wire/protocol.h"
#include "drover/v1/datagram.pb.h"

namespace drover {

class UdpLink {
 public:
  /// The offer's keys must be `kKeyBytes` long.
  UdpLink(const v1::UdpOffer& offer, std::uint32_t snapshot_rate, Time now);

  [[nodiscard]] std::uint16_t port() const { return port_; }
  std::optional<std::string> seal(std::string_view message) { return sealer_.seal(message); }
  std::optional<std::string> open(std::string_view datagram) { return opener_.open(datagram); }

  /// Whether to send a ping now. It keeps probing while UDP is down, so that it notices a way opening.
  bool take_ping(Time now);
  void on_challenge(Time now) { next_ping_ = now; }
  void on_pong(Time now) { last_pong_ = now; }
  void on_snapshot(Time now);

  /// Decides afresh whether to use UDP, and returns whether that has changed.
  bool review(Time now, Duration round_trip);
  [[nodiscard]] bool in_use() const { return in_use_; }

 private:
  std::uint16_t port_;
  Sealer sealer_;
  Opener opener_;
  Duration snapshot_interval_;
  bool in_use_ = false;
  Time changed_;
  Time next_ping_;
  Time last_pong_ = Time::min();
  Time snapshot_expected_by_;
  Duration rest_{};  ///< How long to stay off UDP after it has failed.
};

}  // namespace drover
