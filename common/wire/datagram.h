// Encrypts and authenticates datagrams, and rejects replayed ones.
//
// A datagram is a lane id, a counter, and a message under ChaCha20-Poly1305. The lane id tells the server which
// session's key to use. The id and the counter travel in the clear, but are authenticated. Each direction of a lane has
// its own key, and the counter is the nonce.
//
// Datagrams may arrive out of order, so the receiver keeps a sliding window: one bit for each of the `kWindow` counters
// up to the highest that it has accepted. It refuses a counter whose bit is set or that is older than the window.
//
// Invariants:
// - A Sealer never uses a nonce twice. It stops when its counter runs out.
// - An Opener accepts each counter at most once.
// - The window moves only after a datagram is authenticated, so a forged counter cannot push real datagrams out.
#pragma once

#include <bitset>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace drover {

inline constexpr std::size_t kKeyBytes = 32;
/// What sealing adds to a message: the lane id, the counter and the authentication tag.
inline constexpr std::size_t kSealBytes = 4 + 4 + 16;

/// Cryptographically secure bytes from the operating system, fit for keys and secrets.
std::string random_bytes(std::size_t count);

/// The SHA-256 of a random secret, from which the secret cannot be had.
std::string digest_of_secret(std::string_view secret);

template <typename Number>
Number random_number() {
  Number number = 0;
  std::memcpy(&number, random_bytes(sizeof number).data(), sizeof number);
  return number;
}

/// The lane id that a datagram claims, not yet authenticated. Nothing if the datagram is too short or too long.
std::optional<std::uint32_t> lane_of(std::string_view datagram);

/// One direction's sending end. Keys are `kKeyBytes` long.
class Sealer {
 public:
  Sealer(std::uint32_t lane, std::string key, std::uint32_t first_counter = 0);

  /// The counter is the nonce, so it must not wrap. Once it runs out, the lane can send no more.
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

  /// Returns the message, or nothing if the datagram is forged, damaged or replayed. A refusal changes no state.
  std::optional<std::string> open(std::string_view datagram);

 private:
  std::string key_;
  std::uint64_t next_ = 0;  ///< One past the highest counter seen.
  std::bitset<kWindow> seen_;
};

}  // namespace drover
