#include "tests/support/fake_network.h"

#include <cstring>

namespace drover {
namespace {

/// A stream's packet starts with one of these.
constexpr char kOpenPacket = 'o';
constexpr char kMessagePacket = 'm';
constexpr char kClosePacket = 'c';

/// The default of the real server's sockets.
constexpr Duration kServerIdleTimeout = std::chrono::seconds(15);

template <typename Message>
std::string edited(std::string bytes, const std::function<void(Message&)>& edit) {
  Message message;
  if (!edit || !message.ParseFromString(bytes)) return bytes;
  edit(message);
  return message.SerializeAsString();
}

/// The server numbers connections as it accepts them. These come after those of the Rig's peers.
ConnectionId next_connection_id() {
  static ConnectionId last = 1'000'000;
  return ++last;
}

}  // namespace

struct FakeNetwork::Link {
  ImpairedPath path;
  std::optional<Sockets::Handlers> handlers;  ///< Until the client's end has closed.
  bool is_dead = false;
  bool is_welcomed = false;
  ConnectionId id = 0;  ///< While the server's end is open.
  Address address;
  Time server_heard;
};

class FakeNetwork::LinkSockets final : public Sockets {
 public:
  LinkSockets(const FakeNetwork& network, std::shared_ptr<Link> link) : network_(network), link_(std::move(link)) {}
  LinkSockets(const LinkSockets&) = delete;
  LinkSockets& operator=(const LinkSockets&) = delete;

  ~LinkSockets() override {  // NOLINT(bugprone-exception-escape): only running out of memory throws
    link_->handlers.reset();
    link_->path.stream_up.push({kClosePacket}, network_.now());
  }

  void send(std::string bytes) override {
    link_->path.stream_up.push(kMessagePacket + edited(std::move(bytes), network_.edit_up), network_.now());
  }

  void send_datagram(std::string_view bytes, std::uint16_t /*port*/) override {
    link_->path.datagrams_up.push(std::string(bytes), network_.now());
  }

 private:
  const FakeNetwork& network_;
  std::shared_ptr<Link> link_;
};

std::unique_ptr<Sockets> FakeNetwork::connect(const Endpoint& /*server*/, Sockets::Handlers handlers) {
  const auto seed = rig_.seed() * 1000 + static_cast<std::uint32_t>(links_.size());
  links_.push_back(std::make_shared<Link>(Link{{impairment, seed}, std::move(handlers), is_offline}));
  links_.back()->path.stream_up.push({kOpenPacket}, now());
  return std::make_unique<LinkSockets>(*this, links_.back());
}

void FakeNetwork::deliver_to_server() {
  Inbound& inbound = rig_.injected;
  for (const std::shared_ptr<Link>& link : links_) {
    if (link->id != 0 && now() - link->server_heard > kServerIdleTimeout) close_at_server(*link, "timed out");
    if (link->is_dead || stalls_up) continue;
    link->path.stream_up.pop(now(), [&](const std::string& packet) {
      if (packet[0] == kOpenPacket) {
        link->id = next_connection_id();
        std::memcpy(link->address.bytes.data(), &link->id, sizeof link->id);
        inbound.events.push_back({link->id, SocketEvent::What::kOpened, "peer", now()});
        link->path.stream_down.push({kOpenPacket}, now());
      } else if (packet[0] == kClosePacket) {
        close_at_server(*link, "disconnected");
      } else if (link->id != 0) {
        inbound.events.push_back({link->id, SocketEvent::What::kMessage, packet.substr(1), now()});
      }
    });
    if (!stalls_down) link->server_heard = now();  // a WebSocket answers pings by itself
    link->path.datagrams_up.pop(
        now(), [&](std::string bytes) { inbound.datagrams.push_back({link->address, std::move(bytes), now()}); });
  }
}

void FakeNetwork::take_from_server(Link& link) {
  for (const SocketMessage& message : rig_.sent.messages) {
    if (link.id == 0 || message.connection != link.id) continue;
    const bool is_last = message.delivery == SocketMessage::Delivery::kLast;
    if (!std::exchange(link.is_welcomed, true) && !is_last && welcomes_to_lose > 0) {
      --welcomes_to_lose;
      return cut(link);
    }
    if (!message.bytes.empty()) link.path.stream_down.push(kMessagePacket + edited(message.bytes, edit_down), now());
    if (is_last) close_at_server(link, "dismissed");
  }
  for (const Datagram& datagram : rig_.sent.datagrams) {
    if (datagram.address == link.address) link.path.datagrams_down.push(datagram.bytes, now());
  }
}

void FakeNetwork::deliver_to_clients() {
  for (const std::shared_ptr<Link>& link : links_) {
    take_from_server(*link);
    if (link->is_dead || stalls_down) continue;
    link->path.stream_down.pop(now(), [&](const std::string& packet) {
      const std::optional<Sockets::Handlers> handlers = link->handlers;  // a handler may close the sockets
      if (!handlers) return;
      if (packet[0] == kOpenPacket) return handlers->opened();
      if (packet[0] == kMessagePacket) return handlers->message(packet.substr(1));
      handlers->closed("the server closed the connection");
    });
    link->path.datagrams_down.pop(now(), [&](const std::string& bytes) {
      if (link->handlers) link->handlers->datagram(bytes);
    });
  }
}

void FakeNetwork::close_at_server(Link& link, const std::string& why) {
  if (link.id == 0) return;
  rig_.injected.events.push_back({std::exchange(link.id, 0), SocketEvent::What::kClosed, why, now()});
  link.path.stream_down.push({kClosePacket}, now());
}

void FakeNetwork::cut(Link& link) {
  link.is_dead = true;
  close_at_server(link, "cut");
  if (const std::optional<Sockets::Handlers> handlers = std::exchange(link.handlers, {})) handlers->closed("cut");
}

void FakeNetwork::cut() {
  for (const std::shared_ptr<Link>& link : links_) {
    if (!link->is_dead) cut(*link);
  }
}

void FakeNetwork::abandon() {
  for (const std::shared_ptr<Link>& link : links_) link->is_dead = true;
}

}  // namespace drover
