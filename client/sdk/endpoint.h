// Where a server is.
#pragma once

#include <string>
#include <string_view>

#include "common/wire/protocol.h"

namespace drover {

struct Endpoint {
  std::string host = "127.0.0.1";
  std::uint16_t port = kDefaultPort;

  /// From `HOST:PORT`, either half alone, `[IPV6]:PORT`, or a pasted `ws://` address. Throws std::invalid_argument.
  static Endpoint parse(std::string_view text);

  [[nodiscard]] std::string to_text() const;
};

}  // namespace drover
