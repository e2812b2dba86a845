// A client's WebSocket.
#pragma once

#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

#include "common/transport/stream.h"
#include "server/net/switchboard.h"

namespace drover {

using Request = boost::beast::http::request<boost::beast::http::string_body>;

/// Answers the request to upgrade, and serves the WebSocket until it closes.
void serve_websocket(Stream stream, std::unique_ptr<Gate::Pass> pass, const Request& upgrade, Time connected,
                     Switchboard& board);

}  // namespace drover
