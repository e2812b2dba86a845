// Reads the head of an HTTP request, and writes the headers that every response has.
#pragma once

#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

#include "server/net/http.h"

namespace drover {

using Request = boost::beast::http::request<boost::beast::http::string_body>;

/// All but the body.
HttpRequest head_of(const Request& request, ConnectionId connection);

/// A header that is a list may come on several lines. This joins them with commas.
std::string list_header(const Request& request, std::string_view name);

/// Sets `Server` and `Date`.
void set_common_headers(boost::beast::http::fields& response);

}  // namespace drover
