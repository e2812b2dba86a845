#include "server/sim/systems/avoidance/avoidance.h"

#include <bit>
#include <utility>

#include "server/sim/systems/avoidance/avoidance_batch.h"

namespace drover {
namespace {

/// An agent widens or narrows how far it looks, so as to find about this many neighbours.
constexpr float kUsualNeighbors = 9;
/// How long an agent presses against a settled crowd before it joins. The wait lets the crowd flow into a round heap.
constexpr float kPatienceSeconds = 1;

/// Chooses the velocities of one job's agents, a batch of lanes at a time. Whatever needs the world is done here, lane
/// by lane, and the arithmetic is done in the kernels. `i` is an agent's lane.
class Avoider {
 public:
  Avoider(const WorldView& world, const Crowd& crowd, SlotColumn<CrowdMemory>& memories, Kinematics& next,
          const Kind& kind, StateId state)
      : world_(world),
        crowd_(crowd),
        all_memories_(memories),
        next_(next),
        limits_(kind.programs[state].limits),
        hunts_(kind.programs[state].hunts),
        kernels_(avoidance_kernels(world.execution.simd)) {
    batch_.limits = limits_;
    batch_.touching_range = (limits_.max_speed + crowd_.fastest) * limits_.dt_s + limits_.radius / 2;
    batch_.horizon_s = std::max(kind.definition.avoidance_horizon_s, limits_.dt_s);
  }

  /// This stage needs no agent's intent.
  void find_neighbors(std::span<const Row> rows) {
    const float least = batch_.touching_range;
    const float most = std::max(limits_.max_speed * batch_.horizon_s, least);
    size_ = rows.size();
    for (std::size_t i = 0; i < size_; ++i) {
      const Slot slot = world_.slot_of(rows[i]);
      memories_[i] = &all_memories_[slot];
      hunting_[i] = hunts_ ? world_.components.relations[slot].hunting : kNoAgent;
      const float last_range = memories_[i]->search_range;
      searches_[i].self = rows[i];
      searches_[i].range = lesser(greater(last_range > 0 ? last_range : least + 4 * limits_.radius, least), most);
    }
    search_neighbors(crowd_, world_.index.grid, world_.execution.simd, std::span(searches_).first(size_));
    for (std::size_t i = 0; i < size_; ++i) {
      const float excess = lesser(static_cast<float>(searches_[i].in_range) / kUsualNeighbors - 1, 2);
      const float reach = searches_[i].range + 2 * limits_.radius;
      memories_[i]->search_range = greater(reach * (1 - 0.2F * excess) - 2 * limits_.radius, least);
    }
  }

  [[nodiscard]] std::span<const Row> neighbors_of(std::size_t i) const { return searches_[i].found(); }

  void build_planes() {
    batch_.wall_count = batch_.rank_count = 0;
    batch_.neighbor_count.fill(0);
    for (std::size_t i = 0; i < size_; ++i) load_lane(i);
    for (std::size_t i = 0; i < size_; ++i) add_walls(i);
    kernels_.build_orca_planes(batch_);
  }

  void choose_velocities(std::vector<Pair>& pairs) {
    for (std::size_t i = 0; i < size_; ++i) list_pairs(i, pairs);
    for (std::size_t i = 0; i < size_; ++i) settle(i);
    kernels_.adjust_preferred_velocity(batch_);
    for (std::size_t i = 0; i < size_; ++i) {
      memories_[i]->opposed = batch_.own.opposed[i];
      if (const std::optional<Vec2> retreat = back_out(i)) batch_.preferred.set(i, *retreat);
    }
    kernels_.solve_velocity(batch_);
    for (std::size_t i = 0; i < size_; ++i) next_.set_velocity(searches_[i].self, batch_.chosen[i]);
  }

  /// The half-planes that some velocity of the agent could break.
  [[nodiscard]] std::vector<Constraint> constraints_of(std::size_t i) const {
    std::vector<Constraint> constraints;
    for (std::size_t k = 0; k < batch_.wall_count + neighbors_of(i).size(); ++k) {
      const HalfPlane& plane = batch_.planes[k];
      const AgentId other = k < batch_.wall_count ? kNoAgent : crowd_.bodies[neighbors_of(i)[k - batch_.wall_count]].id;
      if (plane.offset[i] > -limits_.max_speed) constraints.push_back({plane.normal[i], plane.offset[i], other});
    }
    return constraints;
  }

 private:
  [[nodiscard]] const AvoidanceBody& body_of(std::size_t i) const { return crowd_.bodies[searches_[i].self]; }

