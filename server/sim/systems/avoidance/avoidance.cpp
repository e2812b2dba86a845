#include "server/sim/systems/avoidance/avoidance.h"

#include <bit>
#include <utility>

#include "server/sim/systems/avoidance/avoidance_batch.h"

namespace drover {
namespace {

/// An agent widens or narrows how far it looks, so as to see about this many.
constexpr float kUsualNeighbors = 9;
/// How long it presses against a settled crowd before it joins. The wait lets the crowd flow into a round heap.
constexpr float kPatienceSeconds = 1;

/// Chooses the velocities of one conduct's agents, a squad at a time. What needs the world is done here, lane by lane,
/// and the arithmetic in the kernels.
class Avoider {
 public:
  Avoider(State& state, const Kind& kind, StateId conduct)
      : state_(state),
        crowd_(state.crowd),
        limits_(kind.conducts[conduct].limits),
        kernels_(squad_kernels(state.execution.simd)) {
    squad_.limits = limits_;
    squad_.touching_range = (limits_.max_speed + crowd_.fastest) * limits_.dt_s + limits_.radius / 2;
    squad_.horizon_s = std::max(kind.definition.avoidance_horizon_s, limits_.dt_s);
  }

  /// The first half of its work, which needs nobody's intent.
  void look_round(std::span<const Row> rows) {
    const float least = squad_.touching_range;
    const float most = std::max(limits_.max_speed * squad_.horizon_s, least);
    size_ = rows.size();
    for (std::size_t i = 0; i < size_; ++i) {
      records_[i] = &state_.agents.record(rows[i]);
      const float sight = records_[i]->sight;
      searches_[i].self = rows[i];
      searches_[i].range = lesser(greater(sight > 0 ? sight : least + 4 * limits_.radius, least), most);
    }
    search_neighbors(crowd_, state_.grid, state_.execution.simd, std::span(searches_).first(size_));
    for (std::size_t i = 0; i < size_; ++i) {
      const float excess = lesser(static_cast<float>(searches_[i].in_range) / kUsualNeighbors - 1, 2);
      const float reach = searches_[i].range + 2 * limits_.radius;
      records_[i]->sight = greater(reach * (1 - 0.2F * excess) - 2 * limits_.radius, least);
    }
  }

  [[nodiscard]] std::span<const Row> neighbors_of(std::size_t i) const { return searches_[i].found(); }

  /// The second half, in two steps.
  void size_up() {
    squad_.wall_count = squad_.rank_count = 0;
    squad_.neighbor_count.fill(0);
    for (std::size_t i = 0; i < size_; ++i) enlist(i);
    for (std::size_t i = 0; i < size_; ++i) add_walls(i);
    kernels_.size_up_neighbors(squad_);
  }

  void choose(std::vector<Pair>& pairs) {
    for (std::size_t i = 0; i < size_; ++i) list_pairs(i, pairs);
    for (std::size_t i = 0; i < size_; ++i) settle(i);
    kernels_.mind_manners(squad_);
    for (std::size_t i = 0; i < size_; ++i) {
      records_[i]->opposed = squad_.own.opposed[i];
      if (const std::optional<Vec2> retreat = back_out(i)) squad_.wanted.set(i, *retreat);
    }
    kernels_.keep_clear(squad_);
    for (std::size_t i = 0; i < size_; ++i) state_.agents.next.set_velocity(searches_[i].self, squad_.chosen[i]);
  }

  /// Those that some velocity could break.
  [[nodiscard]] std::vector<Constraint> constraints_of(std::size_t i) const {
    std::vector<Constraint> constraints;
    for (std::size_t k = 0; k < squad_.wall_count + neighbors_of(i).size(); ++k) {
      const HalfPlane& plane = squad_.planes[k];
      const AgentId other = k < squad_.wall_count ? kNoAgent : crowd_.bodies[neighbors_of(i)[k - squad_.wall_count]].id;
      if (plane.offset[i] > -limits_.max_speed) constraints.push_back({plane.normal[i], plane.offset[i], other});
    }
    return constraints;
  }

 private:
  [[nodiscard]] const Presence& body_of(std::size_t i) const { return crowd_.bodies[searches_[i].self]; }

