#include "server/scenario/toml.h"

#include <algorithm>
#include <charconv>

#include "common/data/error.h"
#include "common/data/table_reader.h"
#include "server/scenario/packed_points.h"
#include "server/scenario/toml_library.h"

namespace drover {
namespace {

/// toml++ recurses once for each part of a dotted key, with no limit of its own.
void check_key_depth(std::string_view text) {
  constexpr int kMaxParts = 512;
  std::uint32_t line = 1;
  int dots = 0;
  bool has_key = false;
  for (const char letter : text) {
    if (letter == '\n') ++line;
    if (letter == '\n' || letter == ',') dots = 0;
    if (letter == '.' && has_key) ++dots;
    if (dots > kMaxParts) {
      throw LineError(line, "a dotted key has more than the limit of " + std::to_string(kMaxParts) + " parts");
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

toml::table parse(std::string_view text) {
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

Data to_data(const toml::node& node, PackedText& packed);

/// The points that an item of a list stands for, or null.
Data::Points* run_at(const toml::node& item, PackedText& packed) {
  const auto found = packed.runs.find({item.source().begin.line, item.source().begin.column});
  return found != packed.runs.end() ? &found->second : nullptr;
}

/// For a list that holds a run. Its other items must be points too, written in some form that a run does not take.
Data join_runs(const toml::array& array, PackedText& packed) {
  Data::Points points;
  for (const toml::node& item : array) {
    if (Data::Points* run = run_at(item, packed)) {
      points.insert(points.end(), run->begin(), run->end());
      *run = Data::Points();
      continue;
    }
    try {
      const std::string key = "item " + std::to_string(points.size()) + " of this list of points";
      read_value(to_data(item, packed), key, &points.emplace_back());
    } catch (const DefinitionError& error) {
      throw LineError(item.source().begin.line, error.what());
    }
  }
  return Data(std::move(points));
}

Data to_data(const toml::node& node, PackedText& packed) {
  if (const auto* text = node.as_string()) return {text->get()};
  if (const auto* flag = node.as_boolean()) return {flag->get()};
  if (const auto* whole = node.as_integer()) return {whole->get()};
  if (const auto* real = node.as_floating_point()) return {real->get()};
  if (const auto* array = node.as_array()) {
    const auto is_run = [&](const toml::node& item) { return run_at(item, packed) != nullptr; };
    if (std::any_of(array->begin(), array->end(), is_run))  // NOLINT(modernize-use-ranges): its iterators are too old
      return join_runs(*array, packed);
    Data::List list;
    list.reserve(array->size());
    for (const toml::node& item : *array) list.push_back(to_data(item, packed));
    return {std::move(list)};
  }
  if (!node.is_table()) throw LineError(node.source().begin.line, "no key takes a date or time");

  // toml++ sorts by key, and the order of kinds and states matters.
  std::vector<std::pair<const toml::key*, const toml::node*>> entries;
  for (const auto& [key, item] : *node.as_table()) entries.emplace_back(&key, &item);
  std::ranges::sort(entries,
                    [](const auto& a, const auto& b) { return a.first->source().begin < b.first->source().begin; });
  Data table{Data::Table{}};
  for (const auto& [key, item] : entries) table.add(key->str(), to_data(*item, packed));
  return table;
}

}  // namespace

Data parse_toml(std::string_view text) {
  PackedText packed = pack_points(text);
  return to_data(parse(packed.text), packed);
}

std::uint32_t line_of(std::string_view text, std::string_view key) {
  const toml::table root = parse(pack_points(text).text);
  std::uint32_t line = 1;
  const toml::node* node = &root;
  while (node != nullptr) {
    line = std::max(node->source().begin.line, 1U);
    if (key.empty()) break;
    node = step_into(*node, key);
  }
  return line;
}

}  // namespace drover
