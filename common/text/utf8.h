// Keeps text valid as UTF-8, which protobuf, JSON and WebSockets all require.
#pragma once

#include <string>
#include <string_view>

namespace drover {

/// At most `max_bytes` from the start of the text, with no character cut in two.
std::string_view truncate_utf8(std::string_view text, std::size_t max_bytes);

/// The text without any bytes that are not valid UTF-8.
std::string valid_utf8(std::string_view text);

}  // namespace drover
