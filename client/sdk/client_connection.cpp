#include "client/sdk/client_connection.h"

namespace drover {
namespace {

/// As long as a server waits by default, so that a stall which the server sits out does not end the session here.
constexpr Duration kSilenceTimeout = std::chrono::seconds(15);

}  // namespace

ClientConnection::ClientConnection(Connector& connector, const Endpoint& server, const Impairment& impairment,
                                   std::uint32_t seed, Time open_by, Handlers handlers)
    : connector_(connector),
      handlers_(std::move(handlers)),
      open_by_(open_by),
      is_impaired_(impairment != Impairment{}),
      path_(impairment, seed) {
  const auto on_opened = [this] {
    session_ = handlers_.opened();
    transmit(connector_.now());
  };
  const auto on_message = [this](std::string bytes) {
    const Time now = connector_.now();
    path_.stream_down.push(std::move(bytes), now);
    deliver(now);
  };
  const auto on_datagram = [this](std::string_view bytes) {
    const Time now = connector_.now();
    if (!is_impaired_) return session_->on_datagram(bytes, now);
    path_.datagrams_down.push(std::string(bytes), now);
    deliver(now);
  };
  sockets_ = connector.connect(server, {on_opened, on_message, on_datagram, [this](const auto& why) { end(why); }});
}

void ClientConnection::deliver(Time now) {
  path_.stream_down.pop(now, [&](const std::string& bytes) {
    session_->on_message(bytes, connector_.now());
    if (is_welcomed_ || session_->epoch() == nullptr) return;
    is_welcomed_ = true;
    handlers_.welcomed();
  });
  if (!has_ended()) path_.datagrams_down.pop(now, [&](const std::string& bytes) { session_->on_datagram(bytes, now); });
}

void ClientConnection::transmit(Time now) {
  const auto send = [this](std::string bytes) { sockets_->send(std::move(bytes)); };
  const auto send_datagram = [this](const std::string& bytes) {
    sockets_->send_datagram(bytes, session_->udp_port().value_or(0));
  };
  for (Packet& packet : session_->take_outgoing()) {
    if (is_impaired_) {
      (packet.by_udp ? path_.datagrams_up : path_.stream_up).push(std::move(packet.bytes), now);
    } else if (packet.by_udp) {
      send_datagram(packet.bytes);
    } else {
      send(std::move(packet.bytes));
    }
  }
  if (!is_impaired_) return;
  path_.stream_up.pop(now, send);
  path_.datagrams_up.pop(now, send_datagram);
}

void ClientConnection::update(Time now) {
  if (has_ended()) return;
  if (now > (session_ ? session_->last_heard() + kSilenceTimeout : open_by_)) return end("the server is not answering");
  if (!session_) return;
  if (is_impaired_) deliver(now);
  if (session_->goodbye()) return end({});
  session_->update(now);
  transmit(now);
}

void ClientConnection::end(const std::string& why) {
  if (has_ended()) return;
  sockets_.reset();
  if (session_) deliver(Time::max());
  const std::optional<v1::Goodbye> goodbye = session_ ? session_->goodbye() : std::nullopt;
  handlers_.ended(*this, goodbye ? goodbye->detail() : why);
}

void ClientConnection::leave() {
  if (session_ && !has_ended()) {
    session_->leave();
    transmit(connector_.now());
    path_.stream_up.pop(Time::max(), [&](std::string bytes) { sockets_->send(std::move(bytes)); });
  }
  sockets_.reset();
}

}  // namespace drover
