#include "server/sim/spatial/nearest.h"

#include <array>

namespace drover {
namespace {

using Candidate = PointTree::Point;

struct SeesThroughWalls {
  static bool passes(const Candidate& /*entry*/) { return true; }
  static bool rules_out(const Box& /*box*/) { return false; }
  static bool has_failed_often() { return false; }
};

/// Passes the agents that no wall hides. It remembers the last few walls that did hide one, and rules out whatever
/// lies wholly in the shadow of any of them.
class InSight {
 public:
  InSight(const Arena& arena, Vec2 eye) : arena_(arena), eye_(eye) {}

  bool passes(const Candidate& entry) {
    const std::optional<Capsule> occluder = arena_.find_occluder(eye_, entry.position);
    if (occluder) occluders_.at(failures_++ % occluders_.size()) = *occluder;
    return !occluder;
  }

  /// A capsule's shadow is convex, so a box is in it if its corners are.
  [[nodiscard]] bool rules_out(const Box& box) const {
    const std::array corners{box.min, box.max, Vec2{box.min.x, box.max.y}, Vec2{box.max.x, box.min.y}};
    return std::ranges::any_of(
        std::span(occluders_).first(std::min(failures_, occluders_.size())), [&](const Capsule& wall) {
          return std::ranges::all_of(
              corners, [&](Vec2 corner) { return first_touch(wall, eye_, 0, corner - eye_).has_value(); });
        });
  }

  [[nodiscard]] bool has_failed_often() const { return failures_ >= occluders_.size(); }

 private:
  const Arena& arena_;
  Vec2 eye_;
  std::array<Capsule, 4> occluders_;
  std::size_t failures_ = 0;
};

}  // namespace

void NearestIndex::build(const Agents& agents, std::span<const Row> rows, const Execution& execution,
                         std::span<const Team> teams) {
  x_.resize(rows.size());
  y_.resize(rows.size());
  entries_.resize(rows.size());
  execution.for_each_range(rows.size(), [&](std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t i = begin; i < end; ++i) {
      x_[i] = agents.now.x[rows[i]];
      y_[i] = agents.now.y[rows[i]];
    }
  });
  grid_.build(x_, y_, 0, execution.parallel_for);
  execution.for_each_range(rows.size(), [&](std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t place = begin; place < end; ++place) {
      const std::uint32_t i = grid_.order()[place];
      entries_[place] = {{x_[i], y_[i]}, agents.tags[rows[i]].id, rows[i], teams.empty() ? kNoTeam : teams[i]};
    }
  });
  if (!tree_ || tree_->tree) tree_ = std::make_unique<LazyTree>();
}

const PointTree& NearestIndex::tree() const {
  std::call_once(tree_->once, [this] { tree_->tree.emplace(entries_); });
  return tree_->tree.value();  // NOLINT(bugprone-unchecked-optional-access): it has just been made
}

template <typename Filter>
std::optional<Row> NearestIndex::search(const Body& viewer, const ViewCone& cone, const Exclusions& except,
                                        Filter& filter) const {
  constexpr std::size_t kFasterToScan = 16;
  constexpr std::size_t kMaxStepsInGrid = 128;
  // With no team to skip, a label that no point or subtree has.
  const std::uint32_t skipped_team = except.team != kNoTeam ? except.team : PointTree::Node::kMixed - 1;
  Candidate best{.id = ~0U};
  bool is_found = false;
  float best_squared = square(cone.radius);
  const auto cannot_win = [&](Vec2 position, AgentId id) {
    const float squared = length_squared(position - viewer.position);
    return squared > best_squared || (squared == best_squared && id >= best.id);
  };
  const auto offer = [&](const Candidate& entry) {
    if (cannot_win(entry.position, entry.id) || entry.id == viewer.id) return;
    if (entry.id == except.agent || entry.label == skipped_team) return;
    if (!cone.sees(viewer.heading, entry.position - viewer.position) || !filter.passes(entry)) return;
    best = entry;
    is_found = true;
    best_squared = length_squared(entry.position - viewer.position);
  };

  if (entries_.size() <= kFasterToScan) {
    for (const Candidate& entry : entries_) offer(entry);
    return is_found ? std::optional(best.payload) : std::nullopt;
  }
  const Box view = cone.bounds(viewer.position, viewer.heading);
  std::size_t steps = 0;
  bool has_given_up = false;
  grid_.search_outward(viewer.position, view, best_squared, [&](PointGrid::Run run) {
    steps += run.end - run.begin + 1;
    has_given_up = steps > kMaxStepsInGrid || filter.has_failed_often();
    if (has_given_up) return -1.F;  // which no cell can beat
    for (std::uint32_t i = run.begin; i < run.end; ++i) offer(entries_[i]);
    return best_squared;
  });
  if (has_given_up) {
    const auto is_hopeless = [&](const PointTree::Node& node) {
      return node.label == skipped_team || cannot_win(node.bounds.clamp(viewer.position), node.lowest_id) ||
             !node.bounds.overlaps(view) || filter.rules_out(node.bounds);
    };
    tree().search(viewer.position, is_hopeless, offer);
  }
  return is_found ? std::optional(best.payload) : std::nullopt;
}

std::optional<Row> NearestIndex::find(const Body& viewer, const ViewCone& cone, const Exclusions& except) const {
  if (except.hidden_by == nullptr) {
    SeesThroughWalls filter;
    return search(viewer, cone, except, filter);
  }
  InSight filter(*except.hidden_by, viewer.position);
  return search(viewer, cone, except, filter);
}

}  // namespace drover
