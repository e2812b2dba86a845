#include "server/net/connection.h"

#include <netinet/tcp.h>

#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>

#include "server/net/send_queue.h"

namespace drover {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
namespace websocket = beast::websocket;
using asio::ip::tcp;
using Request = http::request<http::string_body>;
using What = SocketEvent::What;

constexpr Duration kLingering = std::chrono::seconds(2);

/// Counts a connection for as long as it lives.
class Tally {
 public:
  explicit Tally(std::size_t& count) : count_(count) { ++count_; }
  Tally(const Tally&) = delete;
  Tally& operator=(const Tally&) = delete;
  ~Tally() { --count_; }

 private:
  std::size_t& count_;
};

class PlaySocket final : public WebSocket, public std::enable_shared_from_this<PlaySocket> {
 public:
  PlaySocket(tcp::socket socket, Switchboard& board)
      : board_(board),
        tally_(board.connections),
        id_(++board.last_id),
        stream_(std::move(socket)),
        timer_(stream_.get_executor()),
        queue_(board.queued_bytes, board.settings.max_queued_bytes) {}
  PlaySocket(const PlaySocket&) = delete;
  PlaySocket& operator=(const PlaySocket&) = delete;
  ~PlaySocket() override { board_.websockets.erase(id_); }

  void start(const Request& upgrade, Time connected) {
    configure(http::token_list(upgrade[http::field::sec_websocket_protocol]).exists(std::string(kSubprotocol)));
    stream_.async_accept(upgrade, [self = shared_from_this(), connected](beast::error_code error) {
      if (error) return;
      self->board_.websockets.emplace(self->id_, self.get());
      self->board_.mailbox.post(
          {self->id_, What::kOpened, to_text(self->stream_.next_layer().remote_endpoint(error)), connected});
      self->read();
    });
  }

  void send(SocketMessage message) override {
    if (closing_ || message.delivery == SocketMessage::Delivery::kTrust) return;
    const bool was_idle = queue_.empty();
    closing_ = message.delivery == SocketMessage::Delivery::kLast;
    const bool stalled = !was_idle && Clock::now() - write_began_ > board_.settings.idle_timeout;
    if ((!queue_.push(std::move(message)) || stalled) && !std::exchange(backlogged_, true)) post(What::kBacklog);
    if (closing_) after(kLingering, &PlaySocket::abort);
    if (was_idle) write();
  }

 private:
  /// Reading stops when this many bytes wait for the tick, and TCP then holds the client back.
  static constexpr std::size_t kMostUndelivered = 65536;

  void configure(bool name_subprotocol) {
    // Without a low-water mark the kernel would hoard seconds of stale snapshots for a slow client.
    constexpr int kMostUnsent = 32768;
    setsockopt(stream_.next_layer().native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kMostUnsent, sizeof kMostUnsent);
    stream_.set_option(websocket::stream_base::timeout{.handshake_timeout = board_.settings.handshake_timeout,
                                                       .idle_timeout = board_.settings.idle_timeout,
                                                       .keep_alive_pings = true});
    stream_.set_option(websocket::stream_base::decorator([name_subprotocol](websocket::response_type& response) {
      response.set(http::field::server, "drover");
      if (name_subprotocol) response.set(http::field::sec_websocket_protocol, std::string(kSubprotocol));
    }));
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.read_message_max(0);  // `on_read` keeps the limit, so that the client can be told which it has passed
  }

  void after(Duration delay, void (PlaySocket::*then)()) {
    timer_.expires_after(delay);
    timer_.async_wait([self = shared_from_this(), then](beast::error_code error) {
      if (!error) std::invoke(then, *self);
    });
  }

  void post(What what, std::string bytes = {}) {
    const std::size_t size = bytes.size() + sizeof(SocketEvent);
    const std::uint64_t emptyings = board_.mailbox.post({id_, what, std::move(bytes), Clock::now()});
    undelivered_ = (emptyings == std::exchange(emptyings_, emptyings) ? undelivered_ : 0) + size;
  }

  void read() {
    if (closing_) return;
    if (oversized_ || (undelivered_ > kMostUndelivered && board_.mailbox.emptyings() == emptyings_)) {
      return after(std::chrono::milliseconds(5), &PlaySocket::read);
    }
    stream_.async_read_some(
        buffer_, board_.settings.max_message_bytes + 1 - buffer_.size(),
        [self = shared_from_this()](beast::error_code error, std::size_t /*bytes*/) { self->on_read(error); });
  }

  void on_read(beast::error_code error) {
    if (error) return fail(error);
    if (buffer_.size() > board_.settings.max_message_bytes) {
      oversized_ = true;
      post(What::kOversizedMessage);
    } else if (stream_.is_message_done()) {
      if (stream_.got_binary()) {
        post(What::kMessage, beast::buffers_to_string(buffer_.data()));
      } else {
        post(What::kUnreadableMessage, "got a text message; send each ClientMessage as a binary one");
      }
      buffer_.clear();
    }
    read();
  }

