#include "client/viewer/inspector/explanation_overlay.h"

#include <fmt/format.h>

#include "client/viewer/sight_cones.h"
#include "common/geometry/trigonometry.h"
#include "common/wire/messages.h"

namespace drover {
namespace {

using Symbol = LegendEntry::Symbol;

constexpr std::uint32_t kNeutral = 0xb4bfd1;
constexpr std::uint32_t kForbidden = 0xff5d5d;
constexpr std::uint32_t kAvoided = 0x7dffb0;
constexpr float kFullSpeedPixels = 130;
constexpr float kForceScalePixels = 120;

std::uint32_t color_of(const v1::BehaviorPart& part) { return behavior_color(!part.state().empty(), part.index()); }

bool is_all_round(const v1::FieldOfView& view) { return view.angle() > kFullTurn - 1e-3F; }

/// Whether the view's boundary may be on the screen. Drawing a view with no visible edge would only tint the screen.
bool has_edge(const v1::FieldOfView& view, const Camera& camera) {
  return !is_all_round(view) || view.radius() < length(camera.bounds().size()) / 2;
}

template <typename Visit>
void for_each_view(const v1::Explanation& explanation, const Visit& visit) {
  if (explanation.has_view()) visit(explanation.view());
  for (const v1::BehaviorPart& part : explanation.behaviors()) {
    if (part.has_view()) visit(part.view());
  }
}

}  // namespace

std::uint32_t behavior_color(bool in_state, std::uint32_t index) {
  constexpr std::array<std::uint32_t, 10> kPalette{0x4cc9f0, 0xff7eb6, 0x7bd88f, 0xff9f43, 0xb392ff,
                                                   0x2ee6c8, 0xff6b6b, 0xe0b48c, 0xc5e063, 0x7c9dff};
  const std::size_t place = index % kPalette.size();
  return kPalette.at(in_state ? kPalette.size() - 1 - place : place);
}

float force_pixels(float newtons, float usual) {
  const float share = newtons / std::max(usual, 1e-3F);
  return kForceScalePixels * (share <= 1 ? share : std::min(1 + 0.35F * std::log(share), 2.F));
}

std::vector<std::uint32_t> seen_ids(const v1::Explanation& explanation) {
  std::vector<std::uint32_t> ids;
  for (const v1::BehaviorPart& part : explanation.behaviors())
    ids.insert(ids.end(), part.seen().begin(), part.seen().end());
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());  // NOLINT(modernize-use-ranges): clang 14 cannot
  return ids;
}

bool ExplanationOverlay::shows(const v1::BehaviorPart& part) const {
  return !only || (only->state == part.state() && only->behavior == part.index());
}

Vec2 ExplanationOverlay::to_offset(Vec2 velocity) const {
  return truncate(velocity / std::max(kind().max_speed, 0.01F), 2) * pixels(kFullSpeedPixels);
}

void ExplanationOverlay::add_view(const v1::FieldOfView& view, std::uint32_t color) const {
  const float half = std::min(view.angle() / 2, kPi);
  const float heading = angle_of(agent.heading);
  if (!has_edge(view, camera)) return;
  const Rgba edge = Rgba::of(color, 0.5F);
  draw_list.mesh.band(agent.position, 0, view.radius(), heading - half, heading + half,
                      Rgba::of(color, only ? 0.12F : 0.04F));
  draw_list.mesh.band(agent.position, view.radius() - pixels(1.2F), view.radius(), heading - half, heading + half,
                      edge);
  if (is_all_round(view)) return;
  for (const float side : {heading - half, heading + half})
    draw_list.mesh.line(agent.position, agent.position + direction_of(side) * view.radius(), pixels(1),
                        Rgba::of(color, 0.3F));
}

float ExplanationOverlay::transition_sight_range(float turn) const {
  if (std::abs(turn) > explanation.view().angle() / 2) return 0;
  const float limit = std::min(explanation.view().radius(), length(camera.bounds().including(agent.position).size()));
  return sight_range(world.arena, agent.position, rotate(direction_of(turn), agent.heading), limit);
}

std::vector<float> ExplanationOverlay::slices() const {
  constexpr int kRays = 240;
  std::vector<float> turns{-kPi, kPi};
  for_each_view(explanation, [&](const v1::FieldOfView& view) {
    if (!is_all_round(view)) turns.insert(turns.end(), {-view.angle() / 2, view.angle() / 2});
  });
  const float watched = std::min(explanation.view().angle(), kFullTurn);
  for (int i = 1; i < kRays && watched > 0; ++i) turns.push_back(watched * (static_cast<float>(i) / kRays - 0.5F));
  std::ranges::sort(turns);
  return turns;
}

