#include "server/sim/state/definition_hash.h"

#include "common/data/table_writer.h"
#include "server/sim/state/hasher.h"

namespace drover {
namespace {

/// Walks a definition in the layout of a scenario. Each part is copied, because its parameters point into it.
class SettingsHasher {
 public:
  [[nodiscard]] std::uint64_t value() const { return hasher_.value(); }

  template <typename Part>
  void add_part(Part part) {
    if constexpr (requires { part.name; }) hasher_.add(part.name);
    if constexpr (requires { part.rule; }) hasher_.add(type_name(part.rule));
    for (const Parameter& parameter : parameters(part))
      std::visit([this](const auto& value) { this->add_setting(value); }, parameter.value);
    if constexpr (requires { part.circle; }) add_part(part.circle.value_or(CircleDefinition{}));
    if constexpr (requires { part.behaviors; }) add_parts(part.behaviors);
    if constexpr (requires { part.transitions; }) add_parts(part.transitions);
    if constexpr (requires { part.states; }) add_parts(part.states);
    if constexpr (requires { part.values.front().initial; }) add_parts(part.values);
  }

  template <typename Part>
  void add_parts(const std::vector<Part>& parts) {
    hasher_.add(parts.size());
    for (const Part& part : parts) add_part(part);
  }

 private:
  void add_setting(const Choice& choice) { hasher_.add(choice.chosen); }
  void add_setting(const auto* value) { add(*value); }

  template <typename Value>
    requires std::is_integral_v<Value>
  void add(Value whole) {
    hasher_.add(whole);
  }
  void add(const std::string& text) { hasher_.add(text); }
  void add(const Reference& reference) { hasher_.add(reference.name); }
  void add(Color color) { hasher_.add(color.rgb); }
  void add(float number) { hasher_.add(number + 0.F); }  // adding 0 turns -0, which a scenario may not keep, into 0

  void add(Vec2 point) {
    add(point.x);
    add(point.y);
  }

  /// A scenario holds a box's size and not its far corner, so this adds the corner that would be read back.
  void add(const Box& box) {
    add(box.min);
    add(box.min + Vec2{span_between(box.min.x, box.max.x), span_between(box.min.y, box.max.y)});
  }

  void add(const Target& target) {
    hasher_.add(target.is);
    add(target.kind);
    add(target.point);
    add(target.list);
  }

  void add(const NamedNumbers& numbers) {
    hasher_.add(numbers.size());
    for (const auto& [name, number] : numbers) {
      add(name);
      add(number);
    }
  }

  static void add(const Data& /*settings*/) {
    throw std::logic_error("only commands have settings of no declared type");
  }

  template <typename Value>
  void add(const std::optional<Value>& value) {
    hasher_.add(value.has_value());
    if (value) add(*value);
  }

  template <typename Value>
  void add(const std::vector<Value>& values) {
    hasher_.add(values.size());
    for (const Value& value : values) add(value);
  }

  Hasher hasher_;
};

}  // namespace

std::uint64_t hash_settings(const Definition& definition) {
  // Binding every member makes this stop compiling when the definition gains one.
  const auto& [world, player, kinds, spawns, obstacles, paths, fields, zones, actions, tiles, map_shapes, places,
               last_obstacle_id] = definition;
  // A scenario lists its own paths before the map's, whatever order edits have left them in, and that order has no
  // effect.
  std::vector<PathDefinition> sorted_paths = paths;
  std::ranges::sort(sorted_paths, {}, &PathDefinition::name);

  SettingsHasher hasher;
  hasher.add_part(world);
  hasher.add_part(player);
  hasher.add_parts(kinds);
  hasher.add_parts(spawns);
  hasher.add_parts(obstacles);
  hasher.add_parts(sorted_paths);
  hasher.add_parts(fields);
  hasher.add_parts(zones);
  hasher.add_parts(actions);
  return hasher.value();
}

std::uint64_t hash_map(const Definition& definition) {
  Hasher hasher;
  if (const TileMap* tiles = definition.tiles.get()) hasher.hashed(tiles->width(), tiles->cell_size(), tiles->costs());
  for (const Obstacle& shape : definition.map_shapes)
    hasher.hashed(shape.shape, shape.points, shape.radius, shape.mass);
  if (const Places* places = definition.places.get()) hasher.hashed(places->boxes, places->repeated);
  return hasher.value();
}

}  // namespace drover
