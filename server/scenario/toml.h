// toml++, as this project configures it.
#pragma once

#define TOML_HEADER_ONLY 0
#define TOML_ENABLE_FORMATTERS 0
// People break long inline tables over lines and leave trailing commas in them, as TOML 1.1 allows.
#define TOML_ENABLE_UNRELEASED_FEATURES 1
#include <toml++/toml.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace drover {

/// A fault at a line of the file that is being read.
class LineError : public std::runtime_error {
 public:
  LineError(std::uint32_t line, const std::string& message) : std::runtime_error(message), line_(line) {}
  LineError(const toml::node& node, const std::string& message) : LineError(node.source().begin.line, message) {}

  [[nodiscard]] std::uint32_t line() const { return line_; }

 private:
  std::uint32_t line_;
};

/// Throws LineError.
toml::table parse_toml(std::string_view text);

/// The spelling that the project uses for a key that has two.
std::string_view usual_spelling(std::string_view key);

/// The line of a key such as `kinds.wolf.behaviors[0].radius`, or of as much of it as the file has.
std::uint32_t line_of(const toml::table& root, std::string_view key);

}  // namespace drover