void ExplanationOverlay::add_transition_view() const {
  const std::vector<float> turns = slices();
  const float heading = angle_of(agent.heading);
  for (std::size_t i = 0; i + 1 < turns.size(); ++i) {
    draw_list.mesh.band(agent.position, 0, transition_sight_range((turns[i] + turns[i + 1]) / 2), heading + turns[i],
                        heading + turns[i + 1], Rgba::of(kSightConeColor, 0.13F));
  }
  draw_list.legend.push_back({Symbol::kArea, kSightConeColor, "watched for a change of state"});
}

void ExplanationOverlay::add_fields_of_view() const {
  if (!layers.sight) return;
  if (explanation.has_view() && !only) add_transition_view();
  for (const v1::BehaviorPart& part : explanation.behaviors()) {
    if (part.has_view() && shows(part)) add_view(part.view(), color_of(part));
  }
}

void ExplanationOverlay::add_shade() const {
  const std::vector<float> turns = slices();
  const float heading = angle_of(agent.heading);
  const float beyond = length(camera.bounds().including(agent.position).size());
  for (std::size_t i = 0; i + 1 < turns.size(); ++i) {
    const float turn = (turns[i] + turns[i + 1]) / 2;
    float reach = std::max(transition_sight_range(turn), 2 * kind().radius);
    for (const v1::BehaviorPart& part : explanation.behaviors()) {
      if (std::abs(turn) <= part.view().angle() / 2) reach = std::max(reach, part.view().radius());
    }
    if (reach < beyond)
      draw_list.mesh.band(agent.position, reach, beyond, heading + turns[i], heading + turns[i + 1],
                          Rgba::of(0x030407, 0.66F));
  }
}

void ExplanationOverlay::add_annotations(std::span<const AgentView> seen) const {
  if (layers.sight) add_neighbors(seen);
  if (layers.constraints && !only) add_constraints();
  if (layers.marks) add_marks();
  const auto labels = std::ssize(draw_list.labels);
  const auto entries = std::ssize(draw_list.legend);
  if (layers.velocities) add_velocities();
  if (layers.forces) add_forces();
  // The arrows are drawn last so that they lie on top, but their labels and legend entries should come first.
  // NOLINTBEGIN(modernize-use-ranges): clang 14 cannot
  std::rotate(draw_list.labels.begin(), draw_list.labels.begin() + labels, draw_list.labels.end());
  std::rotate(draw_list.legend.begin(), draw_list.legend.begin() + entries, draw_list.legend.end());
  // NOLINTEND(modernize-use-ranges)
}

/// Rings the neighbours. A neighbour that several behaviours see gets an arc in each behaviour's colour.
void ExplanationOverlay::add_neighbors(std::span<const AgentView> seen) const {
  std::vector<std::vector<std::uint32_t>> colors(seen.size());
  for (const v1::BehaviorPart& part : explanation.behaviors()) {
    if (!shows(part)) continue;
    for (const std::uint32_t id : part.seen()) {
      const auto other = std::ranges::lower_bound(seen, id, {}, &AgentView::id);
      if (other != seen.end() && other->id == id) colors[other - seen.begin()].push_back(color_of(part));
    }
  }
  for (std::size_t i = 0; i < seen.size(); ++i) {
    const float radius = std::max(1.6F * world.kinds[seen[i].kind].radius, pixels(6));
    const float arc = kFullTurn / static_cast<float>(std::max<std::size_t>(colors[i].size(), 1));
    float from = 0;
    for (const std::uint32_t color : colors[i]) {
      draw_list.mesh.band(seen[i].position, radius, radius + pixels(1.4F), from, from + arc, Rgba::of(color, 0.8F), 24);
      from += arc;
    }
  }
  const bool bounded = std::ranges::any_of(explanation.behaviors(), [&](const v1::BehaviorPart& part) {
    return part.has_view() && has_edge(part.view(), camera);
  });
  if (bounded) draw_list.legend.push_back({Symbol::kArea, kNeutral, "field of view"});
  if (bounded || !seen.empty()) draw_list.legend.push_back({Symbol::kRing, kNeutral, "neighbour that it sees"});
}

void ExplanationOverlay::add_marks() const {
  const std::size_t labels = draw_list.labels.size();
  for (const v1::BehaviorPart& part : explanation.behaviors()) {
    if (!shows(part)) continue;
    for (const v1::Mark& mark : part.marks()) add_mark(mark, color_of(part));
  }
  if (!only) {
    for (const v1::Mark& mark : explanation.marks()) add_mark(mark, kNeutral);
  }
  if (draw_list.labels.size() > labels)
    draw_list.legend.push_back({Symbol::kDiamond, kNeutral, "point it has worked out"});
}

