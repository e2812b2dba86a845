#include "server/scenario/table_reader.h"

#include <array>
#include <charconv>

#include "server/sim/definition/names.h"
#include "server/sim/definition/problem.h"

namespace drover {
namespace {

std::string describe(const toml::node& node) {
  if (const auto* text = node.as_string()) return "the text " + in_quotes(text->get());
  if (const auto* list = node.as_array()) return "a list of " + std::to_string(list->size());
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
  if (const auto* real = node.as_floating_point()) return to_text(static_cast<float>(real->get()));
  return node.is_table() ? "a table" : "a date or time";
}

[[noreturn]] void wrong_type(const toml::node& node, const std::string& key, std::string_view wanted) {
  throw LineError(node, key + " must be " + std::string(wanted) + ", not " + describe(node));
}

std::size_t read_word(const toml::node& node, const std::string& key, std::span<const std::string_view> names) {
  if (!node.is_string()) wrong_type(node, key, "a word in quotes, such as " + in_quotes(names.front()));
  const std::string& word = node.as_string()->get();
  const auto found = std::ranges::find_if(names, [&](std::string_view name) { return same_word(name, word); });
  if (found == names.end()) throw LineError(node, key + " cannot be " + in_quotes(word) + "; " + suggest(word, names));
  return found - names.begin();
}

class ValueReader {
 public:
  ValueReader(const toml::node& node, const std::string& key, const Level* level)
      : node_(node), key_(key), level_(level) {}

  void operator()(std::string* value) const {
    if (node_.value_or(std::string()).empty()) refuse("a name in quotes");
    *value = node_.as_string()->get();
  }

  void operator()(bool* value) const {
    if (!node_.is_boolean()) refuse("true or false, with no quotes");
    *value = node_.as_boolean()->get();
  }

  void operator()(std::int64_t* value) const {
    if (const auto* whole = node_.as_integer()) {
      *value = whole->get();
      return;
    }
    const auto* real = node_.as_floating_point();
    if (real == nullptr || real->get() != std::trunc(real->get()) || std::abs(real->get()) > 1e18)
      refuse("a whole number");
    *value = static_cast<std::int64_t>(real->get());
  }

  void operator()(float* value) const {
    if (!node_.is_number()) refuse(node_.is_string() ? "a number, with no quotes or unit" : "a number");
    *value = to_float(node_);
  }

  void operator()(Vec2* value) const {
    *value = names_place() ? place().center() : numbers<2>("a pair of numbers, [x, y]").front();
  }

  void operator()(Box* value) const {
    if (names_place()) {
      *value = place();
      return;
    }
    constexpr std::string_view kForm = "[x, y, width, height], or a point [x, y]";
    const bool point = node_.is_array() && node_.as_array()->size() == 2;
    const std::array<Vec2, 2> parts = point ? std::array{numbers<2>(kForm).front(), Vec2{}} : numbers<4>(kForm);
    *value = {parts[0], parts[0] + parts[1]};
  }

  void operator()(Color* value) const {
    const std::string text = node_.value_or(std::string());
    const char* end = text.data() + text.size();
    if (text.size() != 7 || text[0] != '#' || std::from_chars(&text[1], end, value->rgb, 16).ptr != end) {
      refuse("a colour such as \"#ff8800\"");
    }
  }

  void operator()(const Choice& choice) const { choice.choose(read_word(node_, key_, choice.names)); }

  void operator()(Target* value) const {
    if (const auto* name = node_.as_string()) {
      *value = same_word(name->get(), "goal") ? Target::goal() : Target::nearest(name->get());
    } else {
      *value = Target::at(numbers<2>(R"("player", a kind's name, "goal" or a point [x, y])").front());
    }
  }

  void operator()(Reference* value) const { (*this)(&value->name); }

  void operator()(std::vector<Reference>* values) const {
    if (node_.is_string()) return (*this)(&values->emplace_back());
    read_list(*values, "a list of names");
    if (values->empty()) throw LineError(node_, key_ + " is empty; name at least one");
  }

  void operator()(std::vector<Vec2>* values) const { read_list(*values, "a list of pairs, [[x, y], ...]"); }

  template <typename Value>
  void operator()(std::optional<Value>* value) const {
    (*this)(&value->emplace());
  }

 private:
  [[noreturn]] void refuse(std::string_view wanted) const { wrong_type(node_, key_, wanted); }

  [[nodiscard]] bool names_place() const { return level_ != nullptr && node_.is_string(); }

  [[nodiscard]] Box place() const {
    const std::string& name = node_.as_string()->get();
    if (level_->repeated_places.contains(name))
      throw LineError(node_, key_ + " names " + in_quotes(name) +
                                 ", and the map has several objects of that name; rename all but one");
    if (const auto found = level_->places.find(name); found != level_->places.end()) return found->second;
    std::vector<std::string_view> known;
    known.reserve(level_->places.size());
    for (const auto& entry : level_->places) known.emplace_back(entry.first);
    throw LineError(node_,
                    key_ + " names " + in_quotes(name) + ", and the map has no such object; " + suggest(name, known));
  }

