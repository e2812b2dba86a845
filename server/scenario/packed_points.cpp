#include "server/scenario/packed_points.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include "common/data/error.h"
#include "server/scenario/syntax.h"

namespace drover {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_blank(char letter) { return letter == ' ' || letter == '\n' || letter == '\t'; }

/// Reads from the front of a text. After a failure its place in the text means nothing.
class PointScanner {
 public:
  explicit PointScanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::size_t left() const { return rest_.size(); }

  bool take(char wanted) {
    skip_blanks();
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::optional<Vec2> take_point() {
    const std::optional<float> x = take('[') ? take_number() : std::nullopt;
    const std::optional<float> y = x && take(',') ? take_number() : std::nullopt;
    if (!x || !y) return std::nullopt;
    take(',');
    return take(']') ? std::optional(Vec2{*x, *y}) : std::nullopt;
  }

 private:
  void skip_blanks() {
    while (!rest_.empty() && (is_blank(rest_.front()) || rest_.front() == '#'))
      rest_.remove_prefix(rest_.front() == '#' ? skip_string_or_comment(rest_, 0, Syntax::kToml) : 1);
  }

  /// `from_chars` takes more forms than TOML allows, such as "01" and "1.". Those are left for the parser to refuse.
  std::optional<float> take_number() {
    skip_blanks();
    const bool is_negative = rest_.starts_with('-');
    if (is_negative || rest_.starts_with('+')) rest_.remove_prefix(1);
    if (rest_.size() < 2 || !is_digit(rest_[0]) || (rest_[0] == '0' && is_digit(rest_[1]))) return std::nullopt;
    double number = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
    const std::string_view digits(rest_.begin(), end);
    const std::size_t dot = digits.find('.');
    if (dot != std::string_view::npos && (dot + 1 == digits.size() || !is_digit(digits[dot + 1]))) return std::nullopt;
    if (error != std::errc() || number > 1e15) return std::nullopt;
    rest_.remove_prefix(digits.size());
    return to_float(is_negative && digits != "0" ? -number : number);
  }

  std::string_view rest_;
};

/// Reads the points at the front of `text` into `points`, and returns the length of their text.
std::size_t scan_run(std::string_view text, Data::Points& points) {
  PointScanner scanner(text);
  std::size_t length = 0;
  while (const std::optional<Vec2> point = scanner.take_point()) {
    points.push_back(*point);
    length = text.size() - scanner.left();
    if (!scanner.take(',')) break;
  }
  return length;
}

/// Builds the packed text, and knows the line and column of its end.
class PackedWriter {
 public:
  void copy(std::string_view text) {
    packed_.text += text;
    for (const char byte : text) {
      const bool starts_character = (static_cast<unsigned char>(byte) & 0xc0U) != 0x80;
      if (byte == '\n') ++line_;
      column_ = byte == '\n' ? 1 : column_ + (starts_character ? 1 : 0);
    }
  }

  void replace(std::string_view text, Data::Points points) {
    packed_.runs[{line_, column_}] = std::move(points);
    copy("[]");
    copy(std::string(std::ranges::count(text, '\n'), '\n'));
  }

  PackedText take() { return std::move(packed_); }

 private:
  PackedText packed_;
  std::uint32_t line_ = 1;
  std::uint32_t column_ = 1;
};

}  // namespace

PackedText pack_points(std::string_view toml) {
  PackedWriter writer;
  std::size_t copied = 0;
  bool expects_item = false;
  for (std::size_t at = 0; at < toml.size();) {
    const char letter = toml[at];
    Data::Points points;
    const std::size_t length = letter == '[' && expects_item ? scan_run(toml.substr(at), points) : 0;
    if (points.size() >= Data::kMinPackedPoints) {
      writer.copy(toml.substr(copied, at - copied));
      writer.replace(toml.substr(at, length), std::move(points));
      copied = at + length;
    }
    if (!is_blank(letter) && letter != '#') expects_item = length == 0 && (letter == '[' || letter == ',');
    at = std::max({at + 1, at + length, skip_string_or_comment(toml, at, Syntax::kToml)});
  }
  writer.copy(toml.substr(copied));
  return writer.take();
}

}  // namespace drover
