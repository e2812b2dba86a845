#include "server/sim/avoidance/avoidance.h"

#include "server/sim/avoidance/half_planes.h"
#include "server/sim/avoidance/orca.h"

namespace drover {
namespace {

/// An agent widens or narrows how far it looks, so as to see about this many.
constexpr float kUsualNeighbors = 9;
/// Below this share of its top speed, an agent is idle or stalled.
constexpr float kSlow = 0.2F;
/// Nothing is ever exactly head-on: a turn to the right, in radians, that an agent makes whenever it is hindered.
constexpr float kLeastBias = 0.03F;
/// What is added to that when it is wholly held up by cross-traffic. Much more, and it would orbit its goal.
constexpr float kMostBias = 0.8F;
/// It then also backs away from bodies within `kElbowReach` radii, at this share of its speed for each that touches.
constexpr float kElbowing = 0.7F;
constexpr float kElbowReach = 4;
constexpr float kMemorySeconds = 1;
/// The gap that it leaves in a queue, in radii, and the share of its speed at which it closes each radius more.
constexpr float kQueueGap = 0.4F;
constexpr float kQueueKeenness = 0.5F;
/// How long it presses against a settled crowd before it joins. The wait lets the crowd flow into a round heap.
constexpr float kPatienceSeconds = 1;

/// Chooses one agent's velocity.
class Avoider {
 public:
  Avoider(State& state, const Kind& kind, Row row, Neighborhood& near)
      : state_(state),
        crowd_(state.crowd),
        kind_(kind),
        limits_(kind.conducts[state.agents.tags[row].state].limits),
        row_(row),
        record_(state.agents.record(row)),
        position_(position_of(row)),
        velocity_{crowd_.vx[row], crowd_.vy[row]},
        intent_(crowd_.intents[row]),
        near_(near) {}

  /// The first half of its work, which needs nobody's intent.
  void look_round() {
    const float horizon_s = std::max(kind_.definition.avoidance_horizon_s, limits_.dt_s);
    const float least = touching_range();
    const float most = std::max(limits_.max_speed * horizon_s, least);
    const float range =
        record_.sight > 0 ? std::clamp(record_.sight, least, most) : std::min(least + 4 * limits_.radius, most);
    const std::size_t seen = survey(crowd_, state_.grid, row_, range, horizon_s, state_.execution.simd, near_);
    const float reach = range + 2 * limits_.radius;
    const float excess = std::min(static_cast<float>(seen) / kUsualNeighbors - 1, 2.F);
    record_.sight = std::max(reach * (1 - 0.2F * excess) - 2 * limits_.radius, least);
  }

  /// The second half. It tells `on_plane(normal, offset, row)` of each constraint.
  template <typename OnPlane>
  void choose(std::vector<Pair>& pairs, const OnPlane& on_plane) {
    HalfPlanes allowed(limits_.max_speed);
    add_walls(allowed, on_plane);
    for (std::size_t i = 0; i < near_.count; ++i) {
      // A hunter does not shy from its quarry. It is only stopped by it.
      if (record_.hunting == kNobody || state_.agents.tags[row_of(i)].id != record_.hunting) {
        allowed.add(normal_of(i), near_.offsets[i]);
        on_plane(normal_of(i), near_.offsets[i], row_of(i));
      }
      if (may_touch(i)) pairs.push_back({row_, row_of(i)});
    }

    // It turns toward the best velocity by its own force, and takes more than that only to keep clear.
    const Vec2 best = allowed.nearest(preferred());
    Vec2 chosen = state_.agents.next.velocity(row_);
    if (best != intent_.velocity) {
      const Vec2 own = velocity_ - record_.drift;
      chosen = truncate(own + truncate(best - own, limits_.max_acceleration * limits_.dt_s), limits_.max_speed);
    }
    state_.agents.next.set_velocity(row_, allowed.nearest(chosen));
  }

 private:
  [[nodiscard]] Row row_of(std::size_t i) const { return static_cast<Row>(near_.rows[i]); }
  [[nodiscard]] Vec2 position_of(Row row) const { return {crowd_.x[row], crowd_.y[row]}; }
  [[nodiscard]] Vec2 normal_of(std::size_t i) const { return {near_.normal_x[i], near_.normal_y[i]}; }

  /// How much two bodies can close in one tick, with room for being pushed.
  [[nodiscard]] float touching_range() const {
    return (limits_.max_speed + crowd_.fastest) * limits_.dt_s + limits_.radius / 2;
  }

