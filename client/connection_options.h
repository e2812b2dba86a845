// The options that the viewer and the bots share.
#pragma once

#include "client/sdk/client.h"
#include "common/program/command_line.h"

namespace drover {

class ConnectionOptions {
 public:
  explicit ConnectionOptions(CommandLine& command) {
    Impairment& network = options_.impairment;
    command.text("--connect", server_, "HOST:PORT", "The server, or its URL: wss://HOST:PORT if it speaks TLS");
    command.text("--tls-ca", authority_, "FILE",
                 "Speaks TLS, and trusts these PEM certificates in place of the system's");
    command.secret("--token", token_, "A token to join with, for a server that needs one");
    command.word("--transport", transport_, {"udp", "ws"},
                 "With udp, the WebSocket is still used wherever UDP is blocked");
    command.word("--encoding", encoding_, {"compact", "plain"},
                 "Of snapshots; plain ones always come on the WebSocket");
    command.number("--latency", network.latency_ms, 0, 4000, "Simulated delay each way, in ms");
    command.number("--jitter", network.jitter_ms, 0, 4000, "Simulated spread of that delay to either side, in ms");
    command.number("--loss", network.loss_percent, 0, 100, "Simulated loss each way, in percent");
    command.number("--duplicate", network.duplicate_percent, 0, 100, "Simulated repeats of datagrams, in percent");
  }
  ConnectionOptions(const ConnectionOptions&) = delete;
  ConnectionOptions& operator=(const ConnectionOptions&) = delete;
  ~ConnectionOptions() = default;

  /// Call this once, after the command line has been parsed. Throws std::invalid_argument.
  [[nodiscard]] ClientOptions take() {
    ClientOptions options = std::move(options_);
    options.server = Endpoint::parse(server_);
    if (!authority_.empty()) options.server.tls = make_client_tls(authority_);
    options.session.token = token_.text();
    options.session.compact = encoding_ == "compact";
    options.session.udp = transport_ == "udp" && options.session.compact;
    return options;
  }

  [[nodiscard]] const std::string& address() const { return server_; }
  [[nodiscard]] const Secret& token() const { return token_; }
  [[nodiscard]] bool has_authority() const { return !authority_.empty(); }

  /// The files that are read, with an empty path for each that is not given.
  [[nodiscard]] std::vector<std::string> files() const { return {token_.file, authority_}; }

 private:
  ClientOptions options_;
  std::string server_ = Endpoint().to_text();
  Secret token_;
  std::string authority_;
  std::string transport_ = "udp";
  std::string encoding_ = "compact";
};

}  // namespace drover
