#include "server/net/play_socket.h"

#include <netinet/tcp.h>

#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "common/wire/messages.h"
#include "server/net/json_form.h"
#include "server/net/send_queue.h"

namespace drover {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
namespace websocket = beast::websocket;
using What = SocketEvent::What;
using Delivery = SocketMessage::Delivery;

/// The first subprotocol that the client lists and the server knows, or an empty string.
std::string choose_subprotocol(const Request& upgrade) {
  for (const auto offered : http::token_list(upgrade[http::field::sec_websocket_protocol])) {
    std::string name(offered);
    if (name == kSubprotocol || name == kJsonSubprotocol) return name;
  }
  return {};
}

std::string as_json(std::string_view bytes) {
  v1::ServerMessage message;
  return parse(bytes, message) ? write_json(message, Zeros::kWritten) : "{}";
}

class PlaySocket final : public Recipient<SocketMessage>, public std::enable_shared_from_this<PlaySocket> {
 public:
  PlaySocket(Stream stream, std::unique_ptr<ConnectionLimiter::Permit> permit, NetContext& context)
      : context_(context),
        permit_(std::move(permit)),
        id_(++context.last_id),
        stream_(std::move(stream)),
        timer_(stream_.get_executor()),
        queue_(context.queued_bytes, context.settings.max_queued_bytes) {}
  PlaySocket(const PlaySocket&) = delete;
  PlaySocket& operator=(const PlaySocket&) = delete;
  ~PlaySocket() override { context_.websockets.erase(id_); }

  void start(const Request& upgrade, Time connected) {
    permit_->begin_handshake([this] { fail("gave way to newer connections"); });
    configure(choose_subprotocol(upgrade));
    stream_.async_accept(upgrade, [self = shared_from_this(), connected](beast::error_code error) {
      if (error || self->closing_) return;
      self->context_.websockets.emplace(self->id_, self.get());
      self->context_.mailbox.post({self->id_, self->json_ ? What::kOpenedForJson : What::kOpened,
                                   to_text(beast::get_lowest_layer(self->stream_).remote_endpoint(error)), connected});
      self->read();
    });
  }

  void send(SocketMessage message) override {
    if (closing_) return;
    if (message.delivery == Delivery::kTrust) return trust();
    const bool was_idle = queue_.empty();
    closing_ = message.delivery == Delivery::kLast;
    if (!closing_) permit_->end_handshake();  // only a client that has been admitted is sent anything else
    const bool stalled = !was_idle && Clock::now() - write_began_ > context_.settings.idle_timeout;
    const bool queued = queue_.push(std::move(message));
    if ((!queued || stalled) && !backlogged_) {
      backlogged_ = true;
      post(What::kBacklog);
    }
    if (closing_) after(kCloseTimeout, &PlaySocket::abort);
    if (was_idle) write();
  }

 private:
  /// Reading stops when this many bytes wait for the tick, and TCP then holds the client back.
  static constexpr std::size_t kMaxUndelivered = 65536;

  void configure(const std::string& subprotocol) {
    // Without a low-water mark the kernel would hoard seconds of stale snapshots for a slow client.
    constexpr int kMaxUnsent = 32768;
    setsockopt(beast::get_lowest_layer(stream_).native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kMaxUnsent,
               sizeof kMaxUnsent);
    stream_.set_option(websocket::stream_base::timeout{.handshake_timeout = context_.settings.handshake_timeout,
                                                       .idle_timeout = context_.settings.idle_timeout,
                                                       .keep_alive_pings = true});
    stream_.set_option(websocket::stream_base::decorator([subprotocol](websocket::response_type& response) {
      response.set(http::field::server, "drover");
      if (!subprotocol.empty()) response.set(http::field::sec_websocket_protocol, subprotocol);
    }));
    json_ = subprotocol == kJsonSubprotocol;
    stream_.binary(!json_);
    stream_.auto_fragment(false);
    stream_.read_message_max(0);  // this class enforces the limit, so that the Goodbye can name it
  }

  [[nodiscard]] std::size_t message_limit() const {
    return trusted_ ? context_.settings.max_admin_message_bytes : context_.settings.max_message_bytes;
  }

  void trust() {
    trusted_ = true;
    queue_.allow_large_replies();
    if (!oversized_) return;
    oversized_ = false;  // the message that was too large may fit an admin's limit
    process_buffer();
  }

  void after(Duration delay, void (PlaySocket::*then)()) {
    timer_.expires_after(delay);
    timer_.async_wait([self = shared_from_this(), then](beast::error_code error) {
      if (!error) std::invoke(then, *self);
    });
  }

