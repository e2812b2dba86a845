// The web pages whose scripts may open a WebSocket to this server.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace drover {

class Origins {
 public:
  /// Allows every origin.
  Origins() = default;
  /// From a list such as "https://a.example, http://localhost:8080". Throws std::invalid_argument.
  explicit Origins(std::string_view list);

  /// Takes an Origin header. A client that sends none is no browser, and is allowed.
  [[nodiscard]] bool allow(std::string_view origin) const;

 private:
  std::vector<std::string> allowed_;
};

}  // namespace drover