  void write() {
    if (queue_.empty()) return;
    if (queue_.front().delivery == SocketMessage::Delivery::kLast && queue_.front().bytes.empty()) return close();
    write_began_ = Clock::now();
    stream_.async_write(asio::buffer(queue_.front().bytes),
                        [self = shared_from_this()](beast::error_code error, std::size_t /*bytes*/) {
                          if (error) return self->fail(error);
                          if (self->queue_.front().delivery == SocketMessage::Delivery::kLast) return self->close();
                          self->queue_.pop();
                          self->write();
                        });
  }

  void close() {
    stream_.async_close(oversized_ ? websocket::close_code::too_big : websocket::close_code::normal,
                        [self = shared_from_this()](beast::error_code /*error*/) { self->abort(); });
  }

  void fail(beast::error_code error) {
    if (!std::exchange(closing_, true)) {
      const bool orderly = error == websocket::error::closed || error == asio::error::eof;
      const std::string failure =
          error == beast::error::timeout ? "stopped answering pings" : "lost: " + error.message();
      post(What::kClosed, orderly ? "disconnected" : failure);
    }
    abort();
  }

  void abort() {
    beast::error_code ignored;
    stream_.next_layer().close(ignored);
    timer_.cancel();
  }

  Switchboard& board_;
  Tally tally_;
  ConnectionId id_;
  websocket::stream<tcp::socket, false> stream_;
  asio::steady_timer timer_;
  beast::flat_buffer buffer_;
  SendQueue queue_;
  Time write_began_;
  std::size_t undelivered_ = 0;
  std::uint64_t emptyings_ = 0;
  bool oversized_ = false;
  bool backlogged_ = false;
  bool closing_ = false;
};

class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
 public:
  HttpConnection(tcp::socket socket, Switchboard& board)
      : board_(board), tally_(board.connections), stream_(std::move(socket)) {}

  void read() {
    began_ = Clock::now();
    http::request_parser<http::string_body>& parser = parser_.emplace();
    parser.body_limit(board_.settings.max_message_bytes);
    stream_.expires_after(board_.settings.handshake_timeout);
    http::async_read(stream_, buffer_, parser,
                     [self = shared_from_this(), &parser](beast::error_code error, std::size_t /*bytes*/) {
                       if (error) return self->refuse(error);
                       self->answer(parser.get());
                     });
  }

 private:
  void refuse(beast::error_code error) {
    if (error.category() != make_error_code(http::error::bad_method).category() || error == http::error::end_of_stream)
      return;
    if (error == http::error::body_limit) {
      return respond(
          {413, "the body is past the limit of " + std::to_string(board_.settings.max_message_bytes) + " bytes\n"},
          false);
    }
    respond({error == http::error::header_limit ? 431U : 400U, "not a usable HTTP request: " + error.message() + "\n"},
            false);
  }

  void answer(const Request& request) {
    const std::string_view target(request.target().data(), request.target().size());
    const std::string_view path = target.substr(0, target.find('?'));
    if (path == kPlayPath && websocket::is_upgrade(request)) {
      return std::make_shared<PlaySocket>(stream_.release_socket(), board_)->start(request, began_);
    }
    const std::string_view method(request.method_string().data(), request.method_string().size());
    const HttpResponse response =
        path == kPlayPath ? HttpResponse{426, "this route is a WebSocket\n"} : board_.handler({method, path});
    respond(response, request.keep_alive(), request.method() == http::verb::head);
  }

  void respond(const HttpResponse& content, bool keep_alive, bool head_only = false) {
    response_ = {};
    response_.result(content.status);
    response_.set(http::field::server, "drover");
    response_.set(http::field::content_type, content.content_type);
    response_.set(http::field::cache_control, "no-store");
    if (response_.result() == http::status::method_not_allowed) response_.set(http::field::allow, "GET, HEAD");
    response_.keep_alive(keep_alive);
    response_.content_length(content.body.size());
    if (!head_only) response_.body() = content.body;
    http::async_write(stream_, response_,
                      [self = shared_from_this(), keep_alive](beast::error_code error, std::size_t /*bytes*/) {
                        if (error) return;
                        if (keep_alive) return self->read();
                        self->stream_.socket().shutdown(tcp::socket::shutdown_send, error);
                        self->stream_.expires_after(kLingering);
                        self->drain();
                      });
  }

  /// Closing with bytes unread would reset the connection, and the peer might never see the answer.
  void drain() {
    constexpr std::size_t kBlock = 4096;
    stream_.async_read_some(buffer_.prepare(kBlock),
                            [self = shared_from_this()](beast::error_code error, std::size_t /*bytes*/) {
                              if (!error) self->drain();
                            });
  }

  Switchboard& board_;
  Tally tally_;
  beast::tcp_stream stream_;
  beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  http::response<http::string_body> response_;
  Time began_;
};

}  // namespace

void serve_connection(tcp::socket socket, Switchboard& board) {
  beast::error_code ignored;
  socket.set_option(tcp::no_delay(true), ignored);
  std::make_shared<HttpConnection>(std::move(socket), board)->read();
}

std::string to_text(const tcp::endpoint& endpoint) {
  asio::ip::address address = endpoint.address();
  if (address.is_v6() && address.to_v6().is_v4_mapped())
    address = make_address_v4(asio::ip::v4_mapped, address.to_v6());
  std::string host = address.to_string();
  if (address.is_v6()) host.insert(0, 1, '[').push_back(']');
  return host + ":" + std::to_string(endpoint.port());
}

}  // namespace drover