  void enlist(std::size_t i) {
    const std::span<const Row> rows = neighbors_of(i);
    squad_.own.set(i, body_of(i));
    squad_.drift.set(i, records_[i]->drift);
    squad_.chosen.set(i, state_.agents.next.velocity(searches_[i].self));
    squad_.neighbor_count[i] = static_cast<float>(rows.size());
    squad_.rank_count = std::max(squad_.rank_count, rows.size());
    squad_.quarry[i] = -1;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const Presence& other = crowd_.bodies[rows[k]];
      squad_.ranks[k].set(i, other);
      if (other.id == records_[i]->hunting) squad_.quarry[i] = static_cast<float>(k);
    }
  }

  void add_walls(std::size_t i) {
    const Vec2 position = body_of(i).position;
    const float seconds = std::max(limits_.dt_s, 0.05F);
    const Box reach = Box::around(position, limits_.radius + limits_.max_speed * seconds);
    if (!state_.arena.has_walls() && Box{{}, state_.arena.size()}.grown(-reach.size().x).contains(position)) return;
    std::size_t walls = 0;
    state_.arena.for_each_capsule(reach, [&](const Capsule& capsule) {
      const Clearance gap = clearance(capsule, position);
      const float offset = (limits_.radius - Arena::kSkin - gap.distance) / seconds;
      // The end of a wall is left to the slide: a plane across it would bar the way past.
      const bool alongside = capsule.a == capsule.b || std::abs(dot(gap.normal, capsule.b - capsule.a)) < 1e-3F;
      if (!alongside || offset <= -limits_.max_speed || walls == Squad::kMaxWalls) return;
      if (walls == squad_.wall_count) squad_.planes[squad_.wall_count++] = HalfPlane::none();
      HalfPlane& plane = squad_.planes[walls++];
      plane.normal.set(i, gap.normal);
      plane.offset[i] = std::min(offset, 0.F);
    });
  }

  /// Each pair is listed by the smaller body, which has fewer neighbours and so surely sees the other.
  void list_pairs(std::size_t i, std::vector<Pair>& pairs) const {
    const Row row = searches_[i].self;
    for (std::uint32_t ranks = squad_.may_touch[i]; ranks != 0; ranks &= ranks - 1) {
      const Row other = searches_[i].rows[std::countr_zero(ranks)];
      const Presence& body = crowd_.bodies[other];
      if (body.share == 0 || std::pair(limits_.radius, row) < std::pair(body.radius, other))
        pairs.push_back({row, other});
    }
  }

  /// Whether it is against a settled agent that is nearer to the same destination.
  [[nodiscard]] bool leans_on_settled(std::size_t i, float left) const {
    const float reach = (records_[i]->settled ? 2.F : 1.F) * limits_.radius;
    const Presence& body = body_of(i);
    return squad_.least_gap_to_settled[i] <= reach &&
           std::ranges::any_of(squad_.neighbors(), [&](const Neighbors& other) {
             return other.gap[i] <= reach && other.settled[i] * other.shares_destination[i] > 0 &&
                    distance(other.position[i], body.intent.destination) < left - limits_.radius / 2 &&
                    state_.arena.is_open(body.position, other.position[i]);
           });
  }

  /// It settles at its destination, or once it has stalled for a while against those who have.
  void settle(std::size_t i) {
    Record& record = *records_[i];
    const Presence& body = body_of(i);
    const Intent& intent = body.intent;
    const float left = distance(body.position, intent.destination);
    const bool is_there = left < intent.stop_distance + near_enough(record.hunting);
    const bool leaning = !is_there && leans_on_settled(i, left);
    const bool stalled = leaning && dot(body.velocity, intent.velocity) < kSlow / 2 * length_squared(intent.velocity);
    record.waited_s = stalled ? record.waited_s + limits_.dt_s : 0;
    record.settled = is_there || (leaning && (record.settled || record.waited_s > kPatienceSeconds));
    squad_.own.settled[i] = record.settled ? 1 : 0;
    squad_.left[i] = left;
    squad_.wanted.set(i, record.settled && !is_there ? Vec2{} : intent.velocity);
  }

  /// Within this of its destination it needs nobody's help to count as settled.
  float near_enough(AgentId hunting) {
    // Agents that are side by side mostly hunt the same quarry.
    if (std::exchange(last_quarry_, hunting) != hunting) {
      const std::optional<Row> quarry = state_.agents.find(hunting);
      near_enough_ = quarry ? 1.1F * (limits_.radius + crowd_.radius[*quarry]) : 1.5F * limits_.radius;
    }
    return near_enough_;
  }

