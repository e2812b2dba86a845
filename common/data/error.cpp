#include "common/data/error.h"

#include <array>
#include <cctype>
#include <charconv>
#include <numeric>
#include <utility>
#include <vector>

namespace drover {
namespace {

constexpr std::size_t kLongestQuote = 80;

/// Levenshtein's distance, ignoring letter case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto lower = [](char letter) { return std::tolower(static_cast<unsigned char>(letter)); };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0U);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i <= b.size(); ++i) {
      const std::size_t replaced = diagonal + (lower(letter) == lower(b[i - 1]) ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

bool same_word(std::string_view a, std::string_view b) {
  const auto lower = [](char letter) { return std::tolower(static_cast<unsigned char>(letter)); };
  return std::ranges::equal(a, b, {}, lower, lower);
}

std::string in_quotes(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool starts_character = (byte & 0xc0U) != 0x80;
    if (quoted.size() > kLongestQuote && starts_character) return quoted + "...\"";
    if (byte < 0x20 || byte == 0x7f) {
      constexpr std::string_view kDigits = "0123456789abcdef";
      quoted += {'\\', 'x', kDigits[byte / 16], kDigits[byte % 16]};
    } else {
      if (letter == '"' || letter == '\\') quoted += '\\';
      quoted += letter;
    }
  }
  return quoted + '"';
}

float to_float(double number) {
  if (std::abs(number) > std::numeric_limits<float>::max()) return number < 0 ? -kUnlimited : kUnlimited;
  return static_cast<float>(number);
}

std::string to_text(float number) {
  std::array<char, 64> digits{};
  const bool ordinary = std::abs(number) >= 1e-4F && std::abs(number) < 1e8F;
  const auto format = ordinary ? std::chars_format::fixed : std::chars_format::general;
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number, format).ptr};
}

std::string to_text(Vec2 point) { return std::string("[").append(to_text(point.x) + ", " + to_text(point.y) + "]"); }

std::string key_in(std::string_view parent, std::string_view key) {
  return std::string(parent).append(parent.empty() ? "" : ".").append(key);
}

std::string key_at(std::string_view parent, std::size_t index) {
  return std::string(parent).append("[").append(std::to_string(index)).append("]");
}

std::string suggest(std::string_view given, std::span<const std::string_view> known) {
  if (known.empty()) return "none is defined";
  given = given.substr(0, kLongestQuote);
  const auto gap = [given](std::string_view name) { return edit_distance(given, name); };
  const std::string_view closest = *std::ranges::min_element(known, {}, gap);
  if (gap(closest) <= std::max<std::size_t>(1, (closest.size() + 1) / 3))
    return "did you mean " + in_quotes(closest) + "?";

  constexpr std::size_t kMaxListed = 24;
  std::string list = "use ";
  for (std::size_t i = 0; i < known.size(); ++i) {
    if (i == kMaxListed) return list + " or another";
    if (i > 0) list += i + 1 == known.size() ? " or " : ", ";
    list += in_quotes(known[i]);
  }
  return list;
}

}  // namespace drover
