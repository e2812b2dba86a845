#include "common/program/secret.h"

#include <cerrno>
#include <fstream>
#include <system_error>

#include "common/program/exit_status.h"

namespace drover {

std::string Secret::text() const {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  const std::string text = given.substr(given.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

void Secret::read_file() {
  constexpr std::size_t kMaxSecretBytes = 2048;
  if (file.empty()) return;
  std::ifstream stream(file, std::ios::binary);
  given.assign(kMaxSecretBytes + 1, 0);
  stream.read(given.data(), static_cast<std::streamsize>(given.size()));
  if (!stream.is_open() || stream.bad())
    throw UsageError(source + ": cannot read " + file + ": " + std::generic_category().message(errno));
  given.resize(stream.gcount());
  if (given.size() > kMaxSecretBytes)
    throw UsageError(source + ": " + file + " is past the limit of " + std::to_string(kMaxSecretBytes) + " bytes");
}

void Secret::require_text() const {
  if (!source.empty() && text().empty()) throw UsageError(source + (file.empty() ? "" : ": " + file) + " is empty");
}

}  // namespace drover
