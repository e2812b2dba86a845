#include "server/net/server.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>
#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <optional>
#include <thread>

#include "common/jobs/busy_clock.h"
#include "common/jobs/priority.h"
#include "server/net/addresses.h"
#include "server/net/backlog.h"
#include "server/net/net_context.h"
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

bool is_exposed(const std::string& bind) { return !unmapped(parse_bind_address(bind)).is_loopback(); }

std::string local_host_for(const std::string& bind) {
  const asio::ip::address address = parse_bind_address(bind);
  return address.is_unspecified() ? "127.0.0.1" : address.to_string();
}

class Server::Impl {
 public:
  Impl(const NetSettings& settings, HttpHandler& handler, NetCounters& counters)
      : context_{.settings = settings, .handler = handler, .counters = counters, .worker = worker_} {
    listen();
    endpoint_ = acceptor_.local_endpoint();
    accept();
    thread_ = std::thread([this] { run(); });
  }
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;

  ~Impl() {  // NOLINT(bugprone-exception-escape): only running out of memory throws
    asio::post(io_, [this] {
      error_code ignored;
      acceptor_.close(ignored);
      for (const auto& [id, connection] : context_.unanswered) connection->send({503, "the server is shutting down\n"});
      stop_when_closed(Clock::now() + std::chrono::seconds(1));
    });
    thread_.join();
  }

  [[nodiscard]] const tcp::endpoint& endpoint() const { return endpoint_; }
  [[nodiscard]] Duration busy_time(Time now) const { return busy_.total(now); }

  Inbound take_inbound() {
    Inbound inbound{.events = context_.mailbox.take(),
                    .held_up = backlog_.take_longest_wait(Clock::now()) > kMaxOwnDelay};
    if (udp_) udp_->receive(inbound);
    return inbound;
  }

  void send(Outbound outbound) {
    if (udp_) udp_->send(outbound.datagrams);
    if (outbound.messages.empty()) return;
    // If the sockets' thread is this far behind, it is given only the messages that must arrive.
    constexpr Duration kMaxWait = std::chrono::milliseconds(250);
    const Time now = Clock::now();
    if (backlog_.wait(now) > kMaxWait)
      std::erase_if(outbound.messages, [](const SocketMessage& message) { return message.is_snapshot(); });
    if (outbound.messages.empty()) return;
    backlog_.on_posted(now);
    asio::post(io_, [this, batch = std::move(outbound.messages)]() mutable {
      busy_.start(Clock::now());
      for (SocketMessage& message : batch) {
        const auto found = context_.websockets.find(message.connection);
        if (found != context_.websockets.end()) found->second->send(std::move(message));
      }
      backlog_.on_finished(Clock::now());
    });
  }

  void set_tls(TlsContext tls) {
    asio::post(io_, [this, fresh = std::move(tls)] { context_.settings.tls = fresh; });
  }

  void respond(ConnectionId connection, HttpResponse response) {
    asio::post(io_, [this, connection, content = std::move(response)]() mutable {
      const auto found = context_.unanswered.find(connection);
      if (found != context_.unanswered.end()) found->second->send(std::move(content));
    });
  }

 private:
  void run() {
    set_thread_role("sockets", Priority::kClients);
    while (io_.run_one() > 0) {
      busy_.start(Clock::now());
      io_.poll();
      busy_.stop(Clock::now());
    }
  }

  void listen() {
    const NetSettings& settings = context_.settings;
    asio::ip::address address = parse_bind_address(settings.bind);
    error_code error;
    if (settings.bind == kAllAddresses && tcp::socket(io_).open(tcp::v6(), error))
      address = asio::ip::address_v4::any();

    // A free TCP port that the system picks may be taken for UDP, and then another is tried.
    const int max_tries = settings.port == 0 ? 16 : 1;
    for (int tries = 1;; ++tries) {
      error = open_and_bind(acceptor_, address, settings.port, true);
      if (!error) acceptor_.listen(asio::socket_base::max_listen_connections, error);
      if (error) throw cannot_listen("TCP", {address, settings.port}, error);
      if (!settings.udp) return;
      udp::socket socket(io_);
      error = open_and_bind(socket, address, acceptor_.local_endpoint().port(), false);
      if (!error) {
        udp_.emplace(socket.release(), address.is_unspecified(), context_.counters.udp);
        return;
      }
      if (tries == max_tries) throw cannot_listen("UDP", acceptor_.local_endpoint(), error);
      acceptor_.close();
    }
  }

  void accept() {
    acceptor_.async_accept([this](error_code error, tcp::socket socket) {
      if (!acceptor_.is_open()) return;
      if (error == asio::error::no_descriptors || error == boost::system::errc::too_many_files_open_in_system)
        context_.counters.count(RejectReason::kOutOfDescriptors);
      if (error) return after(std::chrono::milliseconds(100), [this] { accept(); });  // retrying at once would spin
      admit(std::move(socket));
      accept();
    });
  }

  void admit(tcp::socket socket) {
    if (context_.mailbox.is_full()) return context_.counters.count(RejectReason::kTooManyConnections);
    error_code gone;
    const tcp::endpoint peer = socket.remote_endpoint(gone);
    if (gone) return;
    // A proxy's connection counts against a client's address once a request has named that client.
    const bool is_proxy = context_.settings.proxies.contains(peer.address().to_string());
    if (auto permit = context_.limiter.admit(is_proxy ? "" : address_group(peer.address())))
      serve_http(std::move(socket), peer, std::move(permit), context_);
  }

  void stop_when_closed(Time deadline) {
    if ((context_.websockets.empty() && context_.unanswered.empty()) || Clock::now() > deadline) return io_.stop();
    after(std::chrono::milliseconds(5), [this, deadline] { stop_when_closed(deadline); });
  }

  void after(Duration delay, std::function<void()> then) {
    timer_.expires_after(delay);
    timer_.async_wait([then = std::move(then)](error_code error) {
      if (!error) then();
    });
  }

  NetContext context_;
  asio::io_context io_{1};
  tcp::acceptor acceptor_{io_};
  asio::steady_timer timer_{io_};
  std::optional<UdpPort> udp_;
  tcp::endpoint endpoint_;
  Backlog backlog_;
  BusyClock busy_;
  /// Its jobs hold connections and post to `io_`, so it is destroyed first. Several threads let a small job pass a
  /// large one.
  Worker worker_{"encoding", 3};
  std::thread thread_;
};

Server::Server(const NetSettings& settings, HttpHandler& handler, NetCounters& counters)
    : impl_(std::make_unique<Impl>(settings, handler, counters)) {}
Server::~Server() = default;

std::string Server::address() const { return to_text(impl_->endpoint()); }
std::uint16_t Server::port() const { return impl_->endpoint().port(); }
Inbound Server::take_inbound() { return impl_->take_inbound(); }
void Server::send(Outbound outbound) { impl_->send(std::move(outbound)); }
Duration Server::busy_time(Time now) const { return impl_->busy_time(now); }
void Server::set_tls(TlsContext tls) { impl_->set_tls(std::move(tls)); }
void Server::respond(ConnectionId connection, HttpResponse response) {
  impl_->respond(connection, std::move(response));
}

}  // namespace drover
