#include "server/sim/systems/navigation/flow_field.h"

#include <utility>

namespace drover {

void FlowSolver::start(const NavGrid& grid, Task task) {
  grid_ = &grid;
  task_ = std::move(task);
  marks_.reset(grid.size());
  penalties_.reset(grid.size());
  flooded_.reset(grid.size());
  field_.reset(grid.size());
  has_penalties_ = false;
  progress_ = {};
  for (std::vector<Node>& bucket : buckets_) bucket.clear();
  flood_.clear();
  bucket_width_ = NavGrid::kStraight * 2 * grid.cheapest();
  bucket_ = 0;
  waiting_ = 0;
  last_bucket_.reset();
  for (const Node goal : task_.goals)
    seed(goal, Flow::kKnown | Flow::kEnd | (task_.are_stand_ins ? Flow::kUnreachable : 0));
}

void FlowSolver::add_penalty(Node node, unsigned quarters) {
  penalties_[node] = static_cast<std::uint8_t>(std::min(penalties_[node] + quarters, 255U));
  has_penalties_ = true;
  progress_.add(std::uint64_t{node} << 32U | quarters);
}

void FlowSolver::seed(Node node, std::uint8_t bits) {
  marks_[node] = bucket_ * bucket_width_ << kCostShift | bits;
  buckets_[bucket_ % kBuckets].push_back(node);
  ++waiting_;
}

void FlowSolver::settle(Node node) {
  Flow& flow = field_[node];
  if (flow.is_known()) return;
  const NavGrid& grid = *grid_;
  const std::uint64_t mark = marks_[node];
  flow.bits = static_cast<std::uint8_t>(mark);
  progress_.add(mark ^ (std::uint64_t{node} << 32U));
  const unsigned own_cost = grid.cost(node) + (has_penalties_ ? 2U * penalties_.get(node) : 0);
  const std::uint64_t bits = Flow::kKnown | (mark & Flow::kUnreachable);
  grid.for_each_neighbor(node, [&](Node to, unsigned direction, std::uint64_t length) {
    const std::uint64_t cost = (mark >> kCostShift) + length * (own_cost + grid.cost(to));
    std::uint64_t& other = marks_[to];
    if (other != 0 && other >> kCostShift <= cost) return;
    other = cost << kCostShift | bits | (direction ^ 2U);
    buckets_[cost / bucket_width_ % kBuckets].push_back(to);
    ++waiting_;
  });
}

/// Once every user has been reached, sets the bucket at which the search will stop.
void FlowSolver::note_reached_users() {
  constexpr std::uint64_t kSpareBuckets = 32;
  while (!task_.users.empty() && field_.get(task_.users.back()).is_known()) task_.users.pop_back();
  if (task_.users.empty() && !last_bucket_) last_bucket_ = bucket_ + bucket_ / 4 + kSpareBuckets;
}

bool FlowSolver::begin_unreachable_region() {
  note_reached_users();
  if (has_gone_far_enough() || task_.users.empty()) return false;
  flood_best_ = task_.users.back();
  const Vec2 user = grid_->position(flood_best_);
  flood_start_ = user;
  flood_target_ = std::ranges::min(task_.targets, {}, [user](Vec2 target) { return length_squared(target - user); });
  flooded_[flood_best_] = 1;
  flood_.push_back(flood_best_);
  return true;
}

void FlowSolver::flood_one() {
  const Node node = flood_.back();
  flood_.pop_back();
  progress_.add(node);
  const auto gap = [this](Node at) {
    const Vec2 place = grid_->position(at);
    return distance(place, flood_target_) + distance(place, flood_start_) / kOwnSideBias;
  };
  if (gap(node) < gap(flood_best_)) flood_best_ = node;
  grid_->for_each_neighbor(node, [&](Node to, unsigned /*direction*/, std::uint64_t /*length*/) {
    if (std::exchange(flooded_[to], 1) == 0) flood_.push_back(to);
  });
  if (flood_.empty()) seed(flood_best_, Flow::kKnown | Flow::kEnd | Flow::kUnreachable);
}

bool FlowSolver::advance(std::int64_t& budget, std::size_t max_bytes) {
  for (; budget > 0; --budget) {
    std::vector<Node>& bucket = buckets_[bucket_ % kBuckets];
    if (!bucket.empty()) {
      const Node node = bucket.back();
      bucket.pop_back();
      --waiting_;
      settle(node);
    } else if (!flood_.empty()) {
      flood_one();
    } else if (waiting_ > 0) {
      ++bucket_;
      note_reached_users();
      if (has_gone_far_enough() || field_.bytes() >= max_bytes) return true;
    } else if (!begin_unreachable_region()) {
      return true;
    }
  }
  return false;
}

}  // namespace drover
