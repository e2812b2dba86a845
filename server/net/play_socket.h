// A client's WebSocket.
#pragma once

#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

#include "common/transport/stream.h"
#include "server/net/net_context.h"

namespace drover {

using Request = boost::beast::http::request<boost::beast::http::string_body>;

/// Answers the request to upgrade, and serves the WebSocket until it closes.
void serve_websocket(Stream stream, std::unique_ptr<ConnectionLimiter::Permit> permit, const Request& upgrade,
                     Time connected, NetContext& context);

}  // namespace drover
