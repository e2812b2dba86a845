#include "client/viewer/inspector/tools.h"

#include "client/viewer/inspector/settings.h"
#include "common/wire/messages.h"

namespace drover {

Box Tools::spawn_area(Vec2 place, const WorldInfo& world) const {
  const auto found = std::ranges::find(world.kinds, kind, &KindInfo::name);
  const float radius = found != world.kinds.end() ? found->radius : 0.5F;
  const Box wanted = Box::around(place, 2 * radius * std::sqrt(static_cast<float>(count)));
  const Box inside = Box{{}, world.arena.size()}.grown(-0.01F);  // so that rounding leaves it inside
  return {inside.clamp(wanted.min), inside.clamp(wanted.max)};
}

std::optional<v1::Command> Tools::command_at(Vec2 place, std::uint32_t agent, const WorldInfo& world) const {
  if (!Box{{}, world.arena.size()}.contains(place)) return std::nullopt;
  const Value point = list_value(std::array{place.x, place.y});
  v1::Command command;
  switch (chosen) {
    case Tool::kSelect: return std::nullopt;
    case Tool::kSpawn: {
      auto& keys = *command.mutable_spawn()->mutable_fields();
      const Box area = spawn_area(place, world);
      keys["kind"] = text_value(kind);
      keys["count"] = number_value(count);
      keys[count == 1 ? "at" : "area"] =
          count == 1 ? point : list_value(std::array{area.min.x, area.min.y, area.size().x, area.size().y});
      break;
    }
    case Tool::kGoal:
      to_wire(place, *command.mutable_set_goal()->mutable_goal());
      if (agent == 0 || whole_kind) {
        command.mutable_set_goal()->set_kind(kind);
      } else {
        command.mutable_set_goal()->set_agent(agent);
      }
      break;
    case Tool::kObstacle: {
      auto& circle =
          *(*command.mutable_add_obstacle()->mutable_fields())["circle"].mutable_struct_value()->mutable_fields();
      circle["center"] = point;
      circle["radius"] = number_value(obstacle_radius);
      break;
    }
    case Tool::kMove:
      if (agent == 0) return std::nullopt;
      command.mutable_teleport()->set_agent(agent);
      to_wire(place, *command.mutable_teleport()->mutable_to());
      break;
  }
  return command;
}

void Tools::add_preview(Vec2 place, const WorldInfo& world, const Camera& camera, Mesh& mesh) const {
  if (chosen == Tool::kSelect || !Box{{}, world.arena.size()}.contains(place)) return;
  constexpr std::uint32_t kColor = 0x6cb0ff;
  const float pixel = camera.metres_per_pixel();
  if (chosen == Tool::kSpawn && count > 1) return mesh.box(spawn_area(place, world), Rgba::of(kColor, 0.25F));
  const float radius = chosen == Tool::kObstacle ? obstacle_radius : 9 * pixel;
  mesh.disc(place, radius, Rgba::of(kColor, 0.25F));
  mesh.ring(place, radius, 1.5F * pixel, Rgba::of(kColor));
}

}  // namespace drover
