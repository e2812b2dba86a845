// The least-cost way from everywhere to the nearest of some goals, shared by any number of agents.
#pragma once

#include <span>

#include "server/sim/core/digest.h"
#include "server/sim/systems/navigation/paged.h"

namespace drover {

/// What a field says at one node.
struct Flow {
  static constexpr std::uint8_t kKnown = 8;
  static constexpr std::uint8_t kEnd = 16;
  static constexpr std::uint8_t kUnreachable = 32;

  std::uint8_t bits = 0;

  /// False if the search stopped before it reached this node.
  [[nodiscard]] bool is_known() const { return bits != 0; }
  [[nodiscard]] bool is_end() const { return (bits & kEnd) != 0; }
  /// No goal can be reached from here, and the way leads as near to a goal as is possible.
  [[nodiscard]] bool is_unreachable() const { return (bits & kUnreachable) != 0; }
  [[nodiscard]] unsigned direction() const { return bits % NavGrid::kDirections; }
};

using FlowField = Paged<Flow>;

/// Dijkstra's search outward from the goals. It can stop when its budget runs out, and go on in a later tick.
///
/// Costs are integers, so the open nodes are kept in buckets of cost and not in a heap. A bucket is as wide as the
/// cheapest step, so no step stays within one: the nodes of a bucket may be settled in any order, and the costs are
/// still exact.
///
/// The search goes a little past the furthest user, and no further. If the buckets run dry while a user is still
/// unreached, that user is walled off from every goal. Its region is then flooded to find the node nearest to a target,
/// and the search goes on from that node, marking the region as unreachable.
class FlowSolver {
 public:
  struct Task {
    std::vector<Node> goals;     ///< Open nodes.
    std::vector<Vec2> targets;   ///< Where the goals really are, including those that have no node. Never empty.
    std::vector<Node> users;     ///< The open nodes of the agents that will follow the field.
    bool are_stand_ins = false;  ///< The goals are only near the target, so the whole field counts as unreachable.

    DROVER_FIELDS(hashed(goals, targets, users, are_stand_ins))
  };

  /// The grid must not change until the search has ended.
  void start(const NavGrid& grid, Task task);
  /// Before the first `advance`: makes a node dearer, in quarters of ordinary ground.
  void add_penalty(Node node, unsigned quarters);
  /// Works until the search ends or `budget` is used up, and returns whether the search has ended. It ends early if the
  /// field reaches `max_bytes`.
  bool advance(std::int64_t& budget, std::size_t max_bytes);

  // Call these three once the search has ended.
  [[nodiscard]] std::uint64_t cost(Node node) const { return marks_.get(node) >> kCostShift; }
  [[nodiscard]] FlowField& field() { return field_; }
  /// A digest of every penalty, and of every node settled or flooded. It stands for the search, and then for the field,
  /// in the world's hash, since those can be megabytes.
  [[nodiscard]] RunningDigest progress() const { return progress_; }

  DROVER_FIELDS(hashed(task_, progress_, bucket_, waiting_, last_bucket_, flood_start_, flood_target_, flood_best_),
                derived(grid_, marks_, penalties_, has_penalties_, field_, buckets_, bucket_width_, flooded_, flood_))

 private:
  // A node's mark holds its cost so far and its Flow.
  static constexpr unsigned kCostShift = 8;
  /// More buckets than the dearest step spans, so the ring never overtakes itself.
  static constexpr std::size_t kBuckets = 1024;

  void seed(Node node, std::uint8_t bits);
  void settle(Node node);
  void flood_one();
  bool begin_unreachable_region();
  void note_reached_users();
  [[nodiscard]] bool has_gone_far_enough() const { return last_bucket_ && bucket_ > *last_bucket_; }

  const NavGrid* grid_ = nullptr;
  Task task_;
  Paged<std::uint64_t> marks_;
  Paged<std::uint8_t> penalties_;
  bool has_penalties_ = false;
  FlowField field_;
  RunningDigest progress_;

  std::array<std::vector<Node>, kBuckets> buckets_;
  std::uint64_t bucket_width_ = 1;
  std::uint64_t bucket_ = 0;
  std::size_t waiting_ = 0;  ///< How many nodes are in the buckets.
  std::optional<std::uint64_t> last_bucket_;

  Paged<std::uint8_t> flooded_;
  std::vector<Node> flood_;
  Vec2 flood_start_;
  Vec2 flood_target_;
  Node flood_best_ = 0;
};

}  // namespace drover
