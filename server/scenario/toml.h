// Converts between TOML text and Data.
#pragma once

#include <cstdint>
#include <stdexcept>

#include "common/data/data.h"

namespace drover {

/// A fault at a line of the file that is being read.
class LineError : public std::runtime_error {
 public:
  LineError(std::uint32_t line, const std::string& message) : std::runtime_error(message), line_(line) {}

  [[nodiscard]] std::uint32_t line() const { return line_; }

 private:
  std::uint32_t line_;
};

/// Throws LineError.
Data parse_toml(std::string_view text);

/// The line of a key such as `kinds.wolf.behaviors[0].radius`. If the key is absent, the line of its nearest parent.
/// `text` must be valid TOML.
std::uint32_t line_of(std::string_view text, std::string_view key);

/// Laid out as a person would write a scenario.
std::string to_toml(const Data& scenario);

}  // namespace drover
