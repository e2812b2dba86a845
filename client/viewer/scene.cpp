#include "client/viewer/scene.h"

namespace drover {
namespace {

constexpr Rgba kGround = Rgba::of(0x1a202a);
constexpr Rgba kGridLine = Rgba::of(0x232b38);
constexpr Rgba kSolid = Rgba::of(0x39414f);
constexpr Rgba kOutline = Rgba::of(0x8591a6);
constexpr float kLeastPixels = 2.5F;
constexpr double kRippleSeconds = 0.6;

void add_ground(const Arena& arena, const Camera& camera, Mesh& mesh) {
  const Vec2 size = arena.size();
  const float pixel = camera.metres_per_pixel();
  mesh.box(Box{{}, size}.grown(2 * pixel), arena.edges() == Edges::kWall ? kOutline : kGridLine);
  mesh.box({{}, size}, kGround);
  const float spacing = camera.height > 400 ? 100 : 10;
  for (int i = 1; static_cast<float>(i) * spacing < std::max(size.x, size.y); ++i) {
    const float at = static_cast<float>(i) * spacing;
    if (at < size.x) mesh.line({at, 0}, {at, size.y}, pixel, kGridLine);
    if (at < size.y) mesh.line({0, at}, {size.x, at}, pixel, kGridLine);
  }
}

void add_tiles(const TileMap& tiles, const Camera& camera, Mesh& mesh) {
  tiles.for_each_run(camera.bounds(), [&](const Box& run, std::uint8_t cost) {
    mesh.box(run, cost == TileMap::kBlocked ? kSolid : Rgba::of(cost > TileMap::kOrdinary ? 0x9a6b35 : 0xb8c4d6, 0.2F));
  });
  const float pixel = camera.metres_per_pixel();
  if (tiles.cell_size() < 4 * pixel) return;
  tiles.for_each_face(camera.bounds(), 0,
                      [&](const Capsule& face) { mesh.line(face.a, face.b, 1.5F * pixel, kOutline); });
}

}  // namespace

void add_figure(KindInfo::Figure figure, Vec2 position, Vec2 heading, float size, Rgba color, Mesh& mesh) {
  const auto at = [&](float ahead, float right) { return position + rotate({ahead, right}, heading) * size; };
  switch (figure) {
    case KindInfo::Figure::kDart: return mesh.quad(at(1.7F, 0), at(-1.2F, 1.1F), at(-0.4F, 0), at(-1.2F, -1.1F), color);
    case KindInfo::Figure::kDiamond:
      return mesh.quad(at(1.5F, 0), at(-0.2F, 0.9F), at(-1.1F, 0), at(-0.2F, -0.9F), color);
    case KindInfo::Figure::kSquare:
      mesh.triangle(at(0.8F, 0.4F), at(1.3F, 0), at(0.8F, -0.4F), color);
      return mesh.quad(at(0.8F, 0.8F), at(-0.8F, 0.8F), at(-0.8F, -0.8F), at(0.8F, -0.8F), color);
    case KindInfo::Figure::kDisc:
      mesh.triangle(at(0.7F, 0.6F), at(1.5F, 0), at(0.7F, -0.6F), color);
      return mesh.disc(position, size, color, 14);
    case KindInfo::Figure::kArrow:
    case KindInfo::Figure::kUnknown: return mesh.triangle(at(1.4F, 0), at(-0.9F, 0.9F), at(-0.9F, -0.9F), color);
  }
}

void Scene::set_world(const WorldInfo& world) {
  fills_.clear();
  ripples_.clear();
  for (const Obstacle& obstacle : world.arena.obstacles()) {
    fills_.push_back(obstacle.shape == Obstacle::Shape::kPolygon ? triangulate(obstacle.points) : std::vector<Vec2>());
  }
}

void Scene::add_ripple(Vec2 position, std::uint32_t color, Time now) {
  constexpr std::size_t kMostRipples = 16;
  if (ripples_.size() == kMostRipples) ripples_.pop_front();
  ripples_.push_back({position, color, now});
}

void Scene::add_obstacles(const Arena& arena, const Camera& camera, Mesh& mesh) const {
  const float pixel = camera.metres_per_pixel();
  arena.for_each_obstacle(camera.bounds(), [&](std::uint32_t index) {
    const Obstacle& obstacle = arena.obstacles()[index];
    if (obstacle.shape == Obstacle::Shape::kCircle) {
      mesh.disc(obstacle.points.front(), obstacle.radius, kOutline);
      mesh.disc(obstacle.points.front(), std::max(obstacle.radius - 1.5F * pixel, 0.F), kSolid);
      return;
    }
    const std::vector<Vec2>& fill = fills_[index];
    for (std::size_t i = 0; i < fill.size(); i += 3) mesh.triangle(fill[i], fill[i + 1], fill[i + 2], kSolid);
    for (const Capsule& edge : arena.outline(index))
      mesh.line(edge.a, edge.b, (fill.empty() ? 3 : 1.5F) * pixel, kOutline);
  });
}

void Scene::build(const WorldInfo& world, std::span<const AgentView> agents, std::uint32_t own, const Camera& camera,
                  Time now, Mesh& mesh) const {
  const float pixel = camera.metres_per_pixel();
  add_ground(world.arena, camera, mesh);
  if (world.arena.tiles() != nullptr) add_tiles(*world.arena.tiles(), camera, mesh);
  add_obstacles(world.arena, camera, mesh);

  const Box visible = camera.bounds();
  const auto add_agent = [&](const AgentView& agent) {
    const KindInfo& kind = world.kinds[agent.kind];
    const float size = std::max(kind.radius, kLeastPixels * pixel);
    if (visible.grown(2 * size).contains(agent.position))
      add_figure(kind.figure, agent.position, agent.heading, size, Rgba::of(kind.color), mesh);
  };
  std::ranges::for_each(agents, add_agent);
  if (const auto player = std::ranges::find(agents, own, &AgentView::id); player != agents.end()) {
    add_agent(*player);  // again, so that no crowd hides it
    mesh.ring(player->position, 2 * std::max(world.player().radius, kLeastPixels * pixel), 1.5F * pixel,
              Rgba::of(0xffffff, 0.9F));
    mesh.ring(player->position, world.view_radius, pixel, Rgba::of(0xffffff, 0.08F));
  }
  for (const Ripple& ripple : ripples_) {
    const auto age = static_cast<float>(std::max(to_seconds(now - ripple.began) / kRippleSeconds, 0.));
    if (age < 1)
      mesh.ring(ripple.position, world.player().radius * (2 + 8 * age), 2 * pixel, Rgba::of(ripple.color, 1 - age));
  }
}

}  // namespace drover
