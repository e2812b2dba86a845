// HTTP as the rest of the server sees it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/wire/traffic.h"

namespace drover {

struct HttpRequest {
  std::string method;
  std::string path;    ///< Without the query.
  std::string bearer;  ///< The token in `Authorization: Bearer`.
  std::string body;
  ConnectionId connection = 0;

  [[nodiscard]] bool only_reads() const { return method == "GET" || method == "HEAD"; }
};

struct HttpResponse {
  unsigned status = 200;
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
  std::vector<std::pair<std::string, std::string>> headers;
};

/// Called on the sockets' thread, so it must not wait for a tick.
class HttpHandler {
 public:
  HttpHandler() = default;
  HttpHandler(const HttpHandler&) = delete;
  HttpHandler& operator=(const HttpHandler&) = delete;
  virtual ~HttpHandler() = default;

  /// Answers from the request's head alone. Returns nothing if an admin sent the request, and its body is wanted.
  virtual std::optional<HttpResponse> on_head(const HttpRequest& request) = 0;
  /// Returns nothing if the answer will come through `Server::respond`.
  virtual std::optional<HttpResponse> on_body(HttpRequest request) = 0;
};

}  // namespace drover
