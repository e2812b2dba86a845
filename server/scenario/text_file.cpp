#include "server/scenario/text_file.h"

#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "common/text/utf8.h"
#include "server/scenario/scenario.h"

namespace drover {
namespace {

using boost::locale::conv::utf_to_utf;

std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::u16string units(bytes.size() / 2, 0);
  for (std::size_t i = 0; i < units.size(); ++i) {
    const auto high = static_cast<unsigned char>(bytes[2 * i + (big_endian ? 0 : 1)]);
    const auto low = static_cast<unsigned char>(bytes[2 * i + (big_endian ? 1 : 0)]);
    units[i] = static_cast<char16_t>(high * 256 + low);
  }
  return utf_to_utf<char>(units);
}

std::string from_latin1(std::string_view bytes) {
  std::u16string units;
  for (const char byte : bytes) units += static_cast<unsigned char>(byte);
  return utf_to_utf<char>(units);
}

std::string decode(std::string bytes) {
  // Without a byte-order mark, UTF-16 is recognised by the zero byte in its first character.
  if (bytes.starts_with("\xfe\xff") || (bytes.size() > 1 && bytes[0] == 0)) return from_utf16(bytes, true);
  if (bytes.starts_with("\xff\xfe") || (bytes.size() > 1 && bytes[1] == 0)) return from_utf16(bytes, false);
  const bool valid = valid_utf8(bytes).size() == bytes.size();
  return valid ? std::move(bytes) : from_latin1(bytes);
}

}  // namespace

std::string read_file(const std::filesystem::path& file, std::size_t limit) {
  const auto refuse = [&](const std::string& why) { return ScenarioError(file.string() + ": " + why); };
  const auto too_large = [&] { return refuse("is larger than the limit of " + std::to_string(limit >> 20U) + " MiB"); };
  std::error_code error;
  if (std::filesystem::is_directory(file, error)) throw refuse("is a folder; name a file in it");
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (!error && size > limit) throw too_large();

  std::ifstream stream(file, std::ios::binary);
  std::string bytes;
  bytes.reserve(error ? 0 : size);
  std::array<char, 65536> block{};
  while (stream.read(block.data(), block.size()).gcount() > 0) {  // a pipe has no size to ask for
    bytes.append(block.data(), stream.gcount());
    if (bytes.size() > limit) throw too_large();
  }
  if (!stream.eof()) throw refuse("cannot be read: " + std::generic_category().message(errno));
  return bytes;
}

std::filesystem::path path_from(const std::filesystem::path& folder, std::string_view name) {
  std::string path(name);
  std::ranges::replace(path, '\\', '/');
  return folder / path;
}

bool is_plain_ascii(std::string_view bytes) {
  return std::ranges::all_of(bytes, [](char byte) { return static_cast<signed char>(byte) > 0 && byte != '\r'; });
}

std::string to_plain_utf8(std::string bytes) {
  if (is_plain_ascii(bytes)) return bytes;
  const std::string decoded = decode(std::move(bytes));
  std::string_view rest = decoded;
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  while (rest.starts_with(kByteOrderMark)) rest.remove_prefix(kByteOrderMark.size());
  std::string text;
  text.reserve(rest.size());
  while (!rest.empty()) {
    text += rest.front() == '\r' ? '\n' : rest.front();
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : 1);
  }
  return text;
}

}  // namespace drover
