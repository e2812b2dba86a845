#include "client/sdk/sockets.h"

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/udp.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/websocket.hpp>
#include <deque>
#include <optional>

#include "common/transport/stream.h"

namespace drover {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace websocket = beast::websocket;
using asio::ip::tcp;
using asio::ip::udp;

Network::Network() : context_(std::make_unique<asio::io_context>(1)) {}
Network::~Network() = default;

void Network::run_until(Time deadline) {
  const auto stay_awake = asio::make_work_guard(*context_);
  context_->restart();
  // Polling needs a time limit, because under constant traffic some event is always ready.
  const Time cut_off = Clock::now() + std::chrono::milliseconds(20);
  while (context_->poll_one() > 0 && Clock::now() < cut_off) {
  }
  context_->run_until(deadline);
}

void Network::drain(Duration timeout) {
  context_->restart();
  context_->run_for(timeout);
}

namespace {

/// Its pending operations keep it alive, so that it can finish closing after its owner has gone.
class SocketPair : public std::enable_shared_from_this<SocketPair> {
 public:
  SocketPair(asio::io_context& context, Endpoint server, Sockets::Handlers handlers)
      : server_(std::move(server)),
        handlers_(std::move(handlers)),
        resolver_(context),
        stream_(tcp::socket(context)),
        udp_(context) {}

  void connect() {
    beast::error_code not_numeric;
    const asio::ip::address address = asio::ip::make_address(server_.host, not_numeric);
    if (!not_numeric) return connect_to({{address, server_.port}});
    resolver_.async_resolve(
        server_.host, std::to_string(server_.port), tcp::resolver::numeric_service,
        [self = shared_from_this()](beast::error_code error, const tcp::resolver::results_type& found) {
          if (error || self->abandoned_) return self->fail(error);
          self->connect_to({found.begin(), found.end()});
        });
  }

  void send(std::string bytes) {
    constexpr std::size_t kMaxWaiting = 4096;
    if (!open_) return;
    if (waiting_.size() == kMaxWaiting) return shut();  // the pending read then fails, and reports the closure
    waiting_.push_back(std::move(bytes));
    if (waiting_.size() == 1) write();
  }

  void send_datagram(std::string_view bytes, std::uint16_t port) {
    beast::error_code error;
    const udp::endpoint to(peer_.address(), port != 0 ? port : peer_.port());
    if (open_ && !udp_.is_open()) {
      // Left unconnected, since a server with several addresses may answer from another. Sealing authenticates the
      // sender.
      udp_.open(to.protocol(), error);
      if (!error) udp_.non_blocking(true, error);
      if (!error) receive_datagram();
    }
    udp_.send_to(asio::buffer(bytes), to, 0, error);
  }

  void abandon() {
    abandoned_ = true;
    if (!open_) return shut();
    beast::error_code ignored;
    udp_.close(ignored);
    if (waiting_.empty()) write();
  }

 private:
  void connect_to(const std::vector<tcp::endpoint>& endpoints) {
    asio::async_connect(beast::get_lowest_layer(stream_), endpoints,
                        [self = shared_from_this()](beast::error_code error, const tcp::endpoint& peer) {
                          if (error) return self->fail(error);
                          self->peer_ = peer;
                          beast::get_lowest_layer(self->stream_).set_option(tcp::no_delay(true), error);
                          self->secure();
                        });
  }

  void secure() {
    if (!server_.tls) return handshake();
    stream_.next_layer().connect_tls(server_.tls, server_.host, [self = shared_from_this()](beast::error_code error) {
      if (error) return self->fail(error);
      self->handshake();
    });
  }

