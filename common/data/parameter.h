// A setting, declared once. The scenario reader, the checks and the reference page all work from these declarations.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/data/data.h"
#include "common/geometry/vec2.h"

namespace drover {

/// The name of a kind, path or field. Checking a definition fills in `index`.
struct Reference {
  /// A *group* is a kind, or a word such as "enemy" that picks agents by how they stand to the one that looks. A
  /// *contact* is a group or the word "walls".
  enum class To : std::uint8_t { kKind, kPath, kField, kGroup, kContact };

  std::string name;
  std::uint32_t index = 0;

  /// Leaves out the index, which shifts when an unrelated path or field is removed.
  friend bool operator==(const Reference& a, const Reference& b) { return a.name == b.name; }
};

/// What a behaviour steers by: the nearest visible agent of some groups, a fixed point, or a place that the agent
/// remembers.
struct Target {
  enum class Is : std::uint8_t { kUnset, kKind, kGoal, kPoint, kHome, kLastSeen };

  Is is = Is::kUnset;
  Reference kind;  ///< Until the definition is checked, the name may also be "home" or "last_seen".
  Vec2 point;
  std::vector<Reference> list;  ///< In place of `kind`.

  /// For `Is::kKind`.
  [[nodiscard]] std::span<const Reference> groups() const { return list.empty() ? std::span(&kind, 1) : list; }

  static Target nearest(std::string name) { return {.is = Is::kKind, .kind = {std::move(name)}}; }
  static Target goal() { return {.is = Is::kGoal}; }
  static Target at(Vec2 place) { return {.is = Is::kPoint, .point = place}; }

  friend bool operator==(const Target&, const Target&) = default;
};

using NamedNumbers = std::map<std::string, float>;

struct Color {
  std::uint32_t rgb = 0;

  friend bool operator==(const Color&, const Color&) = default;
};

/// A map's named objects.
struct Places {
  std::map<std::string, Box> boxes;
  std::set<std::string> repeated;  ///< Names that more than one object has.
};

/// An enumeration, by the names of its values.
struct Choice {
  std::vector<std::string_view> names;
  std::size_t chosen = 0;
  std::function<void(std::size_t)> choose;

  template <typename Enum>
  static Choice of(Enum& value, std::vector<std::string_view> value_names) {
    return {std::move(value_names), static_cast<std::size_t>(value),
            [&value](std::size_t index) { value = static_cast<Enum>(index); }};
  }
};

struct Range {
  double min = 0;
  double max = 0;
};

struct Parameter {
  /// Points at the member that holds the setting. The member's initial value is the setting's default.
  /// An unsigned number is an agent's id.
  using Value =
      std::variant<bool*, std::string*, std::int64_t*, std::optional<std::int64_t>*, float*, std::optional<float>*,
                   Vec2*, std::optional<Vec2>*, std::optional<Box>*, std::vector<Vec2>*, std::optional<Color>*, Choice,
                   Target*, Reference*, std::vector<Reference>*, std::uint32_t*, std::vector<std::uint32_t>*,
                   std::vector<std::string>*, NamedNumbers*, Data*>;

  std::string_view key;
  Value value;
  std::string_view help;
  std::string_view unit;
  Range range;  ///< Of a number, or of each coordinate.
  bool required = false;
  Reference::To refers_to = Reference::To::kKind;
};

using Parameters = std::vector<Parameter>;

/// `first` followed by `second`.
Parameters joined(Parameters first, const Parameters& second);

/// Whether two settings have the same type and value.
bool same_value(const Parameter& a, const Parameter& b);

/// Whether two structs of one type agree in every setting that they declare.
bool same_values(const Parameters& a, const Parameters& b);

/// A default-constructed value of each alternative of `Variant`.
template <typename Variant>
std::vector<Variant> every_alternative() {
  return []<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::vector<Variant>{Variant(std::in_place_index<Index>)...};
  }(std::make_index_sequence<std::variant_size_v<Variant>>());
}

/// The `kType` of the alternative that the variant holds.
template <typename... Types>
std::string_view type_name(const std::variant<Types...>& variant) {
  return std::visit([](const auto& alternative) { return alternative.kType; }, variant);
}

}  // namespace drover
