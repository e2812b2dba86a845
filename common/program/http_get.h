// A small blocking HTTP client, for asking a server how it is.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace drover {

struct HttpReply {
  unsigned status = 0;  ///< 0 if there was no answer, and then `body` says why.
  std::string body;
};

HttpReply http_get(const std::string& host, std::uint16_t port, const std::string& path,
                   std::chrono::milliseconds timeout = std::chrono::seconds(3));

}  // namespace drover
