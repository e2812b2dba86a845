#include "server/sim/systems/players.h"

#include "common/geometry/walk.h"

namespace drover {
namespace {

/// The allowance holds this much running, so that bunched packets are not punished and a fast clock gains nothing.
constexpr float kAllowanceSeconds = 0.25F;
/// Velocity is the mean over this long: a whole number of inputs at 10, 20, 30 and 60 a second, so it holds steady.
constexpr float kVelocitySeconds = 0.2F;

const Limits& limits_of_players(const State& state) { return state.kinds[kPlayerKind].limits; }

/// A gap between inputs is seen in whole ticks, so it can seem one tick longer than it was.
float full_allowance(const Limits& limits) { return limits.max_speed * (kAllowanceSeconds + limits.dt_s); }

auto find_player(State& state, AgentId id) { return std::ranges::lower_bound(state.players, id, {}, &Player::id); }

Vec2 derive_velocity(Player& player, const Limits& limits, std::uint64_t tick) {
  player.recent[tick % player.recent.size()] = player.moved;
  Vec2 total;
  for (const Vec2 move : player.recent) total += move;
  return truncate(total / (static_cast<float>(player.recent.size()) * limits.dt_s), limits.max_speed);
}

void find_contacts_of(State& state, Player& player, float widest, std::vector<AgentId>& touching) {
  const Agents& agents = state.agents;
  const Vec2 end = agents.next.position(agents.row_of(player.slot));
  const float radius = limits_of_players(state).radius;
  const Box reach = Box::spanning(end - player.moved, end).grown(radius + widest + state.longest_step);
  touching.clear();
  state.grid.for_each_run(reach, [&](PointGrid::Run run) {
    for (Row row = run.begin; row < run.end; ++row) {
      const Tag& tag = agents.tags[row];
      if (tag.kind == kPlayerKind || !reach.contains(agents.now.position(row))) continue;
      const Vec2 position = agents.next.position(row);
      const Vec2 after = position - end;
      const Vec2 before = after - state.arena.offset(agents.now.position(row), position) + player.moved;
      // One that avoids is held at the very edge, and would otherwise catch anew each time that it was jostled.
      const Kind& kind = state.kinds[tag.kind];
      const bool was_touching = std::ranges::binary_search(player.touching, tag.id);
      const float touch_squared =
          square((radius + kind.limits.radius) * (was_touching && kind.definition.avoidance ? 1.25F : 1));
      if (length_squared(nearest_on_segment(before, after, {})) >= touch_squared) continue;
      if (!state.arena.is_open(end, position)) continue;
      if (length_squared(after) < touch_squared) touching.push_back(tag.id);
      if (state.has_minds) state.mind(row).touched = state.tick;
      if (!was_touching) state.events.emplace_back(Contact{player.id, tag.id, tag.kind, position});
    }
  });
  std::ranges::sort(touching);
  player.touching = touching;
}

}  // namespace

void add_player(State& state, Row row) {
  const Limits& limits = limits_of_players(state);
  const Tag& tag = state.agents.tags[row];
  const auto ticks = static_cast<std::size_t>(std::max(std::round(kVelocitySeconds / limits.dt_s), 1.F));
  state.players.push_back(
      {.id = tag.id, .slot = tag.slot, .allowance = full_allowance(limits), .recent = std::vector<Vec2>(ticks)});
}

void remove_player(State& state, AgentId id) { state.players.erase(find_player(state, id)); }

void move_player(State& state, Row row, Vec2 wanted) {
  Agents& agents = state.agents;
  Player& player = *find_player(state, agents.tags[row].id);
  const Vec2 from = agents.now.position(row);
  const Walk walk = walk_toward(state.arena, from, limits_of_players(state).radius, wanted, player.allowance);
  player.allowance = std::max(player.allowance - walk.spent, 0.F);
  player.moved += state.arena.offset(from, walk.position);
  agents.now.set_position(row, walk.position);
  if (walk.wrapped) ++agents.record(row).jumps;
}

void update_players(State& state) {
  Agents& agents = state.agents;
  const Limits& limits = limits_of_players(state);
  for (Player& player : state.players) {
    const Row row = agents.row_of(player.slot);
    const Vec2 velocity = derive_velocity(player, limits, state.tick);
    const Slide pushed = state.arena.slide(agents.now.position(row), limits.radius, {});
    if (pushed.wrapped) ++agents.record(row).jumps;
    agents.next.set_position(row, pushed.position);
    agents.next.set_velocity(row, velocity);
    agents.next.set_heading(row, normalize(velocity, agents.now.heading(row)));
    player.allowance = std::min(player.allowance + limits.max_speed * limits.dt_s, full_allowance(limits));
  }
}

void find_contacts(State& state) {
  float widest = 0;
  for (const Kind& kind : state.kinds) widest = std::max(widest, kind.rows.empty() ? 0 : kind.limits.radius);
  thread_local std::vector<AgentId> touching;
  for (Player& player : state.players) {
    find_contacts_of(state, player, widest, touching);
    player.moved = {};
  }
}

}  // namespace drover
