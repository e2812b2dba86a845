// A client's WebSocket.
#pragma once

#include "common/transport/stream.h"
#include "server/net/http_head.h"
#include "server/net/net_context.h"

namespace drover {

/// Who has asked for a WebSocket, and when.
struct Caller {
  std::string address;  ///< For the log.
  Time connected;
};

/// Answers the request to upgrade, and serves the WebSocket until it closes.
void serve_websocket(Stream stream, std::unique_ptr<ConnectionLimiter::Permit> permit, const Request& upgrade,
                     const Caller& caller, NetContext& context);

}  // namespace drover