  /// Where there is no room to pass, one side must back out: the same side for a whole queue, as it goes by direction.
  [[nodiscard]] std::optional<Vec2> back_out(std::size_t i) const {
    constexpr float kDeadlocked = 0.5F;
    constexpr Vec2 kRightOfWay{0.8F, 0.6F};
    const Presence& body = body_of(i);
    if (!state_.arena.has_walls() || records_[i]->opposed < kDeadlocked || records_[i]->settled ||
        length_squared(body.intent.velocity) <= square(kSlow * limits_.max_speed))
      return std::nullopt;
    const Vec2 way = normalize(body.intent.velocity);
    const auto is_hemmed_in = [&, aside = right_of(way) * (2 * limits_.radius)](Vec2 place) {
      return !state_.arena.is_open(place, place + aside, limits_.radius) &&
             !state_.arena.is_open(place, place - aside, limits_.radius);
    };
    for (const Neighbors& other : squad_.neighbors()) {
      if (other.gap[i] > 3 * limits_.radius || dot(other.toward[i], way) <= 0 || other.opposed[i] < kDeadlocked / 2 ||
          other.settled[i] > 0)
        continue;
      if (dot(way, other.way[i]) < -0.5F && dot(other.way[i] - way, kRightOfWay) > 0 &&
          (is_hemmed_in(body.position) || is_hemmed_in(other.position[i]) ||
           is_hemmed_in(lerp(body.position, other.position[i], 0.5F))))
        return normalize(right_of(way) - way * 2) * limits_.max_speed;
    }
    return std::nullopt;
  }

  Squad squad_;
  State& state_;
  const Crowd& crowd_;
  Limits limits_;
  SquadKernels kernels_;
  std::size_t size_ = 0;
  std::array<Search, kMaxLanes> searches_;
  std::array<Record*, kMaxLanes> records_{};
  AgentId last_quarry_ = kNoAgent;
  float near_enough_ = 1.5F * limits_.radius;
};

}  // namespace

void observe_crowd(State& state) {
  if (!state.has_avoidance()) return;
  const Agents& agents = state.agents;
  Crowd& crowd = state.crowd;
  for (std::vector<float>* column : {&crowd.x, &crowd.y, &crowd.radius}) column->resize(agents.size() + kMaxLanes);
  std::ranges::copy(agents.now.x, crowd.x.begin());
  std::ranges::copy(agents.now.y, crowd.y.begin());
  crowd.bodies.resize(agents.size());
  state.execution.for_each_range(agents.size(), [&](Row begin, Row end) {
    for (Row row = begin; row < end; ++row) {
      const KindDefinition& kind = state.kind_of(row).definition;
      const Record& record = agents.record(row);
      crowd.radius[row] = kind.radius;
      crowd.bodies[row] = {.position = agents.now.position(row),
                           .velocity = agents.now.velocity(row),
                           .intent = {agents.now.velocity(row)},
                           .radius = kind.radius,
                           .share = kind.avoidance ? 0.5F : 0,
                           .opposed = kind.avoidance ? record.opposed : 0,
                           .settled = kind.avoidance && record.settled ? 1.F : 0.F,
                           .id = agents.tags[row].id};
    }
  });
  float widest = 0;
  float fastest_squared = 0;
  for (Row row = 0; row < agents.size(); ++row) {
    widest = greater(widest, crowd.radius[row]);
    fastest_squared = greater(fastest_squared, length_squared(agents.now.velocity(row)));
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
    Avoider avoider(state, kind, job.state);
    for (std::size_t first = 0; first < job.rows.size(); first += kMaxLanes) {
      avoider.look_round(job.rows.subspan(first, std::min(kMaxLanes, job.rows.size() - first)));
      avoider.size_up();
      avoider.choose(pairs);
    }
  });
}

std::vector<Constraint> avoid_alone(State& state, Row row, const std::function<void(Row)>& steer_other) {
  Avoider avoider(state, state.kind_of(row), state.agents.tags[row].state);
  avoider.look_round({&row, 1});
  for (const Row other : avoider.neighbors_of(0)) steer_other(other);
  avoider.size_up();
  std::vector<Constraint> constraints = avoider.constraints_of(0);
  std::vector<Pair> pairs;
  avoider.choose(pairs);
  return constraints;
}

}  // namespace drover
