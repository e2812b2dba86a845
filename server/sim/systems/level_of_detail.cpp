#include "server/sim/systems/level_of_detail.h"

#include <limits>

#include "server/sim/core/lanes.h"
#include "server/sim/core/ticks.h"

namespace drover {
namespace {

/// Consecutive rows lie close together, so this many share one search for players.
constexpr std::size_t kRowsInGroup = 64;
/// Stands for the squared distance to the nearest player when there is none. It is less than `kUnlimited`.
constexpr float kNoPlayerNear = std::numeric_limits<float>::max();

using GroupDistances = std::array<float, kRowsInGroup>;

class PlayerFinder {
 public:
  PlayerFinder(const Tables& tables, std::span<const Player> players, const Agents& agents)
      : thresholds_(tables.detail_distances) {
    const WorldSettings& world = tables.definition.world;
    const Box in_reach = Box{{}, world.size}.grown(thresholds_.back());
    const int copies = world.edges == Edges::kWrap ? 1 : 0;
    // A player who is about to cross a wrapping edge is near what lies beyond it.
    for (const Player& player : players) {
      for (int row = -copies; row <= copies; ++row) {
        for (int column = -copies; column <= copies; ++column) {
          const Vec2 shift{static_cast<float>(column) * world.size.x, static_cast<float>(row) * world.size.y};
          const Vec2 at = agents.now.position(agents.row_of(player.slot)) + shift;
          if (!in_reach.contains(at)) continue;
          x_.push_back(at.x);
          y_.push_back(at.y);
        }
      }
    }
    grid_.build(x_, y_);
  }

  /// Gives each point a squared distance that is on the same side of every threshold as that to its nearest player.
  void measure(const float* x, const float* y, std::size_t count, GroupDistances& squared) const {
    constexpr float kRounding = 0.01F;
    squared.fill(kNoPlayerNear);
    if (x_.empty()) return;
    const Box box = bounds_in_lanes(x, y, count);
    const float spread = length(box.size()) / 2 + kRounding;
    const float from_center = distance_to_nearest(box.center(), thresholds_.back() + spread);
    const auto threshold = std::ranges::lower_bound(thresholds_, from_center - spread);
    if (threshold == thresholds_.end()) return;
    if (*threshold > from_center + spread) return squared.fill(square(from_center));

    grid_.for_each_run(box.grown(std::min(from_center + spread, thresholds_.back() + kRounding)),
                       [&](PointGrid::Run run) {
                         for (const std::uint32_t player : grid_.order().subspan(run.begin, run.end - run.begin)) {
                           in_lanes(count, [&, at = Vec2{x_[player], y_[player]}](std::size_t i) {
                             squared[i] = lesser(squared[i], length_squared(Vec2{x[i], y[i]} - at));
                           });
                         }
                       });
  }

 private:
  /// May be `kUnlimited` if no player is within `limit`.
  [[nodiscard]] float distance_to_nearest(Vec2 point, float limit) const {
    float best = kUnlimited;
    grid_.search_outward(point, Box::around(point, limit), best, [&](PointGrid::Run run) {
      for (const std::uint32_t player : grid_.order().subspan(run.begin, run.end - run.begin))
        best = std::min(best, length_squared(Vec2{x_[player], y_[player]} - point));
      return best;
    });
    return std::sqrt(best);
  }

  std::span<const float> thresholds_;
  std::vector<float> x_, y_;
  PointGrid grid_;
};

/// A kind's distances, squared. `slow` is no greater than `sleep`.
struct Thresholds {
  float slow = kUnlimited;
  float sleep = kUnlimited;

