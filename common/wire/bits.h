// Streams of bits. The first bit is the lowest of the first byte, and a number's lowest bit comes first.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace drover {

static_assert(std::endian::native == std::endian::little, "whole words are copied to and from the stream");

/// 0, -1, 1, -2, 2... become 0, 1, 2, 3, 4...
constexpr std::uint32_t zigzag(std::int32_t value) {
  return (static_cast<std::uint32_t>(value) << 1U) ^ (value < 0 ? ~0U : 0U);
}
constexpr std::int32_t unzigzag(std::uint32_t code) {
  return static_cast<std::int32_t>((code >> 1U) ^ (0U - (code & 1U)));
}

/// Up to 56 bits, waiting to be written.
struct Bits {
  static constexpr unsigned kMaxCount = 56;

  std::uint64_t value = 0;
  unsigned count = 0;

  /// The Exp-Golomb code of order `k`: with n = value + 2^k having w bits, it is w - 1 - k zeros, a one, and then n's
  /// lower w - 1 bits. `number` must be below 2^27.
  static constexpr Bits golomb(std::uint32_t number, unsigned k) {
    const std::uint64_t shifted = std::uint64_t{number} + (std::uint64_t{1} << k);
    const auto low = static_cast<unsigned>(std::bit_width(shifted) - 1) % 64;
    const std::uint64_t code = ((shifted ^ (std::uint64_t{1} << low)) << 1U) | 1U;
    return {code << (low - k), 2 * low - k + 1};
  }

  /// These bits followed by `next`. If the total exceeds `kMaxCount`, the result's `count` is right but its `value` is
  /// not.
  [[nodiscard]] constexpr Bits then(Bits next) const {
    return {value | (next.value << (count & 63U)), count + next.count};
  }
};

class BitWriter {
 public:
  /// A write touches this many bytes past the last whole byte written, and the buffer must have room for them.
  static constexpr std::size_t kSlack = 8;

  explicit BitWriter(std::span<char> buffer) : begin_(buffer.data()), next_(begin_) {}

  void write(Bits bits) {
    pending_ |= bits.value << pending_count_;
    pending_count_ += bits.count;
    std::memcpy(next_, &pending_, sizeof pending_);
    next_ += pending_count_ / 8;
    pending_ >>= pending_count_ & ~7U;
    pending_count_ %= 8;
  }

  [[nodiscard]] std::size_t bit_count() const { return 8 * static_cast<std::size_t>(next_ - begin_) + pending_count_; }
  /// Padded with zeros to a whole byte.
  [[nodiscard]] std::string_view bytes() const { return {begin_, (bit_count() + 7) / 8}; }

 private:
  char* begin_;
  char* next_;
  std::uint64_t pending_ = 0;
  unsigned pending_count_ = 0;
};

/// Reading past the end gives zeros and sets `failed()`, so a caller need not check after every read.
class BitReader {
 public:
  explicit BitReader(std::string_view bytes) : bytes_(bytes) {}

  /// Reads `count` bits, at most 32.
  std::uint32_t read(unsigned count) {
    const std::uint64_t value = peek() & ((std::uint64_t{1} << count) - 1);
    position_ += count;
    return static_cast<std::uint32_t>(value);
  }

  std::uint32_t golomb(unsigned k) {
    constexpr unsigned kMaxValueBits = 27;
    const std::uint64_t word = peek();
    const auto zeros = static_cast<unsigned>(std::countr_zero(word));
    const unsigned low = zeros + k;
    if (low > kMaxValueBits) {
      position_ = 8 * bytes_.size() + 1;
      return 0;
    }
    position_ += zeros + 1 + low;
    return golomb_value(word, zeros, k);
  }

  /// Reads several Exp-Golomb codes in a row. Short codes are all decoded from one loaded word, which is faster.
  template <std::size_t Count>
  std::array<std::uint32_t, Count> golombs(const std::array<unsigned, Count>& orders) {
    constexpr unsigned kMaxZeros = 20;
    std::array<std::uint32_t, Count> numbers{};
    std::uint64_t word = peek();
    unsigned used = 0;
    for (std::size_t i = 0; i < Count; ++i) {
      const auto zeros = static_cast<unsigned>(std::countr_zero(word | (1U << kMaxZeros)));
      numbers[i] = golomb_value(word, zeros, orders[i]);
      word >>= 2 * zeros + 1 + orders[i];
      used += 2 * zeros + 1 + orders[i];
    }
    if (used <= 2 * kMaxZeros) [[likely]] {
      position_ += used;
    } else {
      for (std::size_t i = 0; i < Count; ++i) numbers[i] = golomb(orders[i]);
    }
    return numbers;
  }

  /// Reads zeros up to and including a one, and returns how many zeros there were. Returns 32 for any longer run.
  unsigned unary() {
    const auto zeros = static_cast<unsigned>(std::countr_zero(static_cast<std::uint32_t>(peek())));
    position_ += zeros + 1;
    return zeros;
  }

  /// At least the next 57 bits, which stay unread.
  [[nodiscard]] std::uint64_t peek() const {
    const std::size_t byte = position_ / 8;
    std::uint64_t word = 0;
    if (byte + sizeof word <= bytes_.size()) {
      std::memcpy(&word, &bytes_[byte], sizeof word);
    } else if (byte < bytes_.size()) {
      std::memcpy(&word, &bytes_[byte], bytes_.size() - byte);
    }
    return word >> (position_ % 8);
  }

  void skip(unsigned count) { position_ += count; }

  [[nodiscard]] bool failed() const { return position_ > 8 * bytes_.size(); }

 private:
  static std::uint32_t golomb_value(std::uint64_t word, unsigned zeros, unsigned k) {
    const std::uint32_t top = 1U << (zeros + k);
    return (static_cast<std::uint32_t>(word >> (zeros + 1)) & (top - 1)) + top - (1U << k);
  }

  std::string_view bytes_;
  std::size_t position_ = 0;
};

}  // namespace drover