void ExplanationOverlay::add_mark(const v1::Mark& mark, std::uint32_t color) const {
  if (mark.points().empty()) return;
  Mesh& mesh = draw_list.mesh;
  if (mark.points_size() > 1) {
    for (int i = 1; i < mark.points_size(); ++i)
      mesh.line(from_wire(mark.points(i - 1)), from_wire(mark.points(i)), pixels(2), Rgba::of(color, 0.55F));
    return draw_list.legend.push_back({Symbol::kLine, color, mark.name()});
  }
  // The wander circle moves with the agent, which may be drawn a little way from where it was explained.
  const bool carried = mark.name().starts_with("wander");
  const Vec2 point =
      from_wire(mark.points(0)) + (carried ? agent.position - from_wire(explanation.agent().position()) : Vec2{});

  if (mark.radius() > 0) {
    mesh.ring(point, mark.radius(), pixels(1.5F), Rgba::of(color, 0.85F));
    return draw_list.legend.push_back({Symbol::kRing, color, mark.name()});
  }
  mesh.dashes(agent.position, point, pixels(1), Rgba::of(color, 0.6F));
  constexpr std::array<Vec2, 6> kDiamond{{{1, 0}, {0, 1}, {-1, 0}, {1, 0}, {-1, 0}, {0, -1}}};
  mesh.stamp(kDiamond, point, camera.right * pixels(8.5F), Rgba::of(0x0e1117));
  mesh.stamp(kDiamond, point, camera.right * pixels(6), Rgba::of(color));
  call_out(point, mark.name(), color);
}

/// Constraints are half-planes of velocities, so they are drawn at the velocities' scale, within the circle of
/// `max_speed`.
void ExplanationOverlay::add_constraints() const {
  if (explanation.constraints().empty()) return;
  constexpr int kPieces = 16;
  Mesh& mesh = draw_list.mesh;
  const float radius = pixels(kFullSpeedPixels);
  mesh.ring(agent.position, radius, pixels(1), Rgba::of(kForbidden, 0.35F));
  for (const v1::Constraint& constraint : explanation.constraints()) {
    const float reach = -constraint.offset() / std::max(kind().max_speed, 0.01F);
    if (!(reach < 1)) continue;
    const float middle = angle_of(-from_wire(constraint.normal()));
    const float half = std::acos(std::max(reach, -1.F));
    const auto rim = [&](int piece) {
      return agent.position + direction_of(middle + half * (2 * static_cast<float>(piece) / kPieces - 1)) * radius;
    };
    for (int i = 1; i < kPieces; ++i) mesh.triangle(rim(0), rim(i), rim(i + 1), Rgba::of(kForbidden, 0.08F));
    mesh.line(rim(0), rim(kPieces), pixels(1.2F), Rgba::of(kForbidden, 0.7F));
  }
  draw_list.legend.push_back({Symbol::kArea, kForbidden, "velocities that would collide"});
}

void ExplanationOverlay::add_velocities() const {
  const auto add = [&](const std::string& name, const v1::Vec2& wire, std::uint32_t color, Symbol symbol) {
    draw_list.legend.push_back({symbol, color, name});
    const Vec2 offset = to_offset(from_wire(wire));
    if (length(offset) < pixels(3)) return;
    const auto draw = symbol == Symbol::kArrow ? &Mesh::arrow : &Mesh::dashed_arrow;
    (draw_list.mesh.*draw)(agent.position, agent.position + offset, pixels(2), Rgba::of(color));
    call_out(agent.position + offset, fmt::format("{} {:.1f} m/s", name, length(from_wire(wire))), color);
  };
  add("velocity", explanation.agent().velocity(), kVelocityColor, Symbol::kArrow);
  if (only) {
    for (const v1::BehaviorPart& part : explanation.behaviors()) {
      if (shows(part) && part.has_desired_velocity())
        add("desired", part.desired_velocity(), color_of(part), Symbol::kDashedArrow);
    }
    return;
  }
  if (!explanation.behaviors().empty()) add("desired", explanation.desired_velocity(), kNeutral, Symbol::kDashedArrow);
  if (layers.constraints && !explanation.constraints().empty())
    add("after avoidance", explanation.next_velocity(), kAvoided, Symbol::kDashedArrow);
}

void ExplanationOverlay::add_forces() const {
  if (explanation.behaviors().empty()) return;
  const auto add = [&](const std::string& name, const v1::Vec2& wire, std::uint32_t color, Symbol symbol) {
    draw_list.legend.push_back({symbol, color, name});
    const Vec2 force = from_wire(wire);
    const float size = force_pixels(length(force), force_scale);
    if (size < 2) return;
    const Vec2 tip = agent.position + normalize(force) * pixels(size);
    draw_list.mesh.arrow(agent.position, tip, pixels(symbol == Symbol::kBoldArrow ? 4.5F : 2.5F), Rgba::of(color));
    call_out(tip, fmt::format("{} {:.1f} N", name, length(force)), color);
  };
  add("net force", explanation.force(), kNetForceColor, Symbol::kBoldArrow);
  for (const v1::BehaviorPart& part : explanation.behaviors()) {
    if (shows(part)) add(part.type(), part.force(), color_of(part), Symbol::kArrow);
  }
  draw_list.legend.push_back({Symbol::kNone, kNeutral, fmt::format("to scale up to {:.1f} N", force_scale)});
}

}  // namespace drover