  [[nodiscard]] Detail detail_at(float squared) const {
    return static_cast<Detail>(static_cast<int>(squared > slow) + static_cast<int>(squared > sleep));
  }
};

/// Long enough for the agent to steer at least once.
std::uint64_t wake_ticks(const Tables& tables, const Kind& kind) {
  return std::max<std::uint64_t>(ticks_in(kind.definition.wake_time_s, tables.tick_s()), kind.limits.ticks + 1);
}

/// For an agent that has been woken. Its time starts afresh for as long as it is on the way to a goal.
bool stays_awake(const Tables& tables, std::uint64_t tick, const Agents& agents, Row row, Components& components) {
  constexpr float kMinSpeed = 0.05F;  // m/s
  const Tag& tag = agents.tags[row];
  const Kind& kind = tables.kinds[tag.kind];
  Wakefulness& wakefulness = components.wakefulness[tag.slot];
  const std::optional<Vec2>& goal = components.goals[tag.slot];
  if (!wakefulness.by_touch && kind.programs[tag.state].goes_to_goal && goal &&
      length(agents.now.velocity(row)) > kMinSpeed && distance(agents.now.position(row), *goal) > kind.limits.radius) {
    wakefulness.until_tick = tick + wake_ticks(tables, kind);
  }
  return tick < wakefulness.until_tick;
}

bool touches_moving_obstacle(const Arena& arena, Vec2 position, float radius) {
  bool touches = false;
  arena.for_each_capsule(Box::around(position, radius), [&](const Capsule& capsule) {
    touches |= capsule.velocity != Vec2{} && clearance(capsule, position).distance < radius;
  });
  return touches;
}

void fall_asleep(Row row, Agents& agents, Components& components) {
  Tag& tag = agents.tags[row];
  agents.now.set_velocity(row, {});
  tag.set(Tag::Flag::kDrifting, false);
  components.motions[tag.slot].drift = {};
  components.motions[tag.slot].turn_rate = 0;
}

void keep_awake(const Tables& tables, std::uint64_t tick, bool by_touch, Tag& tag, SlotColumn<Wakefulness>& column) {
  const Kind& kind = tables.kinds[tag.kind];
  if (!kind.has_levels_of_detail()) return;
  column[tag.slot] = {tick + wake_ticks(tables, kind), by_touch};
  tag.set(Tag::Flag::kWoken, true);
  tag.set_detail(Detail::kFull);
}

}  // namespace

void choose_detail(const Tables& tables, const Execution& execution, std::uint64_t tick,
                   std::span<const Player> players, Agents& agents, Components& components) {
  if (tables.detail_distances.empty()) return;
  std::vector<Thresholds> thresholds(tables.kinds.size());
  std::ranges::transform(tables.kinds, thresholds.begin(), [](const Kind& kind) {
    return Thresholds{square(std::min(kind.slow_distance, kind.sleep_distance)), square(kind.sleep_distance)};
  });
  const auto set_detail = [&](Row row, Detail detail) {
    Tag& tag = agents.tags[row];
    if (tag.has(Tag::Flag::kWoken) && stays_awake(tables, tick, agents, row, components)) return;
    tag.set(Tag::Flag::kWoken, false);
    tag.set_detail(detail);
    if (detail == Detail::kAsleep) fall_asleep(row, agents, components);
  };

  const PlayerFinder finder(tables, players, agents);
  execution.for_each_range(agents.size(), [&](Row begin, Row end) {
    GroupDistances squared{};
    for (Row first = begin; first < end; first += kRowsInGroup) {
      const std::span<const Tag> tags = std::span(agents.tags).subspan(first, std::min<Row>(kRowsInGroup, end - first));
      finder.measure(&agents.now.x[first], &agents.now.y[first], tags.size(), squared);
      for (Row i = 0; i < tags.size(); ++i) {
        const Detail detail = thresholds[tags[i].kind].detail_at(squared[i]);
        if (detail != tags[i].detail() || tags[i].has(Tag::Flag::kWoken)) set_detail(first + i, detail);
      }
    }
  });
}

void wake(const Tables& tables, std::uint64_t tick, Tag& tag, Components& components) {
  keep_awake(tables, tick, false, tag, components.wakefulness);
}

void wake_touched(const WorldView& world, const PairsByJob& pairs, const Kinematics& next, std::span<Tag> tags,
                  SlotColumn<Wakefulness>& wakefulness) {
  constexpr float kTouching = 1.1F;  // as a share of two radii
  if (world.index.counts.asleep == 0) return;
  for (const std::vector<Pair>& some : pairs) {
    for (const auto [awake, other] : some) {
      if (!tags[other].has(Tag::Flag::kAsleep)) continue;
      if (tags[awake].has(Tag::Flag::kWoken) && wakefulness[tags[awake].slot].by_touch) continue;
      const float both = world.kind_of(awake).limits.radius + world.kind_of(other).limits.radius;
      if (distance(next.position(awake), next.position(other)) < kTouching * both)
        keep_awake(world.tables, world.tick, true, tags[other], wakefulness);
    }
  }
  for (Row row = 0; world.arena.fastest_obstacle() > 0 && row < tags.size(); ++row) {
    if (tags[row].has(Tag::Flag::kAsleep) && next.position(row) != world.agents.now.position(row) &&
        touches_moving_obstacle(world.arena, next.position(row), kTouching * world.kind_of(row).limits.radius))
      keep_awake(world.tables, world.tick, true, tags[row], wakefulness);
  }
}

}  // namespace drover
