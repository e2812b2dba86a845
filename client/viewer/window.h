// The window, the keys and the mouse. All of SFML, and the glue between it and Dear ImGui, stays behind this header.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "client/viewer/camera.h"
#include "client/viewer/mesh.h"

namespace drover {

/// What the user has asked for since the last frame.
struct Controls {
  Vec2 direction;               ///< From the keys that are held; each axis is -1, 0 or 1.
  std::optional<Vec2> pointer;  ///< In pixels, while the left button is held.
  float zoom_steps = 0;
  bool toggle_graph = false;
  bool toggle_panels = false;
  bool quit = false;
};

class Window {
 public:
  /// Throws if there is no display.
  explicit Window(Vec2 pixels);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  [[nodiscard]] Vec2 size() const;
  void set_title(const std::string& title);

  /// Starts a frame, after which Dear ImGui may be called.
  Controls begin_frame(float seconds);
  /// Draws the mesh as the camera sees it, and Dear ImGui's windows over that.
  void end_frame(const Mesh& mesh, const Camera& camera);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace drover
