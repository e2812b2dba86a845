// What one end of a TLS connection shows, or whom it trusts. OpenSSL stays behind this header.
#pragma once

#include <memory>
#include <string>

namespace boost::asio::ssl {
class context;  // NOLINT(readability-identifier-naming)
}

namespace drover {

/// Many connections, on any threads, can share one. Null stands for no TLS.
using TlsContext = std::shared_ptr<boost::asio::ssl::context>;

/// From PEM files; the first may hold a chain. Throws std::invalid_argument.
TlsContext make_server_tls(const std::string& certificate_file, const std::string& key_file);

/// Trusts the certificates in a PEM file, or with none the system's authorities. Throws std::invalid_argument.
TlsContext make_client_tls(const std::string& authority_file = "");

/// Takes any certificate. Fit only for a probe that sends nothing secret to its own machine.
TlsContext make_unverified_client_tls();

}  // namespace drover
