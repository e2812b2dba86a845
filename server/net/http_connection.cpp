// One TCP connection, from its first byte until it closes or becomes a WebSocket.
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

#include "server/net/addresses.h"
#include "server/net/play_socket.h"

namespace drover {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::ip::tcp;
using Parser = http::request_parser<http::string_body>;

/// For an admin to send a body, and for anyone to take a response.
constexpr Duration kTransferTimeout = std::chrono::seconds(30);

/// Room for the cookies of a site that shares the server's domain, and for what proxies add.
constexpr std::uint32_t kMaxHeadBytes = 60 * 1024;
constexpr unsigned kHttp10 = 10;

class HttpConnection final : public Recipient<HttpResponse>, public std::enable_shared_from_this<HttpConnection> {
 public:
  HttpConnection(tcp::socket socket, tcp::endpoint peer, std::unique_ptr<ConnectionLimiter::Permit> permit,
                 NetContext& context)
      : context_(context),
        peer_(std::move(peer)),
        is_proxy_(context.settings.proxies.contains(peer_.address().to_string())),
        permit_(std::move(permit)),
        id_(++context.last_id),
        stream_(std::move(socket)),
        timer_(stream_.get_executor()) {}
  HttpConnection(const HttpConnection&) = delete;
  HttpConnection& operator=(const HttpConnection&) = delete;
  ~HttpConnection() override { context_.unanswered.erase(id_); }

  void start() {
    await_request();
    if (!context_.settings.tls) return read_head();
    // A look at the first byte lets a client that has forgotten the s in https be told so.
    stream_.next_layer().async_receive(buffer_.prepare(1), tcp::socket::message_peek, then(&HttpConnection::on_peek));
  }

  void send(HttpResponse content) override {
    if (!owes_answer_) return;
    owes_answer_ = false;
    respond(std::move(content));
  }

 private:
  using Step = void (HttpConnection::*)(beast::error_code);

  /// One type of handler serves every step, so that each of Beast's operations is compiled once.
  struct Then {
    std::shared_ptr<HttpConnection> self;
    Step step;
    void operator()(beast::error_code error, std::size_t /*bytes*/ = 0) const { std::invoke(step, *self, error); }
  };
  Then then(Step step) { return {shared_from_this(), step}; }

  void await_request() {
    began_ = Clock::now();
    permit_->begin_handshake([this] { stream_.close(); });
    close_after(context_.settings.handshake_timeout);
  }

  /// The time for a request runs from its first byte, however long the connection has been kept alive.
  void await_next_request() {
    if (is_proxy_) permit_->set_address("");
    if (buffer_.size() > 0) return begin_next_request();
    permit_->begin_idling([this] { stream_.close(); });
    close_after(context_.settings.keep_alive_timeout);
    constexpr std::size_t kBlock = 512;
    stream_.async_read_some(buffer_.prepare(kBlock),
                            [self = shared_from_this()](beast::error_code error, std::size_t bytes) {
                              self->buffer_.commit(bytes);
                              if (!error) self->begin_next_request();
                            });
  }

  void begin_next_request() {
    await_request();
    read_head();
  }

  void close_after(Duration delay) {
    timer_.expires_after(delay);
    timer_.async_wait([weak = weak_from_this()](beast::error_code error) {
      const std::shared_ptr<HttpConnection> self = weak.lock();
      // The expiry is checked, because the timer may have fired just before its deadline was moved.
      if (error || !self || !self->permit_ || self->timer_.expiry() > Clock::now()) return;
      if (self->response_.result_int() == 0) self->context_.counters.count(RejectReason::kSlowHandshake);
      self->stream_.close();
    });
  }

  void on_peek(beast::error_code error) {
    constexpr char kTlsHandshake = 0x16;
    if (error) return;
    if (*static_cast<const char*>(buffer_.prepare(1).data()) != kTlsHandshake) return read_head();
    stream_.accept_tls(context_.settings.tls, then(&HttpConnection::on_tls));
  }

  void on_tls(beast::error_code error) {
    if (!error) return read_head();
    context_.counters.count(RejectReason::kTls);
  }

  void read_head() {
    parser_ = std::make_unique<Parser>();
    parser_->header_limit(kMaxHeadBytes);
    parser_->body_limit(context_.settings.max_admin_message_bytes);
    http::async_read_header(stream_, buffer_, *parser_, then(&HttpConnection::on_head));
  }

  void on_head(beast::error_code error) {
    if (error) return refuse(error);
    const Request& request = parser_->get();
    const HttpRequest head = head_of(request, id_);
    const std::string caller = identify_caller(request);
    if (std::optional<HttpResponse> refusal = check_request(request, head)) return respond(std::move(*refusal), false);
    if (head.path == kPlayPath)
      return serve_websocket(std::move(stream_), std::move(permit_), request, {caller, began_}, context_);
    if (std::optional<HttpResponse> response = context_.handler.on_head(head)) return respond(std::move(*response));

    permit_->end_handshake();
    close_after(kTransferTimeout);
    if (request.version() == kHttp10 || !beast::iequals(request[http::field::expect], "100-continue"))
      return read_body({});
    response_ = {http::status::continue_, request.version()};
    http::async_write(stream_, response_, then(&HttpConnection::read_body));
  }

