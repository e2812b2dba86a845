#include "server/sim/systems/avoidance/avoidance.h"

#include <bit>
#include <utility>

#include "server/sim/spatial/batch.h"
#include "server/sim/systems/avoidance/avoidance_batch.h"
#include "server/sim/systems/avoidance/settling.h"

namespace drover {
namespace {

/// An agent widens or narrows how far it looks, so as to find about this many neighbours.
constexpr float kUsualNeighbors = 9;

/// The gap within which an agent may come to touch a body, other than an outlier, in `seconds`.
float touching_range(const Crowd& crowd, const Limits& limits, float seconds) {
  return (limits.max_speed + crowd.fastest) * seconds + limits.radius / 2;
}

/// Whether an agent is the one to list its pair with another body. That falls to the smaller body, which has fewer
/// neighbours and so surely sees the other, unless the other does not look or is an outlier.
bool lists_pair(const WorldView& world, const Crowd& crowd, Row row, Row other) {
  const AvoidanceBody& body = crowd.bodies[other];
  const float radius = crowd.radius[row];
  if (world.index.counts.asleep > 0 && world.agents.tags[other].has(Tag::Flag::kAsleep)) return true;
  if (!crowd.outliers.empty() && crowd.is_outlier(row) != crowd.is_outlier(other))
    return body.inverse_mass == 0 || crowd.is_outlier(other);
  const bool is_smaller = radius == body.radius ? row < other : radius < body.radius;
  return static_cast<int>(body.inverse_mass == 0) + static_cast<int>(is_smaller) > 0;  // with no branch
}

/// For agents that do not steer in this tick, and only have to be kept from overlapping.
void list_pairs_only(const WorldView& world, const Crowd& crowd, const Job& job, std::vector<Pair>& pairs) {
  const float range = touching_range(crowd, world.limits_of(job), crowd.tick_s);
  std::array<Search, kBatchSize> room;
  const std::span<Search> searches = std::span(room).first(job.rows.size());
  std::ranges::transform(job.rows, searches.begin(), [range](Row row) { return Search{row, range}; });
  search_neighbors(crowd, world.grid, world.execution.simd, searches);
  for (const Search& search : searches) {
    for (const Row other : search.found()) {
      if (lists_pair(world, crowd, search.self, other)) pairs.push_back({search.self, other});
    }
  }
}

/// Chooses the velocities of one job's agents, a batch of lanes at a time. Whatever needs the world is done here, lane
/// by lane, and the arithmetic is done in the kernels. `i` is an agent's lane.
class Avoider {
 public:
  Avoider(const WorldView& world, const Crowd& crowd, SlotColumn<CrowdMemory>& memories, Kinematics& next,
          const Job& job)
      : world_(world),
        crowd_(crowd),
        all_memories_(memories),
        next_(next),
        limits_(world.limits_of(job)),
        mass_(world.tables.kinds[job.kind].definition.mass),
        hunts_(world.program_of(job).hunts),
        kernels_(avoidance_kernels(world.execution.simd)) {
    const KindDefinition& kind = world.tables.kinds[job.kind].definition;
    batch_.limits = limits_;
    batch_.touching_range = touching_range(crowd, limits_, limits_.dt_s);
    batch_.horizon_s = std::max(kind.avoidance_horizon_s, limits_.dt_s);
    batch_.time_gap_s = kind.time_gap_s;
  }

