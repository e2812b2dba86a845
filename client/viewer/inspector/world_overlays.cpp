#include "client/viewer/inspector/world_overlays.h"

#include <fmt/format.h>

namespace drover {
namespace {

using Symbol = LegendEntry::Symbol;

constexpr std::uint32_t kVectorColor = 0x56c7e0;
constexpr std::uint32_t kFlowColor = 0xc9a2ff;

/// Calls `visit(place, vector)`.
template <typename Visit>
void for_each_sample(const v1::Samples& samples, const Visit& visit) {
  const int count = std::min({samples.x_size(), samples.y_size(), samples.dx_size(), samples.dy_size()});
  for (int i = 0; i < count; ++i) visit(Vec2{samples.x(i), samples.y(i)}, Vec2{samples.dx(i), samples.dy(i)});
}

/// Whether a move is too long to have been made on foot: a wrap or a teleport.
bool is_jump(Vec2 from, Vec2 to, const KindInfo& kind) {
  return length_squared(to - from) > square(kind.max_speed + 4 * kind.radius);
}

}  // namespace

SampleGrid SampleGrid::of(const Camera& camera, Vec2 world_size) {
  constexpr float kMinPixelsApart = 22;
  constexpr float kMaxSamples = 4096;
  const Box world{{}, world_size};
  const Box wanted = camera.bounds().grown(camera.height / 10);
  SampleGrid grid{{world.clamp(wanted.min), world.clamp(wanted.max)},
                  std::exp2(std::ceil(std::log2(kMinPixelsApart * camera.metres_per_pixel())))};
  const Vec2 size = grid.area.size();
  while ((size.x / grid.spacing + 2) * (size.y / grid.spacing + 2) > kMaxSamples) grid.spacing *= 2;
  return grid;
}

void add_vector_field(const SampledField& field, const Camera& camera, DrawList& draw_list) {
  std::vector<float> strengths;
  for_each_sample(field.samples, [&](Vec2 /*place*/, Vec2 vector) {
    if (length(vector) > 0) strengths.push_back(length(vector));
  });
  if (strengths.empty()) return draw_list.legend.push_back({Symbol::kNone, kVectorColor, "no vector field here"});
  // The field is unbounded near a source, so the strongest tenth of the samples do not set the scale.
  const auto strong = strengths.begin() + std::ssize(strengths) * 9 / 10;
  std::ranges::nth_element(strengths, strong);
  for_each_sample(field.samples, [&](Vec2 place, Vec2 vector) {
    const float share = std::min(length(vector) / *strong, 1.F);
    const Vec2 half = normalize(vector) * (field.spacing * (0.12F + 0.3F * share));
    draw_list.mesh.arrow(place - half, place + half, 1.4F * camera.metres_per_pixel(),
                         Rgba::of(kVectorColor, 0.25F + 0.5F * share));
  });
  draw_list.legend.push_back({Symbol::kArrow, kVectorColor, fmt::format("vector field, up to {:.3g} m/s", *strong)});
}

void add_flow_field(const SampledField& field, const Camera& camera, DrawList& draw_list) {
  for_each_sample(field.samples, [&](Vec2 place, Vec2 vector) {
    const Vec2 half = normalize(vector) * (field.spacing * 0.3F);
    draw_list.mesh.arrow(place - half, place + half, 1.4F * camera.metres_per_pixel(), Rgba::of(kFlowColor, 0.55F));
  });
  draw_list.legend.push_back(field.samples.x().empty() ? LegendEntry{Symbol::kNone, kFlowColor, "no flow field here"}
                                                       : LegendEntry{Symbol::kArrow, kFlowColor, "flow field"});
}

void Trails::observe(std::span<const AgentView> agents, const Box& visible, double world_s, std::uint32_t favored) {
  if (std::abs(world_s - noted_s_) < kSecondsApart) return;
  if (world_s < noted_s_) trails_.clear();
  noted_s_ = world_s;
  for (const AgentView& agent : agents) {
    if (!visible.contains(agent.position)) continue;
    if (trails_.size() >= kMaxTrails && agent.id != favored && !trails_.contains(agent.id)) continue;
    Trail& trail = trails_[agent.id];
    // NOLINTNEXTLINE(modernize-use-ranges): that is C++23
    std::shift_right(trail.points.begin(), trail.points.end(), 1);
    trail.points.front() = agent.position;
    trail.size = std::min(trail.size + 1, kPoints);
    trail.noted_s = world_s;
  }
  std::erase_if(trails_, [world_s](const auto& entry) { return entry.second.noted_s != world_s; });
}

void Trails::add(std::span<const AgentView> agents, const WorldInfo& world, const Camera& camera,
                 DrawList& draw_list) const {
  const float pixel = camera.metres_per_pixel();
  for (const AgentView& agent : agents) {
    const auto found = trails_.find(agent.id);
    if (found == trails_.end()) continue;
    const KindInfo& kind = world.kinds[agent.kind];
    Vec2 last = agent.position;
    float opacity = 0.6F;
    for (const Vec2 point : std::span(found->second.points).first(found->second.size)) {
      opacity -= 0.58F / kPoints;
      if (length_squared(point - last) < square(3 * pixel)) continue;
      const Vec2 side = right_of(normalize(point - last)) * (0.8F * pixel);
      if (!is_jump(last, point, kind))
        draw_list.mesh.quad(last - side, point - side, point + side, last + side, Rgba::of(kind.color, opacity));
      last = point;
    }
  }
  draw_list.legend.push_back({Symbol::kLine, 0xb4bfd1, fmt::format("trail, last {:.0f} s", kPoints * kSecondsApart)});
}

}  // namespace drover
