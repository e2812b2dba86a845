#include "server/net/origins.h"

#include <algorithm>
#include <cctype>
#include <stdexcept>

namespace drover {
namespace {

/// The origin as a browser writes it: in lower case, with neither a last slash nor the scheme's usual port.
std::string normalize(std::string_view text) {
  std::string origin(text);
  std::ranges::transform(origin, origin.begin(), [](unsigned char letter) { return std::tolower(letter); });
  if (origin.ends_with('/')) origin.pop_back();
  if ((origin.starts_with("https://") && origin.ends_with(":443")) ||
      (origin.starts_with("http://") && origin.ends_with(":80")))
    origin.erase(origin.rfind(':'));
  return origin;
}

bool is_origin(std::string_view text) {
  const std::size_t mark = text.find("://");
  return mark != 0 && mark != std::string_view::npos && mark + 3 < text.size() &&
         text.find_first_of("/*?#", mark + 3) == std::string_view::npos;
}

}  // namespace

Origins::Origins(std::string_view list) {
  while (!list.empty()) {
    const std::string_view entry = list.substr(0, list.find_first_of(", \t\r\n"));
    list.remove_prefix(std::min(entry.size() + 1, list.size()));
    if (entry.empty()) continue;
    allowed_.push_back(normalize(entry));
    if (!is_origin(allowed_.back())) {
      throw std::invalid_argument(
          "--allowed-origins takes origins such as https://game.example, with no path or "
          "wildcard, not \"" +
          std::string(entry) + "\"");
    }
  }
}

bool Origins::allow(std::string_view origin) const {
  return allowed_.empty() || origin.empty() || std::ranges::find(allowed_, normalize(origin)) != allowed_.end();
}

}  // namespace drover