  /// Counts a proxy's connection against the client that it forwards. Returns the caller's address for the log.
  std::string identify_caller(const Request& request) {
    if (!is_proxy_) return to_text(peer_);
    const std::string proxy = peer_.address().to_string();
    const std::string client = context_.settings.proxies.client_of(proxy, list_header(request, "X-Forwarded-For"));
    beast::error_code ignored;
    permit_->set_address(address_group(asio::ip::make_address(client, ignored)));
    return client == proxy ? to_text(peer_) : client + " via " + to_text(peer_);
  }

  std::optional<HttpResponse> check_request(const Request& request, const HttpRequest& head) {
    const NetSettings& settings = context_.settings;
    if (request.version() == kHttp10 && request.count(http::field::transfer_encoding) > 0)
      return HttpResponse{400, "HTTP/1.0 has no Transfer-Encoding; send Content-Length\n"};
    if (permit_->is_over_address_limit()) {
      return HttpResponse{429, "past the limit of " + std::to_string(settings.connections.per_address) +
                                   " connections from one address\n"};
    }
    if (settings.tls && !stream_.is_secure())
      return HttpResponse{
          .status = 426, .body = "this port speaks TLS; use https:// or wss://\n", .headers = {{"Upgrade", "TLS/1.2"}}};
    if (head.path != kPlayPath) return std::nullopt;
    if (!beast::websocket::is_upgrade(request))
      return HttpResponse{.status = 426, .body = "this route is a WebSocket\n", .headers = {{"Upgrade", "websocket"}}};
    if (settings.origins.allow(std::string(request[http::field::origin]))) return std::nullopt;
    context_.counters.count(RejectReason::kOrigin);
    return HttpResponse{403, "this page's origin is not among the server's --allowed-origins\n"};
  }

  void read_body(beast::error_code error) {
    if (!error) http::async_read(stream_, buffer_, *parser_, then(&HttpConnection::on_body));
  }

  void on_body(beast::error_code error) {
    if (error) return refuse(error);
    HttpRequest request = head_of(parser_->get(), id_);
    request.body = std::move(parser_->get().body());
    if (std::optional<HttpResponse> response = context_.handler.on_body(std::move(request)))
      return respond(std::move(*response));
    context_.unanswered.emplace(id_, this);
    owes_answer_ = true;
    timer_.expires_at(Time::max());
    timer_.async_wait([self = shared_from_this()](beast::error_code /*error*/) {});  // keeps the connection alive
  }

  void refuse(beast::error_code error) {
    const bool from_parser = error.category() == make_error_code(http::error::bad_method).category();
    if (!from_parser || error == http::error::end_of_stream) return;
    context_.counters.count(RejectReason::kBadHttp);
    if (error == http::error::body_limit) {
      const std::string limit = std::to_string(context_.settings.max_admin_message_bytes);
      return respond({413, "the body is past the limit of " + limit + " bytes\n"}, false);
    }
    respond({error == http::error::header_limit ? 431U : 400U, "not a usable HTTP request: " + error.message() + "\n"},
            false);
  }

  void respond(HttpResponse content, bool may_keep_alive = true) {
    response_ = {};
    response_.result(content.status);
    set_common_headers(response_);
    response_.set(http::field::content_type, content.content_type);
    response_.set(http::field::cache_control, "no-store");
    response_.set("X-Content-Type-Options", "nosniff");
    for (const auto& [name, value] : content.headers) response_.set(name, value);
    response_.keep_alive(may_keep_alive && parser_->is_done() && parser_->keep_alive());
    // An HTTP/1.0 client that is not told so waits for the connection to close.
    if (response_.keep_alive() && parser_->get().version() == kHttp10)
      response_.set(http::field::connection, "keep-alive");
    response_.content_length(content.body.size());
    if (parser_->get().method() != http::verb::head) response_.body() = std::move(content.body);
    close_after(kTransferTimeout);
    http::async_write(stream_, response_, then(&HttpConnection::on_responded));
  }

  void on_responded(beast::error_code error) {
    context_.unanswered.erase(id_);
    if (error) return;
    if (response_.keep_alive()) return await_next_request();
    close_after(kCloseTimeout);
    if (stream_.is_secure()) return stream_.end_tls(then(&HttpConnection::shut_down_sending));
    shut_down_sending({});
  }

  void shut_down_sending(beast::error_code error) {
    stream_.next_layer().shutdown(tcp::socket::shutdown_send, error);
    drain(error);
  }

  /// Closing with bytes unread would reset the connection, and the peer might never see the answer.
  void drain(beast::error_code error) {
    constexpr std::size_t kBlock = 16384;
    if (!error) stream_.next_layer().async_receive(buffer_.prepare(kBlock), 0, then(&HttpConnection::drain));
  }

  NetContext& context_;
  tcp::endpoint peer_;
  bool is_proxy_;
  std::unique_ptr<ConnectionLimiter::Permit> permit_;  ///< Null once a WebSocket has taken over.
  ConnectionId id_;
  Stream stream_;
  asio::steady_timer timer_;
  beast::flat_buffer buffer_;
  std::unique_ptr<Parser> parser_;
  http::response<http::string_body> response_{http::status::unknown, 11};
  Time began_;
  bool owes_answer_ = false;
};

}  // namespace

void serve_http(tcp::socket socket, const tcp::endpoint& peer, std::unique_ptr<ConnectionLimiter::Permit> permit,
                NetContext& context) {
  beast::error_code ignored;
  socket.set_option(tcp::no_delay(true), ignored);
  std::make_shared<HttpConnection>(std::move(socket), peer, std::move(permit), context)->start();
}

}  // namespace drover
