// The example scenarios that are compiled into the program.
#pragma once

#include <span>
#include <string_view>

namespace drover {

struct BuiltIn {
  std::string_view name;
  std::string_view text;

  /// The comment on the file's first line.
  [[nodiscard]] std::string_view summary() const { return text.substr(2, text.find('\n') - 2); }
};

std::span<const BuiltIn> built_in_scenarios();
/// The examples' maps and scripts. A scenario that names a missing file gets the built-in file of that name, so a copy
/// of an example works anywhere.
std::span<const BuiltIn> built_in_files();

}  // namespace drover
