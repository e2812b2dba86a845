// Sealed datagrams: a lane id, a counter, and a message under ChaCha20-Poly1305.
#pragma once

#include <bitset>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace drover {

inline constexpr std::size_t kKeyBytes = 32;
/// The lane id, the counter and the tag.
inline constexpr std::size_t kSealBytes = 4 + 4 + 16;

/// From the operating system: fit for keys and secrets.
std::string random_bytes(std::size_t count);

template <typename Number>
Number random_number() {
  Number number = 0;
  std::memcpy(&number, random_bytes(sizeof number).data(), sizeof number);
  return number;
}

/// Which lane a datagram claims to belong to, if it has a possible size.
std::optional<std::uint32_t> lane_of(std::string_view datagram);

/// One direction's sending end. Keys are `kKeyBytes` long.
class Sealer {
 public:
  Sealer(std::uint32_t lane, std::string key, std::uint32_t first_counter = 0);

  /// The counter is the nonce, so it never wraps: once it is used up, this lane is finished.
  [[nodiscard]] bool exhausted() const { return counter_ == ~0U; }
  /// Nothing if exhausted, or if the message is too large for a datagram.
  std::optional<std::string> seal(std::string_view message);

 private:
  std::uint32_t lane_;
  std::string key_;
  std::uint32_t counter_;
};

/// One direction's receiving end.
class Opener {
 public:
  /// A datagram this far behind the newest is taken for a replay.
  static constexpr std::uint32_t kWindow = 1024;

  explicit Opener(std::string key);

  /// The message, unless the datagram is forged, damaged or has been seen before. A refused one changes nothing.
  std::optional<std::string> open(std::string_view datagram);

 private:
  std::string key_;
  std::uint64_t next_ = 0;  ///< One past the highest counter seen.
  std::bitset<kWindow> seen_;
};

}  // namespace drover