  /// This stage needs no agent's intent.
  void find_neighbors(std::span<const Row> rows) {
    const float least = batch_.touching_range;
    const float most = std::max(limits_.max_speed * std::max(batch_.horizon_s, batch_.time_gap_s), least);
    size_ = rows.size();
    for (std::size_t i = 0; i < size_; ++i) {
      const Slot slot = world_.slot_of(rows[i]);
      memories_[i] = &all_memories_[slot];
      hunting_[i] = hunts_ ? world_.components.relations[slot].hunting : kNoAgent;
      const float last_range = memories_[i]->search_range;
      searches_[i].self = rows[i];
      searches_[i].range = lesser(greater(last_range > 0 ? last_range : least + 4 * limits_.radius, least), most);
    }
    search_neighbors(crowd_, world_.grid, world_.execution.simd, std::span(searches_).first(size_));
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
    std::size_t count = 0;
    for (std::size_t i = 0; i < size_; ++i) count += list_pairs(i, std::span(pairs_).subspan(count));
    pairs.insert(pairs.end(), pairs_.begin(), pairs_.begin() + static_cast<std::ptrdiff_t>(count));
    for (std::size_t i = 0; i < size_; ++i) settle(i);
    kernels_.choose_way(batch_);
    kernels_.keep_gap(batch_);
    kernels_.give_way(batch_);
    for (std::size_t i = 0; i < size_; ++i) {
      memories_[i]->intent = body_of(i).intent;
      memories_[i]->turn = batch_.turn[i];
      memories_[i]->wish = batch_.own.wish[i];
      memories_[i]->priority = batch_.own.priority[i];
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
    batch_.intent.set(i, body_of(i).intent.velocity);
    batch_.aimless[i] = body_of(i).intent.is_aimless() ? 1 : 0;
    batch_.turn[i] = memories_[i]->turn;
    const Tag& tag = world_.agents.tags[searches_[i].self];
    batch_.drift.set(i, tag.has(Tag::Flag::kDrifting) ? world_.components.motions[tag.slot].drift : Vec2{});
    batch_.chosen.set(i, next_.velocity(searches_[i].self));
    batch_.neighbor_count[i] = static_cast<float>(rows.size());
    batch_.rank_count = std::max(batch_.rank_count, rows.size());
    batch_.quarry[i] = -1;
    bool sees_settled = false;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const AvoidanceBody& other = crowd_.bodies[rows[k]];
      batch_.ranks[k].set(i, other);
      if (other.id == hunting_[i]) batch_.quarry[i] = static_cast<float>(k);
      sees_settled |= other.is_settled();
    }
    sees_settled_[i] = sees_settled;
  }

