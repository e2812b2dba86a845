// Reads one table into declared parameters.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <span>

#include "common/data/parameter.h"

namespace drover {

/// Throws DefinitionError for a value of the wrong type, and for an unknown or missing key. It does not check ranges.
class TableReader {
 public:
  /// `key` is what messages call the table; it is empty for a whole scenario.
  /// With `places`, a point or an area may be given as the name of a map's object.
  TableReader(const Data& table, std::string key, const Places* places = nullptr);

  /// Reads each parameter that is present. `others` are the keys that the caller reads itself.
  void read(const Parameters& declared, std::initializer_list<std::string_view> others = {}) const;

  [[nodiscard]] std::optional<TableReader> table(std::string_view key) const;
  /// The tables of a list, such as `[[spawns]]`. A lone table counts as a list of one.
  [[nodiscard]] std::vector<TableReader> list(std::string_view key) const;
  /// The named tables under a key, such as `[kinds.wolf]`, in the order given.
  [[nodiscard]] std::vector<std::pair<std::string, TableReader>> named(std::string_view key) const;

  /// The member of `choices` whose `type_name` is the value of `key`.
  template <typename Choosable>
  [[nodiscard]] Choosable choose_type(std::string_view key, const std::vector<Choosable>& choices) const {
    std::vector<std::string_view> names(choices.size());
    std::ranges::transform(choices, names.begin(), [](const Choosable& choice) { return type_name(choice); });
    return choices[choose(key, names)];
  }

  [[nodiscard]] const Data& data() const { return *table_; }
  [[nodiscard]] std::span<const Entry> entries() const;
  [[nodiscard]] const std::string& key() const { return key_; }

 private:
  [[nodiscard]] std::size_t choose(std::string_view key, std::span<const std::string_view> names) const;
  [[nodiscard]] std::string subject() const { return key_.empty() ? "the scenario" : key_; }

  const Data* table_;
  std::string key_;
  const Places* places_;
};

/// Reads a lone value, which messages call `key`.
void read_value(const Data& data, const std::string& key, const Parameter::Value& value,
                const Places* places = nullptr);

}  // namespace drover