  static float to_float(const toml::node& number) {
    if (const auto* whole = number.as_integer()) return static_cast<float>(whole->get());
    const double real = number.as_floating_point()->get();
    return std::abs(real) > std::numeric_limits<float>::max() ? std::copysign(kUnlimited, real < 0 ? -1.F : 1.F)
                                                              : static_cast<float>(real);
  }

  template <std::size_t Count>
  [[nodiscard]] std::array<Vec2, Count / 2> numbers(std::string_view form) const {
    const toml::array* list = node_.as_array();
    if (list == nullptr || list->size() != Count) refuse(form);
    for (const toml::node& item : *list) {
      if (!item.is_number()) throw LineError(item, key_ + " must hold only numbers, not " + describe(item));
    }
    std::array<Vec2, Count / 2> pairs;
    for (std::size_t i = 0; i < pairs.size(); ++i)
      pairs.at(i) = {to_float((*list)[2 * i]), to_float((*list)[2 * i + 1])};
    return pairs;
  }

  template <typename Value>
  void read_list(std::vector<Value>& values, std::string_view form) const {
    if (!node_.is_array()) refuse(form);
    for (const toml::node& item : *node_.as_array()) {
      const std::string key = key_at(key_, values.size());
      ValueReader(item, key, level_)(&values.emplace_back());
    }
  }

  const toml::node& node_;
  const std::string& key_;
  const Level* level_;
};

}  // namespace

TableReader::TableReader(const toml::node& node, std::string key, const Level* level)
    : table_(node.as_table()), key_(std::move(key)), level_(level) {
  if (table_ == nullptr) wrong_type(node, key_, "a table of keys and values");
}

const toml::node* TableReader::find(std::string_view key) const {
  const toml::node* found = nullptr;
  for (const auto& [name, node] : *table_) {
    if (usual_spelling(name.str()) != key) continue;
    if (found != nullptr) throw LineError(node, subject() + " has " + in_quotes(key) + " in both spellings; keep one");
    found = &node;
  }
  return found;
}

void TableReader::read(const Parameters& declared, std::initializer_list<std::string_view> others) const {
  std::vector<std::string_view> known(others);
  for (const Parameter& parameter : declared) known.push_back(parameter.key);
  for (const auto& [name, node] : *table_) {
    if (std::ranges::find(known, usual_spelling(name.str())) != known.end()) continue;
    throw LineError(name.source().begin.line,
                    subject() + " has no key " + in_quotes(name.str()) + "; " + suggest(name.str(), known));
  }
  for (const Parameter& parameter : declared) {
    if (const toml::node* node = find(parameter.key)) {
      std::visit(ValueReader(*node, key_in(key_, parameter.key), level_), parameter.value);
    } else if (parameter.required) {
      throw LineError(
          *table_, subject() + " needs the key " + in_quotes(parameter.key) + " (" + std::string(parameter.help) + ")");
    }
  }
}

std::size_t TableReader::type(std::span<const std::string_view> names) const {
  const toml::node* node = find("type");
  if (node == nullptr) throw LineError(*table_, subject() + " needs the key \"type\"; " + suggest("", names));
  return read_word(*node, key_in(key_, "type"), names);
}

std::vector<TableReader> TableReader::list(std::string_view key) const {
  std::vector<TableReader> tables;
  const std::string whole = key_in(key_, key);
  const toml::node* node = find(key);
  if (node == nullptr) return tables;
  if (node->is_table()) return {TableReader(*node, key_at(whole, 0), level_)};
  if (!node->is_array()) wrong_type(*node, whole, "a list of tables");
  for (const toml::node& item : *node->as_array()) tables.emplace_back(item, key_at(whole, tables.size()), level_);
  return tables;
}

std::vector<std::pair<std::string, TableReader>> TableReader::named(std::string_view key) const {
  std::vector<std::pair<std::string, TableReader>> tables;
  const toml::node* node = find(key);
  if (node == nullptr) return tables;
  const std::string whole = key_in(key_, key);
  const std::string form = "tables that each have a name, as in [" + whole + ".NAME]";
  if (!node->is_table()) wrong_type(*node, whole, form);
  for (const auto& [name, item] : *node->as_table()) {
    if (!item.is_table()) wrong_type(item, key_in(whole, name.str()), "a table, since the key holds " + form);
    tables.emplace_back(name.str(), TableReader(item, key_in(whole, name.str()), level_));
  }
  std::ranges::sort(tables, [](const auto& a, const auto& b) {
    return a.second.table_->source().begin < b.second.table_->source().begin;
  });
  return tables;
}

}  // namespace drover
