// A message that takes too long to encode on a thread that other clients are waiting for.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace drover {

/// It never changes, so any thread may use it, and many clients may be sent the same one.
class LargeMessage {
 public:
  enum class Form : std::uint8_t { kBinary, kJson };
  /// Joined in order, the pieces are one ServerMessage. Messages may share pieces.
  using Pieces = std::vector<std::shared_ptr<const std::string>>;

  LargeMessage() = default;
  LargeMessage(const LargeMessage&) = delete;
  LargeMessage& operator=(const LargeMessage&) = delete;
  virtual ~LargeMessage() = default;

  [[nodiscard]] virtual Pieces encode(Form form) const = 0;
  /// Whether `encode` would return quickly, because the large pieces have been made already.
  [[nodiscard]] virtual bool is_ready(Form form) const = 0;
  /// About how much memory the message does not share with others.
  [[nodiscard]] virtual std::size_t unshared_bytes() const = 0;
};

/// Up to this size, a message is parsed or encoded wherever it happens to be.
inline constexpr std::size_t kSmallMessageBytes = 16'384;

}  // namespace drover
