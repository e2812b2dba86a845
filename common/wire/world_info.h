// What a client is told about a world when it joins.
#pragma once

#include <string>
#include <vector>

#include <optional>

#include "common/geometry/arena.h"

namespace drover {

struct ValueInfo {
  /// The same numbers as on the wire.
  enum class Visible : std::uint8_t { kAll, kTeam, kOwner, kServer };

  std::string name;
  std::optional<float> min;
  std::optional<float> max;
  Visible visible = Visible::kAll;
  float initial = 0;
};

struct ActionInfo {
  /// The same numbers as on the wire.
  enum class Takes : std::uint8_t { kAim, kSelection, kChoice, kText };

  std::string name;
  float rate = 0;  ///< The most times a second that one player may do the action.
  Takes takes = Takes::kAim;
  std::vector<std::string> choices;
  std::string key;
};

/// A sector round an agent, centred on its heading.
struct SightCone {
  float radius = 0;
  float angle = 0;  ///< The whole angle, in radians.

  friend bool operator==(const SightCone&, const SightCone&) = default;
};

struct StateLook {
  std::optional<std::uint32_t> color;
  std::vector<SightCone> cones;
};

struct ZoneInfo {
  std::string name;
  std::uint32_t color = 0;
  Obstacle shape;
};

struct KindInfo {
  /// The same numbers as on the wire.
  enum class Figure : std::uint8_t { kUnknown, kArrow, kDart, kDiamond, kSquare, kDisc };

  std::string name;
  float radius = 0;
  float max_speed = 0;
  std::uint32_t color = 0;  ///< 0xRRGGBB
  Figure figure = Figure::kUnknown;
  std::vector<std::string> states;
  std::vector<ValueInfo> values;
  float sight = 0;
  std::vector<StateLook> state_looks;  ///< By state, or empty.
};

struct WorldInfo {
  std::uint32_t tick_rate = 0;
  std::uint32_t snapshot_rate = 0;
  float view_radius = 0;
  std::vector<KindInfo> kinds;  ///< Players first.
  Arena arena;
  std::vector<ValueInfo> values;  ///< The values that belong to the world, and not to an agent.
  std::vector<ActionInfo> actions;
  bool fog = false;
  std::vector<Obstacle> open_doors;
  std::vector<ZoneInfo> zones;

  [[nodiscard]] const KindInfo& player() const { return kinds.front(); }
};

}  // namespace drover
