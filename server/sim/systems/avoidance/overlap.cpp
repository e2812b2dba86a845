#include "server/sim/systems/avoidance/avoidance.h"

namespace drover {
namespace {

/// As shares of the sum of two radii: the overlap that is let be, and the overlap at which another round is run.
constexpr float kLetBe = 0.02F;
constexpr float kTooDeep = 0.05F;
constexpr int kMaxRounds = 40;

/// Returns the overlap that it found, as a share.
float push_apart(State& state, Pair pair) {
  Kinematics& next = state.agents.next;
  const Crowd& crowd = state.crowd;
  const float both = crowd.radius[pair.first] + crowd.radius[pair.second];
  const Vec2 offset = next.position(pair.first) - next.position(pair.second);
  if (length_squared(offset) >= square(both * (1 - kLetBe))) return 0;

  const float overlap = both - length(offset);
  const Vec2 away =
      length_squared(offset) > square(kSamePoint)
          ? normalize(offset)
          : state.random(Random::Use::kParting, state.agents.tags[pair.first].id).direction(state.tick + pair.second);
  const auto push = [&](Row row, Vec2 move) {
    const Slide slide = state.arena.slide(next.position(row), crowd.radius[row], move);
    next.set_position(row, slide.position);
    if (slide.wrapped) ++state.agents.record(row).jumps;
  };
  // The heavier gives less, and one that does not avoid gives nothing.
  const auto mass_of = [&](Row row) { return state.kinds[state.agents.tags[row].kind].definition.mass; };
  const float share =
      crowd.bodies[pair.second].share == 0 ? 1 : mass_of(pair.second) / (mass_of(pair.first) + mass_of(pair.second));
  const Vec2 parting = away * (overlap - both * kLetBe / 2);
  push(pair.first, parting * share);
  if (share < 1) push(pair.second, parting * (share - 1));
  return overlap / both;
}

}  // namespace

/// On one thread: each push must see those before it for a jam to clear in a few rounds, and few pairs ever overlap.
void separate_bodies(State& state) {
  if (!state.has_avoidance()) return;
  float deepest = 1;
  for (int round = 0; round < kMaxRounds && deepest > kTooDeep; ++round) {
    deepest = 0;
    for (const std::vector<Pair>& pairs : state.crowd.pairs) {
      for (const Pair pair : pairs) deepest = std::max(deepest, push_apart(state, pair));
    }
  }
  state.longest_step += 2 * state.crowd.widest;
}

}  // namespace drover