  void load_lane(std::size_t i) {
    const std::span<const Row> rows = neighbors_of(i);
    batch_.own.set(i, body_of(i));
    const Tag& tag = world_.agents.tags[searches_[i].self];
    batch_.drift.set(i, tag.has(Tag::Flag::kDrifting) ? world_.components.motions[tag.slot].drift : Vec2{});
    batch_.chosen.set(i, next_.velocity(searches_[i].self));
    batch_.neighbor_count[i] = static_cast<float>(rows.size());
    batch_.rank_count = std::max(batch_.rank_count, rows.size());
    batch_.quarry[i] = -1;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const AvoidanceBody& other = crowd_.bodies[rows[k]];
      batch_.ranks[k].set(i, other);
      if (other.id == hunting_[i]) batch_.quarry[i] = static_cast<float>(k);
    }
  }

  void add_walls(std::size_t i) {
    const Vec2 position = body_of(i).position;
    const float seconds = std::max(limits_.dt_s, 0.05F);
    const Box reach = Box::around(position, limits_.radius + limits_.max_speed * seconds);
    if (!world_.arena.has_walls() && Box{{}, world_.arena.size()}.grown(-reach.size().x).contains(position)) return;
    std::size_t walls = 0;
    world_.arena.for_each_capsule(reach, [&](const Capsule& capsule) {
      const Clearance gap = clearance(capsule, position);
      const float offset = (limits_.radius - Arena::kSkin - gap.distance) / seconds;
      // The end of a wall is left to the slide: a plane across it would bar the way past.
      const bool alongside = capsule.a == capsule.b || std::abs(dot(gap.normal, capsule.b - capsule.a)) < 1e-3F;
      if (!alongside || offset <= -limits_.max_speed || walls == AvoidanceBatch::kMaxWalls) return;
      if (walls == batch_.wall_count) batch_.planes[batch_.wall_count++] = HalfPlane::none();
      HalfPlane& plane = batch_.planes[walls++];
      plane.normal.set(i, gap.normal);
      plane.offset[i] = std::min(offset, 0.F);
    });
  }

  /// Each pair is listed by the smaller body, which has fewer neighbours and so surely sees the other.
  void list_pairs(std::size_t i, std::vector<Pair>& pairs) const {
    const Row row = searches_[i].self;
    for (std::uint32_t ranks = batch_.may_touch[i]; ranks != 0; ranks &= ranks - 1) {
      const Row other = searches_[i].rows[std::countr_zero(ranks)];
      const AvoidanceBody& body = crowd_.bodies[other];
      if (body.share == 0 || std::pair(limits_.radius, row) < std::pair(body.radius, other))
        pairs.push_back({row, other});
    }
  }

  /// Whether the agent presses against a settled agent that is nearer to the same destination.
  [[nodiscard]] bool leans_on_settled(std::size_t i, float left) const {
    const float reach = (memories_[i]->settled ? 2.F : 1.F) * limits_.radius;
    const AvoidanceBody& body = body_of(i);
    return batch_.least_gap_to_settled[i] <= reach &&
           std::ranges::any_of(batch_.neighbors(), [&](const Neighbors& other) {
             return other.gap[i] <= reach && other.settled[i] * other.shares_destination[i] > 0 &&
                    distance(other.position[i], body.intent.destination) < left - limits_.radius / 2 &&
                    world_.arena.is_open(body.position, other.position[i]);
           });
  }

  /// An agent settles at its destination, or once it has stalled for a while against agents that have settled there.
  void settle(std::size_t i) {
    CrowdMemory& memory = *memories_[i];
    const AvoidanceBody& body = body_of(i);
    const Intent& intent = body.intent;
    const float left = distance(body.position, intent.destination);
    const bool is_there = left < intent.stop_distance + settling_distance(hunting_[i]);
    const bool leaning = !is_there && leans_on_settled(i, left);
    const bool stalled = leaning && dot(body.velocity, intent.velocity) < kSlow / 2 * length_squared(intent.velocity);
    memory.waited_s = stalled ? memory.waited_s + limits_.dt_s : 0;
    memory.settled = is_there || (leaning && (memory.settled || memory.waited_s > kPatienceSeconds));
    batch_.own.settled[i] = memory.settled ? 1 : 0;
    batch_.left[i] = left;
    batch_.preferred.set(i, memory.settled && !is_there ? Vec2{} : intent.velocity);
  }

  /// The distance from its destination within which an agent counts as settled, whatever its neighbours do.
  float settling_distance(AgentId hunting) {
    // Agents that are side by side mostly hunt the same quarry.
    if (hunting != last_quarry_) {
      last_quarry_ = hunting;
      const std::optional<Row> quarry = world_.agents.find(hunting);
      settling_distance_ = quarry ? 1.1F * (limits_.radius + crowd_.radius[*quarry]) : 1.5F * limits_.radius;
    }
    return settling_distance_;
  }

