#include "server/cli/plot.h"

#include <fmt/format.h>

#include "common/geometry/polygon.h"

namespace drover {
namespace {

constexpr std::size_t kMaxTrails = 1000;
constexpr std::uint64_t kMaxSamples = 400;

/// Drops the points that move the line by less than `tolerance` (Douglas and Peucker). Leaves out the first point.
void simplify(std::span<const Vec2> points, float tolerance, std::vector<Vec2>& kept) {
  const auto deviation = [&](Vec2 point) {
    return distance(point, nearest_on_segment(points.front(), points.back(), point));
  };
  const auto worst = std::ranges::max_element(points, {}, deviation);
  if (deviation(*worst) <= tolerance) return kept.push_back(points.back());
  simplify({points.begin(), worst + 1}, tolerance, kept);
  simplify({worst, points.end()}, tolerance, kept);
}

void draw_ground(const World& world, Svg& svg) {
  svg.ground(world.arena().size(), world.arena().tiles());
  for (const PathDefinition& path : world.definition().paths) svg.path(path);
  for (const Obstacle& obstacle : world.arena().obstacles()) svg.obstacle(obstacle);
}

}  // namespace

Plot::Plot(const World& world, std::uint64_t ticks) : ticks_(ticks), stride_(ticks / kMaxSamples + 1) {
  // Each kind gets its share, so that a few wolves still show among a million sheep.
  std::vector<std::size_t> members(world.kind_count());
  std::vector<std::size_t> seen(world.kind_count());
  for (std::size_t id = 0; id < members.size(); ++id) members[id] = world.population(static_cast<KindId>(id));
  const std::size_t share = kMaxTrails / std::max<std::size_t>(members.size() - std::ranges::count(members, 0U), 1) + 1;
  world.for_each_agent([&](const AgentInfo& agent) {
    const std::size_t every = world.agent_count() <= kMaxTrails ? 1 : (members[agent.kind] + share - 1) / share;
    if (seen[agent.kind] % every == 0) trails_.push_back({.agent = agent.body.id, .kind = agent.kind});
    ++seen[agent.kind];
  });
}

void Plot::mark_stuck(Vec2 position) {
  if (stuck_.size() < kMaxTrails) stuck_.push_back(position);
}

void Plot::record(const World& world) {
  if (world.tick() % stride_ != 0 && world.tick() != ticks_) return;
  for (Trail& trail : trails_) {
    const std::optional<AgentInfo> agent = world.agent(trail.agent);
    if (!agent) continue;
    if (trail.segments.empty() || trail.jumps != agent->jumps) trail.segments.emplace_back();
    trail.jumps = agent->jumps;
    trail.segments.back().push_back(agent->body.position);
  }
}

/// The whole world, unless all that happened is in a small part of it.
Box Plot::view(const World& world) const {
  const Box all{{}, world.arena().size()};
  Box used;
  for (const Trail& trail : trails_) {
    for (const std::vector<Vec2>& segment : trail.segments) used = used.including(bounds_of(segment));
  }
  const auto longer_side = [](const Box& box) { return std::max(box.size().x, box.size().y); };
  if (trails_.empty() || longer_side(used) > longer_side(all) / 4) return all.grown(longer_side(all) / 100);
  return used.grown(longer_side(used) / 10 + 3);
}

void Plot::draw_trails(const World& world, Svg& svg) const {
  const bool few = trails_.size() <= 40;
  for (const Trail& trail : trails_) {
    const std::string color = css(world.kind(trail.kind).color.value_or(Color{}));
    const std::string style =
        fmt::format(R"(stroke="{}" stroke-width="{}" opacity="{}")", color, few ? 1.5 : 1, few ? 0.8 : 0.35);
    for (const std::vector<Vec2>& segment : trail.segments) {
      std::vector<Vec2> kept{segment.front()};
      simplify(segment, svg.pixel() / 4, kept);
      svg.line(kept, style);
    }
    if (few)
      svg.circle(trail.segments.front().front(), 2.5F * svg.pixel(), fmt::format(R"(fill="none" stroke="{}")", color));
  }
  for (const Trail& trail : trails_) {
    const std::optional<Body> body = world.find(trail.agent);
    if (!body) continue;
    const KindDefinition& kind = world.kind(trail.kind);
    const float size = std::max(kind.radius, (few ? 6.F : 3.F) * svg.pixel());
    std::array<Vec2, 3> arrow{{{1.2F, 0}, {-0.8F, 0.7F}, {-0.8F, -0.7F}}};
    for (Vec2& corner : arrow) corner = body->position + rotate(corner, body->heading) * size;
    svg.polygon(arrow, fmt::format(R"(fill="{}")", css(kind.color.value_or(Color{}))));
  }
}

std::string Plot::to_svg(const World& world) const {
  Svg svg(view(world));
  draw_ground(world, svg);
  for (const SpawnDefinition& spawn :
       std::span(world.definition().spawns).first(std::min(world.definition().spawns.size(), kMaxTrails))) {
    if (spawn.goal) svg.circle(*spawn.goal, 2.5F * svg.pixel(), R"(fill="#ffffff")");
  }
  draw_trails(world, svg);
  for (const Vec2 place : stuck_)
    svg.circle(place, 10 * svg.pixel(), R"(fill="none" stroke="#ffffff" stroke-dasharray="2 3")");
  for (std::size_t id = 1; id < world.kind_count(); ++id) {
    const KindDefinition& kind = world.kind(static_cast<KindId>(id));
    svg.label(kind.name, kind.color.value_or(Color{}));
  }

  std::string caption = fmt::format(
      "{:g} s", static_cast<double>(world.tick()) / static_cast<double>(world.definition().world.tick_rate));
  if (trails_.size() < world.agent_count())
    caption += fmt::format(", {} of {} agents", trails_.size(), world.agent_count());
  if (!stuck_.empty()) caption += ", dotted ring: stuck";
  return svg.finish(caption);
}

}  // namespace drover
