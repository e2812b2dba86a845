// Draws why an agent moves: what it sees, what it has worked out, and the forces that result.
#pragma once

#include "client/viewer/draw_list.h"
#include "client/viewer/inspector/selection.h"
#include "client/viewer/inspector/tuning.h"

namespace drover {

inline constexpr std::uint32_t kVelocityColor = 0xf4f7fb;
inline constexpr std::uint32_t kNetForceColor = 0xffe14d;

/// A behaviour's colour comes from its index in its list, so the colour stays when other behaviours are switched off.
std::uint32_t behavior_color(bool in_state, std::uint32_t index);

/// A force arrow's length in pixels: proportional up to `usual`, and compressed beyond so that it stays on the screen.
float force_pixels(float newtons, float usual);

/// The agents that any behaviour takes into account, by rising id.
std::vector<std::uint32_t> seen_ids(const v1::Explanation& explanation);

struct ExplanationLayers {
  bool velocities = true;
  bool forces = true;
  bool sight = true;
  bool marks = true;
  bool constraints = true;
};

/// Holds references, and so lasts for only one frame.
struct ExplanationOverlay {
  const v1::Explanation& explanation;
  const AgentView& agent;  ///< The explained agent, as it is drawn.
  const WorldInfo& world;
  const Camera& camera;
  ExplanationLayers layers;
  std::optional<SettingsPath> only;  ///< The one behaviour to show, if any.
  float force_scale = 0;
  DrawList& draw_list;

  void add_fields_of_view() const;
  /// Darkens all that lies outside the agent's fields of view.
  void add_shade() const;
  /// Adds what is drawn over the agents: neighbours' rings, constraints, marks and arrows. `seen` is by rising id.
  void add_annotations(std::span<const AgentView> seen) const;

 private:
  [[nodiscard]] float pixels(float count) const { return count * camera.metres_per_pixel(); }
  [[nodiscard]] const KindInfo& kind() const { return world.kinds[agent.kind]; }
  /// How far the agent's transitions see at `turn` radians off its heading. Unlike behaviours, transitions cannot see
  /// through walls.
  [[nodiscard]] float transition_sight_range(float turn) const;
  /// Angles off the agent's heading, rising from -pi to pi. Between two of them, its sight is drawn with one range.
  [[nodiscard]] std::vector<float> slices() const;
  [[nodiscard]] bool shows(const v1::BehaviorPart& part) const;
  /// The offset from the agent to the tip of a velocity's arrow.
  [[nodiscard]] Vec2 to_offset(Vec2 velocity) const;

  void call_out(Vec2 place, std::string text, std::uint32_t color) const {
    draw_list.label({place, place - agent.position, std::move(text), color, true});
  }
  void add_transition_view() const;
  void add_view(const v1::FieldOfView& view, std::uint32_t color) const;
  void add_neighbors(std::span<const AgentView> seen) const;
  void add_marks() const;
  void add_mark(const v1::Mark& mark, std::uint32_t color) const;
  void add_constraints() const;
  void add_velocities() const;
  void add_forces() const;
};

}  // namespace drover