  /// Each pair is listed by the smaller body, which has fewer neighbours and so surely sees the other.
  [[nodiscard]] bool may_touch(std::size_t i) const {
    const Row other = row_of(i);
    return near_.gaps[i] < touching_range() &&
           (crowd_.share[other] == 0 || std::pair(limits_.radius, row_) < std::pair(crowd_.radius[other], other));
  }

  template <typename OnPlane>
  void add_walls(HalfPlanes& allowed, const OnPlane& on_plane) const {
    const float seconds = std::max(limits_.dt_s, 0.05F);
    const Box reach = Box::around(position_, limits_.radius + limits_.max_speed * seconds);
    if (!state_.arena.has_walls() && Box{{}, state_.arena.size()}.grown(-reach.size().x).contains(position_)) return;
    std::size_t walls = 0;
    state_.arena.for_each_capsule(reach, [&](const Capsule& capsule) {
      const Clearance gap = clearance(capsule, position_);
      const float offset = (limits_.radius - Arena::kSkin - gap.distance) / seconds;
      // The end of a wall is left to the slide: a plane across it would bar the way past.
      const bool alongside = capsule.a == capsule.b || std::abs(dot(gap.normal, capsule.b - capsule.a)) < 1e-3F;
      if (alongside && offset > -limits_.max_speed && ++walls <= HalfPlanes::kMost - kMostAvoided) {
        allowed.add(gap.normal, std::min(offset, 0.F));
        on_plane(gap.normal, std::min(offset, 0.F), std::nullopt);
      }
    });
  }

  [[nodiscard]] bool shares_destination(Row other) const {
    return intent_.has_destination() &&
           length_squared(crowd_.intents[other].destination - intent_.destination) < square(limits_.radius);
  }

  /// Whether it is against a settled agent that is nearer to the same destination.
  [[nodiscard]] bool leans_on_settled(float left) const {
    for (std::size_t i = 0; i < near_.count; ++i) {
      const Row other = row_of(i);
      if (crowd_.settled[other] == 0 || near_.gaps[i] > (record_.settled ? 2 : 1) * limits_.radius ||
          !shares_destination(other))
        continue;
      if (distance(position_of(other), intent_.destination) < left - limits_.radius / 2 &&
          state_.arena.is_open(position_, position_of(other)))
        return true;
    }
    return false;
  }

  /// It settles at its destination, or once it has stalled for a while against those who have.
  void update_settled(float left) {
    const bool is_there = left < there();
    const bool leaning = !is_there && intent_.has_destination() && leans_on_settled(left);
    const bool stalled = dot(velocity_, intent_.velocity) < kSlow / 2 * length_squared(intent_.velocity);
    record_.waited_s = leaning && stalled ? record_.waited_s + limits_.dt_s : 0;
    record_.settled = is_there || (leaning && (record_.settled || record_.waited_s > kPatienceSeconds));
  }

  /// Within this of its destination it needs nobody's help to count as settled.
  [[nodiscard]] float there() const {
    const std::optional<Row> quarry = record_.hunting != kNobody ? state_.agents.find(record_.hunting) : std::nullopt;
    return intent_.stop_distance + (quarry ? 1.1F * (limits_.radius + crowd_.radius[*quarry]) : 1.5F * limits_.radius);
  }

  /// An idle agent steps out of the lane of a neighbour that is going somewhere else.
  [[nodiscard]] Vec2 sidestep() const {
    Vec2 step;
    for (std::size_t i = 0; i < near_.count; ++i) {
      const Row other = row_of(i);
      const Vec2 wish = crowd_.intents[other].velocity;
      if (near_.gaps[i] > 2 * limits_.radius || crowd_.settled[other] != 0 || crowd_.share[other] == 0 ||
          shares_destination(other))
        continue;
      const Vec2 lane = normalize(wish);
      const Vec2 offset = position_ - position_of(other);
      const float in_the_way = 1 - std::abs(cross(lane, offset)) / (1.1F * (limits_.radius + crowd_.radius[other]));
      if (dot(lane, offset) <= 0 || in_the_way <= 0) continue;
      const Vec2 aside = cross(lane, offset) > 0 ? right_of(lane) : -right_of(lane);
      step += (aside + lane / 2) * (length(wish) * std::min(2 * in_the_way, 1.F));
    }
    return step;
  }

