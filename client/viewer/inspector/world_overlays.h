// The overlays that belong to no one agent: sampled fields, and trails.
#pragma once

#include <array>
#include <unordered_map>

#include "client/sdk/replica.h"
#include "client/viewer/camera.h"
#include "client/viewer/draw_list.h"
#include "common/wire/world_info.h"
#include "drover/v1/reply.pb.h"

namespace drover {

/// Where to sample a field for a camera.
struct SampleGrid {
  Box area;
  float spacing = 0;  ///< A power of two, so that the arrows stay put while the camera moves.

  static SampleGrid of(const Camera& camera, Vec2 world_size);
};

struct SampledField {
  v1::Samples samples;
  float spacing = 0;
};

/// Arrows whose length and brightness follow the field's strength.
void add_vector_field(const SampledField& field, const Camera& camera, DrawList& draw_list);
void add_flow_field(const SampledField& field, const Camera& camera, DrawList& draw_list);

/// Where the agents on the screen have lately been.
class Trails {
 public:
  static constexpr std::size_t kMaxTrails = 1000;
  static constexpr std::size_t kPoints = 20;
  static constexpr double kSecondsApart = 0.15;

  /// `world_s` is the world's own time, so a pause keeps the trails. The agent `favored` always gets one.
  void observe(std::span<const AgentView> agents, const Box& visible, double world_s, std::uint32_t favored);
  void add(std::span<const AgentView> agents, const WorldInfo& world, const Camera& camera, DrawList& draw_list) const;
  void clear() { trails_.clear(); }

 private:
  struct Trail {
    std::array<Vec2, kPoints> points;  ///< Newest first.
    std::size_t size = 0;
    double noted_s = 0;
  };

  std::unordered_map<std::uint32_t, Trail> trails_;
  double noted_s_ = 0;
};

}  // namespace drover
