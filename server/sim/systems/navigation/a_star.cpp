#include "server/sim/systems/navigation/a_star.h"

#include <tuple>

namespace drover {

void AStar::start(const NavGrid& grid, Node start, Node goal) {
  grid_ = &grid;
  start_ = nearest_ = start;
  goal_ = goal;
  nearest_gap_ = grid.least_cost(start, goal);
  progress_ = {};
  marks_.reset(grid.size());
  marks_[start] = kSeen;
  heap_.assign(1, {nearest_gap_, 0, start});
}

bool AStar::advance(std::int64_t& budget) {
  // Of two nodes with equal estimates, the one further along goes first. The order is total, so the result does not
  // depend on the library's heap.
  const auto later = [](const Open& a, const Open& b) {
    return std::tie(a.estimate, b.cost, a.node) > std::tie(b.estimate, a.cost, b.node);
  };
  const NavGrid& grid = *grid_;
  while (!heap_.empty() && !reached_goal()) {
    if (budget <= 0) return false;
    budget -= kWorkPerNode;
    std::ranges::pop_heap(heap_, later);
    const Open open = heap_.back();
    heap_.pop_back();
    progress_.add(open.cost ^ (std::uint64_t{open.node} << 32U));
    if (open.cost > marks_[open.node] >> kCostShift) continue;
    if (const std::uint64_t left = open.estimate - open.cost; left < nearest_gap_) {
      const std::uint64_t gap = left == 0 ? 0 : left + grid.least_cost(start_, open.node) / kOwnSideBias;
      if (gap < nearest_gap_) nearest_ = open.node;
      nearest_gap_ = std::min(nearest_gap_, gap);
    }
    grid.for_each_neighbor(open.node, [&](Node to, unsigned direction, std::uint64_t length) {
      const std::uint64_t cost = open.cost + length * (grid.cost(open.node) + grid.cost(to));
      std::uint64_t& mark = marks_[to];
      if (mark != 0 && mark >> kCostShift <= cost) return;
      mark = cost << kCostShift | kSeen | direction;
      heap_.push_back({cost + grid.least_cost(to, goal_), cost, to});
      std::ranges::push_heap(heap_, later);
    });
  }
  return true;
}

std::vector<Node> AStar::way() const {
  std::vector<Node> nodes{nearest_};
  while (nodes.back() != start_)
    nodes.push_back(grid_->step(nodes.back(), (marks_.get(nodes.back()) % NavGrid::kDirections) ^ 2U));
  std::ranges::reverse(nodes);
  return nodes;
}

}  // namespace drover