  /// Where there is no room to pass, one side must back out. The direction of travel decides which, so a whole queue
  /// backs out together.
  [[nodiscard]] std::optional<Vec2> back_out(std::size_t i) const {
    constexpr float kDeadlocked = 0.5F;
    constexpr Vec2 kRightOfWay{0.8F, 0.6F};
    const AvoidanceBody& body = body_of(i);
    if (!world_.arena.has_walls() || memories_[i]->opposed < kDeadlocked || memories_[i]->settled ||
        length_squared(body.intent.velocity) <= square(kSlow * limits_.max_speed))
      return std::nullopt;
    const Vec2 way = normalize(body.intent.velocity);
    const auto is_hemmed_in = [&, aside = right_of(way) * (2 * limits_.radius)](Vec2 place) {
      return !world_.arena.is_open(place, place + aside, limits_.radius) &&
             !world_.arena.is_open(place, place - aside, limits_.radius);
    };
    for (const Neighbors& other : batch_.neighbors()) {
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

  AvoidanceBatch batch_;
  const WorldView& world_;
  const Crowd& crowd_;
  SlotColumn<CrowdMemory>& all_memories_;
  Kinematics& next_;
  Limits limits_;
  bool hunts_;
  AvoidanceKernels kernels_;
  std::size_t size_ = 0;
  std::array<Search, kMaxLanes> searches_;
  std::array<CrowdMemory*, kMaxLanes> memories_{};
  std::array<AgentId, kMaxLanes> hunting_{};
  AgentId last_quarry_ = kNoAgent;
  float settling_distance_ = 1.5F * limits_.radius;
};

}  // namespace

void observe_crowd(const WorldView& world, Crowd& crowd) {
  if (!world.tables.has_avoidance) return;
  const Agents& agents = world.agents;
  for (std::vector<float>* column : {&crowd.x, &crowd.y, &crowd.radius}) column->resize(agents.size() + kMaxLanes);
  std::ranges::copy(agents.now.x, crowd.x.begin());
  std::ranges::copy(agents.now.y, crowd.y.begin());
  crowd.bodies.resize(agents.size());
  world.execution.for_each_range(agents.size(), [&](Row begin, Row end) {
    for (Row row = begin; row < end; ++row) {
      const KindDefinition& kind = world.kind_of(row).definition;
      const CrowdMemory memory = kind.avoidance ? world.components.crowd_memories[agents.slot_of(row)] : CrowdMemory{};
      crowd.radius[row] = kind.radius;
      crowd.bodies[row] = {.position = agents.now.position(row),
                           .velocity = agents.now.velocity(row),
                           .intent = {agents.now.velocity(row)},
                           .radius = kind.radius,
                           .share = kind.avoidance ? 0.5F : 0,
                           .opposed = memory.opposed,
                           .settled = memory.settled ? 1.F : 0.F,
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

void avoid_collisions(const WorldView& world, const Crowd& crowd, SlotColumn<CrowdMemory>& memories, Kinematics& next,
                      PairsByJob& pairs) {
  if (!world.tables.has_avoidance) return;
  const std::vector<Job>& jobs = world.index.jobs;
  pairs.resize(jobs.size());
  world.execution.for_each(jobs.size(), [&](std::size_t index) {
    const Job& job = jobs[index];
    const Kind& kind = world.tables.kinds[job.kind];
    pairs[index].clear();
    if (!kind.definition.avoidance) return;
    Avoider avoider(world, crowd, memories, next, kind, job.state);
    for (std::size_t first = 0; first < job.rows.size(); first += kMaxLanes) {
      avoider.find_neighbors(job.rows.subspan(first, std::min(kMaxLanes, job.rows.size() - first)));
      avoider.build_planes();
      avoider.choose_velocities(pairs[index]);
    }
  });
}

std::vector<Constraint> avoid_alone(const WorldView& world, const Crowd& crowd, SlotColumn<CrowdMemory>& memories,
                                    Kinematics& next, Row row, const std::function<void(Row)>& steer_other) {
  Avoider avoider(world, crowd, memories, next, world.kind_of(row), world.agents.tags[row].state);
  avoider.find_neighbors({&row, 1});
  for (const Row other : avoider.neighbors_of(0)) steer_other(other);
  avoider.build_planes();
  std::vector<Constraint> constraints = avoider.constraints_of(0);
  std::vector<Pair> pairs;
  avoider.choose_velocities(pairs);
  return constraints;
}

}  // namespace drover