  void add_walls(std::size_t i) {
    const Vec2 position = body_of(i).position;
    const float seconds = std::max(limits_.dt_s, 0.05F);
    batch_.off_wall.set(i, {});
    const Box reach = Box::around(position, limits_.radius + limits_.max_speed * seconds);
    if (!world_.arena.has_walls() && Box{{}, world_.arena.size()}.grown(-reach.size().x).contains(position)) return;
    std::size_t walls = 0;
    float nearest = reach.size().x / 2;
    world_.arena.for_each_capsule(reach, [&](const Capsule& capsule) {
      const Clearance gap = clearance(capsule, position);
      if (gap.distance < nearest) batch_.off_wall.set(i, gap.normal);
      nearest = std::min(nearest, gap.distance);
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

  /// Returns how many pairs it has written to `kept`.
  [[nodiscard]] std::size_t list_pairs(std::size_t i, std::span<Pair> kept) const {
    const Row row = searches_[i].self;
    std::size_t count = 0;
    std::uint32_t ranks = batch_.may_touch[i];
    for (std::size_t k = 0; !crowd_.outliers.empty() && k < neighbors_of(i).size(); ++k)
      ranks |= crowd_.is_outlier(neighbors_of(i)[k]) ? 1U << k : 0;
    for (; ranks != 0; ranks &= ranks - 1) {
      const Row other = searches_[i].rows[std::countr_zero(ranks)];
      // Half of the pairs are kept, in no order that a branch could predict.
      kept[count] = {row, other};
      count += lists_pair(world_, crowd_, row, other) ? 1 : 0;
    }
    return count;
  }

  [[nodiscard]] Heap find_heap(std::size_t i) const {
    const AvoidanceBody& body = body_of(i);
    Heap heap = Heap::kNone;
    if (!sees_settled_[i] || !body.intent.has_destination()) return heap;
    for (std::size_t k = 0; k < neighbors_of(i).size() && heap != Heap::kAhead; ++k) {
      const AvoidanceBody& holder = crowd_.bodies[neighbors_of(i)[k]];
      if (!holder.is_settled() || !takes_place_of(holder, holder.shortfall, body)) continue;
      const Heap found = heap_at(body, *memories_[i], holder, batch_.ranks[k].gap[i]);
      if (found > heap && world_.arena.is_open(body.position, holder.position)) heap = found;
    }
    return heap;
  }

  /// An agent in a heap does not make way for a latecomer to the same heap, or the heap would never come to rest.
  void ignore_latecomers(std::size_t i) {
    for (std::size_t k = 0; k < neighbors_of(i).size(); ++k) {
      const AvoidanceBody& other = crowd_.bodies[neighbors_of(i)[k]];
      if (!other.is_settled() && takes_place_of(body_of(i), memories_[i]->shortfall, other))
        batch_.ranks[k].priority[i] = 0;
    }
  }

  void settle(std::size_t i) {
    CrowdMemory& memory = *memories_[i];
    const AvoidanceBody& body = body_of(i);
    const Intent& intent = body.intent;
    const float left = distance(body.position, intent.destination) - intent.stop_distance;
    const bool is_there =
        left < settling_distance(hunting_[i]) && world_.arena.is_open(body.position, intent.destination, 0, false);
    const Heap heap = find_heap(i);
    update_settling(body, left, is_there, heap, limits_.dt_s, memory);
    if (heap != Heap::kNone || memory.settled) ignore_latecomers(i);

    const float luck = luck_of(body.id, world_.tick, luck_step_);
    batch_.own.priority[i] = mass_ * update_priority(body, limits_, luck, memory);
    batch_.own.wish.set(i, wish_of(body, memory, left, heap));
    batch_.pace[i] = memory.pace;
    batch_.left[i] = left;
    batch_.preferred.set(i, is_resting(memory) ? Vec2{} : intent.velocity);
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

  AvoidanceBatch batch_;
  const WorldView& world_;
  const Crowd& crowd_;
  SlotColumn<CrowdMemory>& all_memories_;
  Kinematics& next_;
  Limits limits_;
  float mass_;
  std::uint32_t luck_step_ = luck_step(crowd_.tick_s);
  bool hunts_;
  AvoidanceKernels kernels_;
  std::size_t size_ = 0;
  std::array<Search, kMaxLanes> searches_;
  std::array<CrowdMemory*, kMaxLanes> memories_{};
  std::array<AgentId, kMaxLanes> hunting_{};
  std::array<Pair, kMaxLanes * kMaxNeighbors> pairs_;
  std::array<bool, kMaxLanes> sees_settled_{};
  AgentId last_quarry_ = kNoAgent;
  float settling_distance_ = 1.5F * limits_.radius;
};

}  // namespace

void avoid_collisions(const WorldView& world, const Crowd& crowd, SlotColumn<CrowdMemory>& memories, Kinematics& next,
                      PairsByJob& pairs) {
  if (!world.tables.has_avoidance) return pairs.clear();
  const std::vector<Job>& jobs = world.index.jobs;
  pairs.resize(jobs.size());
  world.execution.for_each(jobs.size(), [&](std::size_t index) {
    const Job& job = jobs[index];
    pairs[index].clear();
    if (!world.tables.kinds[job.kind].definition.avoidance || job.detail == Detail::kAsleep) return;
    if (!job.steers) return list_pairs_only(world, crowd, job, pairs[index]);
    Avoider avoider(world, crowd, memories, next, job);
    for (std::size_t first = 0; first < job.rows.size(); first += kMaxLanes) {
      avoider.find_neighbors(job.rows.subspan(first, std::min(kMaxLanes, job.rows.size() - first)));
      avoider.build_planes();
      avoider.choose_velocities(pairs[index]);
    }
  });
}

std::vector<Constraint> avoid_alone(const WorldView& world, const Crowd& crowd, SlotColumn<CrowdMemory>& memories,
                                    Kinematics& next, Row row, const std::function<void(Row)>& steer_other) {
  Avoider avoider(world, crowd, memories, next, world.job_of(row));
  avoider.find_neighbors({&row, 1});
  for (const Row other : avoider.neighbors_of(0)) steer_other(other);
  avoider.build_planes();
  std::vector<Constraint> constraints = avoider.constraints_of(0);
  std::vector<Pair> pairs;
  avoider.choose_velocities(pairs);
  return constraints;
}

}  // namespace drover
