// A TCP connection, with or without TLS. One type serves both, so that Beast's templates are compiled only once.
#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/websocket/teardown.hpp>
#include <functional>

#include "common/transport/tls.h"

namespace drover {

/// Only one thread may run the stream's `io_context`. A stream must not be moved while an operation is under way.
class Stream {
 public:
  using Socket = boost::asio::ip::tcp::socket;
  using executor_type = Socket::executor_type;  // NOLINT(readability-identifier-naming): Asio asks for this name
  using Done = std::function<void(boost::system::error_code)>;

  explicit Stream(Socket socket);
  Stream(Stream&& other) noexcept;
  Stream& operator=(Stream&&) = delete;
  ~Stream();

  executor_type get_executor() noexcept { return socket_->get_executor(); }
  Socket& next_layer() { return *socket_; }
  [[nodiscard]] bool is_secure() const { return tls_ != nullptr; }

  /// The server's and the client's side of the handshake. All later reads and writes are under TLS.
  void accept_tls(const TlsContext& context, Done done);
  void connect_tls(const TlsContext& context, const std::string& host, Done done);
  /// Describes an error. For a refused certificate, the text says what is wrong with the certificate.
  [[nodiscard]] std::string explain(boost::system::error_code error) const;

  /// Sends TLS's close_notify, and waits for the peer's.
  void end_tls(Done done);
  /// Closes the socket at once, which cancels any operation under way.
  void close();

  template <typename Buffers, typename Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    if (!tls_) return socket_->async_read_some(buffers, std::forward<Handler>(handler));
    read_tls(first_of<boost::asio::mutable_buffer>(buffers), copyable(std::forward<Handler>(handler)));
  }

  template <typename Buffers, typename Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    if (!tls_) return socket_->async_write_some(buffers, std::forward<Handler>(handler));
    write_tls(first_of<boost::asio::const_buffer>(buffers), copyable(std::forward<Handler>(handler)));
  }

  /// Beast calls this to close the connection under a WebSocket.
  template <typename Handler>
  friend void async_teardown(boost::beast::role_type role, Stream& stream, Handler&& handler) {
    if (stream.tls_) return stream.end_tls(copyable(std::forward<Handler>(handler)));
    boost::beast::websocket::async_teardown(role, *stream.socket_, std::forward<Handler>(handler));
  }

 private:
  struct Tls;
  using Transferred = std::function<void(boost::system::error_code, std::size_t)>;
  template <typename Buffer>
  using Pieces = std::array<Buffer, 16>;

  template <typename Buffer, typename Buffers>
  static Pieces<Buffer> first_of(const Buffers& buffers) {
    Pieces<Buffer> pieces;
    auto next = boost::asio::buffer_sequence_begin(buffers);
    for (std::size_t i = 0; i < pieces.size() && next != boost::asio::buffer_sequence_end(buffers); ++next) {
      pieces[i] = *next;
      if (pieces[i].size() > 0) ++i;
    }
    return pieces;
  }

  template <typename Handler>
  static auto copyable(Handler&& handler) {
    return [shared = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler))](auto... results) {
      (*shared)(results...);
    };
  }

  void read_tls(const Pieces<boost::asio::mutable_buffer>& pieces, Transferred done);
  void write_tls(const Pieces<boost::asio::const_buffer>& pieces, Transferred done);

  // Shared with operations under way, which may outlive the stream: Beast does not wait for a ping that it is sending.
  std::shared_ptr<Socket> socket_;
  std::shared_ptr<Tls> tls_;
};

}  // namespace drover
