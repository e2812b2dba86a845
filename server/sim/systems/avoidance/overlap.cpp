#include "server/sim/spatial/neighbor_sums.h"
#include "server/sim/systems/avoidance/avoidance.h"

namespace drover {
namespace {

/// As shares of the sum of two radii: the overlap that is left alone, and the overlap at which another round is run.
constexpr float kAllowedOverlap = 0.02F;
constexpr float kTooDeep = 0.05F;
constexpr int kMaxRounds = 40;

/// Returns the overlap that it found, as a share of the sum of the two radii.
float push_apart(const WorldView& world, const Crowd& crowd, Pair pair, SlotColumn<MotionState>& motions,
                 Kinematics& next) {
  const float both = crowd.radius[pair.first] + crowd.radius[pair.second];
  const Vec2 offset = next.position(pair.first) - next.position(pair.second);
  if (length_squared(offset) >= square(both * (1 - kAllowedOverlap))) return 0;

  const float overlap = both - length(offset);
  const Vec2 away =
      length_squared(offset) > square(kSamePoint)
          ? normalize(offset)
          : world.random(Random::Use::kParting, world.agents.tags[pair.first].id).direction(world.tick + pair.second);
  const auto push = [&](Row row, Vec2 move) {
    const Slide slide = world.arena.slide(next.position(row), crowd.radius[row], move);
    next.set_position(row, slide.position);
    if (slide.wrapped) ++motions[world.slot_of(row)].jumps;
  };
  // The heavier body gives way less, and a body without avoidance does not give way at all.
  const float lightness = crowd.bodies[pair.first].inverse_mass;
  const float share = lightness / (lightness + crowd.bodies[pair.second].inverse_mass);
  const Vec2 parting = away * (overlap - both * kAllowedOverlap / 2);
  push(pair.first, parting * share);
  if (share < 1) push(pair.second, parting * (share - 1));
  return overlap / both;
}

}  // namespace

/// This runs on one thread. Each push must see those before it for a jam to clear in a few rounds, and few pairs ever
/// overlap.
void resolve_overlaps(const WorldView& world, const Crowd& crowd, const PairsByJob& pairs,
                      SlotColumn<MotionState>& motions, Kinematics& next) {
  float deepest = 1;
  for (int round = 0; round < kMaxRounds && deepest > kTooDeep; ++round) {
    deepest = 0;
    for (const std::vector<Pair>& some : pairs) {
      for (const Pair pair : some) deepest = std::max(deepest, push_apart(world, crowd, pair, motions, next));
    }
  }
}

}  // namespace drover
