// The client's end of a session's datagrams. It seals and opens them, and decides whether UDP is getting through.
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

  /// Whether a ping is due; if so, schedules the next. Pings go on while UDP is down, to notice when it comes back.
  bool take_ping(Time now);
  void on_challenge(Time now) { next_ping_ = now; }
  void on_pong(Time now) { last_pong_ = now; }
  void on_snapshot(Time now);
  /// A snapshot has shown an input that went only by UDP, which proves as much as a pong does.
  void on_input_confirmed(Time now) {
    input_confirmed_ = now;
    if (in_use_) last_pong_ = now;
  }
  [[nodiscard]] Time input_confirmed() const { return input_confirmed_; }

  /// Decides whether to use UDP, and returns true if the decision has changed.
  bool update_in_use(Time now, Duration round_trip);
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
  Time input_confirmed_;
  Time snapshot_expected_by_;
  Duration back_off_{};  ///< How long to stay off UDP after it has failed.
};

}  // namespace drover
