#include "server/scenario/maps/map_json.h"

#include <boost/json/stream_parser.hpp>
#include <optional>

#include "server/scenario/maps/map_error.h"

namespace drover {
namespace {

/// Where a list of plain numbers lies in the text, between its brackets.
struct NumberList {
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// The first list of cells at or after `from`. A quote inside a JSON string is escaped, so only a key can match.
std::optional<NumberList> find_cells(std::string_view text, std::size_t from) {
  constexpr std::string_view kBlank = " \t\n";
  for (std::size_t open = text.find('[', from); open != std::string_view::npos; open = text.find('[', open + 1)) {
    std::string_view before = text.substr(0, open);
    before = before.substr(0, before.find_last_not_of(kBlank) + 1);
    if (!before.ends_with(':')) continue;
    before = before.substr(0, before.find_last_not_of(kBlank, before.size() - 2) + 1);
    if (!before.ends_with(R"("data")") && !before.ends_with(R"("intGridCsv")")) continue;
    const std::size_t close = text.find_first_of("[]{}\"/\\", open + 1);
    if (close != std::string_view::npos && text[close] == ']') return NumberList{open + 1, close};
  }
  return std::nullopt;
}

}  // namespace

// The parser takes its input in pieces. So it is fed each list of cells between quotes in place of its brackets, and
// without the line ends and tabs that a string cannot hold.
boost::json::value parse_map_json(std::string_view text) {
  boost::json::parse_options options;
  options.max_depth = 2 * kMaxMapDepth;
  options.allow_comments = options.allow_trailing_commas = true;
  boost::json::stream_parser parser({}, options);
  boost::system::error_code error;
  const auto feed = [&](std::string_view piece, std::size_t offset) {
    const std::size_t read = parser.write(piece, error);
    if (error) throw syntax_error(text, offset + read, "JSON: " + error.message());
  };

  std::size_t at = 0;
  while (const std::optional<NumberList> cells = find_cells(text, at)) {
    feed(text.substr(at, cells->begin - 1 - at), at);
    std::string csv(text.substr(cells->begin - 1, cells->end - cells->begin + 2));
    csv.front() = csv.back() = '"';
    std::ranges::replace_if(csv, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
    feed(csv, cells->begin - 1);
    at = cells->end + 1;
  }
  feed(text.substr(at), at);
  parser.finish(error);
  if (error) throw syntax_error(text, text.size(), "JSON: " + error.message());
  return parser.release();
}

}  // namespace drover
