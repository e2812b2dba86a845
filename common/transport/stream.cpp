#include "common/transport/stream.h"

#include <boost/asio/ssl/stream.hpp>

namespace drover {

namespace asio = boost::asio;
using boost::system::error_code;

struct Stream::Tls {
  Tls(std::shared_ptr<Socket> below, TlsContext shared)
      : socket(std::move(below)), context(std::move(shared)), stream(*socket, *context) {}

  std::shared_ptr<Socket> socket;
  TlsContext context;
  asio::ssl::stream<Socket&> stream;
};

Stream::Stream(Socket socket) : socket_(std::make_shared<Socket>(std::move(socket))) {}
Stream::Stream(Stream&& other) noexcept = default;

Stream::~Stream() {
  if (socket_) close();
}

void Stream::accept_tls(const TlsContext& context, Done done) {
  tls_ = std::make_shared<Tls>(socket_, context);
  tls_->stream.async_handshake(asio::ssl::stream_base::server, std::move(done));
}

void Stream::connect_tls(const TlsContext& context, const std::string& host, Done done) {
  tls_ = std::make_shared<Tls>(socket_, context);
  SSL* session = tls_->stream.native_handle();
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) != 1) {
    std::string name = host;
    X509_VERIFY_PARAM_set1_host(SSL_get0_param(session), name.c_str(), name.size());
    SSL_ctrl(session, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, name.data());
  }
  tls_->stream.async_handshake(asio::ssl::stream_base::client, std::move(done));
}

std::string Stream::explain(error_code error) const {
  if (!tls_ || error.category() != asio::error::get_ssl_category()) return error.message();
  const int reason = ERR_GET_REASON(static_cast<unsigned>(error.value()));
  if (reason == SSL_R_WRONG_VERSION_NUMBER) return "it does not speak TLS";
  if (reason != SSL_R_CERTIFICATE_VERIFY_FAILED) return error.message();
  return std::string("its certificate is not trusted: ") +
         X509_verify_cert_error_string(SSL_get_verify_result(tls_->stream.native_handle()));
}

void Stream::end_tls(Done done) { tls_->stream.async_shutdown(std::move(done)); }

void Stream::close() {
  error_code ignored;
  socket_->close(ignored);
}

void Stream::read_tls(const Pieces<asio::mutable_buffer>& pieces, Transferred done) {
  // HTTP and WebSocket messages mark their own ends, so a missing close_notify cannot hide a truncated message.
  tls_->stream.async_read_some(pieces, [tls = tls_, done = std::move(done)](error_code error, std::size_t bytes) {
    done(error == asio::ssl::error::stream_truncated ? asio::error::eof : error, bytes);
  });
}

void Stream::write_tls(const Pieces<asio::const_buffer>& pieces, Transferred done) {
  tls_->stream.async_write_some(
      pieces, [tls = tls_, done = std::move(done)](error_code error, std::size_t bytes) { done(error, bytes); });
}

}  // namespace drover
