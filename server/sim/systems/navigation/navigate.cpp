#include "server/sim/systems/navigation/navigate.h"

#include "server/sim/spatial/targets.h"
#include "server/sim/systems/steering/basic.h"

namespace drover {
namespace {

using Plan = Navigator::Plan;
using Told = Navigator::Told;

/// An agent looks along its way this often, and whenever it comes to its waypoint.
constexpr float kLookSeconds = 0.25F;
/// In nodes. A crowd's cost is only in the field, so then it keeps closer to what the field says.
constexpr std::size_t kLongestLook = 32;
constexpr std::size_t kLookInACrowd = 8;
/// An agent that has a way does not keep looking for a destination further off than this, in metres.
constexpr float kFarthestGlance = 60;

class Pilot {
 public:
  Pilot(const State& state, Row row, const Self& self, const Navigate& rule, Navigator& navigator)
      : state_(state),
        grid_(state.planner.grid_of(state.agents.tags[row].kind)),
        self_(self),
        rule_(rule),
        navigator_(navigator) {}

  void look() {
    Navigator& navigator = navigator_;
    navigator.has_waypoint = navigator.at_end = false;
    navigator.direct = can_go_straight();
    if (navigator.direct) {
      navigator.cut_off = false;
      navigator.route.clear();
      if (navigator.plan != Plan::kField) navigator.plan = Plan::kNone;
    } else if (navigator.plan == Plan::kNone) {
      navigator.plan = Plan::kAsking;
    } else if (navigator.plan == Plan::kField) {
      look_along_field();
    } else if (!navigator.route.empty()) {
      look_along_route();
    }
  }

 private:
  [[nodiscard]] bool sees(Vec2 point) const {
    return state_.arena.is_open(self_.position, point, self_.limits.radius, false);
  }

  /// A destination that is nearer to a wall than the agent's radius counts as seen if the agent can get beside it.
  [[nodiscard]] bool can_go_straight() const {
    const Vec2 destination = navigator_.destination;
    const float metres = distance(self_.position, destination);
    // The way to a place beyond the grid ends at the grid's edge, so that place must be looked for at any distance.
    const bool on_grid = grid_.covers(destination);
    if (on_grid && metres > kFarthestGlance && navigator_.plan != Plan::kNone) return false;
    if (on_grid && metres > kLookInACrowd * grid_.layout().spacing && rule_.crowd_cost > 0) return false;
    const float least = metres * static_cast<float>(grid_.cheapest()) / TileMap::kOrdinary;
    if (metres > 2 * grid_.layout().spacing && grid_.terrain_cost(self_.position, destination) > 1.01F * least)
      return false;
    const float short_by = std::min(metres, self_.limits.radius + grid_.layout().spacing / 2);
    const Vec2 beside = destination - normalize(destination - self_.position) * short_by;
    return sees(beside) && state_.arena.is_open(beside, destination, 0, false);
  }

  /// Takes as its waypoint the furthest of `ahead` that it can see and that is no dearer to go straight to, trying
  /// fewer and fewer. Returns its index.
  std::optional<std::size_t> aim_along(std::span<const Node> ahead) {
    for (std::size_t count = ahead.size(); count > 0; count = count * 2 / 3) {
      const Vec2 point = grid_.position(ahead[count - 1]);
      if (count > 2 && grid_.has_terrain() &&
          grid_.terrain_cost(self_.position, point) > 1.02F * cost_along(ahead.first(count)))
        continue;
      // The next few nodes need be only roughly in line. The walls then funnel a body into a door that just fits it.
      const bool close = distance(self_.position, point) < 2.5F * grid_.layout().spacing;
      if (!state_.arena.is_open(self_.position, point, self_.limits.radius * (close ? 0.5F : 1), false)) continue;
      navigator_.waypoint = point;
      navigator_.has_waypoint = true;
      return count - 1;
    }
    return std::nullopt;
  }

  [[nodiscard]] float cost_along(std::span<const Node> nodes) const {
    float total = grid_.terrain_cost(self_.position, grid_.position(nodes.front()));
    for (std::size_t i = 1; i < nodes.size(); ++i) {
      total += distance(grid_.position(nodes[i - 1]), grid_.position(nodes[i])) *
               static_cast<float>(grid_.cost(nodes[i - 1]) + grid_.cost(nodes[i])) / (2 * TileMap::kOrdinary);
    }
    return total;
  }

  void look_along_field() {
    const FlowField* field = state_.planner.field(navigator_.field);
    const std::optional<Node> foothold = field != nullptr ? grid_.foothold(state_.arena, self_.position) : std::nullopt;
    if (!foothold || field == nullptr) return;
    Flow flow = field->get(*foothold);
    navigator_.off_field = !flow.is_known();
    if (navigator_.off_field) return;
    navigator_.cut_off = flow.is_cut_off();

    std::array<Node, kLongestLook> ahead{*foothold};
    std::size_t count = 1;
    for (const std::size_t most = rule_.crowd_cost > 0 ? kLookInACrowd : kLongestLook; count < most && !flow.is_end();
         ++count) {
      ahead[count] = grid_.step(ahead[count - 1], flow.direction());
      flow = field->get(ahead[count]);
    }
    const std::optional<std::size_t> index = aim_along(std::span(ahead).first(count));
    navigator_.at_end = flow.is_end() && index == count - 1;
    if (index) return;
    // It is so close to a corner that its body cannot go straight even to the nearest node. It will slide there.
    navigator_.waypoint = grid_.position(*foothold);
    navigator_.has_waypoint = true;
  }

