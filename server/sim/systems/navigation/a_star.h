// A* search for the least-cost way of one agent. A search can stop when its budget runs out, and go on in a later tick.
#pragma once

#include "server/sim/core/digest.h"
#include "server/sim/systems/navigation/paged.h"

namespace drover {

class AStar {
 public:
  /// What looking at one node takes from a planning budget. A flow field's node takes 1.
  static constexpr std::int64_t kWorkPerNode = 3;

  /// `start` must be open, and the grid must not change until the search has ended.
  void start(const NavGrid& grid, Node start, Node goal);
  /// Works until the search ends or `budget` is used up. Returns whether the search has ended.
  bool advance(std::int64_t& budget);

  /// Call these three once the search has ended. If the goal cannot be reached, the way leads to the node nearest to
  /// it.
  [[nodiscard]] bool reached_goal() const { return nearest_ == goal_; }
  [[nodiscard]] std::uint64_t cost() const { return marks_.get(nearest_) >> kCostShift; }
  [[nodiscard]] std::vector<Node> way() const;

  DROVER_FIELDS(hashed(start_, goal_, nearest_, nearest_gap_, progress_), derived(grid_, marks_, heap_))

 private:
  // A node's mark holds its cost so far, a bit for "seen", and the direction from which it was reached.
  static constexpr unsigned kCostShift = 4;
  static constexpr std::uint64_t kSeen = 8;

  struct Open {
    std::uint64_t estimate = 0;
    std::uint64_t cost = 0;
    Node node = 0;
  };

  const NavGrid* grid_ = nullptr;
  Node start_ = 0;
  Node goal_ = 0;
  Node nearest_ = 0;
  std::uint64_t nearest_gap_ = 0;
  Paged<std::uint64_t> marks_;
  std::vector<Open> heap_;
  /// A digest of every node taken from the heap. It stands for the marks and the heap in the world's hash, since those
  /// can be megabytes.
  RunningDigest progress_;
};

}  // namespace drover
