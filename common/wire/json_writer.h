// Writes messages in protobuf's JSON form.
#pragma once

#include <google/protobuf/message.h>

#include <cstdint>
#include <string>

namespace drover {

/// Protobuf leaves out fields that are zero or empty, which trips readers that have no schema to fill them in. Writing
/// them costs a tree of the whole message, at over 100 bytes for each number.
enum class Zeros : std::uint8_t { kOmitted, kWritten };

std::string write_json(const google::protobuf::Message& message, Zeros zeros);

}  // namespace drover
