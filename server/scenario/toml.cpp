#define TOML_IMPLEMENTATION
#include "server/scenario/toml.h"

#include <algorithm>
#include <charconv>

#include "server/sim/definition/problem.h"

namespace drover {
namespace {

/// toml++ recurses once for each part of a dotted key, with no limit of its own.
void check_key_depth(std::string_view text) {
  constexpr int kMostParts = 512;
  std::uint32_t line = 1;
  int dots = 0;
  bool has_key = false;
  for (const char letter : text) {
    if (letter == '\n') ++line;
    if (letter == '\n' || letter == ',') dots = 0;
    if (letter == '.' && has_key && ++dots > kMostParts) {
      throw LineError(line, "a dotted key has more than the limit of " + std::to_string(kMostParts) + " parts");
    }
    if (letter != ' ') has_key = letter != '.';
  }
}

std::string_view text_of_line(std::string_view text, std::uint32_t line) {
  for (; line > 1 && text.find('\n') != std::string_view::npos; --line) text.remove_prefix(text.find('\n') + 1);
  text = text.substr(0, text.find('\n'));
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

const toml::node* step_into(const toml::table& table, std::string_view& key) {
  // Names may themselves hold dots, so take the longest that fits.
  const toml::node* found = nullptr;
  std::size_t used = 0;
  for (const auto& [name, node] : table) {
    const std::string_view word = usual_spelling(name.str());
    const bool fits =
        key.starts_with(word) && (key.size() == word.size() || key[word.size()] == '.' || key[word.size()] == '[');
    if (!fits || word.size() < used) continue;
    found = &node;
    used = word.size();
  }
  key.remove_prefix(used);
  return found;
}

const toml::node* step_into(const toml::node& node, std::string_view& key) {
  if (key.starts_with('[')) {
    std::size_t index = 0;
    std::from_chars(key.data() + 1, key.data() + key.size(), index);
    key.remove_prefix(std::min(key.find(']'), key.size() - 1) + 1);
    return node.is_array() ? node.as_array()->get(index) : &node;
  }
  if (key.starts_with('.')) key.remove_prefix(1);
  return node.is_table() ? step_into(*node.as_table(), key) : nullptr;
}

}  // namespace

toml::table parse_toml(std::string_view text) {
  check_key_depth(text);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const std::uint32_t line = error.source().begin.line;
    const std::string_view source = text_of_line(text, line);
    const bool curly = source.find("“") != std::string_view::npos || source.find("‘") != std::string_view::npos;
    const bool bare = !curly && error.description().find("value") != std::string_view::npos &&
                      source.find('"') == std::string_view::npos;
    throw LineError(line,
                    "not valid TOML in " + in_quotes(source) + ": " +
                        (curly ? "replace the curly quotes with straight ones" : std::string(error.description())) +
                        (bare ? "; a word or a colour needs quotes round it" : ""));
  }
}

std::string_view usual_spelling(std::string_view key) {
  if (key == "behaviours") return "behaviors";
  if (key == "colour") return "color";
  if (key == "centre") return "center";
  return key;
}

std::uint32_t line_of(const toml::table& root, std::string_view key) {
  std::uint32_t line = 1;
  for (const toml::node* node = &root; node != nullptr; node = key.empty() ? nullptr : step_into(*node, key)) {
    line = std::max(node->source().begin.line, 1U);
  }
  return line;
}

}  // namespace drover
