// Reads one TOML table into declared parameters.
#pragma once

#include <initializer_list>
#include <span>

#include "server/scenario/maps/level.h"
#include "server/scenario/toml.h"
#include "server/sim/definition/parameter.h"

namespace drover {

/// Throws LineError for a wrong type, an unknown key or a missing one. Ranges are the definition's own business.
class TableReader {
 public:
  /// `key` is what messages call the table; it is empty for the file itself.
  /// With a `level`, a point or an area may be given as the name of one of its objects.
  TableReader(const toml::node& node, std::string key, const Level* level = nullptr);

  /// Reads each parameter that is present. `others` are the keys that the caller reads itself.
  void read(const Parameters& declared, std::initializer_list<std::string_view> others = {}) const;

  /// In either spelling.
  [[nodiscard]] const toml::node* find(std::string_view key) const;

  /// The index in `names` of the table's `type`.
  [[nodiscard]] std::size_t type(std::span<const std::string_view> names) const;

  /// The tables of a list, such as `[[spawns]]`. A lone table counts as a list of one.
  [[nodiscard]] std::vector<TableReader> list(std::string_view key) const;

  /// The named tables under a key, such as `[kinds.wolf]`, in the file's order.
  [[nodiscard]] std::vector<std::pair<std::string, TableReader>> named(std::string_view key) const;

  [[nodiscard]] const std::string& key() const { return key_; }

 private:
  [[nodiscard]] std::string subject() const { return key_.empty() ? "the scenario" : key_; }

  const toml::table* table_;
  std::string key_;
  const Level* level_;
};

}  // namespace drover