  void look_along_route() {
    const std::span<const Node> route = navigator_.route;
    std::uint32_t& progress = navigator_.progress;
    std::optional<std::size_t> index =
        aim_along(route.subspan(progress, std::min(kLongestLook, route.size() - progress)));
    // It may have been pushed out of sight of its waypoint, and still see the way that leads there.
    while (!index && progress > 0) {
      const std::uint32_t back = std::min<std::uint32_t>(progress, kLongestLook);
      progress -= back;
      index = aim_along(route.subspan(progress, back));
    }
    if (!index && state_.arena.is_open(self_.position, grid_.position(route[0]), 0, false)) {
      index = 0;
      navigator_.waypoint = grid_.position(route[0]);
      navigator_.has_waypoint = true;
    }
    if (!index) {
      navigator_.route.clear();
      if (navigator_.plan == Plan::kRoute) navigator_.plan = Plan::kAsking;
      return;
    }
    progress += static_cast<std::uint32_t>(*index);
    navigator_.at_end = progress + 1 == route.size();
  }

  const State& state_;
  const NavGrid& grid_;
  const Self& self_;
  const Navigate& rule_;
  Navigator& navigator_;
};

/// Only a field toward a quarry follows it. Any other plan is for one place, and is dropped when the destination has
/// moved well away from that.
void follow_destination(Navigator& navigator, const Self& self, const Body& target) {
  const bool for_one_place = navigator.plan == Plan::kRoute || navigator.plan == Plan::kQueued ||
                             (navigator.plan == Plan::kField && target.id == kNoAgent);
  const bool moved = distance(navigator.destination, target.position) >=
                     std::max(0.2F * distance(self.position, target.position), self.limits.radius);
  if ((for_one_place && !moved) || navigator.plan == Plan::kQueued) return;
  if (for_one_place) navigator.plan = Plan::kAsking;
  if (moved && target.id == kNoAgent) navigator.direct = navigator.looked = false;
  navigator.destination = target.position;
}

void tell(Navigator& navigator, const Self& self, bool arrived, bool left, std::vector<Event>& events) {
  if (arrived && navigator.told != Told::kArrived) {
    navigator.told = Told::kArrived;
    events.emplace_back(Arrived{self.id, self.position});
  } else if (!arrived && navigator.cut_off && navigator.told != Told::kUnreachable) {
    navigator.told = Told::kUnreachable;
    events.emplace_back(Unreachable{self.id, navigator.destination});
  } else if (left && !navigator.cut_off) {
    navigator.told = Told::kNothing;
  }
}

void look_if_due(State& state, Row row, const Self& self, const Navigate& rule) {
  Navigator& navigator = state.navigator(row);
  const Limits& limits = self.limits;
  const auto period = static_cast<std::uint64_t>(kLookSeconds / limits.dt_s) + 1;
  const bool waiting = (navigator.plan == Plan::kQueued && navigator.route.empty()) ||
                       (navigator.plan == Plan::kField && state.planner.field(navigator.field) == nullptr);
  const float turning_distance = std::max(limits.radius / 2, 2 * length(self.velocity) * limits.dt_s);
  const bool at_waypoint =
      navigator.has_waypoint && !navigator.at_end && distance(self.position, navigator.waypoint) < turning_distance;
  const bool just_told = !navigator.direct && !navigator.has_waypoint && !waiting && !navigator.looked;
  if ((state.tick + self.id) % period == 0 || at_waypoint || just_told) {
    const bool was_cut_off = navigator.cut_off;
    Pilot(state, row, self, rule, navigator).look();
    if (was_cut_off && !navigator.cut_off) state.agents.record(row).settled = false;  // that was short of its target
    navigator.looked = (navigator.plan != Plan::kAsking && !waiting) || navigator.has_waypoint;
  }
}

/// A waypoint that is near is round a corner, so it slows for it.
Steering head_for(const Self& self, Vec2 waypoint) {
  const Limits& limits = self.limits;
  constexpr float kCornerPace = 0.4F;
  const Vec2 offset = waypoint - self.position;
  const float corner_speed =
      std::min(kCornerPace * limits.max_speed, std::sqrt(limits.max_acceleration * limits.radius));
  const float speed = std::min(
      {limits.max_speed, length({corner_speed, approach_speed(limits, length(offset))}), length(offset) / limits.dt_s});
  return Steering::settling(normalize(offset) * speed, speed);
}

}  // namespace

Steering navigate(State& state, Row row, const Self& self, const std::optional<Body>& target, const Navigate& rule,
                  std::vector<Event>& events) {
  Navigator& navigator = state.navigator(row);
  if (!target) {
    navigator = {};
    return {};
  }
  const Limits& limits = self.limits;
  const std::optional<Row> attended = attended_as(state, row, rule.target);
  const bool is_attended = attended && state.agents.tags[*attended].id == target->id;
  if (const AgentId id = is_attended ? target->id : kNoAgent; id != navigator.attended) navigator = {.attended = id};
  follow_destination(navigator, self, *target);
  look_if_due(state, row, self, rule);

  const Kind& quarry = is_attended ? state.kind_of(*attended) : state.kinds[rule.target.kind.index];
  const float reach = rule.stop_distance + limits.radius + (target->id != kNoAgent ? quarry.limits.radius : 0);
  const float left = distance(self.position, target->position) - reach;
  const bool settled = state.agents.record(row).settled;
  tell(navigator, self, (navigator.direct && left < 0.1F * limits.radius) || (settled && !navigator.cut_off),
       left > 2 * limits.radius && !settled, events);

  if (navigator.direct) return arrive(self, target->position, rule.stop_distance);
  if (!navigator.has_waypoint) return Steering::settling({});  // it waits for the planner
  if (navigator.at_end && navigator.cut_off) return arrive(self, navigator.waypoint);

  Steering steering = head_for(self, navigator.waypoint);
  steering.destination = target->position;
  steering.stop_distance = rule.stop_distance;
  return steering;
}

}  // namespace drover
