// Messages in protobuf's JSON form.
#pragma once

#include <google/protobuf/message.h>

#include <optional>
#include <string>
#include <string_view>

namespace drover {

/// Returns what is wrong with the text, if anything is, as a short line of valid UTF-8.
[[nodiscard]] std::optional<std::string> read_json(std::string_view text, google::protobuf::Message& message);

/// Protobuf leaves out fields that are zero or empty, which trips readers that have no schema to fill them in.
enum class Zeros : std::uint8_t { kOmitted, kWritten };

std::string write_json(const google::protobuf::Message& message, Zeros zeros);

}  // namespace drover
