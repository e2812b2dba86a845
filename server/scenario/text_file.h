// Reads text files in the encodings and line endings that editors commonly save.
#pragma once

#include <filesystem>
#include <string>

namespace drover {

/// The file's bytes. Throws ScenarioError if the file cannot be read or has more than `limit` bytes.
std::string read_file(const std::filesystem::path& file, std::size_t limit);

/// Resolves a path that a file in `folder` gives. The path may use Windows backslashes.
std::filesystem::path path_from(const std::filesystem::path& folder, std::string_view name);

/// Whether `to_plain_utf8` would surely leave the bytes as they are, as it does most files.
bool is_plain_ascii(std::string_view bytes);

/// UTF-8 with no byte-order mark and LF line ends, from UTF-8, UTF-16 or Latin-1 with any line ends.
std::string to_plain_utf8(std::string bytes);

}  // namespace drover
