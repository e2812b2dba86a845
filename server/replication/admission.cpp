#include "server/replication/admission.h"

namespace drover {

std::optional<v1::Encoding> choose_encoding(const v1::Hello& hello, bool json) {
  for (const int encoding : hello.encodings()) {
    if (encoding == v1::ENCODING_PLAIN || (encoding == v1::ENCODING_COMPACT && !json))
      return static_cast<v1::Encoding>(encoding);
  }
  return hello.encodings().empty() ? std::optional(v1::ENCODING_PLAIN) : std::nullopt;
}

std::optional<Refusal> check_hello(const v1::Hello& hello, bool json) {
  if (hello.protocol_version() != kProtocolVersion) {
    return Refusal{v1::GOODBYE_REASON_WRONG_VERSION,
                   "this server speaks protocol version " + std::to_string(kProtocolVersion) +
                       ", and Hello.protocol_version is " + std::to_string(hello.protocol_version())};
  }
  if (hello.name().size() > kMaxNameBytes) {
    return Refusal{v1::GOODBYE_REASON_BAD_MESSAGE,
                   "Hello.name is past the limit of " + std::to_string(kMaxNameBytes) + " bytes"};
  }
  if (!choose_encoding(hello, json))
    return Refusal{v1::GOODBYE_REASON_NOT_OFFERED, "this server offers none of Hello.encodings"};
  return std::nullopt;
}

}  // namespace drover
