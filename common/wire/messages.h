// Converts between the project's own types and their protobuf messages.
#pragma once

#include <optional>
#include <string_view>

#include "common/wire/world_info.h"
#include "drover/v1/messages.pb.h"

namespace drover {

/// What a client is told when `parse` fails on its message.
inline constexpr std::string_view kNotAClientMessage = "got bytes that are not a drover.v1.ClientMessage";

/// Returns false if the bytes are not a valid message. Logs nothing, as a peer could otherwise flood the log.
[[nodiscard]] bool parse(std::string_view bytes, google::protobuf::MessageLite& message);

inline Vec2 from_wire(const v1::Vec2& point) { return {point.x(), point.y()}; }

inline void to_wire(Vec2 point, v1::Vec2& out) {
  out.set_x(point.x);
  out.set_y(point.y);
}

void to_wire(const Obstacle& obstacle, v1::Obstacle& out);
/// Returns nothing if the obstacle is invalid.
std::optional<Obstacle> from_wire(const v1::Obstacle& wire);

using WireObstacles = google::protobuf::RepeatedPtrField<v1::Obstacle>;

void to_wire(std::span<const Obstacle> obstacles, WireObstacles& out);
/// Returns nothing if any obstacle is invalid.
std::optional<std::vector<Obstacle>> from_wire(const WireObstacles& wire);

using WireZones = google::protobuf::RepeatedPtrField<v1::Zone>;
void to_wire(std::span<const ZoneInfo> zones, WireZones& out);
/// Leaves out any zone that is invalid.
std::vector<ZoneInfo> from_wire(const WireZones& wire);

using WireKinds = google::protobuf::RepeatedPtrField<v1::Kind>;

void to_wire(std::span<const KindInfo> kinds, WireKinds& out);
/// Returns nothing if there are no kinds, or any kind is invalid.
std::optional<std::vector<KindInfo>> from_wire(const WireKinds& wire);

void to_wire(const TileMap& tiles, v1::Tiles& out);

void to_wire(const WorldInfo& world, v1::Welcome& out);
/// Leaves out the obstacles, doors, zones and tiles, which may be large.
void to_wire_without_scenery(const WorldInfo& world, v1::Welcome& out);
/// Returns nothing if the message does not describe a valid world.
std::optional<WorldInfo> from_wire(const v1::Welcome& welcome);

}  // namespace drover
