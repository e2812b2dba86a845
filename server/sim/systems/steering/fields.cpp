#include "server/sim/systems/steering/fields.h"

#include "server/sim/systems/steering/basic.h"

namespace drover {
namespace {

class FieldAdder {
 public:
  FieldAdder(const WorldView& world, std::uint32_t index, const Batch& batch, NeighborSensor& sensor,
             FieldSamples& samples)
      : world_(world), index_(index), batch_(batch), sensor_(sensor), samples_(samples) {}

  void operator()(const UniformField& field) {
    for (std::size_t i = 0; i < batch_.size(); ++i) samples_[i].add(field.vector);
  }

  template <typename Field>
  void operator()(const Field& field) {
    for (std::size_t i = 0; i < batch_.size(); ++i) samples_[i].add(sample(field, batch_.position(i)));
  }

  void operator()(const RepelField& field) {
    if (field.from_agents()) return add_agents(field);
    for (std::size_t i = 0; i < batch_.size(); ++i) {
      if (field.at) {
        const Vec2 offset = batch_.position(i) - *field.at;
        add_source(i, field, {length(offset), normalize(offset)}, 1);
      } else {
        add_obstacles(i, field);
      }
    }
  }

 private:
  [[nodiscard]] float arrival_distance() const {
    return (batch_.rows.empty() ? 0 : world_.kind_of(batch_.rows.front()).limits.radius) + kNearEnough;
  }

  void add_source(std::size_t i, const RepelField& field, const Clearance& from, float mass) {
    if (from.distance > field.reach()) return;
    const Vec2 away = from.distance > kSamePoint ? from.normal / square(from.distance) : sensor_.coincident_push(i);
    samples_[i].add(away * (field.strength * mass));
    samples_[i].arrived |= field.strength < 0 && from.distance < arrival_distance();
  }

  /// Each obstacle acts once, from the nearest point of its surface.
  void add_obstacles(std::size_t i, const RepelField& field) {
    const Arena& arena = world_.arena;
    const Vec2 position = batch_.position(i);
    arena.for_each_obstacle(Box::around(position, field.reach()), [&](ObstacleKey key) {
      add_source(i, field, arena.contour(key).nearest(position), arena.obstacle(key).mass);
    });
    if (arena.tiles() != nullptr) add_cells(i, field, *arena.tiles());
  }

  /// A map's cells act as up to four walls: the nearest that faces each way. Two that meet at a corner act once.
  void add_cells(std::size_t i, const RepelField& field, const TileMap& tiles) {
    constexpr float kMaxReachInCells = 32;
    const Vec2 position = batch_.position(i);
    const float reach = std::min(field.reach(), kMaxReachInCells * tiles.cell_size());
    std::array<Clearance, 4> walls;
    // Most maps have walls all round within a few cells, so the search widens only until it has all four.
    for (float searched = 0; searched < reach;) {
      searched = std::min(std::max(3 * searched, 2 * tiles.cell_size()), reach);
      tiles.for_each_face(Box::around(position, searched), Arena::kTile, [&](const Capsule& face) {
        const Vec2 along = face.b - face.a;
        if (cross(along, position - face.a) <= 0) return;  // the agent is behind this face
        Clearance& wall = walls.at((along.x != 0 ? 0 : 2) + (along.x + along.y > 0 ? 0 : 1));
        if (const Clearance gap = clearance(face, position); gap.distance < wall.distance) wall = gap;
      });
      if (std::ranges::all_of(walls, [&](const Clearance& wall) { return wall.distance <= searched; })) break;
    }
    for (const Clearance& wall : walls) {
      const bool is_first = &*std::ranges::find(walls, wall.normal, &Clearance::normal) == &wall;
      if (wall.distance <= reach && is_first) add_source(i, field, wall, 1);
    }
  }

  void add_agents(const RepelField& field) {
    sensor_.sense(world_.tables.field_queries[index_]);
    const float strength = field.strength * world_.tables.kinds[field.from.index].definition.mass;
    for (std::size_t i = 0; i < batch_.size(); ++i) {
      const Vec2 away = sensor_.away(i);
      samples_[i].add(away * strength);
      samples_[i].arrived |= strength < 0 && length(away) * square(arrival_distance()) > 1;
    }
  }

  const WorldView& world_;
  std::uint32_t index_;
  const Batch& batch_;
  NeighborSensor& sensor_;
  FieldSamples& samples_;
};

}  // namespace

void add_field(const WorldView& world, std::uint32_t field, const Batch& batch, NeighborSensor& sensor,
               FieldSamples& samples) {
  std::visit(FieldAdder(world, field, batch, sensor, samples), world.tables.definition.fields[field].rule);
}

Vec2 sample(const VortexField& field, Vec2 point) {
  const Vec2 offset = point - field.at;
  const float squared = length_squared(offset);
  if (squared > square(field.range)) return {};
  return right_of(offset) * (field.strength * field.radius / std::max(squared, square(field.radius)));
}

Vec2 sample(const GridField& field, Vec2 point) {
  if (!field.area || !field.area->contains(point)) return {};
  struct Between {
    std::int64_t before = 0;
    std::int64_t after = 0;
    float share = 0;
  };
  const auto between = [](float share_of_side, std::int64_t cells) {
    const float place =
        std::clamp(share_of_side * static_cast<float>(cells) - 0.5F, 0.F, static_cast<float>(cells - 1));
    const auto before = static_cast<std::int64_t>(place);
    return Between{before, std::min(before + 1, cells - 1), place - static_cast<float>(before)};
  };
  const Vec2 offset = point - field.area->min;
  const Between column = between(offset.x / field.area->size().x, field.columns);
  const Between row = between(offset.y / field.area->size().y, std::ssize(field.vectors) / field.columns);
  const auto along = [&](std::int64_t index) {
    return lerp(field.vectors[index * field.columns + column.before],
                field.vectors[index * field.columns + column.after], column.share);
  };
  return lerp(along(row.before), along(row.after), row.share);
}

}  // namespace drover
