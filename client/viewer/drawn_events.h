// The custom events that any game may have the viewer draw: "line" and "ring".
#pragma once

#include <deque>
#include <optional>

#include "client/viewer/camera.h"
#include "client/viewer/mesh.h"
#include "drover/v1/event.pb.h"

namespace drover {

class DrawnEvents {
 public:
  /// Ignores any other event, and one whose data is not as documented.
  void add(const v1::Event& event);
  void clear() { marks_.clear(); }
  /// Draws each event from the moment that the agents are drawn at its tick.
  void draw(double tick, std::uint32_t tick_rate, const Camera& camera, Mesh& mesh);

 private:
  struct Mark {
    double tick = 0;
    float seconds = 0;
    std::uint32_t color = 0;
    Vec2 from;
    std::optional<Vec2> to;  ///< Set for a line.
    float radius = 0;
  };

  std::deque<Mark> marks_;
};

}  // namespace drover
