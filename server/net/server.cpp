#include "server/net/server.h"

#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <optional>
#include <thread>

#include "server/net/connection.h"
#include "server/net/udp_port.h"

namespace drover {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using asio::ip::udp;
using boost::system::error_code;

constexpr std::string_view kAllAddresses = "all";

/// "all" gives the unspecified IPv6 address, which takes in IPv4 too. Throws std::invalid_argument.
asio::ip::address parse_bind_address(const std::string& text) {
  if (text == kAllAddresses) return asio::ip::address_v6::any();
  if (text == "localhost") return asio::ip::address_v4::loopback();
  const bool bracketed = text.starts_with('[') && text.ends_with(']');
  error_code error;
  auto address = asio::ip::make_address(bracketed ? text.substr(1, text.size() - 2) : text, error);
  if (error)
    throw std::invalid_argument(R"(--bind must be an address such as 127.0.0.1 or ::1, or "all", not ")" + text + "\"");
  return address;
}

template <typename Socket>
error_code open_and_bind(Socket& socket, const asio::ip::address& address, std::uint16_t port, bool reuse) {
  const typename Socket::endpoint_type endpoint(address, port);
  error_code error;
  socket.open(endpoint.protocol(), error);
  if (!error && address.is_v6()) socket.set_option(asio::ip::v6_only(false), error);
  if (!error && reuse) socket.set_option(asio::socket_base::reuse_address(true), error);
  if (!error) socket.bind(endpoint, error);
  return error;
}

std::runtime_error cannot_listen(const char* protocol, const tcp::endpoint& endpoint, error_code error) {
  const std::string cause = error == asio::error::address_in_use
                                ? "port " + std::to_string(endpoint.port()) +
                                      " is already in use; stop what is using it, or choose another with --port"
                                : error.message();
  return std::runtime_error(std::string("cannot listen for ") + protocol + " on " + to_text(endpoint) + ": " + cause);
}

}  // namespace

std::string local_host_for(const std::string& bind) {
  const asio::ip::address address = parse_bind_address(bind);
  return address.is_unspecified() ? "127.0.0.1" : address.to_string();
}

class Server::Impl {
 public:
  Impl(const NetSettings& settings, HttpHandler handler) : board_{.settings = settings, .handler = std::move(handler)} {
    listen();
    address_ = to_text(acceptor_.local_endpoint());
    accept();
    thread_ = std::thread([this] { io_.run(); });
  }
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;

  ~Impl() {  // NOLINT(bugprone-exception-escape): only running out of memory throws
    asio::post(io_, [this] {
      error_code ignored;
      acceptor_.close(ignored);
      stop_when_quiet(Clock::now() + std::chrono::seconds(1));
    });
    thread_.join();
  }

  [[nodiscard]] const std::string& address() const { return address_; }
  Inbound take_inbound() { return board_.mailbox.take(); }

  void send(Outbound outbound) {
    // If this thread has fallen that far behind, it is spared all but what must arrive.
    constexpr int kMostBatches = 16;
    if (batches_ > kMostBatches) {
      outbound.datagrams.clear();
      std::erase_if(outbound.messages, [](const SocketMessage& message) { return message.is_snapshot(); });
    }
    if (outbound.messages.empty() && outbound.datagrams.empty()) return;
    ++batches_;
    asio::post(io_, [this, batch = std::move(outbound)]() mutable {
      if (udp_) udp_->send(batch.datagrams);
      for (SocketMessage& message : batch.messages) {
        const auto found = board_.websockets.find(message.connection);
        if (found != board_.websockets.end()) found->second->send(std::move(message));
      }
      --batches_;
    });
  }

 private:
  void listen() {
    const NetSettings& settings = board_.settings;
    asio::ip::address address = parse_bind_address(settings.bind);
    error_code error;
    if (settings.bind == kAllAddresses && tcp::socket(io_).open(tcp::v6(), error))
      address = asio::ip::address_v4::any();

    // A free TCP port that the system picks may be taken for UDP, and then another is tried.
    for (int tries = settings.port == 0 ? 16 : 1; !udp_; acceptor_.close()) {
      error = open_and_bind(acceptor_, address, settings.port, true);
      if (!error) acceptor_.listen(asio::socket_base::max_listen_connections, error);
      if (error) throw cannot_listen("TCP", {address, settings.port}, error);
      if (!settings.udp) return;
      udp::socket socket(io_);
      error = open_and_bind(socket, address, acceptor_.local_endpoint().port(), false);
      if (!error) {
        udp_.emplace(std::move(socket), board_.mailbox);
        return;
      }
      if (--tries == 0) throw cannot_listen("UDP", acceptor_.local_endpoint(), error);
    }
  }

  void accept() {
    acceptor_.async_accept([this](error_code error, tcp::socket socket) {
      if (!acceptor_.is_open()) return;
      if (error) return after(std::chrono::milliseconds(100), [this] { accept(); });  // out of descriptors: do not spin
      if (board_.connections < board_.settings.max_connections && !board_.mailbox.is_swamped())
        serve_connection(std::move(socket), board_);
      accept();
    });
  }

  void stop_when_quiet(Time deadline) {
    if (board_.websockets.empty() || Clock::now() > deadline) return io_.stop();
    after(std::chrono::milliseconds(5), [this, deadline] { stop_when_quiet(deadline); });
  }

  void after(Duration delay, std::function<void()> then) {
    timer_.expires_after(delay);
    timer_.async_wait([then = std::move(then)](error_code error) {
      if (!error) then();
    });
  }

  Switchboard board_;
  asio::io_context io_{1};
  tcp::acceptor acceptor_{io_};
  asio::steady_timer timer_{io_};
  std::optional<UdpPort> udp_;
  std::string address_;
  std::atomic<int> batches_ = 0;
  std::thread thread_;
};

Server::Server(const NetSettings& settings, HttpHandler handler)
    : impl_(std::make_unique<Impl>(settings, std::move(handler))) {}
Server::~Server() = default;

std::string Server::address() const { return impl_->address(); }
Inbound Server::take_inbound() { return impl_->take_inbound(); }
void Server::send(Outbound outbound) { impl_->send(std::move(outbound)); }

}  // namespace drover
