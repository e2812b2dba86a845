// TLS contexts: a server's certificate, or the authorities that a client trusts. OpenSSL stays behind this header.
#pragma once

#include <memory>
#include <string>

namespace boost::asio::ssl {
class context;  // NOLINT(readability-identifier-naming)
}

namespace drover {

/// Many connections, on any threads, can share a context. Null means no TLS.
using TlsContext = std::shared_ptr<boost::asio::ssl::context>;

/// Loads PEM files; `certificate_file` may hold a chain. Throws std::invalid_argument.
TlsContext make_server_tls(const std::string& certificate_file, const std::string& key_file);

/// Trusts the certificates in a PEM file, or without a file, the system's authorities. Throws std::invalid_argument.
TlsContext make_client_tls(const std::string& authority_file = "");

/// Accepts any certificate. Fit only for a probe of the local machine that sends nothing secret.
TlsContext make_unverified_client_tls();

}  // namespace drover