  /// From 0 to 1: how far the agent is held up by others who are not going its way, or by those who are held up by
  /// such. Negative if nobody is in its way.
  [[nodiscard]] float opposition(Vec2 wanted) const {
    const Vec2 way = normalize(wanted);
    float in_the_way = 0;
    float against = 0;
    for (std::size_t i = 0; i < near_.count; ++i) {
      const float breach = near_.offsets[i] - dot(normal_of(i), wanted);
      if (breach <= 0) continue;
      const Vec2 theirs = crowd_.intents[row_of(i)].velocity;
      in_the_way += breach;
      if (!shares_destination(row_of(i)))
        against += breach * std::min(1 - dot(way, normalize(theirs)) + crowd_.opposed[row_of(i)], 1.F);
    }
    if (in_the_way == 0) return -1;
    const float held_up = std::clamp(1 - dot(velocity_, wanted) / length_squared(wanted), 0.F, 1.F);
    return held_up * against / in_the_way;
  }

  /// Away from the bodies that press on it; of about unit length when one touches.
  [[nodiscard]] Vec2 elbow_room() const {
    Vec2 away;
    const float room = kElbowReach * limits_.radius;
    for (std::size_t i = 0; i < near_.count; ++i) {
      if (near_.gaps[i] < room && crowd_.settled[row_of(i)] == 0)
        away += (position_ - position_of(row_of(i))) *
                ((1 - near_.gaps[i] / room) / (limits_.radius + crowd_.radius[row_of(i)]));
    }
    return away;
  }

  /// Leaves a gap behind each neighbour who is going the same way and is further along. Of any two, just one gives
  /// way, and the gaps leave it room to: otherwise a few bodies would wedge in an arch across a door.
  [[nodiscard]] Vec2 queue_up(Vec2 wanted) const {
    const Vec2 way = normalize(wanted);
    for (std::size_t i = 0; i < near_.count; ++i) {
      const Row other = row_of(i);
      if (near_.gaps[i] > 2 * limits_.radius || crowd_.share[other] == 0 || crowd_.settled[other] != 0) continue;
      const Vec2 theirs = normalize(crowd_.intents[other].velocity);
      const Vec2 toward = normalize(position_of(other) - position_);
      const bool same_way = shares_destination(other) || dot(way, theirs) > 0;
      if (!same_way || dot(toward, way + theirs) <= 0) continue;
      const float most = std::max(dot({crowd_.vx[other], crowd_.vy[other]}, toward), 0.F) +
                         (near_.gaps[i] / limits_.radius - kQueueGap) * kQueueKeenness * limits_.max_speed;
      wanted -= toward * std::max(dot(wanted, toward) - most, 0.F);
    }
    return truncate(wanted, limits_.max_speed);
  }

  /// Where there is no room to pass, one side must back out: the same side for a whole queue, as it goes by direction.
  [[nodiscard]] std::optional<Vec2> back_out(Vec2 wanted) const {
    constexpr float kDeadlocked = 0.5F;
    constexpr Vec2 kRightOfWay{0.8F, 0.6F};
    if (record_.opposed < kDeadlocked || !state_.arena.has_walls()) return std::nullopt;
    const Vec2 way = normalize(wanted);
    const auto is_hemmed_in = [&, aside = right_of(way) * (2 * limits_.radius)](Vec2 place) {
      return !state_.arena.is_open(place, place + aside, limits_.radius) &&
             !state_.arena.is_open(place, place - aside, limits_.radius);
    };
    for (std::size_t i = 0; i < near_.count; ++i) {
      const Row other = row_of(i);
      if (near_.gaps[i] > 3 * limits_.radius || dot(position_of(other) - position_, way) <= 0 ||
          crowd_.opposed[other] < kDeadlocked / 2 || crowd_.settled[other] != 0)
        continue;
      const Vec2 theirs = normalize(crowd_.intents[other].velocity);
      if (dot(way, theirs) < -0.5F && dot(theirs - way, kRightOfWay) > 0 &&
          (is_hemmed_in(position_) || is_hemmed_in(position_of(other)) ||
           is_hemmed_in(lerp(position_, position_of(other), 0.5F))))
        return normalize(right_of(way) - way * 2) * limits_.max_speed;
    }
    return std::nullopt;
  }

