#include "common/text/utf8.h"

#include <boost/locale/encoding_utf.hpp>

namespace drover {

std::string_view truncate_utf8(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return text;
  while (max_bytes > 0 && boost::locale::utf::utf_traits<char>::is_trail(text[max_bytes])) --max_bytes;
  return text.substr(0, max_bytes);
}

std::string valid_utf8(std::string_view text) {
  return boost::locale::conv::utf_to_utf<char>(text.begin(), text.end());
}

}  // namespace drover