  void handshake() {
    constexpr std::size_t kMaxMessageBytes = std::size_t{256} << 20U;
    stream_.set_option(websocket::stream_base::timeout{std::chrono::seconds(5), websocket::stream_base::none(), false});
    stream_.set_option(websocket::stream_base::decorator([](websocket::request_type& request) {
      request.set(beast::http::field::sec_websocket_protocol, std::string(kSubprotocol));
    }));
    stream_.binary(true);
    stream_.read_message_max(kMaxMessageBytes);
    stream_.async_handshake(response_, server_.to_text(), server_.prefix + std::string(kPlayPath) + server_.query,
                            [self = shared_from_this()](beast::error_code error) {
                              if (error || self->abandoned_) return self->fail(error);
                              self->open_ = true;
                              self->read();
                              self->handlers_.opened();
                            });
  }

  void read() {
    stream_.async_read(buffer_, [self = shared_from_this()](beast::error_code error, std::size_t /*bytes*/) {
      if (error) return self->fail(error);
      if (!self->abandoned_) self->handlers_.message(beast::buffers_to_string(self->buffer_.data()));
      self->buffer_.clear();
      self->read();
    });
  }

  void write() {
    if (waiting_.empty()) {
      if (abandoned_)
        stream_.async_close(websocket::close_code::normal,
                            [self = shared_from_this()](beast::error_code /*error*/) { self->shut(); });
      return;
    }
    // The pending read reports a failed write, after delivering any Goodbye that gives the reason.
    stream_.async_write(asio::buffer(waiting_.front()),
                        [self = shared_from_this()](beast::error_code error, std::size_t /*bytes*/) {
                          if (error) return;
                          self->waiting_.pop_front();
                          self->write();
                        });
  }

  void receive_datagram() {
    udp_.async_receive(asio::buffer(datagram_),
                       [self = shared_from_this()](beast::error_code error, std::size_t bytes) {
                         if (!self->udp_.is_open()) return;
                         if (!error) self->handlers_.datagram({self->datagram_.data(), bytes});
                         self->receive_datagram();
                       });
  }

  void fail(beast::error_code error) {
    shut();
    if (std::exchange(abandoned_, true)) return;
    handlers_.closed(explain(error));
  }

  [[nodiscard]] std::string explain(beast::error_code error) const {
    constexpr std::size_t kMaxQuoteBytes = 200;
    if (error == websocket::error::closed || error == asio::error::eof) return "the server closed the connection";
    if (error != websocket::error::upgrade_declined) return stream_.next_layer().explain(error);
    const std::string& body = response_.body();
    return "the server answered " + std::to_string(response_.result_int()) + ": " +
           body.substr(0, std::min(body.find_first_of("\r\n"), kMaxQuoteBytes));
  }

  void shut() {
    open_ = false;
    beast::error_code ignored;
    resolver_.cancel();
    stream_.next_layer().close();
    udp_.close(ignored);
  }

  Endpoint server_;
  Sockets::Handlers handlers_;
  tcp::resolver resolver_;
  websocket::stream<Stream, false> stream_;
  websocket::response_type response_;
  udp::socket udp_;
  tcp::endpoint peer_;
  beast::flat_buffer buffer_;
  std::array<char, kMaxDatagramBytes + 1> datagram_{};
  std::deque<std::string> waiting_;
  bool open_ = false;
  bool abandoned_ = false;  ///< No handler may be called.
};

class RealSockets final : public Sockets {
 public:
  explicit RealSockets(std::shared_ptr<SocketPair> pair) : pair_(std::move(pair)) { pair_->connect(); }
  RealSockets(const RealSockets&) = delete;
  RealSockets& operator=(const RealSockets&) = delete;
  ~RealSockets() override { pair_->abandon(); }  // NOLINT(bugprone-exception-escape): only running out of memory throws

  void send(std::string bytes) override { pair_->send(std::move(bytes)); }
  void send_datagram(std::string_view bytes, std::uint16_t port) override { pair_->send_datagram(bytes, port); }

 private:
  std::shared_ptr<SocketPair> pair_;
};

}  // namespace

std::unique_ptr<Sockets> Network::connect(const Endpoint& server, Sockets::Handlers handlers) {
  return std::make_unique<RealSockets>(std::make_shared<SocketPair>(*context_, server, std::move(handlers)));
}

}  // namespace drover
