// Text files, however an editor has saved them.
#pragma once

#include <filesystem>
#include <string>

namespace drover {

/// The file's bytes. Throws ScenarioError if it cannot be read or has more than `limit` of them.
std::string read_file(const std::filesystem::path& file, std::size_t limit);

/// A file that another names, perhaps with the backslashes of Windows.
std::filesystem::path path_from(const std::filesystem::path& folder, std::string_view name);

/// UTF-8 with no byte-order mark and LF line ends, from UTF-8, UTF-16 or Latin-1 with any line ends.
std::string to_plain_utf8(std::string bytes);

}  // namespace drover
