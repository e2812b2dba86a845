// The least-cost way from everywhere to the nearest of some goals, shared by any number of agents.
#pragma once

#include <span>

#include "server/sim/systems/navigation/paged.h"

namespace drover {

/// What a field says at one node.
struct Flow {
  static constexpr std::uint8_t kKnown = 8;
  static constexpr std::uint8_t kEnd = 16;
  static constexpr std::uint8_t kCutOff = 32;

  std::uint8_t bits = 0;

  /// If not, the search stopped before it came here.
  [[nodiscard]] bool is_known() const { return bits != 0; }
  [[nodiscard]] bool is_end() const { return (bits & kEnd) != 0; }
  /// No goal can be reached from here, and the way leads as near to one as can be.
  [[nodiscard]] bool is_cut_off() const { return (bits & kCutOff) != 0; }
  [[nodiscard]] unsigned direction() const { return bits % NavGrid::kDirections; }
};

using FlowField = Paged<Flow>;

/// Dijkstra's search, a slice at a time.
class FlowSolver {
 public:
  struct Task {
    std::vector<Node> goals;    ///< Open nodes.
    std::vector<Vec2> targets;  ///< Where the goals really are, and any that have no node. Not empty.
    std::vector<Node> users;    ///< The search goes a little past the furthest of these open nodes, and no further.
  };

  /// The grid must not change until the search has ended.
  void start(const NavGrid& grid, Task task);
  /// Before the first `advance`: makes a node dearer, in quarters of ordinary ground.
  void add_toll(Node node, unsigned quarters);
  /// Works until it ends, which it returns, or `budget` is used up. It also ends when the field reaches `most_bytes`.
  bool advance(std::int64_t& budget, std::size_t most_bytes);

  /// Once it has ended.
  [[nodiscard]] std::uint64_t cost(Node node) const { return marks_.get(node) >> kCostShift; }
  [[nodiscard]] FlowField& field() { return field_; }

 private:
  // A mark is the cost so far and the node's Flow.
  static constexpr unsigned kCostShift = 8;
  /// More than the dearest step spans, in buckets as wide as the cheapest.
  static constexpr std::size_t kBuckets = 1024;

  void seed(Node node, std::uint8_t bits);
  void settle(Node node);
  void flood_one();
  bool begin_cut_off_region();
  [[nodiscard]] bool has_gone_far_enough();

  const NavGrid* grid_ = nullptr;
  Task task_;
  Paged<std::uint64_t> marks_;
  Paged<std::uint8_t> tolls_;
  bool has_tolls_ = false;
  FlowField field_;

  // No step stays within a bucket, so the nodes of one may be settled in any order and the costs are still exact.
  std::array<std::vector<Node>, kBuckets> buckets_;
  std::uint64_t bucket_width_ = 1;
  std::uint64_t bucket_ = 0;
  std::size_t waiting_ = 0;
  std::optional<std::uint64_t> last_bucket_;

  // A region that holds a user and no goal is first flooded, to find its node that is nearest to a target.
  Paged<std::uint8_t> flooded_;
  std::vector<Node> flood_;
  Vec2 flood_target_;
  Node flood_best_ = 0;
};

}  // namespace drover
