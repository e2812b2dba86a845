#include "server/scenario/maps/moving_ai.h"

#include <charconv>
#include <iterator>
#include <sstream>

#include "common/data/error.h"
#include "server/scenario/maps/level.h"
#include "server/scenario/maps/map_error.h"
#include "server/scenario/scenario.h"
#include "server/scenario/syntax.h"
#include "server/scenario/text_file.h"
#include "server/sim/definition/names.h"

namespace drover {
namespace {

/// The lines that are not blank, trimmed and numbered.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  bool next() {
    for (line_ = {}; line_.empty() && !rest_.empty(); ++number_) {
      line_ = rest_.substr(0, rest_.find('\n'));
      rest_.remove_prefix(std::min(line_.size() + 1, rest_.size()));
      line_.remove_prefix(std::min(line_.find_first_not_of(" \t"), line_.size()));
      line_ = line_.substr(0, line_.find_last_not_of(" \t") + 1);
    }
    return !line_.empty();
  }

  [[nodiscard]] std::string_view text() const { return line_; }
  [[nodiscard]] std::string number() const { return std::to_string(number_); }
  [[nodiscard]] std::vector<std::string> words() const {
    std::istringstream stream{std::string(line_.substr(0, 4096))};
    return {std::istream_iterator<std::string>(stream), {}};
  }

 private:
  std::string_view rest_;
  std::string_view line_;
  std::size_t number_ = 0;
};

/// Returns -1 if `word` is not a whole number.
int to_count(const std::string& word) {
  int value = -1;
  return std::from_chars(word.data(), word.data() + word.size(), value).ptr == word.data() + word.size() ? value : -1;
}

TileMap read_header(Lines& lines, float cell_size) {
  int width = -1;
  int height = -1;
  while (lines.next() && !same_word(lines.text(), "map")) {
    const std::vector<std::string> words = lines.words();
    if (words.size() != 2) break;
    if (same_word(words[0], "width")) width = to_count(words[1]);
    if (same_word(words[0], "height")) height = to_count(words[1]);
  }
  if (!same_word(lines.text(), "map") || width < 0 || height < 0) {
    throw MapError(
        R"(is not a Tiled map, and lacks the lines "height N", "width N" and "map" that start a Moving AI one)");
  }
  check_map_size(width, height);
  return {width, height, cell_size};
}

}  // namespace

TileMap read_moving_ai_map(const std::string& text, float cell_size) {
  Lines lines(text);
  TileMap map = read_header(lines, cell_size);
  const auto refuse = [&](const std::string& what) { return MapError("line " + lines.number() + " " + what); };
  for (int y = 0; y < map.height(); ++y) {
    if (!lines.next())
      throw MapError("ends after " + std::to_string(y) + " of its " + std::to_string(map.height()) + " rows");
    const std::string_view row = lines.text();
    if (std::ssize(row) != map.width())
      throw refuse("has " + std::to_string(row.size()) + " cells, and the width is " + std::to_string(map.width()));
    for (int x = 0; x < map.width(); ++x) {
      if (std::string_view(".GSgs").find(row[x]) != std::string_view::npos) continue;
      if (std::string_view("@OTWotw").find(row[x]) == std::string_view::npos) {
        throw refuse("has the letter " + in_quotes(row.substr(x, 1)) +
                     "; use . G or S for open ground, and @ O T or W for blocked");
      }
      map.set_cost(x, y, TileMap::kBlocked);
    }
  }
  if (lines.next()) throw refuse("is past the height of " + std::to_string(map.height()));
  return map;
}

std::vector<RouteQuery> load_route_queries(const std::filesystem::path& file, const TileMap& map) {
  const std::string text = with_plain_spaces(to_plain_utf8(read_file(file, kMaxMapBytes)), Syntax::kPlain);
  std::vector<RouteQuery> queries;
  for (Lines lines(text); lines.next();) {
    const std::vector<std::string> words = lines.words();
    if (same_word(words.at(0), "version")) continue;
    const std::string where = file.string() + ":" + lines.number() + ": ";
    if (words.size() < 9)
      throw ScenarioError(where + "a query is: bucket, map, width, height, start x, start y, goal x, goal y, length");
    const auto field = [&](std::size_t from_end) {
      return to_count(words[words.size() - from_end]);
    };  // the map's name may hold spaces
    const RouteQuery& query = queries.emplace_back(RouteQuery{field(5), field(4), field(3), field(2)});
    if (!map.contains(query.from_x, query.from_y) || !map.contains(query.to_x, query.to_y)) {
      throw ScenarioError(where + "the start and goal must be cells of this " + std::to_string(map.width()) + " x " +
                          std::to_string(map.height()) + " map");
    }
  }
  return queries;
}

}  // namespace drover
