#include "server/replication/udp_channel.h"

#include "drover/v1/messages.pb.h"

namespace drover {

UdpChannel::UdpChannel(const v1::UdpOffer& offer)
    : id_(offer.lane_id()), opener_(offer.client_to_server_key()), sealer_(id_, offer.server_to_client_key()) {}

v1::UdpOffer UdpChannel::make_offer(std::uint32_t id, std::uint16_t port) {
  v1::UdpOffer offer;
  offer.set_port(port);
  offer.set_lane_id(id);
  offer.set_client_to_server_key(random_bytes(kKeyBytes));
  offer.set_server_to_client_key(random_bytes(kKeyBytes));
  return offer;
}

void UdpChannel::challenge(const Datagram& cause, Outbound& out) {
  constexpr Duration kMinInterval = std::chrono::milliseconds(50);
  if (cause.arrived < next_challenge_) return;
  const Pending asked = pending_ && pending_->address == cause.address
                            ? *pending_
                            : Pending{cause.address, random_number<std::uint64_t>()};
  v1::ServerMessage message;
  message.mutable_challenge()->set_nonce(asked.nonce);
  if (message.ByteSizeLong() + kSealBytes > cause.bytes.size()) return;  // never amplify
  if (std::optional<std::string> datagram = sealer_.seal(message.SerializeAsString())) {
    out.datagrams.push_back({cause.address, std::move(*datagram)});
    pending_ = asked;
    next_challenge_ = cause.arrived + kMinInterval;
  }
}

void UdpChannel::on_answer(const Address& from, std::uint64_t nonce) {
  if (!pending_ || pending_->address != from || pending_->nonce != nonce) return;
  proven_ = from;
  pending_.reset();
}

bool UdpChannel::send(std::string_view message, Outbound& out) {
  if (!proven_) return false;
  std::optional<std::string> datagram = sealer_.seal(message);
  if (datagram) out.datagrams.push_back({*proven_, std::move(*datagram)});
  return datagram.has_value();
}

}  // namespace drover
