// Reads messages in protobuf's JSON form.
#pragma once

#include <google/protobuf/message.h>

#include <optional>
#include <string>
#include <string_view>

namespace drover {

/// Returns what is wrong with the text, if anything is, as a short line of valid UTF-8.
[[nodiscard]] std::optional<std::string> read_json(std::string_view text, google::protobuf::Message& message);

}  // namespace drover
