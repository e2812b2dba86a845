#include "common/transport/tls.h"

#include <boost/asio/ssl/context.hpp>
#include <fstream>

namespace drover {
namespace {

namespace ssl = boost::asio::ssl;
using boost::system::error_code;

TlsContext make_context(ssl::context::method method) {
  auto context = std::make_shared<ssl::context>(method);
  SSL_CTX_set_min_proto_version(context->native_handle(), TLS1_2_VERSION);
  SSL_CTX_set_options(context->native_handle(), SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_COMPRESSION);
  return context;
}

/// OpenSSL's own words for a missing or wrong file help nobody, so only `expected` is said.
void check(error_code outcome, const std::string& file, const std::string& expected) {
  if (!outcome) return;
  if (!std::ifstream(file))
    throw std::invalid_argument("cannot read " + file + ": " + std::generic_category().message(errno));
  throw std::invalid_argument(file + " is not " + expected);
}

}  // namespace

TlsContext make_server_tls(const std::string& certificate_file, const std::string& key_file) {
  TlsContext context = make_context(ssl::context::tls_server);
  SSL_CTX_set_cipher_list(context->native_handle(), "ECDHE+AESGCM:ECDHE+CHACHA20");
  // Otherwise OpenSSL would stop and ask the terminal for the passphrase of an encrypted key.
  context->set_password_callback([](std::size_t /*size*/, ssl::context::password_purpose /*purpose*/) { return ""; });
  error_code error;
  check(context->use_certificate_chain_file(certificate_file, error), certificate_file, "a certificate in PEM form");
  const std::string its_key = "the private key of " + certificate_file + ", in PEM form and with no passphrase";
  check(context->use_private_key_file(key_file, ssl::context::pem, error), key_file, its_key);
  if (SSL_CTX_check_private_key(context->native_handle()) != 1)
    throw std::invalid_argument(key_file + " is not " + its_key);
  return context;
}

TlsContext make_client_tls(const std::string& authority_file) {
  TlsContext context = make_context(ssl::context::tls_client);
  context->set_verify_mode(ssl::verify_peer);
  if (authority_file.empty()) {
    context->set_default_verify_paths();
  } else {
    error_code error;
    check(context->load_verify_file(authority_file, error), authority_file, "a certificate in PEM form");
  }
  return context;
}

TlsContext make_unverified_client_tls() { return make_context(ssl::context::tls_client); }

}  // namespace drover
