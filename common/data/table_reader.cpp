#include "common/data/table_reader.h"

#include <charconv>
#include <cmath>
#include <utility>

#include "common/data/error.h"

namespace drover {
namespace {

[[noreturn]] void wrong_type(const Data& data, const std::string& key, std::string_view wanted) {
  throw DefinitionError(key, "must be " + std::string(wanted) + ", not " + describe(data));
}

std::size_t read_word(const Data& data, const std::string& key, std::span<const std::string_view> names) {
  const auto* word = data.as<std::string>();
  if (word == nullptr) wrong_type(data, key, "a word in quotes, such as " + in_quotes(names.front()));
  const auto found = std::ranges::find_if(names, [&](std::string_view name) { return same_word(name, *word); });
  if (found == names.end()) throw DefinitionError(key, "cannot be " + in_quotes(*word) + "; " + suggest(*word, names));
  return found - names.begin();
}

std::optional<float> number_in(const Data& data) {
  if (const auto* whole = data.as<std::int64_t>()) return static_cast<float>(*whole);
  if (const auto* real = data.as<double>()) return to_float(*real);
  return std::nullopt;
}

class ValueReader {
 public:
  ValueReader(const Data& data, const std::string& key, const Places* places)
      : data_(data), text_(data.as<std::string>()), key_(key), places_(places) {}

  void operator()(Data* value) const {
    if (data_.as<Data::Table>() == nullptr && !data_.is_empty_table()) refuse("a table of keys and values");
    if (!data_.is_empty_table()) *value = data_;
  }

  void operator()(std::string* value) const {
    if (text_ == nullptr || text_->empty()) refuse("a name in quotes");
    *value = *text_;
  }

  void operator()(bool* value) const {
    if (data_.as<bool>() == nullptr) refuse("true or false, with no quotes");
    *value = *data_.as<bool>();
  }

  void operator()(std::int64_t* value) const {
    if (const auto* whole = data_.as<std::int64_t>()) {
      *value = *whole;
      return;
    }
    const auto* real = data_.as<double>();
    if (real == nullptr || *real != std::trunc(*real) || std::abs(*real) > 1e18) refuse("a whole number");
    *value = static_cast<std::int64_t>(*real);
  }

  void operator()(std::uint32_t* value) const {
    std::int64_t whole = -1;
    if (number_in(data_)) (*this)(&whole);
    if (!std::in_range<std::uint32_t>(whole)) refuse("an agent's id");
    *value = static_cast<std::uint32_t>(whole);
  }

  void operator()(float* value) const {
    // JSON has no number for "unlimited".
    const std::optional<float> number = text_ != nullptr && *text_ == "inf" ? kUnlimited : number_in(data_);
    if (!number) refuse(text_ != nullptr ? "a number, with no quotes or unit" : "a number");
    *value = *number;
  }

  void operator()(Vec2* value) const { *value = names_place() ? place().center() : point("a pair of numbers, [x, y]"); }

  void operator()(Box* value) const {
    constexpr std::string_view kForm = "[x, y, width, height], or a point [x, y]";
    const auto* list = data_.as<Data::List>();
    if (names_place()) {
      *value = place();
    } else if (list != nullptr && list->size() == 4) {
      const Vec2 corner = pair((*list)[0], (*list)[1]);
      *value = {corner, corner + pair((*list)[2], (*list)[3])};
    } else {
      *value = Box::around(point(kForm), 0);
    }
  }

  void operator()(Color* value) const {
    const std::string text = text_ != nullptr ? *text_ : "";
    const char* end = text.data() + text.size();
    if (text.size() != 7 || text[0] != '#' || std::from_chars(&text[1], end, value->rgb, 16).ptr != end)
      refuse("a colour such as \"#ff8800\"");
  }

  void operator()(const Choice& choice) const { choice.choose(read_word(data_, key_, choice.names)); }

  void operator()(Target* value) const {
    const auto* list = data_.as<Data::List>();
    if (text_ != nullptr) {
      *value = same_word(*text_, "goal") ? Target::goal() : Target::nearest(*text_);
    } else if (list != nullptr && !list->empty() && list->front().as<std::string>() != nullptr) {
      *value = {.is = Target::Is::kKind};
      (*this)(&value->list);
    } else {
      *value = Target::at(point(R"("player", a kind's name, a list of those, "goal" or a point [x, y])"));
    }
  }

  void operator()(Reference* value) const { (*this)(&value->name); }

  void operator()(std::vector<Reference>* values) const {
    if (text_ != nullptr) return (*this)(&values->emplace_back());
    read_list(*values, "a list of names");
    if (values->empty()) throw DefinitionError(key_, "is empty; name at least one");
  }

  void operator()(std::vector<std::string>* values) const {
    if (text_ != nullptr) return (*this)(&values->emplace_back());
    read_list(*values, "a list of names");
  }

  void operator()(std::vector<Vec2>* values) const {
    if (data_.as<Data::Points>() == nullptr) return read_list(*values, "a list of pairs, [[x, y], ...]");
    *values = *data_.as<Data::Points>();
  }

  void operator()(std::vector<std::uint32_t>* values) const { read_list(*values, "a list of ids"); }

  void operator()(NamedNumbers* values) const {
    const TableReader table(data_, key_);
    for (const Entry& entry : table.entries()) read_value(entry.data, key_in(key_, entry.key), &(*values)[entry.key]);
  }

  template <typename Value>
  void operator()(std::optional<Value>* value) const {
    (*this)(&value->emplace());
  }

 private:
  [[noreturn]] void refuse(std::string_view wanted) const { wrong_type(data_, key_, wanted); }

  [[nodiscard]] bool names_place() const { return places_ != nullptr && text_ != nullptr; }