  Vec2 preferred() {
    const float left = intent_.has_destination() ? distance(position_, intent_.destination) : kUnlimited;
    update_settled(left);
    const Vec2 wanted = record_.settled && left >= there() ? Vec2{} : intent_.velocity;
    if (record_.settled || length_squared(wanted) <= square(kSlow * limits_.max_speed)) {
      if (const Vec2 step = sidestep(); step != Vec2{}) return truncate(step, limits_.max_speed / 2);
      return wanted;
    }
    // Keeping right forms lanes in opposing streams and turns a knot into a roundabout, and elbow room keeps it loose.
    const float opposed = opposition(wanted);
    record_.opposed += (std::max(opposed, 0.F) - record_.opposed) * std::min(limits_.dt_s / kMemorySeconds, 1.F);
    if (const std::optional<Vec2> retreat = back_out(wanted)) return *retreat;
    if (opposed < 0) return wanted;
    const float far = std::min(left / (8 * limits_.radius), 1.F);
    const Vec2 turned = rotate(wanted, direction_of((kLeastBias + kMostBias * record_.opposed) * far));
    return truncate(lerp(queue_up(turned), turned, record_.opposed) +
                        elbow_room() * (kElbowing * far * record_.opposed * limits_.max_speed),
                    limits_.max_speed);
  }

  State& state_;
  const Crowd& crowd_;
  const Kind& kind_;
  const Limits& limits_;
  Row row_;
  Record& record_;
  Vec2 position_;
  Vec2 velocity_;
  const Intent& intent_;
  Neighborhood& near_;
};

}  // namespace

void observe_crowd(State& state) {
  if (!state.has_avoidance()) return;
  const Agents& agents = state.agents;
  Crowd& crowd = state.crowd;
  for (std::vector<float>* column : {&crowd.x, &crowd.y, &crowd.vx, &crowd.vy, &crowd.radius, &crowd.share})
    column->resize(agents.size() + kMostAvoided);
  std::ranges::copy(agents.now.x, crowd.x.begin());
  std::ranges::copy(agents.now.y, crowd.y.begin());
  std::ranges::copy(agents.now.vx, crowd.vx.begin());
  std::ranges::copy(agents.now.vy, crowd.vy.begin());
  crowd.intents.resize(agents.size());
  crowd.settled.resize(agents.size());
  crowd.opposed.resize(agents.size());
  float widest = 0;
  float fastest_squared = 0;
  for (Row row = 0; row < agents.size(); ++row) {
    const KindDefinition& kind = state.kinds[agents.tags[row].kind].definition;
    crowd.radius[row] = kind.radius;
    crowd.share[row] = kind.avoidance ? 0.5F : 0;
    crowd.intents[row] = {agents.now.velocity(row)};
    crowd.settled[row] = kind.avoidance && agents.record(row).settled ? 1 : 0;
    crowd.opposed[row] = kind.avoidance ? agents.record(row).opposed : 0;
    widest = std::max(widest, kind.radius);
    fastest_squared = std::max(fastest_squared, length_squared(agents.now.velocity(row)));
  }
  crowd.widest = widest;
  crowd.fastest = std::sqrt(fastest_squared);
}

void avoid_collisions(State& state) {
  if (!state.has_avoidance()) return;
  state.crowd.pairs.resize(state.jobs.size());
  state.execution.for_each(state.jobs.size(), [&](std::size_t index) {
    const Job& job = state.jobs[index];
    const Kind& kind = state.kinds[job.kind];
    std::vector<Pair>& pairs = state.crowd.pairs[index];
    pairs.clear();
    if (!kind.definition.avoidance) return;
    Neighborhood near;
    for (const Row row : job.rows) {
      Avoider avoider(state, kind, row, near);
      avoider.look_round();
      avoider.choose(pairs, [](Vec2 /*normal*/, float /*offset*/, std::optional<Row> /*other*/) {});
    }
  });
}

std::vector<Constraint> avoid_alone(State& state, Row row, const std::function<void(Row)>& steer_other) {
  Neighborhood near;
  Avoider avoider(state, state.kind_of(row), row, near);
  avoider.look_round();
  for (const std::int32_t other : std::span(near.rows).first(near.count)) steer_other(static_cast<Row>(other));
  std::vector<Pair> pairs;
  std::vector<Constraint> constraints;
  avoider.choose(pairs, [&](Vec2 normal, float offset, std::optional<Row> other) {
    if (offset > -state.conduct_of(row).limits.max_speed)
      constraints.push_back({normal, offset, other ? state.agents.tags[*other].id : kNobody});
  });
  return constraints;
}

}  // namespace drover
