// What is wrong with a definition or a command, and the phrases that say so.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include <memory>
#include "common/geometry/vec2.h"

namespace drover {

/// Reads as one sentence: "kinds.wolf.mass must be from 0.001 to 1000000, not 0".
class DefinitionError : public std::runtime_error {
 public:
  DefinitionError(const std::string& key, const std::string& complaint) : DefinitionError(key, complaint, key) {}
  /// For a fault at `key` whose sentence starts with another `subject`, such as the table that holds the key.
  DefinitionError(const std::string& subject, const std::string& complaint, const std::string& key)
      : std::runtime_error(subject + " " + complaint), key_(std::make_shared<const std::string>(key)) {}

  /// Where the fault is, as in a scenario file: `kinds.wolf.behaviors[0].radius`.
  [[nodiscard]] std::string_view key() const { return *key_; }

 private:
  std::shared_ptr<const std::string> key_;  ///< Shared, since copying an exception must not throw.
};

inline void require(bool holds, const std::string& key, const char* complaint) {
  if (!holds) throw DefinitionError(key, complaint);
}

inline void require_at_most(std::size_t limit, std::size_t count, const std::string& key) {
  if (count > limit) throw DefinitionError(key, "has more than the limit of " + std::to_string(limit));
}

/// Whether two words are the same but for letter case.
bool same_word(std::string_view a, std::string_view b);

/// In double quotes, with control characters escaped, and cut short if it is very long.
std::string in_quotes(std::string_view text);

/// A number beyond the range of float becomes infinite.
float to_float(double number);

/// The fewest digits that read back as the same float.
std::string to_text(float number);
std::string to_text(Vec2 point);

/// `parent.key` and `parent[index]`.
std::string key_in(std::string_view parent, std::string_view key);
std::string key_at(std::string_view parent, std::size_t index);

/// `did you mean "x"?` if one of `known` is close to `given`, and otherwise a list of the known names.
std::string suggest(std::string_view given, std::span<const std::string_view> known);

}  // namespace drover