  [[nodiscard]] Box place() const {
    const std::string names = "names " + in_quotes(*text_);
    if (places_->repeated.contains(*text_))
      throw DefinitionError(key_, names + ", and the map has several objects of that name; rename all but one");
    if (const auto found = places_->boxes.find(*text_); found != places_->boxes.end()) return found->second;
    std::vector<std::string_view> known;
    known.reserve(places_->boxes.size());
    for (const auto& entry : places_->boxes) known.emplace_back(entry.first);
    throw DefinitionError(key_, names + ", and the map has no such object; " + suggest(*text_, known));
  }

  [[nodiscard]] float coordinate(const Data& item) const {
    if (const std::optional<float> number = number_in(item)) return *number;
    throw DefinitionError(key_, "must hold only numbers, not " + describe(item));
  }

  [[nodiscard]] Vec2 pair(const Data& x, const Data& y) const { return {coordinate(x), coordinate(y)}; }

  /// `[x, y]`, or a table of just `x` and `y`.
  [[nodiscard]] Vec2 point(std::string_view form) const {
    if (const auto* list = data_.as<Data::List>(); list != nullptr && list->size() == 2)
      return pair((*list)[0], (*list)[1]);
    const Data* x = data_.find("x");
    const Data* y = data_.find("y");
    if (x == nullptr || y == nullptr || data_.as<Data::Table>()->size() != 2) refuse(form);
    return pair(*x, *y);
  }

  template <typename Value>
  void read_list(std::vector<Value>& values, std::string_view form) const {
    if (data_.is_empty_table()) return;
    if (data_.as<Data::List>() == nullptr) refuse(form);
    for (const Data& item : *data_.as<Data::List>()) {
      const std::string key = key_at(key_, values.size());
      ValueReader(item, key, places_)(&values.emplace_back());
    }
  }

  const Data& data_;
  const std::string* text_;
  const std::string& key_;
  const Places* places_;
};

}  // namespace

void read_value(const Data& data, const std::string& key, const Parameter::Value& value, const Places* places) {
  std::visit(ValueReader(data, key, places), value);
}

TableReader::TableReader(const Data& table, std::string key, const Places* places)
    : table_(&table), key_(std::move(key)), places_(places) {
  if (table.as<Data::Table>() == nullptr && !table.is_empty_table() && !table.is_null())
    wrong_type(table, key_, "a table of keys and values");
}

std::span<const Entry> TableReader::entries() const {
  const auto* table = table_->as<Data::Table>();
  return table != nullptr ? std::span(*table) : std::span<const Entry>();
}

void TableReader::read(const Parameters& declared, std::initializer_list<std::string_view> others) const {
  std::vector<std::string_view> known(others);
  for (const Parameter& parameter : declared) known.push_back(parameter.key);
  for (const Entry& entry : entries()) {
    const std::string_view usual = usual_spelling(entry.key);
    if (std::ranges::find(known, usual) == known.end()) {
      throw DefinitionError(
          subject(),
          "has no key " + in_quotes(entry.key) + "; " + (known.empty() ? "it takes none" : suggest(entry.key, known)),
          key_in(key_, usual));
    }
    if (usual != entry.key && std::ranges::count(entries(), usual, &Entry::key) > 0)
      throw DefinitionError(subject(), "has " + in_quotes(usual) + " in both spellings; keep one", key_in(key_, usual));
  }
  for (const Parameter& parameter : declared) {
    if (const Data* data = table_->find(parameter.key)) {
      read_value(*data, key_in(key_, parameter.key), parameter.value, places_);
    } else if (parameter.required) {
      throw DefinitionError(subject(),
                            "needs the key " + in_quotes(parameter.key) + " (" + std::string(parameter.help) + ")");
    }
  }
}

std::size_t TableReader::choose(std::string_view key, std::span<const std::string_view> names) const {
  const Data* data = table_->find(key);
  if (data == nullptr) throw DefinitionError(subject(), "needs the key " + in_quotes(key) + "; " + suggest("", names));
  return read_word(*data, key_in(key_, key), names);
}

std::optional<TableReader> TableReader::table(std::string_view key) const {
  const Data* data = table_->find(key);
  return data != nullptr ? std::optional(TableReader(*data, key_in(key_, key), places_)) : std::nullopt;
}

std::vector<TableReader> TableReader::list(std::string_view key) const {
  std::vector<TableReader> tables;
  const std::string whole = key_in(key_, key);
  const Data* data = table_->find(key);
  if (data == nullptr || data->is_empty_table()) return tables;
  if (data->as<Data::Table>() != nullptr) return {TableReader(*data, key_at(whole, 0), places_)};
  if (data->as<Data::List>() == nullptr) wrong_type(*data, whole, "a list of tables");
  for (const Data& item : *data->as<Data::List>()) tables.emplace_back(item, key_at(whole, tables.size()), places_);
  return tables;
}

std::vector<std::pair<std::string, TableReader>> TableReader::named(std::string_view key) const {
  std::vector<std::pair<std::string, TableReader>> tables;
  const Data* data = table_->find(key);
  if (data == nullptr || data->is_empty_table()) return tables;
  const std::string whole = key_in(key_, key);
  const std::string form = "tables that each have a name, as in [" + whole + ".NAME]";
  if (data->as<Data::Table>() == nullptr) wrong_type(*data, whole, form);
  for (const auto& [name, item] : *data->as<Data::Table>()) {
    if (item.is_null()) continue;
    if (item.as<Data::Table>() == nullptr && !item.is_empty_table())
      wrong_type(item, key_in(whole, name), "a table, since the key holds " + form);
    tables.emplace_back(name, TableReader(item, key_in(whole, name), places_));
  }
  return tables;
}

}  // namespace drover