  void post(What what, std::string bytes = {}) {
    const std::size_t size = bytes.size() + sizeof(SocketEvent);
    const std::uint64_t generation = context_.mailbox.post({id_, what, std::move(bytes), Clock::now()});
    if (generation != generation_) undelivered_ = 0;
    generation_ = generation;
    undelivered_ += size;
  }

  void read() {
    if (closing_) return;
    if (oversized_ || (undelivered_ > kMaxUndelivered && context_.mailbox.generation() == generation_)) {
      return after(std::chrono::milliseconds(5), &PlaySocket::read);
    }
    const std::size_t room = std::min(message_limit() + 1 - buffer_.size(), kMaxUndelivered);
    stream_.async_read_some(buffer_, room, [self = shared_from_this()](beast::error_code error, std::size_t bytes) {
      if (error) return self->fail(error);
      self->context_.counters.websocket.received += bytes;
      self->process_buffer();
      self->read();
    });
  }

  void process_buffer() {
    if (buffer_.size() > message_limit()) {
      oversized_ = true;
      post(trusted_ ? What::kOversizedEvenIfTrusted : What::kOversizedMessage);
    } else if (stream_.is_message_done()) {
      deliver(beast::buffers_to_string(buffer_.data()));
      buffer_.clear();
      if (buffer_.capacity() > kMaxUndelivered) buffer_.shrink_to_fit();
    }
  }

  void deliver(std::string bytes) {
    if (stream_.got_binary() == json_) {
      return post(What::kUnreadableMessage,
                  json_ ? "got a binary message; with drover.v1.json, send each ClientMessage as text"
                        : "got a text message; send each ClientMessage as a binary one, or ask for the subprotocol "
                          "drover.v1.json");
    }
    if (!json_) return post(What::kMessage, std::move(bytes));
    v1::ClientMessage message;
    if (const std::optional<std::string> fault = read_json(bytes, message))
      return post(What::kUnreadableMessage, "got text that is not a drover.v1.ClientMessage: " + *fault);
    post(What::kMessage, message.SerializeAsString());
  }

  void write() {
    if (queue_.empty()) return;
    if (queue_.front().delivery == Delivery::kLast && queue_.front().bytes.empty()) return close();
    if (json_) text_ = as_json(queue_.front().bytes);  // only now, so that a skipped snapshot costs nothing
    write_began_ = Clock::now();
    stream_.async_write(asio::buffer(json_ ? text_ : queue_.front().bytes),
                        [self = shared_from_this()](beast::error_code error, std::size_t bytes) {
                          if (error) return self->fail(error);
                          self->context_.counters.websocket.sent += bytes;
                          if (self->queue_.front().delivery == Delivery::kLast) return self->close();
                          self->queue_.pop();
                          self->write();
                        });
  }

  void close() {
    stream_.async_close(oversized_ ? websocket::close_code::too_big : websocket::close_code::normal,
                        [self = shared_from_this()](beast::error_code /*error*/) { self->abort(); });
  }

  void fail(beast::error_code error) {
    if (error == websocket::error::closed || error == asio::error::eof) return fail("disconnected");
    fail(error == beast::error::timeout ? "stopped answering pings" : "lost: " + error.message());
  }

  void fail(std::string why) {
    if (!closing_) post(What::kClosed, std::move(why));
    closing_ = true;
    abort();
  }

  void abort() {
    stream_.next_layer().close();
    timer_.cancel();
  }

  NetContext& context_;
  std::unique_ptr<ConnectionLimiter::Permit> permit_;
  ConnectionId id_;
  websocket::stream<Stream, false> stream_;
  asio::steady_timer timer_;
  beast::flat_buffer buffer_;
  SendQueue queue_;
  std::string text_;  ///< What is being written to a JSON client.
  Time write_began_;
  std::size_t undelivered_ = 0;  ///< Bytes posted to the mailbox in `generation_`.
  std::uint64_t generation_ = 0;
  bool json_ = false;
  bool trusted_ = false;  ///< Whether the client is an admin, who has larger limits.
  bool oversized_ = false;
  bool backlogged_ = false;
  bool closing_ = false;
};

}  // namespace

void serve_websocket(Stream stream, std::unique_ptr<ConnectionLimiter::Permit> permit, const Request& upgrade,
                     Time connected, NetContext& context) {
  std::make_shared<PlaySocket>(std::move(stream), std::move(permit), context)->start(upgrade, connected);
}

}  // namespace drover
