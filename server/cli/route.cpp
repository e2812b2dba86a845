#include "server/cli/route.h"

#include <fmt/format.h>

#include <sstream>

#include "common/program/exit_status.h"
#include "server/cli/shared_options.h"
#include "server/scenario/maps/level.h"
#include "server/scenario/maps/moving_ai.h"
#include "server/sim/systems/navigation/a_star.h"
#include "server/sim/systems/navigation/flow_field.h"

namespace drover {
namespace {

struct RouteOptions {
  std::string map;
  LevelOptions level;
  std::string queries;
  std::string from;
  std::string to;
  std::string method = "astar";
};

std::pair<int, int> parse_cell(std::string text, const char* option, const TileMap& map) {
  std::ranges::replace(text, ',', ' ');
  std::istringstream words(text);
  int x = 0;
  int y = 0;
  words >> x >> y;
  const bool has_both = !words.fail();
  words >> std::ws;
  if (has_both && words.eof() && map.contains(x, y)) return {x, y};
  throw UsageError(fmt::format("{} must be a cell X,Y from 0,0 to {},{}", option, map.width() - 1, map.height() - 1));
}

std::vector<RouteQuery> queries_of(const RouteOptions& options, const TileMap& map) {
  if (options.queries.empty() == (options.from.empty() && options.to.empty()))
    throw UsageError("route needs either --scen, or --from and --to");
  if (!options.queries.empty()) return load_route_queries(options.queries, map);
  const auto [from_x, from_y] = parse_cell(options.from, "--from", map);
  const auto [to_x, to_y] = parse_cell(options.to, "--to", map);
  return {{from_x, from_y, to_x, to_y}};
}

class Router {
 public:
  Router(const TileMap& cells, bool by_flow) : grid_(cells), by_flow_(by_flow) {}

  std::optional<std::uint64_t> cost(const RouteQuery& query) {
    const Node from = grid_.node(query.from_x, query.from_y);
    const Node to = grid_.node(query.to_x, query.to_y);
    if (grid_.cost(from) == TileMap::kBlocked || grid_.cost(to) == TileMap::kBlocked) return std::nullopt;
    std::int64_t budget = std::numeric_limits<std::int64_t>::max();
    if (by_flow_) {
      flow_.start(grid_, {.goals = {to}, .targets = {grid_.position(to)}, .users = {from}});
      flow_.advance(budget, std::numeric_limits<std::size_t>::max());
      return flow_.field().get(from).is_unreachable() ? std::nullopt : std::optional(flow_.cost(from));
    }
    a_star_.start(grid_, from, to);
    a_star_.advance(budget);
    return a_star_.reached_goal() ? std::optional(a_star_.cost()) : std::nullopt;
  }

 private:
  NavGrid grid_;
  bool by_flow_;
  AStar a_star_;
  FlowSolver flow_;
};

int find_routes(const RouteOptions& options) {
  const TileMap cells = load_level(options.map, options.level).cells();
  Router router(cells, options.method == "flow");
  for (const RouteQuery& query : queries_of(options, cells)) {
    const std::optional<std::uint64_t> cost = router.cost(query);
    fmt::print("{}\n", cost ? fmt::format("{:.3f}", static_cast<double>(*cost) / NavGrid::kUnitCost) : "unreachable");
  }
  return kExitSuccess;
}

}  // namespace

Subcommand::Action declare_route(CommandLine& command) {
  const auto options = std::make_shared<RouteOptions>();
  declare_map_options(command, options->map, options->level);
  command.text("--scen", options->queries, "FILE", "A Moving AI file of queries");
  command.text("--from", options->from, "X,Y", "The start of one query, in cells");
  command.text("--to", options->to, "X,Y", "Its goal");
  command.word("--method", options->method, {"astar", "flow"}, "The planner");
  return [options] { return find_routes(*options); };
}

}  // namespace drover
