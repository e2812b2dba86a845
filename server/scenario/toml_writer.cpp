#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "common/data/table_writer.h"
#include "server/scenario/toml.h"

namespace drover {
namespace {

constexpr std::size_t kWidth = 110;

std::string toml_string(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string out = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < 0x20 || byte == 0x7f) {
      out += {'\\', 'u', '0', '0', kDigits[byte / 16], kDigits[byte % 16]};
    } else {
      if (letter == '"' || letter == '\\') out += '\\';
      out += letter;
    }
  }
  return out + '"';
}

std::string key_text(std::string_view key) {
  const auto is_bare = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter == '-'; };
  return !key.empty() && std::ranges::all_of(key, is_bare) ? std::string(key) : toml_string(key);
}

std::string number_text(double number) {
  if (number == 0 && std::signbit(number)) return "-0.0";
  std::array<char, 64> digits{};
  const bool ordinary = number == 0 || (std::abs(number) >= 1e-6 && std::abs(number) < 1e15);
  const auto format = ordinary ? std::chars_format::fixed : std::chars_format::scientific;
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number, format).ptr};
}

/// One point to a line.
std::string points_text(const Data::Points& points) {
  std::string text = "[\n";
  for (Vec2 point : points) {
    const Data pair = to_data(&point);
    const auto coordinate = [&](std::size_t i) { return number_text(*pair.as<Data::List>()->at(i).as<double>()); };
    text.append("  [").append(coordinate(0)).append(", ").append(coordinate(1)).append("],\n");
  }
  return text + "]";
}

std::string inline_text(const Data& data) {
  if (const auto* points = data.as<Data::Points>()) return points_text(*points);
  if (const auto* text = data.as<std::string>()) return toml_string(*text);
  if (const auto* flag = data.as<bool>()) return *flag ? "true" : "false";
  if (const auto* whole = data.as<std::int64_t>()) return std::to_string(*whole);
  if (const auto* real = data.as<double>()) return number_text(*real);
  std::string items;
  if (const auto* list = data.as<Data::List>()) {
    for (const Data& item : *list) items.append(items.empty() ? "" : ", ").append(inline_text(item));
    return std::string("[").append(items).append("]");
  }
  for (const auto& [key, item] : std::get<Data::Table>(data.value))
    items.append(items.empty() ? "" : ", ").append(key_text(key)).append(" = ").append(inline_text(item));
  return std::string("{ ").append(items).append(" }");
}

void write_pair(const Entry& entry, std::string& out) {
  out.append(key_text(entry.key)).append(" = ");
  const std::string text = inline_text(entry.data);
  const auto* list = entry.data.as<Data::List>();
  if (list == nullptr || (text.size() < kWidth && !text.starts_with("[{"))) {
    out.append(text).append("\n");
    return;
  }
  out += "[\n";
  for (const Data& item : *list) out.append("  ").append(inline_text(item)).append(",\n");
  out += "]\n";
}

void write_table(const Data& table, const std::string& path, std::string_view brackets, std::string& out) {
  const auto& entries = std::get<Data::Table>(table.value);
  const auto has_own_heading = [&](const Entry& entry) {
    if (path.empty()) return entry.data.as<Data::Table>() != nullptr || entry.data.as<Data::List>() != nullptr;
    const bool holds_names = path.find('.') == std::string::npos && path != "world" && path != "player";
    return brackets.size() == 2 && entry.data.as<Data::Table>() != nullptr &&
           (holds_names || entry.key == "states" || entry.key == "values" || path.ends_with(".states"));
  };
  if (!path.empty() && (entries.empty() || !std::ranges::all_of(entries, has_own_heading))) {
    const std::size_t half = brackets.size() / 2;
    out.append("\n").append(brackets.substr(0, half)).append(path).append(brackets.substr(half)).append("\n");
  }
  for (const Entry& entry : entries) {
    if (!has_own_heading(entry)) write_pair(entry, out);
  }
  for (const Entry& entry : entries) {
    if (!has_own_heading(entry)) continue;
    const std::string inner = (path.empty() ? "" : path + ".") + key_text(entry.key);
    if (const auto* list = entry.data.as<Data::List>()) {
      for (const Data& item : *list) write_table(item, inner, "[[]]", out);
    } else {
      write_table(entry.data, inner, "[]", out);
    }
  }
}

}  // namespace

std::string to_toml(const Data& scenario) {
  std::string out;
  write_table(scenario, "", "[]", out);
  return out;
}

}  // namespace drover
