// A tree of plain values. TOML, protobuf and Lua tables are all converted to it, so that one reader checks them alike.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "common/geometry/vec2.h"

namespace drover {

struct Entry;

struct Data {
  using List = std::vector<Data>;
  using Table = std::vector<Entry>;  ///< In the order given.
  /// A list of at least `kMinPackedPoints` pairs of numbers. As a List, a large field would take 17 times the memory.
  using Points = std::vector<Vec2>;
  static constexpr std::size_t kMinPackedPoints = 256;

  // Defined out of line, because the special members of a recursive variant are slow to compile.
  Data();
  Data(bool flag);
  Data(std::int64_t whole);
  Data(double number);
  Data(std::string text);
  Data(const char* text) = delete;  // a pointer would convert to bool
  Data(List list);
  Data(Table table);
  explicit Data(Points points);
  Data(const Data& other);
  Data(Data&& other) noexcept;
  Data& operator=(const Data& other);
  Data& operator=(Data&& other) noexcept;
  ~Data();

  std::variant<std::monostate, bool, std::int64_t, double, std::string, List, Table, Points> value;

  template <typename Type>
  [[nodiscard]] const Type* as() const {
    return std::get_if<Type>(&value);
  }
  [[nodiscard]] bool is_null() const { return as<std::monostate>() != nullptr; }
  /// True of an empty list too, since Lua writes the two alike.
  [[nodiscard]] bool is_empty_table() const;

  /// Null unless this is a table with that key, in either spelling, and a value for it.
  [[nodiscard]] const Data* find(std::string_view key) const;
  /// Makes this a table if it is null, and appends to it.
  void add(std::string_view key, Data item);

  /// Does nothing unless this is a table with that key.
  void erase(std::string_view key);

  bool operator==(const Data& other) const;
};

struct Entry {
  std::string key;
  Data data;

  bool operator==(const Entry& other) const = default;
};

/// How deeply the tables and lists that come from outside may nest.
inline constexpr int kMaxDataDepth = 16;

/// As JSON Merge Patch does: tables are merged key by key, null removes a key, and anything else replaces.
void merge(Data& target, const Data& patch);

/// The spelling that the project uses for a key that has two.
std::string_view usual_spelling(std::string_view key);

/// For an error: `the text "x"`, `a list of 3`.
std::string describe(const Data& data);

}  // namespace drover
